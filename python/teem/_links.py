"""Links in the forms that Python users have them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from ._arguments import Column, Table, columns, is_list
from ._errors import InputError

Links: TypeAlias = Table | Iterable[Iterable[Any]] | str | os.PathLike[str]
GivenLinks: TypeAlias = str | os.PathLike[str] | list[tuple[str, Column]]

# A third number is the weight, as in NetworkX and igraph.
NAMES = ("source", "target", "weight")
ADVICE = "a link is (source, target), perhaps with a weight or a dict of fields after those"


def _of_rows(rows: Iterable[Any]) -> dict[str, list[Any]]:
    ends: dict[str, list[Any]] = {"source": [], "target": []}
    fields: list[Mapping[Any, Any]] = []
    for place, row in enumerate(rows):
        cells = tuple(row) if is_list(row) else ()
        if len(cells) not in (2, 3):
            raise InputError(f"row {place} is {row!r}; {ADVICE}. Of a graph, give its edges.")
        for end, node in zip(ends.values(), cells, strict=False):
            # The nodes of a grid are tuples, which are names like any other.
            end.append(str(node) if isinstance(node, tuple) else node)
        last = cells[2] if len(cells) == 3 else {}
        fields.append(last if isinstance(last, Mapping) else {"weight": last})
    keys = dict.fromkeys(key for own in fields for key in own)
    values = {key: [own.get(key) for own in fields] for key in keys if key not in ends}
    # A list among a link's values is no field, and must not make its column an array of two axes.
    return ends | {
        str(key): [str(value) if is_list(value) else value for value in column]
        for key, column in values.items()
    }


def native_links(links: Any) -> GivenLinks:
    """A path as it is, and anything else as columns."""
    if isinstance(links, str | os.PathLike):
        return links
    if isinstance(links, np.ndarray) and links.dtype.names:
        links = {name: links[name] for name in links.dtype.names}
    elif isinstance(links, np.ndarray) and links.size:
        if links.ndim != 2 or links.shape[1] not in (2, 3):
            raise InputError(f"the links have the shape {links.shape}; {ADVICE}")
        links = dict(zip(NAMES, links.T, strict=False))
    elif isinstance(links, Mapping) and all(isinstance(key, tuple) for key in links):
        # The edges of a graph. Those of a multigraph have a key after their ends.
        links = _of_rows((*edge[:2], fields) for edge, fields in links.items())
    elif not any(hasattr(links, listing) for listing in ("keys", "columns")) and is_list(links):
        links = _of_rows(links)
    return columns(links, "link")
