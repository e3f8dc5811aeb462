#!/usr/bin/env python3
"""The circles model of docs/circles.md in Taichi, to time teem against on the same machine.

    pip install -r benches/taichi/requirements.txt
    python3 benches/taichi/circles.py --width 40 --steps 200 --arch vulkan

It uses a counting-sort grid, reordered positions and nine strips per agent, and prints one line
of JSON.
"""

import argparse
import contextlib
import json
import math
import os
import sys
import time

import numpy as np

parser = argparse.ArgumentParser(description="The circles benchmark in Taichi")
parser.add_argument("--width", type=int, default=40)
parser.add_argument("--radius", type=float, default=2.0)
parser.add_argument("--steps", type=int, default=200)
parser.add_argument("--arch", choices=["cpu", "vulkan", "cuda"], default="cpu")
args = parser.parse_args()

os.environ["TI_SKIP_VERSION_CHECK"] = "ON"  # Or Taichi calls home when it starts.
with contextlib.redirect_stdout(sys.stderr):
    import taichi as ti

    ti.init(arch=getattr(ti, args.arch), enable_fallback=False)

WIDTH: int = args.width
RADIUS: float = args.radius
AGENTS: int = WIDTH**3
SIDE: int = math.ceil(WIDTH / RADIUS)

position = ti.Vector.field(3, ti.f32, AGENTS)
in_cell_order = ti.Vector.field(3, ti.f32, AGENTS)
rank = ti.field(ti.i32, AGENTS)
candidates = ti.field(ti.i32, AGENTS)
cell_count = ti.field(ti.i32, SIDE**3)
cell_start = ti.field(ti.i32, SIDE**3 + 1)


@ti.func
def cell_of(p: ti.math.vec3) -> ti.math.ivec3:
    return ti.math.clamp(ti.floor((p + WIDTH / 2) / RADIUS, ti.i32), 0, SIDE - 1)


@ti.func
def index_of(x: ti.i32, y: ti.i32, z: ti.i32) -> ti.i32:
    return x + SIDE * (y + SIDE * z)


# Taichi takes any return annotation, even None, for a value that a kernel returns.
@ti.kernel
def step():
    for c in cell_count:
        cell_count[c] = 0
    for i in position:
        c = cell_of(position[i])
        rank[i] = ti.atomic_add(cell_count[index_of(c.x, c.y, c.z)], 1)
    ti.loop_config(serialize=True)
    for c in range(SIDE**3):
        cell_start[c + 1] = cell_start[c] + cell_count[c]
    for i in position:
        c = cell_of(position[i])
        in_cell_order[cell_start[index_of(c.x, c.y, c.z)] + rank[i]] = position[i]
    for i in position:
        me = in_cell_order[i]
        c = cell_of(me)
        force = ti.Vector([0.0, 0.0, 0.0])
        neighbours = 0
        seen = 0
        for z in range(max(c.z - 1, 0), min(c.z + 2, SIDE)):
            for y in range(max(c.y - 1, 0), min(c.y + 2, SIDE)):
                first = cell_start[index_of(max(c.x - 1, 0), y, z)]
                last = cell_start[index_of(min(c.x + 1, SIDE - 1), y, z) + 1]
                seen += last - first
                for j in range(first, last):
                    offset = in_cell_order[j] - me
                    squared = offset.norm_sqr()
                    if 0.0 < squared < RADIUS * RADIUS:
                        d = ti.sqrt(squared)
                        force += offset * (0.05 * ti.sin(-2 * 3.141 * d / RADIUS) / d)
                        neighbours += 1
        position[i] = me + force / max(neighbours, 1)
        candidates[i] = seen


start = (np.random.default_rng(0).random((AGENTS, 3), np.float32) - 0.5) * WIDTH
position.from_numpy(start)
step()  # This compiles the kernel.
position.from_numpy(start)

seconds = 0.0
mean_candidates = 0.0
for _ in range(args.steps):
    began = time.perf_counter()
    step()
    ti.sync()
    seconds += time.perf_counter() - began
    mean_candidates += candidates.to_numpy().mean() / args.steps

print(
    json.dumps(
        {
            "peer": f"taichi-{args.arch}",
            "population": AGENTS,
            "steps": args.steps,
            "mean_step_ms": 1e3 * seconds / args.steps,
            "mean_candidates": mean_candidates,
        }
    )
)
