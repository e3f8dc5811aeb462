"""Which chances of transmission and recovery gave this outbreak?

    pip install . scipy
    python examples/calibrate.py

The outbreak is made up with known values, so the answer can be checked. Each generation of SciPy's
differential evolution is one ensemble, with a few replicates for each candidate.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import differential_evolution

import teem

Floats = NDArray[np.float64]

TOWN = {"count": 200, "width": 12, "first_cases": 10}
TRUTH = {"transmission": 0.04, "recovery": 0.02}
BOUNDS = [(0.005, 0.2), (0.002, 0.1)]
STEPS = 120


def outbreaks(candidates: Floats, seeds: range) -> Floats:
    """The mean counts over time for each candidate, which is a column of `candidates`."""
    values = np.repeat(candidates, len(seeds), axis=1)
    ensemble = teem.Ensemble(
        "epidemic",
        settings={**TOWN, **dict(zip(TRUTH, values, strict=True))},
        # With the same seeds for all, the better candidate wins and not the luckier.
        seeds=np.tile(seeds, candidates.shape[1]),
    )
    record = ensemble.record(STEPS, every=10)
    counts = np.hstack([record["infected"], record["recovered"]])
    return np.asarray(counts.reshape(candidates.shape[1], len(seeds), -1).mean(axis=1))


def calibrate(generations: int = 15, candidates: int = 24, repeats: int = 16) -> dict[str, float]:
    """The values that fit best. The search never sees the seeds of the observed towns."""
    observed = outbreaks(np.array([[value] for value in TRUTH.values()]), range(1000, 1064))

    def misfit(candidates: Floats) -> Floats:
        return np.asarray(np.square(outbreaks(candidates, range(repeats)) - observed).mean(axis=1))

    best = differential_evolution(
        misfit,
        BOUNDS,
        maxiter=generations,
        popsize=candidates // len(BOUNDS),
        vectorized=True,
        updating="deferred",
        polish=False,
        seed=1,
    )
    return dict(zip(TRUTH, best.x.tolist(), strict=True))


if __name__ == "__main__":
    for key, value in calibrate().items():
        print(f"{key}: found {value:.4f}, and it was {TRUTH[key]}")
