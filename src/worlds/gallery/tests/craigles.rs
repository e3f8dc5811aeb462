use std::collections::HashMap;

use glam::{Quat, Vec3};

use crate::platform::Wait;
use crate::simulation::Simulation;
use crate::testing::{STEP_SECONDS, assert_close, start, start_from};

#[derive(Clone, Copy, Debug)]
struct Craigle {
    position: Vec3,
    velocity: Vec3,
    size: f32,
    hue: f32,
    age: f32,
    id: u64,
    parent: i64,
    generation: u32,
    neighbours: u32,
}

fn craigles(simulation: &mut Simulation) -> Vec<Craigle> {
    let agents = simulation.agents().unwrap();
    let names = [
        "x",
        "y",
        "z",
        "vx",
        "vy",
        "vz",
        "size",
        "hue",
        "age",
        "id",
        "parent",
        "generation",
        "neighbours",
    ];
    let fields = names.map(|name| agents.field(name).unwrap());
    let craigle = |i: usize| {
        let [x, y, z, vx, vy, vz, size, hue, age, id, parent, generation, neighbours] =
            fields.each_ref().map(|f| f[i] as f32);
        let (position, velocity) = (Vec3::new(x, y, z), Vec3::new(vx, vy, vz));
        let (id, parent, generation, neighbours) =
            (id as u64, parent as i64, generation as u32, neighbours as u32);
        Craigle { position, velocity, size, hue, age, id, parent, generation, neighbours }
    };
    (0..agents.len()).map(craigle).collect()
}

/// The forces, the move and the growth of one Craigle, serially and by brute force.
fn reference(me: &Craigle, all: &[Craigle], perception: f32, side: f32) -> Craigle {
    let is_member =
        |other: &&Craigle| other.id != me.id && other.position.distance(me.position) < perception;
    let members: Vec<_> = all.iter().filter(is_member).collect();
    let offsets = || members.iter().map(|other| other.position - me.position);
    let to_centre = offsets().sum::<Vec3>() / members.len().max(1) as f32;
    let cohesion = 40.0 * (1.0 - to_centre.length() / perception) * to_centre.normalize_or_zero();
    let push = |offset: Vec3| {
        -offset.normalize_or_zero() * (1.0 - offset.length() / (2.0 * me.size)).max(0.0)
    };
    let separation = 100.0 * offsets().map(push).sum::<Vec3>().clamp_length_max(1.0);
    let mut velocity = me.velocity + (cohesion + separation) * STEP_SECONDS;
    let goal: Vec3 = members.iter().map(|other| other.velocity.normalize()).sum();
    if let Some(axis) = velocity.cross(goal).try_normalize() {
        let angle = velocity.cross(goal).length().atan2(velocity.dot(goal));
        velocity =
            Quat::from_axis_angle(axis, angle.min(200f32.to_radians() * STEP_SECONDS)) * velocity;
    }
    let mut position = me.position + velocity * STEP_SECONDS;
    for axis in 0..3 {
        if position[axis].abs() > side / 2.0 {
            position[axis] = side.copysign(position[axis]) - position[axis];
            velocity[axis] *= -1.0;
        }
    }
    let (size, age) = (me.size + 0.15 * STEP_SECONDS, me.age + STEP_SECONDS);
    Craigle { position, velocity, size, age, neighbours: members.len() as u32, ..*me }
}

/// Compares one step with the reference. Every chance must be 0 or 1. Returns the numbers of splits
/// and of deaths in a crowd.
fn check_step(simulation: &mut Simulation) -> [usize; 2] {
    let values = simulation.scenario().nested_values();
    let number = |group: &str, name: &str| values[group][name].as_f64().unwrap() as f32;
    let before = craigles(simulation);
    simulation.step(1).unwrap();
    let after = craigles(simulation);
    let by_id: HashMap<_, _> = after.iter().map(|craigle| (craigle.id, craigle)).collect();
    let (mut splits, mut crowded) = (0, 0);
    for expected in before
        .iter()
        .map(|me| reference(me, &before, number("swarm", "perception"), number("world", "side")))
    {
        let children: Vec<_> =
            after.iter().filter(|child| child.parent == expected.id as i64).collect();
        if expected.neighbours as f32 > number("crowding", "limit")
            && number("crowding", "chance") == 1.0
        {
            crowded += 1;
            assert!(children.is_empty());
        } else if expected.age >= 2.0 {
            splits += 1;
            assert_eq!(children.len(), 2);
            for child in children {
                assert_eq!((child.age, child.generation), (0.0, expected.generation + 1));
                assert_close(
                    &[child.size, child.velocity.length()],
                    &[0.7 * expected.size, expected.velocity.length()],
                    1e-4,
                );
                assert!(child.position.distance(expected.position) < 1e-3);
                assert!(child.velocity.angle_between(expected.velocity).to_degrees() < 30.2);
                assert!(((child.hue - expected.hue).abs() - 180.0).abs() > 169.99);
            }
        } else {
            let found = by_id[&expected.id];
            assert_eq!((found.neighbours, found.hue), (expected.neighbours, expected.hue));
            assert_close(&[found.size, found.age], &[expected.size, expected.age], 1e-5);
            // WGSL promises a sine only to 2^-11, which at these speeds is 0.02.
            assert!(found.velocity.distance(expected.velocity) < 0.03, "{found:?} {expected:?}");
            assert!(found.position.distance(expected.position) < 1e-3);
        }
    }
    assert_eq!(after.len(), before.len() + splits - crowded);
    [splits, crowded]
}

