//! Each stage against the reference.

use glam::Vec2;

use super::super::Parameters;
use super::map::{Map, fractal_noise, mulberry32};
use super::reference::{Animal, Rules};
use crate::engine::hash::mix_bits;
use crate::platform::Wait;
use crate::simulation::Simulation;
use crate::testing::{assert_close, start};

/// Three small, crowded islands on which life is short, at dusk.
const HECTIC: &str = "population=1260 world.radius=26 day.start_hour=17.6 body.lifespan=2 \
    body.size_lifespan=3 body.armor_lifespan=3 body.luck_lifespan=3 body.maturity=0.2 \
    body.size_maturity=0.5 leafer.cooldown=0.5 tide_sprite.cooldown=0.5 stalker.cooldown=0.5 \
    upkeep.base=0.15 food.plants=150 food.algae=60 food.plant_growth=0.3 founders.min_energy=0.1 \
    hunting.damage=12 hunting.digestion=0.2 hunting.sprint=0.4 hunting.recovery=0.2 \
    drives.memory_span=1 tide_sprite.soft_cap=55 stalker.founders=40 senses.contact=2";

fn animals(simulation: &Simulation) -> Vec<Animal> {
    let columns = simulation.agent_layout().read_columns(simulation.memory()).wait().unwrap();
    let live = columns[0].len() / 4;
    let words = |i: usize| {
        columns.iter().flat_map(move |words| words.chunks(words.len() / live).nth(i).unwrap())
    };
    // The last field is derived, and no step writes it.
    let animal = |i| {
        let own: Vec<u32> = words(i).take(size_of::<Animal>() / 4).copied().collect();
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&own))
    };
    (0..live).map(animal).collect()
}

#[track_caller]
fn assert_same(found: &[Animal], expected: &[Animal]) {
    assert_eq!(found.len(), expected.len());
    let integers = |a: &Animal| (a.id, a.species, a.state, a.generation, a.kills, a.ancestors);
    let floats = |a: &Animal| {
        [a.energy, a.health, a.age, a.cooldown, a.hunger, a.fear, a.sprint, a.meal.x, a.meal.y]
    };
    let genes = |a: &Animal| bytemuck::cast::<_, [f32; 8]>(a.genes);
    for (found, expected) in found.iter().zip(expected) {
        assert_eq!(integers(found), integers(expected));
        assert_close(&floats(found), &floats(expected), 2e-5);
        // WGSL promises a sine only to 2^-11.
        assert_close(&genes(found), &genes(expected), 5e-4);
        let agrees = found.position.distance(expected.position) < 1e-3
            && found.goal.distance(expected.goal) < 0.02
            && found.velocity().distance(expected.velocity()) < 0.01;
        assert!(agrees, "found {found:?}, expected {expected:?}");
    }
}

/// Runs one step stage by stage. Returns the births, then the deaths of each cause.
fn check_step(simulation: &Simulation) -> [usize; 4] {
    let mut unsorted = animals(simulation);
    simulation.run_stage("day");
    simulation.run_stage("grid");
    let (before, mut map) = (animals(simulation), Map::read(simulation));
    let mut sorted = before.clone();
    sorted.sort_by_key(|animal| animal.id);
    unsorted.sort_by_key(|animal| animal.id);
    assert_eq!(sorted, unsorted);

    let (p, clock) = (simulation.parameters(), simulation.clock());
    let rules = Rules { p, clock, before, map: map.clone() };
    let run_and_compare = |stage, expected: &[Animal], map: &Map| {
        simulation.run_stage(stage);
        let found = animals(simulation);
        assert_same(&found, expected);
        for (found, expected) in Map::read(simulation).plots.iter().zip(&map.plots) {
            assert_close(&[found.crop, found.trail], &[expected.crop, expected.trail], 1e-4);
            assert!(found.carrion.abs_diff(expected.carrion) <= 3, "{found:?}, {expected:?}");
        }
        found
    };
    let (decided, claims) = rules.forces();
    let mut all = run_and_compare("forces", &decided, &map);

    all.iter_mut().for_each(|me| rules.integrate(me, &mut map));
    all = run_and_compare("integrate", &all, &map);

    let fates = rules.metabolism(&mut all, &claims, &mut map);
    all = run_and_compare("metabolism", &all, &map);
    let codes: Vec<u32> = fates.iter().map(|f| f.0 | u32::from(f.1.is_some()) << 4).collect();
    let found: Vec<u32> = simulation.buffer("worlds/island/fate", "fates", codes.len());
    assert!(codes.iter().zip(found).all(|(expected, found)| *expected == 0 || *expected == found));

    let next = rules.reproduce(all, &fates, simulation.counts("animals").next_id);
    run_and_compare("reproduce", &next, &map);

    rules.regrow(&mut map);
    run_and_compare("regrow", &next, &map);
    [16, 1, 2, 3].map(|code| codes.iter().filter(|found| **found == code).count())
}

#[test]
fn each_stage_matches_the_reference() {
    let mut simulation = start("island", HECTIC);
    simulation.step(130).unwrap();
    let events: Vec<_> = (0..12).map(|_| check_step(&simulation)).collect();
    let totals = [0, 1, 2, 3].map(|event| events.iter().map(|step| step[event]).sum::<usize>());
    assert!(!totals.contains(&0), "births and each cause of death must occur: {totals:?}");
}

#[test]
fn the_terrain_follows_the_noise() {
    let simulation = start("island", "population=840 seed=77");
    let (map, parameters) = (Map::read(&simulation), simulation.parameters::<Parameters>());
    for island in 0..2 {
        let mut state = 77 ^ mix_bits(mix_bits(island as u32));
        let [height_seed, moisture_seed] = [(); 2].map(|()| mulberry32(&mut state));
        let mut reliefs = Vec::new();
        for plot in map.plots_of(island) {
            let place: Vec2 = map.middle(plot) - map.corner(island) - map.tile() / 2.0;
            let moisture = (0.5 + fractal_noise(&parameters, moisture_seed, place)).clamp(0.0, 1.0);
            assert_close(&[map.plots[plot].moisture], &[moisture], 1e-4);
            let fade = (1.0 - place.length_squared() / 58f32.powi(2)).max(0.0);
            let noise = fractal_noise(&parameters, height_seed, place);
            let relief = fade * (parameters.terrain.roughness * noise).exp();
            reliefs.push((relief, map.plots[plot].height));
        }
        // Height rises with the faded noise, from the sea floor to the peak.
        reliefs.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert!(reliefs.windows(2).all(|pair| pair[0].1 <= pair[1].1 + 1e-3));
        assert_close(&[reliefs[0].1, reliefs[reliefs.len() - 1].1], &[-4.0, 12.0], 0.01);
    }
}
