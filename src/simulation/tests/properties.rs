//! Any parameters within their declared ranges, extremes and combinations included.

use super::{assert_books_balance, censuses, world_names};
use crate::engine::clock::Clock;
use crate::gpu::Footprint;
use crate::scenario::{Kind, Scenario};
use crate::simulation::Simulation;
use crate::testing::{Random, gpu, scenario};

/// Any value in range, and often one of its ends.
fn any_value(kind: &Kind, random: &mut Random) -> String {
    let share = [0.0, 1.0, f64::from(random.unit()), f64::from(random.unit()).powi(8)]
        [random.bits() as usize % 4];
    match kind {
        Kind::Float { min, max } => (min + (max - min) * share).min(*max).to_string(),
        Kind::Integer { min, max } => (min + ((max - min) as f64 * share) as u64).to_string(),
        Kind::Switch => (share > 0.5).to_string(),
        Kind::Choice(choices) => choices[random.bits() as usize % choices.len()].clone(),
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
    let shape = |scenario: &Scenario| {
        let populations = scenario.blueprint().ok()?.populations;
        Some(format!(
            "{:?}",
            populations.iter().map(|p| (p.capacity, &p.columns)).collect::<Vec<_>>()
        ))
    };
    let random = &mut Random::new(Clock::at(1, 0), 0, 0);
    for base in world_names().map(|world| scenario(world, "")) {
        for (parameter, _) in base.settings().filter(|(parameter, _)| !parameter.restart) {
            for _ in 0..3 {
                let mut changed = base.clone();
                changed.set(&parameter.key, any_value(&parameter.kind, random)).unwrap();
                assert!(
                    shape(&changed).is_none_or(|changed| Some(changed) == shape(&base)),
                    "{}",
                    parameter.key
                );
            }
        }
    }
}