#[test]
fn a_step_matches_the_reference() {
    let certain = "emitter.rate=0 crowding.limit=45 crowding.chance=1 mitosis.chance=1";
    let mut simulation = start("craigles", &format!("world.side=33 world.founders=400 {certain}"));
    let events = [0, 5, 5].map(|steps| {
        simulation.step(steps).unwrap();
        check_step(&mut simulation)
    });
    assert!((0..2).all(|kind| events.iter().any(|counts| counts[kind] > 0)), "{events:?}");
}

#[test]
fn one_cell_gives_the_right_neighbours() {
    let mut simulation =
        start("craigles/one-cell", "world.founders=400 emitter.rate=0 mitosis.chance=1");
    check_step(&mut simulation);
    assert_eq!(
        simulation
            .memory()
            .read_one(&simulation.blueprint().interaction.grid.max_occupancy)
            .wait()
            .unwrap(),
        400
    );
}

#[test]
fn the_emitter_throws_one_a_second_from_a_corner_toward_the_centre() {
    let mut simulation = start("craigles", "mitosis.chance=0 swarm.perception=0.1");
    for second in 0..5 {
        simulation.step(59).unwrap();
        assert_eq!(craigles(&mut simulation).len(), second);
        simulation.step(1).unwrap();
        let newborn =
            craigles(&mut simulation).into_iter().find(|c| c.id == second as u64).unwrap();
        assert!(newborn.position.distance(Vec3::splat(-50.0)) < 1.0 && newborn.parent == -1);
        assert!((30.0..50.0).contains(&newborn.velocity.length()));
        assert!(newborn.velocity.angle_between(Vec3::ONE).to_degrees() < 45.1);
    }
}

#[test]
fn alignment_alone_leaves_the_speed_unchanged_and_nobody_leaves_the_cube() {
    let alone = "world.side=30 world.founders=200 swarm.cohesion=0 swarm.separation=0 mitosis.chance=0 crowding.chance=0 emitter.rate=0";
    let mut simulation = start("craigles", alone);
    let founders = craigles(&mut simulation);
    simulation.step(200).unwrap();
    for craigle in craigles(&mut simulation) {
        assert_close(
            &[craigle.velocity.length()],
            &[founders[craigle.id as usize].velocity.length()],
            1e-4,
        );
        assert!(craigle.position.abs().max_element() <= 15.0);
    }
}

#[test]
fn the_cap_is_exact_and_the_cull_is_even() {
    let mut simulation =
        start("craigles", "population=5000 mitosis.age=0 mitosis.chance=0.5 emitter.rate=600");
    simulation.step(1).unwrap();
    let census = simulation.census().unwrap();
    let [(_, splits), _, (_, culled), _] = census.deaths[..] else { panic!() };
    assert_eq!((census.population, census.births, culled), (5000, 2 * splits + 10, splits + 10));

    let all = craigles(&mut simulation);
    let mut octants = [0; 8];
    all.iter().for_each(|craigle| octants[craigle.position.is_negative_bitmask() as usize] += 1);
    assert!(octants.iter().all(|count| (520..730).contains(count)), "{octants:?}");
    // Two in three were newborn before the cull, and it spares neither kind.
    assert!((3150..3500).contains(&all.iter().filter(|craigle| craigle.generation == 1).count()));
}

#[test]
fn a_clump_over_the_budget_is_sampled_and_reweighted() {
    let csv = format!("x,y,z\n{}", "1,2,3\n".repeat(6000));
    let mut simulation =
        start_from("craigles", "neighbours.budget=100 crowding.chance=0 mitosis.chance=0", &csv);
    simulation.step(1).unwrap();
    assert_eq!(simulation.census().unwrap().sampled_agents, 6000);
    assert!(
        craigles(&mut simulation)
            .iter()
            .all(|c| (5940..=6000).contains(&c.neighbours) && c.velocity.is_finite())
    );
}
