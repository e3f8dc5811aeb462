import copy
from pathlib import Path

import numpy as np
import pytest

import teem

MAPS = Path(__file__).parents[2] / "tests" / "maps"
Y, X = np.mgrid[:18, :20]
LEVELS = (X + 3 * Y + X * Y) % 16
WORLD = """//! @space(20, 18) @cell(1) @founders(40)
struct Agent { position: vec2f, seen: f32 }
struct Cell {
    /// @range(0, 15)
    height: f32,
}
fn found() -> Agent {
    let position = random_position();
    return Agent(position, sample(position).height);
}
fn act(me: ptr<function, Agent>) {}
"""


def test_founders_see_a_map_from_an_array_or_a_file() -> None:
    for source in (LEVELS, LEVELS.T.copy().T.astype(">f4"), MAPS / "levels-lzw.tif"):
        sim = teem.Simulation(wgsl=WORLD, lattices={"height": source})
        agents = sim.agents()
        assert (sim.lattices()["height"] == LEVELS).all()
        assert (agents["seen"] == LEVELS[agents["y"].astype(int), agents["x"].astype(int)]).all()
        assert copy.deepcopy(sim).state_hash == sim.state_hash


def test_a_lattice_is_set_whole_or_in_part_or_not_at_all() -> None:
    sim = teem.Simulation(wgsl=WORLD)
    sim.set_lattice("height", str(MAPS / "shades-16.png"))
    assert np.allclose(sim.lattices()["height"], LEVELS)
    sim.set_lattice("height", [[2, 2]], resample=True)
    sim.set_lattice("height", np.ma.masked_array(LEVELS, X < 5))
    assert (sim.lattices()["height"] == np.where(X < 5, 2, LEVELS)).all()
    sim.set_lattice("height", teem.Map(LEVELS > 3, legend={0: 7, "other": 9}))
    assert (sim.lattices()["height"] == np.where(LEVELS > 3, 9, 7)).all()

    before = sim.state_hash
    for values, words in [
        (LEVELS.T, "transpose"),
        (LEVELS + 1, "row 0, column 15"),
        (LEVELS.astype(complex), "complex"),
        ("nowhere.png", "nowhere.png"),
    ]:
        with pytest.raises(teem.InputError, match=words):
            sim.set_lattice("height", values)
    assert sim.state_hash == before
