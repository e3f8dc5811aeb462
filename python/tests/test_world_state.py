import pickle

import numpy as np

import teem

SAVERS = """//! @space(9, 9) @founders(4)
struct Agent { position: vec2f, coins: u32 }
struct Globals { richest: u32, share: f32, is_late: bool }
fn found() -> Agent { return Agent(random_position(), 0); }
fn act(me: ptr<function, Agent>) { me.coins += id(); }
/// @max
fn most(me: Agent) -> u32 { return me.coins; }
/// @histogram(30)
fn coins(me: Agent) -> u32 { return me.coins; }
fn update_globals(globals: ptr<function, Globals>, all: Measures) {
    *globals = Globals(u32(all.most), all.coins.median / 4, all.most > 9);
    if all.most > 20 { stop(); }
}
"""


def test_a_run_ends_by_itself_with_its_state_readable() -> None:
    sim = teem.Simulation(wgsl=SAVERS, seed=1)
    sim.step(2)
    assert (sim.stopped_at, sim.globals()) == (
        None,
        {"richest": 6, "share": 0.75, "is_late": False},
    )
    rows = sim.record(100, every=5)
    assert rows["step"].tolist() == [2, 5, 7]
    np.testing.assert_equal(rows["stopped_at"], [np.nan, np.nan, 7])
    assert np.flatnonzero(sim.histograms()["coins"]).tolist() == [0, 7, 14, 21]
    twin = pickle.loads(pickle.dumps(sim))
    twin.step(5)
    assert (twin.stopped_at, twin.step_number, twin.globals()["is_late"]) == (7, 7, True)


def test_a_world_without_state_has_none() -> None:
    sim = teem.Simulation("vicsek", seed=1, settings={"count": 10})
    assert (sim.globals(), sim.histograms(), sim.stopped_at) == ({}, {}, None)
