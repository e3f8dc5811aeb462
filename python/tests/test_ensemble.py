import copy
import re
import runpy
import signal
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import teem

# Walkers, whose rules have a fault in step `doom`.
WALK = """//! @space(20, 20) @wrap @founders(count)
struct Params {
    /// @default(10) @range(0, 1000)
    count: u32,
    /// @default(1) @range(0, 5)
    speed: f32,
    /// @default(0) @range(0, 100)
    doom: u32,
    /// @default(0) @range(0, 9)
    wind: array<f32, 2>,
    /// @default(false)
    lazy: bool,
}
struct Agent { position: vec2f, walked: f32 }
fn found() -> Agent { return Agent(random_position(), 0.0); }
fn act(me: ptr<function, Agent>) {
    let speed = select(params.speed, 0.0, params.lazy);
    me.position += speed * random_direction();
    let is_doomed = params.doom > 0u && step_number() == params.doom;
    me.walked += sqrt(1.0 - 2.0 * f32(is_doomed)) * speed + params.wind[1];
}
"""
SPEEDS = np.array([0.5, 1, 2, 4, 0.25])


def alone(seed, steps, **settings):
    simulation = teem.Simulation(wgsl=WALK, seed=seed, settings=settings)
    simulation.step(steps)
    return simulation


def test_each_replicate_is_the_run_that_it_is_alone():
    counts = pd.Series([5, 300, 0, 20, 7], index=[9, 8, 7, 6, 5])
    ensemble = teem.Ensemble(wgsl=WALK, seed=3, settings={"speed": SPEEDS, "count": counts})
    assert (len(ensemble), ensemble.seeds, ensemble.errors) == (5, [3, 4, 5, 6, 7], {})
    record = ensemble.record(5, every=2)
    assert record["step"].tolist() == [[0, 2, 4, 5]] * 5
    np.testing.assert_array_equal(record["mean_walked"][:, -1], [2.5, 5, np.nan, 20, 1.25])
    np.testing.assert_array_equal(ensemble.census()["population"], counts)
    lone = [alone(3 + i, 5, speed=SPEEDS[i], count=counts.iloc[i]) for i in range(5)]
    assert ensemble.state_hashes == [simulation.state_hash for simulation in lone]

    last = ensemble[-1]
    last.step(1)
    lone[-1].step(1)
    assert last.state_hash == lone[-1].state_hash != ensemble.state_hashes[-1]
    assert len(list(ensemble)) == 5
    with pytest.raises(IndexError):
        ensemble[5]
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(ensemble)


def test_a_value_is_for_all_unless_it_has_an_axis_more_than_its_parameter():
    ensemble = teem.Ensemble(wgsl=WALK, seeds=4, settings={"wind": [0, 1], "speed": [0]})
    ensemble.step()
    ensemble.set("wind", np.outer([1, 2, 3, 4], [0, 1]))
    ensemble.step()
    assert ensemble.census()["mean_walked"].tolist() == [2, 3, 4, 5]
    before = ensemble.state_hashes
    for values, why in [([1, 2], "2 values"), ([1, 1, 1, 9], "replicate 3: speed = 9")]:
        with pytest.raises(teem.InputError, match=why):
            ensemble.set("speed", values)
    assert ensemble.state_hashes == before and ensemble[0].parameters["speed"] == 0


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"seeds": 3, "settings": {"speed": SPEEDS}}, "seeds is for 3 replicates, and speed for 5"),
        ({"settings": {"speed": [1, np.nan]}}, "replicate 1: speed = nan"),
        ({"settings": {"sped": [1, 2]}}, "did you mean 'speed'"),
        ({"settings": {"speed": []}}, "from 1 to"),
        ({"seeds": 10**9}, "from 1 to"),
        ({"seeds": [1, -1]}, "replicate 1: seed"),
        ({"seeds": [1, 2], "seed": 1}, "not both"),
    ],
)
def test_bad_arguments_are_told_why(arguments, why):
    with pytest.raises(teem.InputError, match=why):
        teem.Ensemble(wgsl=WALK, **arguments)


