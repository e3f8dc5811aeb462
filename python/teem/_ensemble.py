"""Many runs that step together."""

import operator
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import NoReturn, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arguments import Table, columns, gpu_choice, is_list, nested, text
from ._errors import InputError
from ._links import Links, native_links
from ._map import MapLike
from ._native import EnsembleHandle
from ._simulation import Count, Path, Simulation
from ._source import source_with

Figures: TypeAlias = dict[str, NDArray[np.float64]]

# The columns that count how often a run has met a limit.
LIMITS = ("refused_births", "sampled_agents")


class Ensemble:
    """Many runs of one world, called replicates, that step together on the GPU.

    Each has the state that it would have as a `Simulation`, bit for bit. One whose rules have a
    fault stops alone: it gives a warning, its figures are NaN from then on, and `errors` says why.
    """

    def __init__(
        self,
        source: Path | None = None,
        *,
        wgsl: str | None = None,
        seed: int | None = None,
        seeds: int | Iterable[int] | None = None,
        population: Count | Iterable[Count] | None = None,
        settings: Mapping[str, object] | None = None,
        founders: Table | None = None,
        links: Links | None = None,
        lattices: Mapping[str, MapLike] | None = None,
        adapter: str | int | None = None,
        backend: str | None = None,
        gpu_memory: Count | None = None,
    ) -> None:
        """Found the replicates, or branch them from a snapshot.

        Args:
            source: As for `Simulation`, like `wgsl`, `founders`, `links`, `lattices` and the
                choice of a GPU.
            seed: The first replicate's, from which the others count up. Without one, a seed is
                drawn. That of a snapshot is its own.
            seeds: How many replicates there are, or else the seed of each.
            population: One for all, or one for each.
            settings: For each key, one value for all or an array with one for each. A parameter
                that is itself a list takes one more axis for that.
        """
        given = dict(settings or {})
        if "seed" in given:
            raise InputError("give the seed as `seed` or `seeds`, and not among the settings")
        if population is not None:
            given["population"] = population
        count = None
        if is_list(seeds):
            if seed is not None:
                raise InputError("give the first seed or a list of seeds, and not both")
            given["seed"] = seeds
        elif seeds is not None:
            count = text(seeds)
        self._handle = EnsembleHandle(
            source_with(source, wgsl, {"seed": seed}, None, lattices),
            [(key, nested(value)) for key, value in given.items()],
            count,
            None if founders is None else columns(founders),
            None if links is None else native_links(links),
            gpu_choice(adapter, backend, gpu_memory),
        )
        self._told_failures: set[int] = set()
        self._told_limits: set[str] = set()
        self._told = self.warnings
        for warning in self._told:
            warnings.warn(warning, stacklevel=2)
        self._warn({})

    def _warn(self, figures: Figures) -> None:
        """Of the replicates that have failed since, and once for each limit in `figures`."""
        errors = self.errors
        failed = [replicate for replicate in errors if replicate not in self._told_failures]
        self._told_failures.update(failed)
        if failed:
            warnings.warn(
                f"{len(failed)} of {len(self)} replicates failed, and `errors` has them all; the "
                f"first was replicate {failed[0]}: {errors[failed[0]]}",
                stacklevel=3,
            )
        met = {name for name in LIMITS if name in figures and (figures[name] > 0).any()}
        if met - self._told_limits:
            self._told_limits |= met
            told, self._told = self._told, self.warnings
            for warning in self._told:
                if warning not in told:
                    warnings.warn(warning, stacklevel=3)

    @property
    def errors(self) -> dict[int, str]:
        """For each replicate that has failed, what it would have raised as a `Simulation`."""
        return dict(self._handle.errors())

    @property
    def warnings(self) -> list[str]:
        """What gives reason to doubt the runs so far."""
        return self._handle.warnings()

    @property
    def seeds(self) -> list[int]:
        """The seed of each replicate."""
        return self._handle.seeds()

    @property
    def state_hashes(self) -> list[str | None]:
        """The `state_hash` of each replicate. One that has failed has None."""
        return self._handle.state_hashes()

    @property
    def adapter(self) -> str:
        """The GPU and its driver."""
        return self._handle.adapter()

    def step(self, steps: Count = 1) -> None:
        """Take steps. Other threads run meanwhile, and Ctrl-C stops all after the same step."""
        self._handle.step(text(steps))
        self._warn({})

    def set(self, key: str, value: object) -> None:
        """Change a parameter that needs no restart, or the `seed`: to one value, or one for each."""
        self._handle.set(key, nested(value))
        self._warn({})

    def census(self) -> Figures:
        """Count the living. Each column of `--stats` is an array of floats, by replicate."""
        figures = {name: values[:, 0] for name, values in self._handle.census().items()}
        self._warn(figures)
        return figures

    def record(self, steps: Count, every: Count = 60) -> Figures:
        """Take steps, and return the census over time, indexed by [replicate, time].

        The times are now, each multiple of `every` steps, and the end. After Ctrl-C or an error,
        `last_record` has those up to then.
        """
        try:
            self._handle.record(text(steps), text(every))
        except KeyboardInterrupt as interrupt:
            if sys.version_info >= (3, 11):
                interrupt.add_note("The rows so far are in the ensemble's `last_record`.")
            raise
        figures = self.last_record
        self._warn(figures)
        return figures

    @property
    def last_record(self) -> Figures:
        """A copy of the result of the last call of `record`, even if that was cut short."""
        return self._handle.last_record()

    def __len__(self) -> int:
        return len(self._handle)

    def __getitem__(self, replicate: SupportsIndex) -> Simulation:
        """A copy of one replicate. One that has failed raises its error."""
        index = operator.index(replicate)
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no replicate {index}, as there are only {len(self)}")
        simulation = object.__new__(Simulation)
        vars(simulation)["_handle"] = self._handle.simulation(index % len(self))
        return simulation

    def __iter__(self) -> Iterator[Simulation]:
        return (self[replicate] for replicate in range(len(self)))

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Ensemble cannot be copied or pickled, but each ensemble[i] can")

    def __repr__(self) -> str:
        failed = f", {len(self.errors)} failed" if self.errors else ""
        return f"<teem.Ensemble {self._handle.preset()}, {len(self)} replicates{failed}>"
