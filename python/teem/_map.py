"""A map for a lattice, with its options."""

import io
import os
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import text
from ._errors import InputError

GivenMap: TypeAlias = tuple[bytes | str, list[tuple[str, str]]]


@dataclass(frozen=True, eq=False)
class Map:
    """A file or an array for a lattice, with the options of `--lattice`.

    Attributes:
        source: A PNG, TIFF, ESRI ASCII, CSV or .npy file, or an array as `lattices()` gives it.
        resample: Whether its size may differ, or how: "mean", "mode", "max" or "nearest".
        nodata: The value of cells without data. Otherwise they stay as they are.
        black: What black stands for in a picture.
        white: What white stands for.
        legend: The value for each number or colour, such as 11 or "#0000ff", and for "other".
    """

    source: "str | os.PathLike[str] | ArrayLike"
    _: KW_ONLY
    resample: bool | str | None = None
    nodata: float | str | None = None
    black: float | None = None
    white: float | None = None
    legend: Mapping[Any, Any] | None = None


MapLike: TypeAlias = Map | str | os.PathLike[str] | ArrayLike


def _as_npy(values: Any) -> bytes:
    try:
        array = np.asarray(values)
    except ValueError as cause:
        raise InputError(f"a map is a path or an array: {cause}") from cause
    if array.dtype.kind not in "biuf":
        raise InputError(f"a map holds bools, integers or floats, and not {array.dtype}")
    if np.ma.is_masked(values):
        array = np.where(np.ma.getmaskarray(values), np.nan, array)
    file = io.BytesIO()
    np.save(file, array.astype(np.float64) if array.itemsize > 8 else array)
    return file.getvalue()


def native(map_: MapLike) -> GivenMap:
    """As the native module takes it."""
    whole = map_ if isinstance(map_, Map) else Map(map_)
    named = [(key, getattr(whole, key)) for key in ("resample", "nodata", "black", "white")]
    options = [*named, *(whole.legend or {}).items()]
    source = whole.source
    return (
        os.fspath(source) if isinstance(source, str | os.PathLike) else _as_npy(source),
        [(text(key), text(value)) for key, value in options if value is not None],
    )
