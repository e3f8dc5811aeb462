"""Does scarcer food select for speed?

    pip install . matplotlib
    python examples/scarce_food.py

One world is warmed up and then branched, so that each pair of runs differs only in its food.
"""

import matplotlib.pyplot as plt
import numpy as np

import teem

SHARES = [1.0, 0.5, 0.25]
SEEDS = [1, 2, 3]
STEPS = 3600

world = teem.Simulation("primordial", seed=1)
world.step(600)
usual = world.parameters["food.spawn_rate"]
# `teem run primordial --seed 1 --steps 600` prints the same hash.
print(f"{world.adapter}\nbranching at step {world.step_number}, state hash {world.state_hash}")

figure, (over_time, at_the_end) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
ends = {}
for share in SHARES:
    curves, speeds = [], []
    for seed in SEEDS:
        branch = world.branch(seed=seed)
        branch.set("food.spawn_rate", share * usual)
        census = branch.record(STEPS, every=60)
        curves.append(census["mean_speed"])
        speeds.append(branch.agents()["speed"])
    means = np.array(curves)
    ends[share] = means[:, -1]
    seconds, label = census["step"] / 60, f"{share:.0%} of the food"
    over_time.plot(seconds, means.mean(axis=0), label=label)
    over_time.fill_between(seconds, means.min(axis=0), means.max(axis=0), alpha=0.2)
    at_the_end.hist(np.concatenate(speeds), bins=30, range=(0, 1), density=True, histtype="step")

for share in SHARES[1:]:
    changes = ", ".join(f"{change:+.3f}" for change in ends[share] - ends[1.0])
    print(f"with {share:.0%} of the food, the mean speed gene differs by {changes}")

over_time.set(xlabel="simulated seconds", ylabel="mean speed gene, and its range over the seeds")
over_time.legend()
at_the_end.set(xlabel="speed gene at the end", ylabel="density")
figure.savefig("scarce_food.png", dpi=100)
print("wrote scarce_food.png")