def test_a_replicate_that_fails_is_nan_and_says_why():
    ensemble = teem.Ensemble(wgsl=WALK, seeds=[7], settings={"doom": [0, 3, 0, 0, 5]})
    with pytest.warns(UserWarning, match="1 of 5 replicates failed.*replicate 1"):
        walked = ensemble.record(4, every=2)["mean_walked"]
    np.testing.assert_array_equal(walked[:2], [[0, 2, 4], [0, 2, np.nan]])
    with pytest.raises(teem.InputError) as lone:
        alone(7, 4, doom=3)
    assert ensemble.errors == {1: str(lone.value)}
    with pytest.raises(teem.InputError, match=re.escape(str(lone.value))):
        ensemble[1]
    assert ensemble.state_hashes[:2] == [alone(7, 4).state_hash, None]

    ensemble.set("doom", 5)
    with pytest.warns(UserWarning, match="4 of 5 replicates failed"):
        ensemble.step(2)
    assert np.isnan(ensemble.census()["population"]).tolist() == [True] * 5


def test_replicates_branch_from_a_snapshot_or_begin_with_given_founders(tmp_path):
    world = alone(1, 3)
    world.save(tmp_path / "w.teem")
    ensemble = teem.Ensemble(tmp_path / "w.teem", settings={"speed": SPEEDS})
    ensemble.step(2)
    for seed, speed, found in zip(range(1, 6), SPEEDS, ensemble.state_hashes, strict=True):
        branch = world.branch(seed=seed)
        branch.set("speed", speed)
        branch.step(2)
        assert branch.state_hash == found

    founders = {"x": [1.0, 2.0], "y": [3.0, 4.0]}
    given = teem.Ensemble(wgsl=WALK, seeds=iter(range(4)), founders=founders)
    assert given.state_hashes[3] == teem.Simulation(wgsl=WALK, seed=3, founders=founders).state_hash


def interrupt_soon():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()


def test_ctrl_c_stops_all_after_one_step_and_keeps_the_rows():
    ensemble = teem.Ensemble(wgsl=WALK, seeds=4, seed=1)
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        ensemble.record(10**12, every=5)
    (step,) = set(ensemble.census()["step"].astype(int))
    assert ensemble.last_record["step"][3].tolist() == [*range(0, step, 5), step]
    assert ensemble.state_hashes[3] == alone(4, step).state_hash

    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        teem.sweep(wgsl=WALK, steps=10**12)


def test_a_sweep_gives_the_table_that_it_files(tmp_path):
    vary = {"speed": np.array([0.5, 2]), "lazy": [False, True], "doom": "0,2"}
    with pytest.warns(UserWarning, match="8 of 16 runs failed; the first was run 3: "):
        runs = teem.sweep(wgsl=WALK, vary=vary, seeds=2, seed=1, steps=4, out=tmp_path)
    table, filed = pd.DataFrame(runs), pd.read_csv(tmp_path / "runs.csv", dtype={"state_hash": str})
    assert list(table) == list(filed) and (tmp_path / "report.html").exists()
    numbers = [name for name in table if name not in ("status", "state_hash", "adapter", "error")]
    pd.testing.assert_frame_equal(table[numbers], filed[numbers], check_dtype=False)
    assert (table["lazy"].dtype, table["doom"].dtype, table["seed"].dtype) == (bool, "i8", "i8")
    assert table["state_hash"][9] == alone(2, 4, speed=2).state_hash
    assert pl.DataFrame(runs)["status"].to_list().count("ok") == 8


def test_a_design_is_a_dict_a_data_frame_or_a_file(tmp_path):
    design = {"speed": [0.5, 2, 0.5], "wind": [[0, 0], [0, 1], [0, 0]], "count": 3}
    pd.DataFrame(design).to_csv(tmp_path / "d.csv")
    for given in (
        design,
        pd.DataFrame(design),
        pl.DataFrame(design, strict=False),
        tmp_path / "d.csv",
    ):
        runs = teem.sweep(wgsl=WALK, design=given, seed=5, steps=2)
        assert (runs["row"].tolist(), runs["seed"].tolist()) == ([1, 2, 3], [5, 6, 7])
        assert runs["mean_walked"].tolist() == [1, 6, 1]
    with pytest.raises(teem.InputError, match="row 2 .*column speed"):
        teem.sweep(wgsl=WALK, design={"speed": [1, np.nan]})


def test_the_calibration_finds_the_true_values():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "calibrate.py"))
    found = example["calibrate"](generations=7, candidates=12, repeats=4)
    assert found == pytest.approx(example["TRUTH"], rel=0.3)
