//! Any parameters within their declared ranges, extremes and combinations included.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{assert_books_balance, censuses, world_names};
use crate::engine::{Scalar, ScalarKind};
use crate::gpu::Footprint;
use crate::platform::Wait;
use crate::scenario::{Kind, Parameter, Scenario};
use crate::simulation::Simulation;
use crate::testing::{for_all, gpu, scenario, start_from};

/// Any value in range, and often one of its ends.
fn any_value(kind: &Kind) -> BoxedStrategy<String> {
    let share =
        prop_oneof![Just(0.0), Just(1.0), 0.0..1.0, (0.0..1.0f64).prop_map(|share| share.powi(8))];
    match kind.clone() {
        Kind::Float { min, max } => {
            share.prop_map(move |share| (min + (max - min) * share).min(max).to_string()).boxed()
        }
        Kind::Integer { min, max } => share
            .prop_map(move |share| (min + ((max - min) as f64 * share) as i64).to_string())
            .boxed(),
        Kind::Switch => any::<bool>().prop_map(|is_on| is_on.to_string()).boxed(),
        Kind::Choice(choices) => select(choices).boxed(),
        Kind::File => Just(String::new()).boxed(),
        Kind::Array(item, length) => vec(any_value(&item), length)
            .prop_map(|items| format!("[{}]", items.join(", ")))
            .boxed(),
    }
}

/// For each parameter, a value or none. Some cases change few, and some all.
fn any_values(parameters: Vec<Parameter>) -> impl Strategy<Value = Vec<Option<String>>> {
    select(vec![0.1, 0.4, 0.99]).prop_flat_map(move |eagerness| {
        let value = |parameter: &Parameter| {
            proptest::option::weighted(eagerness, any_value(&parameter.kind))
        };
        parameters.iter().map(value).collect::<Vec<_>>()
    })
}

/// Changes parameters one at a time, and takes back any change that is refused or makes the
/// world too large for a quick test.
fn with_values(mut scenario: Scenario, values: &[Option<String>]) -> Scenario {
    for (parameter, value) in scenario.declaration.clone().parameters.iter().zip(values) {
        let (Some(value), mut changed) = (value, scenario.clone()) else { continue };
        changed.set(&parameter.key, value).unwrap();
        let is_quick = changed.blueprint().is_ok_and(|blueprint| {
            let is_small = || Footprint::of(&blueprint.buffers().unwrap()).total < 12_000_000;
            !parameter.restart || (blueprint.agents().capacity <= 6000 && is_small())
        });
        if is_quick {
            scenario = changed;
        }
    }
    scenario
}

#[test]
fn any_parameters_run_with_balanced_books_and_every_value_in_range() {
    for world in world_names() {
        let parameters = scenario(world, "").declaration.parameters.clone();
        for_all(3, (0..1000, any_values(parameters)), |(seed, values)| {
            let scenario =
                with_values(scenario(world, &format!("seed={seed} population=150")), &values);
            let mut simulation = Simulation::new(gpu(), &scenario).unwrap();
            let founders = simulation.census().unwrap().population;
            censuses(&mut simulation, 20, 5)
                .iter()
                .for_each(|census| assert_books_balance(founders, census));
            simulation.memory.check_canaries().wait().unwrap();
            // Reading a snapshot checks every value against its column's range, which rules out NaN.
            let saved = super::snapshots::bytes_of(&simulation.snapshot().unwrap());
            if let Err(error) = crate::simulation::snapshot_file::read(&saved[..]) {
                panic!("{error}\n{}", scenario.to_toml());
            }
        });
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
    for base in world_names().into_iter().map(|world| scenario(world, "")) {
        let usual = shape(&base).unwrap();
        for (parameter, old) in base.settings().filter(|(parameter, _)| !parameter.restart) {
            // A value may contradict another parameter.
            let shape_with = |new: String| {
                let changed = base.clone().set(&parameter.key, &new).unwrap().clone();
                shape(&changed).ok().filter(|_| parameter.parse(&new).unwrap() != *old)
            };
            let shapes =
                any_value(&parameter.kind).prop_filter_map("refused or the same", shape_with);
            for_all(3, shapes, |shape| assert!(shape == usual, "{}", parameter.key));
        }
    }
}

#[test]
fn founders_at_the_ends_of_every_range_leave_files_that_open() {
    for world in world_names() {
        let blueprint = scenario(world, "").blueprint().unwrap();
        // Cells alone have no founders, and with one to a cell they cannot share the corners.
        // A cell's place in a body that it does not have is rightly a fault.
        if blueprint.agents().is_absent || blueprint.housing.is_some() || world == "bodies" {
            continue;
        }
        // Their fields state no ranges, and the largest numbers are rightly a fault there.
        let unbounded = ["fireflies", "protocells", "evacuation", "contagion", "wealth"];
        let most = if unbounded.contains(&world) { 100.0 } else { f32::MAX };
        let scalars: Vec<_> = blueprint.agents().scalars().map(|(_, scalar)| scalar).collect();
        for_all(1, vec(0..3u8, 300 * scalars.len()).no_shrink(), |ends| {
            let mut ends = ends.into_iter();
            let mut cell = |row: u64, scalar: &Scalar| {
                let end = ends.next().unwrap();
                match &scalar.kind {
                    ScalarKind::Float(range) => {
                        let (low, high) = (range.start().max(-most), range.end().min(most));
                        [low, low.midpoint(high.min(100.0)), high][end as usize].to_string()
                    }
                    ScalarKind::Count => {
                        let high = (*scalar.whole_range().end()).min(most as _);
                        [0, 1, high][end as usize].to_string()
                    }
                    ScalarKind::Integer => [i32::MIN, 0, i32::MAX][end as usize].to_string(),
                    ScalarKind::Label(names) => names[row as usize % names.len()].clone(),
                    ScalarKind::Id => {
                        ((1 << [62, 63][row as usize % 2]) - 1 - row / 2u64).to_string()
                    }
                }
            };
            let header: Vec<_> = scalars.iter().map(|scalar| scalar.name.as_str()).collect();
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
        });
    }
}
