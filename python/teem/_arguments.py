"""Turns what Python users have into what the native module takes."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

Column = NDArray[np.float64] | NDArray[np.int64] | list[str]
GpuChoice = tuple[str | None, str | None, str | None]
Nested = tuple[int, list[str]]


class Table(Protocol):
    """Columns by name: a dict of arrays, or a DataFrame of pandas or polars."""

    def __getitem__(self, name: Any, /) -> Any: ...


def text(value: object) -> str:
    """A setting as the command line takes it."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(text, value))}]"
    return json.dumps(value) if isinstance(value, bool) else str(value)


def is_list(value: object) -> bool:
    """Whether it has several values, as an array, a range or a Series has, and a text has not."""
    is_one = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_one


def nested(value: Any) -> Nested:
    """How deep its lists are nested, and the text of each item of the outermost."""
    if not is_list(value):
        return 0, [text(value)]
    items = [nested(item) for item in (value.tolist() if hasattr(value, "tolist") else value)]
    texts = [f"[{', '.join(inner)}]" if depth else inner[0] for depth, inner in items]
    return 1 + max((depth for depth, _ in items), default=0), texts


def gpu_choice(adapter: object, backend: object, memory: object) -> GpuChoice:
    texts = [None if choice is None else text(choice) for choice in (adapter, backend, memory)]
    return texts[0], texts[1], texts[2]


def _column(array: NDArray[Any]) -> Column:
    if array.dtype.kind == "f":
        return array.astype(np.float64)
    if array.dtype.kind in "biu" and array.max(initial=0) <= np.iinfo(np.int64).max:
        return array.astype(np.int64)
    return [text(value) for value in array.tolist()]


def column_names(table: Any, subject: str) -> Iterable[Any]:
    """`subject` begins the message for what is no table."""
    kind = type(table).__name__
    if hasattr(table, "keys"):
        return list(table.keys())
    if hasattr(table, "collect"):
        raise InputError(f"a {kind} holds no values yet; give what its collect() returns")
    # Arrow's tables have both, and their `columns` are the values.
    for listing in ("column_names", "columns"):
        if hasattr(table, listing):
            return list(getattr(table, listing))
    raise InputError(f"{subject} a dict of arrays or a DataFrame, not {kind}")


def columns(table: Table, row: str = "agent") -> list[tuple[str, Column]]:
    """Each column with its name. A single value stands for all rows."""
    arrays = []
    for name in column_names(table, f"{row}s are"):
        try:
            array = np.asarray(table[name])
        except ValueError as cause:
            raise InputError(f"{name} is not an array: {cause}") from cause
        if array.ndim > 1:
            raise InputError(f"{name} has the shape {array.shape}; give one value for each {row}")
        if array.dtype == bool and str(name).strip().lower() == "id":
            raise InputError('give ids and not a mask, as in agents["id"][mask]')
        if np.ma.is_masked(table[name]):
            array = np.where(np.ma.getmaskarray(table[name]), np.nan, array)
        arrays.append((str(name), array))
    rows = next((len(array) for _, array in arrays if array.ndim == 1), 1)
    return [
        (name, _column(array if array.ndim else np.full(rows, array))) for name, array in arrays
    ]
