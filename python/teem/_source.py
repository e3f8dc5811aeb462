"""What a simulation, an ensemble or a sweep starts from."""

import os
from collections.abc import Mapping

from ._arguments import text
from ._errors import InputError
from ._map import GivenMap, MapLike, native

Source = tuple[
    str | os.PathLike[str], str | None, list[tuple[str, str]], list[tuple[str, GivenMap]]
]


def source_with(
    source: str | os.PathLike[str] | None,
    wgsl: str | None,
    arguments: Mapping[str, object],
    settings: Mapping[str, object] | None,
    lattices: Mapping[str, MapLike] | None,
) -> Source:
    """A world with its settings, and then with those of `arguments` that are not None."""
    if source is not None and wgsl is not None:
        raise InputError("give a source or the text of a world, and not both")
    given = [*(settings or {}).items(), *(s for s in arguments.items() if s[1] is not None)]
    name = "primordial" if source is None else source
    maps = [(lattice, native(map_)) for lattice, map_ in (lattices or {}).items()]
    return name, wgsl, [(key, text(value)) for key, value in given], maps
