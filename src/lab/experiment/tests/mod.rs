use std::ops::ControlFlow;

use super::*;
use crate::cancel::stop_if;
use crate::platform::Wait;
use crate::testing;
use crate::worlds::WORLDS;

fn protocol(changes: &str) -> Protocol {
    let head = "hypothesis = 'h'\nduration_seconds = 0.05\nreplicates = 2";
    Protocol::from_toml(&format!("{head}\nmetrics = ['population']\n[changes]\n{changes}")).unwrap()
}

#[test]
fn in_every_world_no_change_gives_the_same_bits_and_control_is_the_worlds_own_future() {
    for world in WORLDS.iter().filter(|it| crate::testing::world_names().contains(&it.name)) {
        let mut simulation = testing::start(world.name, "population=200");
        simulation.step(2).unwrap();
        let state = simulation.snapshot().unwrap();
        let go_on = &mut |_| ControlFlow::Continue(());
        let outcome = run(testing::gpu(), &state, &protocol(""), go_on).wait().unwrap();
        assert_eq!(outcome.replicates(), 2);
        for Pair { runs: [control, treatment], .. } in &outcome.pairs {
            assert_eq!(control.state_hash, treatment.state_hash, "{}", world.name);
        }
        simulation.step(3).unwrap();
        let future = simulation.state_hash().unwrap();
        assert_eq!(outcome.pairs[0].runs[0].state_hash, future, "{}", world.name);
    }
}

#[test]
fn a_treatment_in_a_batch_has_the_bits_of_a_live_change() {
    let mut simulation = testing::start("primordial", "population=200");
    simulation.step(2).unwrap();
    let (state, go_on) = (simulation.snapshot().unwrap(), &mut |_| ControlFlow::Continue(()));
    let protocol = protocol("drives.hunt = 2\nfood.spawn_rate = 10");
    let outcome = run(testing::gpu(), &state, &protocol, go_on).wait().unwrap();
    simulation.set("seed", outcome.pairs[1].seed).unwrap().set("drives.hunt", 2).unwrap();
    simulation.set("food.spawn_rate", 10).unwrap().step(3).unwrap();
    assert_eq!(outcome.pairs[1].runs[1].state_hash, simulation.state_hash().unwrap());
}

#[test]
fn stopping_keeps_only_whole_pairs() {
    let mut simulation = testing::start("primordial", "population=50");
    let (state, mut gpu) = (simulation.snapshot().unwrap(), testing::gpu().clone());
    // So little that each run is a batch of its own.
    gpu.room.total = 2 * simulation.gpu_bytes();
    let mut done = 0;
    let watch = &mut |steps| {
        done += steps;
        stop_if(done > 6)
    };
    let mut protocol = protocol("drives.hunt = 2");
    protocol.replicates = 3;
    let outcome = run(&gpu, &state, &protocol, watch).wait().unwrap();
    assert_eq!(outcome.cautions(), ["Only 1 of 3 replicates ran."]);
    assert_eq!(outcome.changes(), [["drives.hunt", "0.3", "2"]]);
}
