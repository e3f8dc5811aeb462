"""Links in and out."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest

import teem

WORLD = """
//! @space(10, 10) @founders(6) @links(3)
struct Agent { position: vec2f }
struct Link {
    weight: f32,
    /// @choices(friend, foe)
    kind: u32,
}
fn found() -> Agent { return Agent(random_position()); }
fn act(me: ptr<function, Agent>) {}
/// @sum
fn weights(link: Link) -> f32 { return link.weight; }
"""
EDGES = [(0, 1, 0.5), (0, 2, 2.0), (1, 2, 1.25), (2, 5, 3.0), (3, 4, 0.125)]
COLUMNS = dict(zip(("source", "target", "weight"), map(list, zip(*EDGES))))
FILE = Path(__file__).parents[2] / "tests" / "links" / "networkx-data.txt"


def rows(sim: teem.Simulation) -> list[tuple[Any, ...]]:
    links = sim.links()
    return list(zip(links["source"], links["target"], links["weight"], strict=True))


def test_links_come_in_every_usual_form_and_go_out_as_arrays(tmp_path: Path) -> None:
    sim = teem.Simulation(wgsl=WORLD, seed=1)
    forms: list[Any] = [
        COLUMNS,
        pd.DataFrame(COLUMNS).rename(columns={"source": "from", "target": "To"}),
        pl.DataFrame(COLUMNS),
        EDGES,
        np.array(EDGES),
        [(a, b, {"weight": weight}) for a, b, weight in EDGES],
        {(a, b): {"weight": weight} for a, b, weight in EDGES},
        FILE,
        str(FILE),
    ]
    for form in forms:
        sim.set_links([])
        assert sim.census()["links"] == 0
        sim.set_links(form)
        assert rows(sim) == EDGES
    assert [array.dtype for array in sim.links().values()] == ["i8", "i8", "f4", "i8"]
    assert sim.choices == {"kind": ["friend", "foe"]}
    for name, read in {"l.csv": Path, "l.npy": np.load, "l.parquet": pd.read_parquet}.items():
        sim.save_links(tmp_path / name)
        sim.set_links(np.array([[4, 5]]))
        assert rows(sim) == [(4, 5, 0)]
        sim.set_links(read(tmp_path / name))
        assert rows(sim) == EDGES


def test_what_is_left_out_gives_a_warning_and_an_error_changes_nothing() -> None:
    sim = teem.Simulation(wgsl=WORLD, seed=1)
    with pytest.warns(UserWarning) as caught:
        sim.set_links([("oak", "ash"), ("ash", "oak"), ("elm", "elm"), ((0, 1), "oak")])
    assert len(caught) == 3 and rows(sim) == [(0, 1, 0), (3, 0, 0)]
    before = sim.state_hash
    refusals: list[tuple[Any, str]] = [
        ([(0, 1), (1, 6)], "row 1: target = 6 is the id of no agent"),
        ({"source": [0], "target": [1], "kind": ["kin"]}, "row 0: kind = 'kin' is not one of"),
        ({"a": [0], "b": [1]}, "source and target"),
        (np.zeros((2, 5)), "shape"),
        (range(3), "row 0 is 0"),
        (7, "not int"),
    ]
    for links, message in refusals:
        with pytest.raises(teem.InputError, match=message):
            sim.set_links(links)
    assert sim.state_hash == before
    plain = teem.Simulation("vicsek", population=10)
    for call in (plain.links, lambda: plain.set_links(EDGES)):
        with pytest.raises(teem.InputError, match="no links"):
            call()


def test_a_simulation_an_ensemble_and_a_sweep_begin_with_links() -> None:
    founders = {"id": [5, 4, 3, 2, 1, 0], "x": 1.0, "y": 1.0}
    sim = teem.Simulation(wgsl=WORLD, seed=4, founders=founders, links=EDGES)
    assert rows(sim) == EDGES
    many = teem.Ensemble(wgsl=WORLD, seed=1, seeds=4, founders=founders, links=FILE)
    assert many.state_hashes[3] == sim.state_hash
    assert list(teem.sweep(wgsl=WORLD, links=FILE, seeds=2, steps=1)["weights"]) == [6.875] * 2
