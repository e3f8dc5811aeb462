#!/usr/bin/env python3
"""The gallery's `schelling` and `sugarscape` in Mesa, where agents act one at a time.

    pip install -r benches/mesa/requirements.txt
    python3 benches/mesa/models.py figures sugarscape --runs 8
    python3 benches/mesa/models.py time schelling --population 10000 --steps 5

Each prints one line of JSON. `figures` gives what teem's worlds must reproduce. `time` grows the
grid at constant density, as `--population` does in teem.
"""

import argparse
import json
import math
import time

import mesa
import numpy as np
from mesa.discrete_space import Cell, CellAgent, OrthogonalMooreGrid, OrthogonalVonNeumannGrid


class Household(CellAgent):
    def __init__(self, town: "Schelling", group: int) -> None:
        super().__init__(town)
        self.group = group
        self.cell = town.grid.select_random_empty_cell()

    def neighbours(self) -> list[int]:
        return [other.group for other in self.cell.neighborhood.agents]

    def step(self) -> None:
        if self.neighbours().count(self.group) < self.model.wanted:
            self.cell = self.model.grid.select_random_empty_cell()
            self.model.running = True


class Schelling(mesa.Model):
    """Two equal groups within walls. It stops with the first step in which nobody moves."""

    def __init__(self, seed: int, count: int = 1000, wanted: int = 3) -> None:
        super().__init__(seed=seed)
        width = round(40 * math.sqrt(count / 1000))
        self.grid = OrthogonalMooreGrid((width, width), capacity=1, random=self.random)
        self.wanted = wanted
        for index in range(count):
            Household(self, index % 2)

    def step(self) -> None:
        self.running = False
        self.agents.shuffle_do("step")

    def figures(self) -> dict[str, float]:
        while self.running:
            self.step()
        around = [(me.group, me.neighbours()) for me in self.agents]
        alike = [groups.count(own) / max(len(groups), 1) for own, groups in around]
        return {"steps": self.steps, "alike": float(np.mean(alike))}


class Forager(CellAgent):
    def __init__(self, land: "Sugarscape") -> None:
        super().__init__(land)
        draw = self.random.randint
        self.wealth, self.upkeep = draw(5, 25), draw(1, 4)
        self.vision, self.steps_left = draw(1, 6), draw(60, 100)
        self.cell = land.grid.select_random_empty_cell()

    def step(self) -> None:
        sugar = self.model.sugar
        best: Cell = self.cell
        best_offer = (sugar[best.coordinate], 0.0)
        for way in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            cell = self.cell
            for steps in range(1, self.vision + 1):
                cell = cell.connections[way]
                offer = (sugar[cell.coordinate], self.random.random() - steps)
                if offer > best_offer and cell.is_empty:
                    best, best_offer = cell, offer
        self.cell = best
        self.wealth += int(best_offer[0]) - self.upkeep
        sugar[best.coordinate] = 0
        self.steps_left -= 1
        if self.wealth <= 0 or self.steps_left < 0:
            self.remove()
            Forager(self.model)


class Sugarscape(mesa.Model):
    """A torus with two hills in every 50 by 50 cells. The dead are replaced."""

    def __init__(self, seed: int, count: int = 250) -> None:
        super().__init__(seed=seed)
        width = round(50 * math.sqrt(count / 250))
        self.grid = OrthogonalVonNeumannGrid(
            (width, width), torus=True, capacity=1, random=self.random
        )
        x, y = np.indices((width, width)) % 50 + 0.5
        from_top = np.minimum(np.hypot(x - 15, y - 35), np.hypot(x - 35, y - 15))
        self.fertility = np.maximum(4 - from_top // 5.5, 0)
        self.sugar = self.fertility.copy()
        for _ in range(count):
            Forager(self)

    def step(self) -> None:
        self.agents.shuffle_do("step")
        self.sugar = np.minimum(self.sugar + 1, self.fertility)

    def figures(self) -> dict[str, float]:
        """The means over steps 201 to 500."""
        ginis, means = [], []
        while self.steps < 500:
            self.step()
            wealth = np.sort(self.agents.get("wealth"))
            weights = 2 * np.arange(len(wealth)) + 1 - len(wealth)
            ginis.append(weights @ wealth / (len(wealth) * wealth.sum()))
            means.append(wealth.mean())
        return {"gini": float(np.mean(ginis[200:])), "mean_wealth": float(np.mean(means[200:]))}


MODELS: dict[str, type[Schelling] | type[Sugarscape]] = {
    "schelling": Schelling,
    "sugarscape": Sugarscape,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Two grid models in Mesa")
    parser.add_argument("task", choices=["figures", "time"])
    parser.add_argument("world", choices=MODELS)
    parser.add_argument("--runs", type=int, default=8)
    parser.add_argument("--population", type=int, default=1000)
    parser.add_argument("--steps", type=int, default=5)
    args = parser.parse_args()

    result: dict[str, object] = {"peer": f"Mesa {mesa.__version__}"}
    if args.task == "figures":
        runs = [MODELS[args.world](seed).figures() for seed in range(args.runs)]
        for name in runs[0]:
            values = [run[name] for run in runs]
            result[name] = {"mean": np.mean(values), "sd": np.std(values)}
    else:
        began = time.perf_counter()
        model = MODELS[args.world](1, args.population)
        founded = time.perf_counter()
        for _ in range(args.steps):
            model.step()
        result["start_seconds"] = founded - began
        result["mean_step_ms"] = 1e3 * (time.perf_counter() - founded) / args.steps
    print(json.dumps(result))


if __name__ == "__main__":
    main()
