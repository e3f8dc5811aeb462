//! World files as users write them.

mod cells;
mod copies;
mod errors;
mod faults;
mod globals;
mod growth;
mod helpers;
mod link_files;
mod link_looks;
mod links;
mod numbers;
mod occupancy;
mod others;
mod paths;
mod reading;
mod rules;
mod shapes;
mod trimming;
mod turns;
mod variants;
mod wide;

use crate::error::Result;
use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::simulation::Simulation;
use crate::testing::gpu;

fn scenario(text: &str, settings: &str) -> Result<Scenario> {
    let mut scenario = Scenario::from_world_text("mine.wgsl", text)?;
    for setting in ["seed=1"].into_iter().chain(settings.split_whitespace()) {
        let (key, value) = setting.split_once('=').unwrap();
        scenario.set(key, value)?;
    }
    Ok(scenario)
}

#[track_caller]
fn start(text: &str, settings: &str) -> Simulation {
    scenario(text, settings)
        .and_then(|s| Simulation::new(gpu(), &s))
        .unwrap_or_else(|e| panic!("{e}"))
}

/// The named fields of each agent, in the order of their ids.
fn rows<const N: usize>(simulation: &mut Simulation, names: [&str; N]) -> Vec<[f64; N]> {
    let (ids, fields) = (simulation.field("id"), names.map(|name| simulation.field(name)));
    let mut order: Vec<_> = (0..ids.len()).collect();
    order.sort_by(|a, b| ids[*a].total_cmp(&ids[*b]));
    simulation.memory().check_canaries().wait().unwrap();
    order.into_iter().map(|slot| fields.each_ref().map(|field| field[slot])).collect()
}
