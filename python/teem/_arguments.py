"""Turns what Python users have into what the native module takes."""

import json
from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

Column = NDArray[np.float64] | NDArray[np.int64] | list[str]


class Table(Protocol):
    """Columns by name, such as a dict of arrays or a pandas DataFrame."""

    def keys(self) -> Iterable[Any]: ...

    def __getitem__(self, name: Any, /) -> Any: ...


def text(value: object) -> str:
    """A setting as the command line takes it."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(text, value))}]"
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _column(array: NDArray[Any]) -> Column:
    if array.dtype.kind == "f":
        return array.astype(np.float64)
    if array.dtype.kind in "biu" and array.max(initial=0) <= np.iinfo(np.int64).max:
        return array.astype(np.int64)
    return [text(value) for value in array.tolist()]


def columns(table: Table) -> list[tuple[str, Column]]:
    """Each column with its name. A single value stands for all rows."""
    if not hasattr(table, "keys"):
        raise InputError(f"agents are a dict of arrays or a DataFrame, not {type(table).__name__}")
    arrays = []
    for name in list(table.keys()):
        try:
            array = np.asarray(table[name])
        except ValueError as cause:
            raise InputError(f"{name} is not an array: {cause}") from cause
        if array.ndim > 1:
            raise InputError(f"{name} has the shape {array.shape}; give one value for each agent")
        if np.ma.is_masked(table[name]):
            array = np.where(np.ma.getmaskarray(table[name]), np.nan, array)
        arrays.append((str(name), array))
    rows = next((len(array) for _, array in arrays if array.ndim == 1), 1)
    return [
        (name, _column(array if array.ndim else np.full(rows, array))) for name, array in arrays
    ]
