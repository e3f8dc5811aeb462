"""The handle on a running world."""

import copy
import dataclasses
import json
import os
import sys
import warnings
from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import GpuChoice, Table, columns, gpu_choice, text
from ._image import Image
from ._links import Links, native_links
from ._map import Map, MapLike, native
from ._native import Handle
from ._source import source_with

Arrays: TypeAlias = dict[str, NDArray[Any]]
Count: TypeAlias = int | str
Path: TypeAlias = str | os.PathLike[str]


class Simulation:
    """A world that lives on the GPU.

    The same world, settings, seed, build and driver give the same state, bit for bit, here and on
    the command line. One thread at a time may use it. A call that raises `InputError` for its
    arguments has changed nothing. `copy` and `pickle` give an independent world in the same state.
    """

    _pickled: tuple[bytes, GpuChoice]
    # The limits that it has warned of.
    _warned: frozenset[str] = frozenset()

    def __init__(
        self,
        source: Path | None = None,
        *,
        wgsl: str | None = None,
        seed: int | None = None,
        population: Count | None = None,
        settings: Mapping[str, object] | None = None,
        founders: Table | None = None,
        links: Links | None = None,
        lattices: Mapping[str, MapLike] | None = None,
        adapter: str | int | None = None,
        backend: str | None = None,
        gpu_memory: Count | None = None,
    ) -> None:
        """Found a world, or open one that was saved.

        Args:
            source: A preset, or the path of a scenario, a world file or a snapshot. The default
                is `primordial`.
            wgsl: The text of a world file, in place of `source`.
            seed: Without one, a seed is drawn. A new one gives a snapshot another future.
            population: Grows the world to so many agents, such as 2500 or "1M".
            settings: Parameters by their keys, as `parameters` lists them.
            founders: Columns as `agents` returns them, of which only the position is required.
            links: In place of those that the world would found. See `set_links`.
            lattices: Maps by their lattices' names, which the founders see. See `set_lattice`.
            adapter: Part of a GPU's name, or its index. The default is the fastest.
            backend: "vulkan", "metal" or "dx12".
            gpu_memory: The most that this world may take, in bytes or such as "4GB".
        """
        self._handle = Handle(
            source_with(source, wgsl, {"population": population, "seed": seed}, settings, lattices),
            None if founders is None else columns(founders),
            None if links is None else native_links(links),
            gpu_choice(adapter, backend, gpu_memory),
        )
        for warning in self._handle.setup_warnings():
            warnings.warn(warning, stacklevel=2)
        self._warn_of_limits()

    @cached_property
    def _handle(self) -> Handle:
        # Only at its first use: a `multiprocessing.Pool` hangs if unpickling a task raises.
        handle = Handle.unpickled(*self._pickled)
        del self._pickled
        return handle

    def _warn_of_limits(self) -> None:
        """Once for each limit, since its count may grow with every step."""
        for limit, warning in self._handle.limit_warnings():
            if limit not in self._warned:
                self._warned |= {limit}
                warnings.warn(warning, stacklevel=3)

    @property
    def warnings(self) -> list[str]:
        """What gives reason to doubt the run so far, as `teem run` prints it."""
        return self._handle.setup_warnings() + [text for _, text in self._handle.limit_warnings()]

    @property
    def seed(self) -> int:
        """The seed that this run can be replayed from."""
        return self._handle.seed()

    @property
    def step_number(self) -> int:
        """The steps taken, at 60 to a simulated second."""
        return self._handle.steps_taken()

    @property
    def stopped_at(self) -> int | None:
        """The step in which the world's rules have called `stop()`. It takes no more steps then."""
        return self._handle.stopped_at()

    @property
    def state_hash(self) -> str:
        """The 16 hex digits that `teem run` prints. Two worlds with the same are in one state."""
        return self._handle.state_hash()

    @property
    def parameters(self) -> dict[str, Any]:
        """A copy of every parameter's value, by its key."""
        return dict(json.loads(self._handle.parameters()))

    @property
    def choices(self) -> dict[str, list[str]]:
        """For each field that is a choice, such as `species`, the names that its numbers stand for."""
        return dict(self._handle.choices())

    @property
    def adapter(self) -> str:
        """The GPU and its driver."""
        return self._handle.adapter()

    def step(self, steps: Count = 1) -> None:
        """Take steps. Other threads run meanwhile, and Ctrl-C stops after a whole step."""
        self._handle.step(text(steps))
        self._warn_of_limits()

    def set(self, key: str, value: object) -> None:
        """Change a parameter that needs no restart, or the `seed`, from the next step on."""
        self._handle.set(key, text(value))

    def census(self) -> dict[str, int | float]:
        """Count the living. The keys are the columns of `--stats`; the mean of nobody is NaN."""
        return {name: values.item() for name, values in self._handle.census().items()}

    def globals(self) -> dict[str, bool | int | float]:
        """Copy the world's own state, a world file's `Globals`. A choice is its place in its list."""
        state = self._handle.resource("globals") if self._handle.has_globals() else {}
        return {name: values.item() for name, values in state.items()}

    def histograms(self) -> Arrays:
        """For each `@histogram` of a world file, count how often it gives 0, 1, 2 and so on."""
        return {name: np.array(counts, np.int64) for name, counts in self._handle.histograms()}

    def record(self, steps: Count, every: Count = 60) -> Arrays:
        """Take steps, and return the census over time, as `--stats` writes it.

        There is a row for now, for each multiple of `every` steps, and for the end. After Ctrl-C or
        an error, `last_record` has the rows up to then.
        """
        try:
            self._handle.record(text(steps), text(every))
        except KeyboardInterrupt as interrupt:
            if sys.version_info >= (3, 11):
                interrupt.add_note("The rows so far are in the simulation's `last_record`.")
            raise
        self._warn_of_limits()
        return self.last_record

    def record_tracks(self, ids: ArrayLike, steps: Count, every: Count = 1) -> Arrays:
        """Take steps, and return these agents over time, with the columns of `--tracks`.

        Each has a row for now and for each multiple of `every` steps, while it is alive. On a torus
        its position runs on across the edges, also from one call to the next. After Ctrl-C or an
        error, `last_record` has the rows up to then.
        """
        self._handle.record_tracks(columns({"id": ids}), text(steps), text(every))
        self._warn_of_limits()
        return self.last_record

    @property
    def last_record(self) -> Arrays:
        """A copy of the rows of the last `record` or `record_tracks`, even if that was cut short."""
        return self._handle.last_record()

    def agents(self) -> Arrays:
        """Copy every living agent, with the columns of `--agents`, in no particular order.

        Floats are float32, bools are bool, and all else is int64. A species or other choice is its
        place in `choices`, and a founder's parent is -1.
        """
        return self._handle.agents()

    def links(self) -> Arrays:
        """Copy every link: the ids of its `source` and `target`, and then the fields of `Link`."""
        return self._handle.links()

    def resource(self, name: str) -> Arrays:
        """Copy one of the world's other populations, such as "food"."""
        return self._handle.resource(name)

    def lattices(self) -> Arrays:
        """Copy each of the world's lattices, such as "grass", indexed by [y, x] or [z, y, x]."""
        return {
            name: values.reshape((height, width) if depth == 1 else (depth, height, width))
            for resource, (width, height, depth) in self._handle.lattices()
            for name, values in self._handle.resource(resource).items()
        }

    def save_agents(self, path: Path) -> None:
        """Write the living as `--agents` does: to a `.csv`, `.parquet` or `.npy` file."""
        self._handle.save_agents(path)

    def save_links(self, path: Path) -> None:
        """Write the links as `--links` does, in the same formats."""
        self._handle.save_links(path)

    def save_lattices(self, path: Path, name: str | None = None) -> None:
        """Write all lattices, or one, as `--lattices` does: in those formats, or as `.png`."""
        self._handle.save_lattices(path, name)

    def set_lattice(self, name: str, values: MapLike, **options: Any) -> None:
        """Fill a lattice from an array as `lattices` gives it, or from a map's file.

        A cell that is NaN, masked or without data stays as it is. The options are those of `Map`,
        such as `resample=True`.
        """
        whole = values if isinstance(values, Map) else Map(values)
        self._handle.set_lattice(name, native(dataclasses.replace(whole, **options)))

    def add_agents(self, agents: Table) -> NDArray[np.int64]:
        """Add an agent without parents for each row, and return their ids.

        A field that is left out or NaN is what a founder would have, and a single value stands for
        all rows. Columns of ids are ignored, so rows of `agents` make clones.
        """
        return self._handle.add(columns(agents))

    def edit_agents(self, agents: Table) -> None:
        """Change the fields of the living agents that the column `id` names.

        NaN leaves a value as it is, and a single value stands for all rows.
        """
        self._handle.edit(columns(agents))

    def remove_agents(self, ids: ArrayLike) -> None:
        """Remove the living agents with these ids. They count as deaths of the cause `erased`."""
        self._handle.remove(columns({"id": ids}))

    def set_links(self, links: Links) -> None:
        """Replace all links. Their ends are the ids of living agents.

        They may be columns as `links` returns them, an array or a list of pairs, the `edges` of a
        NetworkX graph, or the path of a file as `--start-links` takes it. A second link between two
        agents, and one from an agent to itself, is left out with a warning.
        """
        for warning in self._handle.set_links(native_links(links)):
            warnings.warn(warning, stacklevel=2)

    def track_lineage(self) -> None:
        """Keep the family tree from now on. Those alive now are its roots. The run is the same."""
        self._handle.track_lineage()

    def lineage(self) -> Arrays:
        """Copy the family tree: the living, and the ancestors at which their lines fork.

        The columns are `id`, `ancestor` (-1 for a root), `origin_time`, `destruction_time` (NaN for
        the living), then the species and the genes. An ancestor comes before its descendants.
        """
        return self._handle.lineage()

    def save_lineage(self, path: Path) -> None:
        """Write the family tree: as Newick to a `.nwk` file, or else in the ALife Data Standard."""
        self._handle.save_lineage(path)

    def branch(self, *, seed: int | None = None) -> "Simulation":
        """Copy the world. Without a new seed, the copy has the same future until one is changed."""
        other = copy.copy(self)
        if seed is not None:
            other.set("seed", seed)
        return other

    def save(self, path: Path) -> None:
        """Write a snapshot, which `Simulation(path)` and the command line open."""
        self._handle.save(path)

    def render(self, width: int = 960, height: int = 540, *, colour: str | None = None) -> Image:
        """Draw the whole world. `colour` names a field to colour the agents by."""
        rgba, png = self._handle.render((width, height), colour)
        return Image(np.frombuffer(rgba, np.uint8).reshape(height, width, 4), png)

    def __copy__(self) -> "Simulation":
        handle = self._handle.branch()
        other = object.__new__(type(self))
        vars(other).update(vars(self), _handle=handle)
        return other

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        if "_handle" in state:
            state["_pickled"] = state.pop("_handle").pickled()
        return state

    def __repr__(self) -> str:
        return (
            f"<teem.Simulation {self._handle.preset()}, seed {self.seed}, step {self.step_number}>"
        )
