import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import teem

WORLD = """//! @space(6, 4) @wrap @cell(1) @founders(30)
struct Agent {
    position: vec2f,
    /// @choices(ant, bee)
    species: u32,
    debt: i32,
    tired: bool,
}
struct Cell { height: f32, scent: f32 }
fn found_cell(position: vec2f) -> Cell { return Cell(position.y, random()); }
fn found() -> Agent { return Agent(random_position(), random_below(2u), -3, chance(0.5)); }
fn act(me: ptr<function, Agent>) { me.position.x += 2.5; }
"""


def test_other_programs_read_the_agents_and_the_lattices(tmp_path: Path) -> None:
    sim = teem.Simulation(wgsl=WORLD, seed=1)
    agents, lattices = sim.agents(), sim.lattices()
    for ending in ("csv", "parquet", "npy"):
        sim.save_agents(tmp_path / f"a.{ending}")
        sim.save_lattices(tmp_path / f"c.{ending}")
    named = agents | {"species": np.array(sim.choices["species"])[agents["species"]]}
    path = tmp_path / "a.parquet"
    for table in (pq.read_table(path), pl.read_parquet(path), pd.read_parquet(path)):
        for name, values in named.items():
            assert np.asarray(table[name]).tolist() == values.tolist()
    records = np.load(tmp_path / "a.npy")
    assert records.dtype == [(name, values.dtype) for name, values in agents.items()]
    assert all((records[name] == values).all() for name, values in agents.items())

    assert (np.load(tmp_path / "c.npy")["scent"] == lattices["scent"]).all()
    for cells in (pd.read_csv(tmp_path / "c.csv"), pd.read_parquet(tmp_path / "c.parquet")):
        scent = cells.pivot(index="row", columns="column", values="scent")
        assert (scent.to_numpy(np.float32) == lattices["scent"]).all()

    sim.remove_agents(agents["id"])
    sim.save_agents(path)
    assert pl.read_parquet(path).shape == (0, len(agents))


def test_tracks_are_those_of_the_command_line(tmp_path: Path) -> None:
    world = tmp_path / "w.wgsl"
    world.write_text(WORLD)
    sim = teem.Simulation(world, seed=1)
    tracks = sim.record_tracks(range(5), 20, every=10)
    assert np.allclose(np.diff(tracks["x"].reshape(3, 5), axis=0), 25)
    for name in ("t.parquet", "t.npy"):
        flags = f"--seed 1 --steps 20 --track-ids 0-4 --track-every 10 --tracks {name}"
        command = [sys.executable, "-m", "teem", "run", "w.wgsl", *flags.split()]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    for table in (pl.read_parquet(tmp_path / "t.parquet"), np.load(tmp_path / "t.npy")):
        for name in ("step", "id", "x", "y", "debt"):
            assert (np.asarray(table[name]) == tracks[name]).all()
    with pytest.raises(teem.InputError):
        sim.record_tracks([-1], 1)
