//! Any parameters within their declared ranges, extremes and combinations included.

use super::{assert_books_balance, censuses, world_names};
use crate::engine::clock::Clock;
use crate::engine::{Scalar, ScalarKind};
use crate::gpu::Footprint;
use crate::scenario::{Kind, Scenario};
use crate::simulation::Simulation;
use crate::testing::{Random, gpu, scenario, start_from};

/// Any value in range, and often one of its ends.
fn any_value(kind: &Kind, random: &mut Random) -> String {
    let share = [0.0, 1.0, f64::from(random.unit()), f64::from(random.unit()).powi(8)]
        [random.bits() as usize % 4];
    match kind {
        Kind::Float { min, max } => (min + (max - min) * share).min(*max).to_string(),
        Kind::Integer { min, max } => (min + ((max - min) as f64 * share) as i64).to_string(),
        Kind::Switch => (share > 0.5).to_string(),
        Kind::Choice(choices) => choices[random.bits() as usize % choices.len()].clone(),
        Kind::File => String::new(),
        Kind::Array(item, length) => {
            format!(
                "[{}]",
                (0..*length).map(|_| any_value(item, random)).collect::<Vec<_>>().join(", ")
            )
        }
    }
}

/// Changes parameters one at a time, and takes back any change that is refused or makes the
/// world too large for a quick test.
fn any_scenario(world: &str, case: u64) -> Scenario {
    let random = &mut Random::new(Clock::at(case, 0), 0, 0);
    let mut scenario = scenario(world, &format!("seed={case} population=150"));
    let eagerness = [0.1, 0.4, 1.0][case as usize % 3];
    for parameter in &scenario.declaration.clone().parameters {
        if random.unit() >= eagerness {
            continue;
        }
        let mut changed = scenario.clone();
        changed.set(&parameter.key, any_value(&parameter.kind, random)).unwrap();
        let is_quick = changed.blueprint().is_ok_and(|blueprint| {
            let is_small = || Footprint::of(&blueprint.buffers().unwrap()).total < 12_000_000;
            !parameter.restart || (blueprint.agents().capacity < 6000 && is_small())
        });
        if is_quick {
            scenario = changed;
        }
    }
    scenario
}

/// `TEEM_CASES` asks for more than the usual number of cases per world.
#[test]
fn any_parameters_run_with_balanced_books_and_every_value_in_range() {
    let cases = std::env::var("TEEM_CASES").map_or(9, |count| count.parse().unwrap());
    for (world, case) in world_names().flat_map(|world| (0..cases).map(move |case| (world, case))) {
        let scenario = any_scenario(world, case);
        println!("{world}, case {case}");
        let mut simulation = Simulation::new(gpu(), &scenario).unwrap();
        let founders = simulation.census().unwrap().population;
        censuses(&mut simulation, 20, 5)
            .iter()
            .for_each(|census| assert_books_balance(founders, census));
        simulation.memory.check_canaries().unwrap();
        // Reading a snapshot checks every value against its column's range, which rules out NaN.
        let saved = super::snapshots::bytes_of(&simulation.snapshot().unwrap());
        if let Err(error) = crate::simulation::snapshot_file::read(&saved[..]) {
            panic!("{error}\n{}", scenario.to_toml());
        }
    }
}

#[test]
fn a_live_parameter_never_changes_the_columns() {
    let shape = |scenario: &Scenario| -> crate::Result<String> {
        let populations = scenario.blueprint()?.populations;
        Ok(format!(
            "{:?}",
            populations.iter().map(|p| (p.capacity, &p.columns)).collect::<Vec<_>>()
        ))
    };
    let random = &mut Random::new(Clock::at(1, 0), 0, 0);
    for base in world_names().map(|world| scenario(world, "")) {
        for (parameter, old) in base.settings().filter(|(parameter, _)| !parameter.restart) {
            // A value may contradict another parameter, but some value must be compared.
            let shapes = (0..100).filter_map(|_| {
                let (mut changed, new) = (base.clone(), any_value(&parameter.kind, random));
                changed.set(&parameter.key, &new).unwrap();
                shape(&changed).ok().filter(|_| parameter.parse(&new).unwrap() != *old)
            });
            let shapes: Vec<_> = shapes.take(3).collect();
            assert!(shapes == vec![shape(&base).unwrap(); 3], "{}", parameter.key);
        }
    }
}

#[test]
fn founders_at_the_ends_of_every_range_leave_files_that_open() {
    for world in world_names() {
        let blueprint = scenario(world, "").blueprint().unwrap();
        let scalars: Vec<_> = blueprint.agents().scalars().map(|(_, scalar)| scalar).collect();
        let random = &mut Random::new(Clock::at(1, 0), 0, 0);
        let mut cell = |row: u64, scalar: &Scalar| {
            let end = random.bits() % 3;
            match &scalar.kind {
                ScalarKind::Float(range) => {
                    let middle = range.start().midpoint(range.end().min(100.0));
                    [*range.start(), middle, *range.end()][end as usize].to_string()
                }
                ScalarKind::Count => [0, 1, u32::MAX][end as usize].to_string(),
                ScalarKind::Integer => [i32::MIN, 0, i32::MAX][end as usize].to_string(),
                ScalarKind::Label(names) => names[row as usize % names.len()].clone(),
                ScalarKind::Id => ((1 << [62, 63][row as usize % 2]) - 1 - row / 2u64).to_string(),
            }
        };
        let header: Vec<_> = scalars.iter().map(|scalar| scalar.name).collect();
        let mut csv = header.join(",") + "\n";
        for row in 0..300 {
            let cells: Vec<_> = scalars.iter().map(|scalar| cell(row, scalar)).collect();
            csv += &(cells.join(",") + "\n");
        }
        let settings = if world == "primordial" { "food.energy=100" } else { "" };
        let mut simulation = start_from(world, settings, &csv);
        for round in 0..3 {
            simulation.step(3).unwrap();
            let saved = super::snapshots::bytes_of(&simulation.snapshot().unwrap());
            crate::simulation::snapshot_file::read(&saved[..]).unwrap();
            let mut written = Vec::new();
            simulation.agents().unwrap().write_csv(&mut written).unwrap();
            let census = simulation.census().unwrap();
            let breeds_at_once = round == 0 && ["primordial", "craigles"].contains(&world);
            assert!(census.births > 0 || !breeds_at_once, "{world}");
            simulation = start_from(world, settings, std::str::from_utf8(&written).unwrap());
            assert_eq!(simulation.census().unwrap().population, census.population);
        }
    }
}
