"""Times the reading of a million agents from Python, in turns with the same in Rust.

pip install . && python benches/reading.py
"""

import statistics
import sys
import timeit

import teem

world = teem.Simulation("primordial/million", seed=1)
world.step(2)
readers = [world.agents, world._handle.read_agents_in_rust]
turns = [[timeit.timeit(read, number=1) for read in readers] for _ in range(15)]
python_ms, rust_ms = (1000 * statistics.median(times) for times in zip(*turns, strict=True))
print(world.adapter)
print(f"{python_ms:.0f} ms in Python and {rust_ms:.0f} ms in Rust: {python_ms / rust_ms:.2f} times")
sys.exit(0 if python_ms < 2 * rust_ms else 1)
