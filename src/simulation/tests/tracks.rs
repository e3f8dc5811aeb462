//! Tracks against the ways that the agents themselves keep.

use crate::testing::gpu;
use crate::{Ensemble, Map, Scenario, Simulation, Snapshot, Table, Values};

/// Each agent adds up its own way. They are sorted, they die, and their children outgrow the room.
const WALKERS: &str = "//! @space(8, 4) @wrap @founders(300) @reach(0.1) @deaths(old_age)
    struct Agent { position: vec2f, way: vec2f, pace: vec2f }
    struct Senses { near: f32 }
    fn found() -> Agent {
        let position = floor(random_position() * 8.0) / 8.0;
        return Agent(position, position, floor(random_direction() * 12.0) / 8.0);
    }
    fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) { senses.near += 1.0; }
    fn act(me: ptr<function, Agent>, senses: Senses) {
        me.position += me.pace;
        me.way += me.pace;
        if chance(0.02) { die(OLD_AGE); } else if chance(0.07) { breed(1u); }
    }";

fn walkers() -> Simulation {
    let mut scenario = Scenario::from_wgsl(WALKERS).unwrap();
    Simulation::new(gpu(), scenario.set("seed", 1).unwrap()).unwrap()
}

fn numbers(table: &Table, name: &str) -> Vec<f64> {
    match table.get(name).unwrap() {
        Values::Floats(values) => values.clone(),
        Values::Integers(values) => values.iter().map(|value| *value as f64).collect(),
        Values::Texts(_) => panic!("{name} is text"),
    }
}

#[track_caller]
fn assert_unwrapped(tracks: &Table) {
    for (axis, way) in [("x", "way_x"), ("y", "way_y")] {
        let (found, ways) = (numbers(tracks, axis), numbers(tracks, way));
        assert!(found.iter().any(|place| *place < -8.0) && found.iter().any(|place| *place > 16.0));
        assert_eq!(found, ways);
    }
}

#[test]
fn tracks_are_unwrapped_however_seldom_they_are_read_and_leave_the_run_alone() {
    let (mut followed, mut plain) = (walkers(), walkers());
    let (ids, room) = (Vec::from_iter((0..300).step_by(2)), followed.agent_layout().capacity);
    let tracks = followed.record_tracks(&ids, 60, 20).unwrap();
    assert_unwrapped(&tracks);
    assert!(followed.agent_layout().capacity > room);

    let mut living = Vec::new();
    for step in [0, 20, 40, 60] {
        plain.step(step.min(20)).unwrap();
        let mut alive = plain.field("id");
        alive.retain(|id| ids.contains(&(*id as u64)));
        alive.sort_by(f64::total_cmp);
        living.extend(alive.into_iter().map(|id| (step as f64, id)));
    }
    assert!(living.len() < 3 * ids.len());
    assert_eq!(
        Vec::from_iter(numbers(&tracks, "step").into_iter().zip(numbers(&tracks, "id"))),
        living
    );
    assert_eq!(followed.state_hash().unwrap(), plain.state_hash().unwrap());
}

#[test]
fn tracks_go_on_across_plain_steps_and_snapshots_and_begin_at_a_birth() {
    let (mut simulation, ids) = (walkers(), Vec::from_iter(0..300));
    simulation.record_tracks(&ids, 0, 1).unwrap();
    simulation.step(15).unwrap();
    let saved = Snapshot::from_bytes(&simulation.snapshot().unwrap().to_bytes().unwrap()).unwrap();
    let mut restored = Simulation::restore(gpu(), &saved).unwrap();
    restored.step(15).unwrap();
    assert_unwrapped(&restored.record_tracks(&ids[20..], 2, 1).unwrap());

    let late = walkers().record_tracks(&[330, 1 << 40], 4, 1).unwrap();
    let steps = numbers(&late, "step");
    assert!(steps[0] > 0.0 && numbers(&late, "id").iter().all(|id| *id == 330.0), "{late:?}");
}

#[test]
fn only_the_followed_are_read_back_in_every_kind_of_world() {
    for preset in ["primordial", "island", "brains", "craigles"] {
        let settings = if preset == "craigles" { "world.founders=200" } else { "" };
        let mut simulation = crate::testing::start(preset, settings);
        simulation.step(2).unwrap();
        let mut followed = Vec::from_iter(simulation.field("id").iter().map(|id| *id as u64));
        followed.sort_unstable();
        followed.truncate(10);
        simulation.record_tracks(&followed, 0, 1).unwrap();
        let before = simulation.memory().bytes_read_back();
        let tracks = simulation.record_tracks(&followed, 0, 1).unwrap();
        let read = simulation.memory().bytes_read_back() - before;
        let agents = simulation.agents().unwrap();
        assert!(read < 1000 + 80 * agents.field_names().len() as u64, "{preset}: {read}");
        let ids = agents.field("id").unwrap();
        let slot_of = |id: f64| ids.iter().position(|own| *own == id);
        let slots: Vec<_> = followed.iter().filter_map(|id| slot_of(*id as f64)).collect();
        assert!(!slots.is_empty(), "{preset}");
        for name in agents.field_names().into_iter().filter(|name| !["x", "y", "z"].contains(name))
        {
            let values = agents.field(name).unwrap();
            assert_eq!(
                numbers(&tracks, name),
                Vec::from_iter(slots.iter().map(|slot| values[*slot])),
                "{preset}: {name}"
            );
        }
    }
}

#[test]
fn replicates_have_their_own_maps() {
    let with_map = |seed: u32| {
        let mut scenario = crate::testing::scenario("wolf-sheep", &format!("seed={seed}"));
        let mut map = Map::from_values(&[1, 2], &[f64::from(seed) / 4.0, f64::NAN]).unwrap();
        scenario.set_lattice("grass", map.set("resample", "nearest").unwrap()).unwrap();
        scenario
    };
    let scenarios = [1, 2, 3].map(with_map);
    let mut ensemble = Ensemble::new(gpu(), &scenarios).unwrap();
    ensemble.step(3).unwrap();
    let alone = scenarios.map(|scenario| {
        let mut simulation = Simulation::new(gpu(), &scenario).unwrap();
        simulation.step(3).unwrap();
        simulation.state_hash().ok()
    });
    assert_eq!(ensemble.state_hashes().unwrap(), alone);
}
