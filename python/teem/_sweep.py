"""`teem sweep`, with its table as arrays."""

import csv
import io
import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Table, column_names, gpu_choice, nested, text
from ._errors import InputError
from ._map import MapLike
from ._simulation import Arrays, Count, Path
from ._source import source_with


def _as_csv(design: Table) -> str:
    given = {str(name): nested(design[name]) for name in column_names(design, "a design is")}
    lengths = {len(values) for depth, values in given.values() if depth}
    if len(lengths) > 1:
        raise InputError(f"the design's columns differ in length: {sorted(lengths)}")
    rows = max(lengths, default=1)
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(given)
    cells = [values if depth else values * rows for depth, values in given.values()]
    writer.writerows(zip(*cells, strict=True))
    return file.getvalue()


def _array(name: str, values: Any) -> NDArray[Any]:
    if not isinstance(values, list):
        return np.asarray(values)
    if name == "seed":
        seeds = np.array([int(seed) for seed in values], np.uint64)
        return seeds.astype(np.int64) if seeds.max(initial=0) < 2**63 else seeds
    texts = np.array(values, str)
    return np.asarray(texts == "true") if set(values) <= {"true", "false"} else texts


def sweep(
    source: Path | None = None,
    *,
    wgsl: str | None = None,
    vary: Mapping[str, object] | None = None,
    design: Table | Path | None = None,
    seeds: Count | None = None,
    seed: int | None = None,
    steps: Count = 600,
    population: Count | None = None,
    settings: Mapping[str, object] | None = None,
    links: Path | None = None,
    lattices: Mapping[str, MapLike] | None = None,
    out: Path | None = None,
    metrics: Iterable[str] = (),
    pictures: bool = False,
    adapter: str | int | None = None,
    backend: str | None = None,
    gpu_memory: Count | None = None,
) -> Arrays:
    """Do the runs of `teem sweep`, and return the columns of its `runs.csv`, as pandas takes them.

    A run that fails gives a warning. Its row has the `status` "failed", its `error`, and NaN.

    Args:
        source: As for `Simulation`, like `wgsl`, `population`, `settings`, `lattices` and the
            choice of a GPU.
        vary: For each key, a list of values or a text such as "0..6:13". All combinations run.
        design: A row of values for each run: a dict of arrays, a DataFrame or the path of a file.
        seeds: How many each setting has. The default is 3, or 1 with a design.
        seed: The first. Without one, a seed is drawn.
        steps: In each run.
        links: A file of those that each run begins with, as for `--start-links`.
        out: A folder for the tables and the report. Runs that it holds are not repeated, so a sweep
            that Ctrl-C has stopped goes on from there.
        metrics: Those that the report begins with.
        pictures: Whether the report has each setting's last picture.
    """
    named = metrics.split(",") if isinstance(metrics, str) else list(metrics)
    if out is None and (named or pictures):
        raise InputError("metrics and pictures are for the report, so they need a folder in `out`")
    path = rows = None
    if isinstance(design, str | os.PathLike):
        path = design
    elif design is not None:
        rows = _as_csv(design)
    with tempfile.TemporaryDirectory() if out is None else nullcontext(out) as folder:
        table, doubts = _native.sweep(
            source_with(source, wgsl, {"population": population, "seed": seed}, settings, lattices),
            {
                "vary": [f"{key}={','.join(nested(v)[1])}" for key, v in (vary or {}).items()],
                "design_file": path,
                "design_text": rows,
                "links": links,
                "seeds": None if seeds is None else text(seeds),
                "steps": text(steps),
                "metrics": named,
                "pictures": pictures,
                "folder": folder,
                "is_kept": out is not None,
            },
            gpu_choice(adapter, backend, gpu_memory),
        )
    runs = {name: _array(name, values) for name, values in table.items()}
    failed = np.flatnonzero(runs["status"] == "failed")
    if len(failed):
        first = failed[0]
        # A world's own figure may have taken the name, and teem's column is the last.
        error = [*runs.values()][-1][first]
        doubts.append(
            f"{len(failed)} of {len(runs['run'])} runs failed; the first was run {first + 1}: {error}"
        )
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return runs
