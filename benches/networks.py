"""Runs the epidemic of `contagion` on networks that NetworkX has made, and checks it against NetworkX.

    pip install networkx && python benches/networks.py [PATH_OF_TEEM]

A case has one step in which to pass the disease along each link. So at a transmission of 1 it
spreads as a breadth-first search does, and at any other it reaches those whom bond percolation
leaves joined to a first case.
"""

import csv
import math
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import networkx as nx

COUNT = 2000
FIRST_CASES = range(8)
TRANSMISSION = 0.4
FIRST_SEED = 1001
RUNS = 200
# An outbreak that lasted longer would fall short of percolation.
STEPS = 120


def networks() -> dict[str, nx.Graph]:
    return {
        "random, mean degree 3": nx.gnm_random_graph(COUNT, 3 * COUNT // 2, seed=1),
        "small world, degree 6": nx.watts_strogatz_graph(COUNT, 6, 0.1, seed=1),
        "scale-free, mean degree 4": nx.barabasi_albert_graph(COUNT, 2, seed=1),
    }


def teem(folder: Path, command: str, transmission: float, *arguments: str) -> None:
    program = str(Path(sys.argv[1]).resolve()) if len(sys.argv) > 1 else "teem"
    settings = [f"count={COUNT}", f"first_cases={len(FIRST_CASES)}", f"{transmission=}"]
    line = [program, command, "contagion", "--start-links=edges.txt", f"--seed={FIRST_SEED}"]
    line += [*(f"--set={setting}" for setting in settings), *arguments]
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def spreads_as_a_search(graph: nx.Graph, folder: Path) -> bool:
    layers = [set(layer) for layer in nx.bfs_layers(graph, list(FIRST_CASES))]
    files = ["--agents=agents-{step}.csv", "--checkpoint-every=1"]
    teem(folder, "run", 1, f"--steps={len(layers)}", *files)

    def those(step: int, health: str) -> set[int]:
        agents = rows(folder / f"agents-{step}.csv")
        return {int(agent["id"]) for agent in agents if agent["health"] == health}

    infected = [those(step, "infected") for step in range(1, len(layers) + 1)]
    joined = set().union(*(nx.node_connected_component(graph, case) for case in FIRST_CASES))
    holds = infected == [*layers[1:], set()] and those(len(layers), "recovered") == joined
    print(
        f"{'ok    ' if holds else 'FAILED'} at 1, the {len(joined)} in the first cases' components "
        f"are reached, each in the step of its distance, up to {len(layers) - 1}"
    )
    return holds


def percolated(graph: nx.Graph, chance: random.Random) -> float:
    """The share that stays joined to a first case."""
    kept = nx.Graph(edge for edge in graph.edges if chance.random() < TRANSMISSION)
    kept.add_nodes_from(FIRST_CASES)
    return sum(len(layer) for layer in nx.bfs_layers(kept, list(FIRST_CASES))) / COUNT


def mean_and_error(shares: Iterable[float]) -> tuple[float, float]:
    listed = list(shares)
    return statistics.fmean(listed), statistics.stdev(listed) / math.sqrt(len(listed))


def agrees_with_percolation(graph: nx.Graph, folder: Path) -> bool:
    teem(folder, "sweep", TRANSMISSION, f"--seeds={RUNS}", f"--steps={STEPS}", "--out=sweep")
    runs = rows(folder / "sweep" / "runs.csv")
    ours, our_error = mean_and_error(float(run["reached"]) for run in runs)
    chance = random.Random(FIRST_SEED)
    theirs, their_error = mean_and_error(percolated(graph, chance) for _ in range(RUNS))
    holds = abs(ours - theirs) < 3 * math.hypot(our_error, their_error)
    print(
        f"{'ok    ' if holds else 'FAILED'} at {TRANSMISSION}, {len(runs)} runs reach "
        f"{ours:.4f} ± {our_error:.4f}, and percolation {theirs:.4f} ± {their_error:.4f}"
    )
    return holds


def main() -> int:
    results = []
    for name, graph in networks().items():
        print(name)
        with tempfile.TemporaryDirectory() as place:
            folder = Path(place)
            nx.write_edgelist(graph, folder / "edges.txt")
            results += [spreads_as_a_search(graph, folder), agrees_with_percolation(graph, folder)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
