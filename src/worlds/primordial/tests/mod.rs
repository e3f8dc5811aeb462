mod land;
mod reference;

use glam::Vec2;

use self::reference::{Body, Motion, Organism, Rules};
use crate::simulation::Simulation;
use crate::testing::{assert_close, start, start_from};

/// Small and crowded, with sides that are no multiple of a cell.
const SMALL: &str = "world.width=430 world.height=250 founders.count=300 world.capacity=1500 \
    food.initial=150 food.max=400 food.spawn_rate=900 oases.count=2 body.lifespan=2 \
    reproduction.size=9 upkeep.speed=20 mutation.rate=0.5";

fn rules(simulation: &Simulation) -> Rules {
    Rules { parameters: simulation.parameters(), clock: simulation.clock() }
}

fn organisms(simulation: &Simulation) -> Vec<Organism> {
    let bodies: Vec<Body> = simulation.column("organisms", 0);
    let motions: Vec<Motion> = simulation.column("organisms", 1);
    let genomes: Vec<[f32; 4]> = simulation.column("organisms", 2);
    let [identities, lineages] =
        [3, 4].map(|column| simulation.column::<[u64; 2]>("organisms", column));
    let organism = |i: usize| {
        let ([id, parent], [founder, counts]) = (identities[i], lineages[i]);
        let (generation, kills) = (counts as u32, (counts >> 32) as u32);
        Organism {
            body: bodies[i],
            motion: motions[i],
            genes: genomes[i],
            id,
            parent,
            founder,
            generation,
            kills,
        }
    };
    (0..bodies.len()).map(organism).collect()
}

/// Those that are left, in their order.
fn pellets(simulation: &Simulation) -> Vec<Vec2> {
    simulation.memory().run(&simulation.blueprint().packing()).unwrap();
    simulation.column("food", 0)
}

#[track_caller]
fn assert_same(rules: &Rules, found: &[Organism], expected: &[Organism]) {
    assert_eq!(found.len(), expected.len());
    let integers =
        |o: &Organism| (o.body.species, o.id, o.parent, o.founder, o.generation, o.kills);
    let floats = |o: &Organism| [bytemuck::cast(o.motion), o.genes, [o.body.size; 4]].concat();
    for (found, expected) in found.iter().zip(expected) {
        assert_eq!(integers(found), integers(expected));
        assert_close(&floats(found), &floats(expected), 1e-4);
        assert!(rules.offset(found.body.position, expected.body.position).length() < 1e-3);
    }
}

/// Runs one step stage by stage. Returns how many died of each cause, and how many were born.
fn check_step(simulation: &Simulation) -> [usize; 4] {
    let (old_food, first_pellet) = (pellets(simulation), simulation.counts("food").next_id);
    let mut unsorted = organisms(simulation);
    simulation.run_stage("spawn");
    simulation.run_stage("grid");
    let (rules, oases) = (rules(simulation), simulation.column("oases", 0));
    let (mut expected, food) = (organisms(simulation), simulation.column::<Vec2>("food", 0));
    assert_eq!(food.len(), (old_food.len() + 15).min(400));
    let (kept, new): (Vec<Vec2>, Vec<Vec2>) =
        food.iter().partition(|pellet| old_food.contains(pellet));
    assert_eq!(kept, old_food);
    for serial in (first_pellet..).take(new.len()) {
        // WGSL promises a sine only to 2^-11.
        assert!(
            new.iter()
                .any(|found| rules.offset(*found, rules.pellet(serial, &oases)).length() < 0.15)
        );
    }
    let mut sorted = expected.clone();
    [&mut sorted, &mut unsorted]
        .into_iter()
        .for_each(|all| all.sort_by_key(|organism| organism.id));
    assert_eq!(sorted, unsorted);

    let (forces, senses): (Vec<_>, Vec<_>) =
        expected.iter().map(|me| rules.forces(me, &expected, &food)).unzip();
    let run_and_compare = |stage, part, expected: &[Organism]| {
        simulation.run_part_of_stage(stage, part);
        let found = organisms(simulation);
        assert_same(&rules, &found, expected);
        found
    };
    run_and_compare("forces", 0, &expected);
    let capacity = simulation.population("organisms").capacity as usize;
    let findings: Vec<[u32; 2]> =
        simulation.buffer("worlds/primordial/metabolism", "findings", 2 * capacity);
    let found = &findings[..forces.len()];
    assert_close(bytemuck::cast_slice(found), bytemuck::cast_slice(&forces), 1e-4);
    for (sensed, [_, contacts]) in senses.iter().zip(&findings[capacity..]) {
        assert_eq!((contacts & !(1 << 31)).wrapping_sub(1), sensed.prey);
    }

    expected.iter_mut().zip(forces).for_each(|(me, force)| rules.integrate(me, force));
    expected = run_and_compare("integrate", 0, &expected);

    let fates = rules.metabolism(&mut expected, &senses);
    expected = run_and_compare("metabolism", 0, &expected);

    run_and_compare("reproduce", 0, &expected);
    rules.effects(&mut expected, &senses);
    run_and_compare("effects", 0, &expected);
    let next = rules.reproduce(&expected, &fates, simulation.counts("organisms").next_id);
    run_and_compare("reproduce", 1, &next);
    let is_left = |(_, index): &(&Vec2, u32)| senses.iter().all(|s| s.pellet != *index);
    let left: Vec<_> = food.iter().zip(0..).filter(is_left).map(|(pellet, _)| *pellet).collect();
    assert_eq!(pellets(simulation), left);

    let bursts: Vec<[u32; 4]> = simulation.buffer("worlds/primordial/effects", "bursts", 256);
    let burst_of = |(dead, &(cause, _)): (&Organism, &(u32, u32))| {
        let [x, y] = dead.body.position.to_array().map(f32::to_bits);
        [
            x,
            y,
            rules.clock.step as u32,
            dead.body.species | cause << 8 | ((dead.body.size * 16.0) as u32) << 16,
        ]
    };
    assert!(
        expected
            .iter()
            .zip(&fates)
            .filter(|(_, fate)| fate.0 != 0)
            .map(burst_of)
            .all(|b| bursts.contains(&b))
    );

    let dead_of = |cause| fates.iter().filter(|fate| fate.0 == cause).count();
    [dead_of(1), dead_of(2), dead_of(3), fates.iter().map(|fate| fate.1 as usize).sum()]
}

