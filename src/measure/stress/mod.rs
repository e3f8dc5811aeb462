//! The grid alone on hard distributions, and links under births and deaths, checked against the CPU.

mod distribution;
pub mod links;
mod report;
mod rig;
#[cfg(test)]
mod tests;
mod verify;

use std::ops::ControlFlow;

pub use distribution::{Case, Distribution};
pub use report::Results;
use rig::Rig;
pub use rig::StressPlan;
use serde::Serialize;

use crate::error::Result;
use crate::gpu::Gpu;

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub case: Case,
    /// The median time to sort the points from a random order.
    pub build_ms: f64,
    /// The part of the build that scans the cells, timed alone.
    pub scan_ms: f64,
    pub query_ms: f64,
    pub timing_source: &'static str,
    pub cells: u32,
    pub fullest_cell: u32,
    /// How many cells hold 0, 1, 2-3, 4-7 and so on.
    pub occupancy: Vec<u32>,
    pub candidates_per_agent: f64,
    pub sampled_agents: u64,
    /// Points whose neighbours were compared with the CPU's. The whole sort is always checked.
    pub checked: u32,
    pub mismatches: u64,
}

impl Case {
    pub async fn run(self, gpu: &Gpu) -> Result<Outcome> {
        let rig = Rig::scattered(gpu, self)?;
        let (scan, build, query) = (rig.scan(5).await?, rig.build(5).await?, rig.query(5).await?);
        let verdict = verify::check(&rig).await?;
        Ok(Outcome {
            case: self,
            build_ms: build.ms,
            scan_ms: scan.ms,
            query_ms: query.ms,
            timing_source: super::timing_source(build.has_timestamps && query.has_timestamps),
            cells: rig.plan.grid.cell_count(),
            fullest_cell: verdict.fullest_cell,
            occupancy: verdict.occupancy,
            candidates_per_agent: query.candidates as f64 / self.population.max(1) as f64,
            sampled_agents: query.sampled_agents,
            checked: verdict.checked,
            mismatches: verdict.mismatches,
        })
    }
}

impl Results {
    /// `progress` is told the name of each case, and after a `Break` the rest are left out. The
    /// links take the size and the seed of the first.
    pub async fn take(
        gpu: &Gpu,
        cases: &[Case],
        with_links: bool,
        progress: impl Fn(&str) -> ControlFlow<()>,
    ) -> Result<Self> {
        let mut taken = Self { adapter: gpu.adapter().clone(), results: Vec::new(), links: None };
        for case in cases.iter().take_while(|it| progress(&it.distribution.name()).is_continue()) {
            taken.results.push(case.run(gpu).await?);
        }
        if let Some(case) = cases.first().filter(|_| with_links && progress("links").is_continue())
        {
            taken.links = Some(links::run(gpu, case.population, case.seed).await?);
        }
        Ok(taken)
    }
}
