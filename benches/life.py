"""Runs Life at 4096 by 4096 in teem and in NumPy from one pattern, and compares the cells and the times.

pip install . && python benches/life.py
"""

import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import numpy.typing as npt

import teem

Board = npt.NDArray[np.uint8]

SIDE = 4096
ROUNDS = 5
STEPS = 20


def eight_rolls(board: Board) -> Board:
    """As it is usually written, but in bytes, which is several times as fast as in NumPy's default integers."""
    crowd = np.zeros_like(board)
    for y, x in ((y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y):
        crowd += np.roll(board, (y, x), (0, 1))
    alive: Board = ((crowd == 3) | ((crowd == 2) & (board == 1))).view(np.uint8)
    return alive


def four_rolls(board: Board) -> Board:
    """The same, with the sum taken along one axis at a time."""
    columns = board + np.roll(board, 1, 0) + np.roll(board, -1, 0)
    block = columns + np.roll(columns, 1, 1) + np.roll(columns, -1, 1)
    alive: Board = ((block == 3) | ((block == 4) & (board == 1))).view(np.uint8)
    return alive


def main() -> int:
    pattern = (np.random.default_rng(1).random((SIDE, SIDE)) < 0.3).astype(np.uint8)
    world = teem.Simulation("life", seed=1, settings={"width": SIDE, "height": SIDE})
    # A driver compiles in the first steps.
    world.step(5)
    world.set_lattice("alive", pattern)
    boards: dict[Callable[[Board], Board], Board] = {eight_rolls: pattern, four_rolls: pattern}

    def in_numpy(rule: Callable[[Board], Board]) -> None:
        for _ in range(STEPS):
            boards[rule] = rule(boards[rule])

    runs: dict[str, Callable[[], object]] = {
        "teem": lambda: world.step(STEPS),
        "NumPy, eight rolls": lambda: in_numpy(eight_rolls),
        "NumPy, four rolls": lambda: in_numpy(four_rolls),
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in runs}
    for _ in range(ROUNDS):
        for name, run in runs.items():
            wall, cpu = time.perf_counter(), time.process_time()
            run()
            times[name].append((time.perf_counter() - wall, time.process_time() - cpu))

    print(world.adapter)
    medians = {
        name: [1000 / STEPS * statistics.median(part) for part in zip(*each)]
        for name, each in times.items()
    }
    for name, (wall, cpu) in medians.items():
        ratios = f"{wall / medians['teem'][0]:.1f} and {cpu / medians['teem'][1]:.1f} times teem's"
        print(f"{name}: {wall:.2f} ms a step, and {cpu:.2f} ms of CPU time; {ratios}")
    is_exact = all(np.array_equal(world.lattices()["alive"], board) for board in boards.values())
    print(
        "ok    " if is_exact else "FAILED", f"the same cells as NumPy after {ROUNDS * STEPS} steps"
    )
    return 0 if is_exact else 1


if __name__ == "__main__":
    sys.exit(main())