#[test]
fn founders_match_the_reference() {
    let simulation = start("primordial", SMALL);
    let rules = rules(&simulation);
    assert_same(
        &rules,
        &organisms(&simulation),
        &(0..300).map(|id| rules.founder(id)).collect::<Vec<_>>(),
    );
}

#[test]
fn every_stage_matches_the_reference() {
    let variants = [
        "",
        "predation.food_chain=true founders.species=3 reproduction.offspring=3",
        "predation.same_species_protection=false mutation.speed=false upkeep.aggression=3 upkeep.perception=5",
    ];
    let mut events = [0; 4];
    for variant in variants {
        for warmup in [0, 50] {
            let mut simulation = start("primordial", &format!("{SMALL} {variant}"));
            simulation.step(warmup).unwrap();
            for _ in 0..2 {
                events
                    .iter_mut()
                    .zip(check_step(&simulation))
                    .for_each(|(total, count)| *total += count);
            }
        }
    }
    assert!(
        events.iter().all(|count| *count > 0),
        "every cause of death and a birth must occur: {events:?}"
    );
}

#[test]
fn a_contested_prey_or_pellet_is_eaten_exactly_once() {
    let free = "upkeep.base=0 upkeep.crowding=0 upkeep.speed=0 food.spawn_rate=0 reproduction.size=60 \
        world.width=40 world.height=40 food.initial=1 food.bite_margin=20";
    let hunters = "20,20,0,100,15,0\n".repeat(200);
    let mut simulation = start_from(
        "primordial",
        free,
        &format!("x,y,species,energy,size,age\n21,20,1,4,3,0\n{hunters}"),
    );
    simulation.step(1).unwrap();
    let census = simulation.census().unwrap();
    assert_eq!(
        (census.population, &census.deaths[0], &census.resources[0]),
        (200, &("eaten".into(), 1), &("food".into(), 0))
    );
    assert_eq!(simulation.field("kills").iter().sum::<f64>(), 1.0);
    assert_eq!(simulation.field("energy").iter().sum::<f64>(), 200.0 * 100.0 + 3.0 + 1.5);
}

#[test]
fn a_flood_of_births_is_counted_and_refused_evenly_and_the_refused_do_not_pay() {
    let flood = "founders.count=4000 world.capacity=6001 founders.species=1 founders.min_energy=100 \
        founders.max_energy=100 food.initial=0 food.spawn_rate=0 body.lifespan=3600";
    let mut simulation = start("primordial", flood);
    simulation.step(1).unwrap();
    let census = simulation.census().unwrap();
    assert_eq!((census.population, census.births, census.refused_births), (6000, 2000, 6000));

    let all = organisms(&simulation);
    let parents: Vec<_> =
        all[..4000].iter().filter(|organism| organism.motion.energy < 99.0).collect();
    assert_eq!(parents.len(), 1000);
    assert!(all[4000..].iter().all(|child| parents.iter().any(|parent| parent.id == child.parent)));
    for (axis, side) in [(0, 2560.0), (1, 1440.0)] {
        let in_quarter =
            |q| parents.iter().filter(|p| (4.0 * p.body.position[axis] / side) as u32 == q).count();
        assert!((0..4).all(|quarter| (195..305).contains(&in_quarter(quarter))));
    }
}

#[test]
fn a_million_fit_in_280_mb_and_four_million_in_128_mib_bindings() {
    let footprint = |population| {
        let blueprint =
            crate::testing::scenario("primordial", "").with_population(population).blueprint();
        crate::gpu::Footprint::of(&blueprint.unwrap().buffers().unwrap())
    };
    assert!(footprint(1_000_000).total <= 280_000_000);
    assert!(footprint(4_000_000).largest <= 128 << 20);
    // That is with 9 storage buffers, where land makes for a wider column.
    let continents = crate::testing::scenario("primordial/continents", "population=1000000");
    let buffers = continents.blueprint().unwrap().buffers().unwrap();
    assert!(crate::gpu::Footprint::of(&buffers).largest <= 128 << 20);
}
