//! Times a scenario, a population at a time.

mod bandwidth;
mod change;
mod comparison;
mod replicates;
mod report;
mod search;
mod tables;
mod turn;
mod vary;

use std::ops::ControlFlow;

pub use bandwidth::copy_kernel;
pub use comparison::Baseline;
use glam::UVec2;
pub use replicates::Throughput;
pub use report::{Results, Target};
pub use search::{Trial, tune};
use serde::Serialize;
use serde_json::{Map, Value};
pub use vary::{Variant, Variation};

use super::Percentiles;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::simulation::{Detail, Source};

/// How to time.
#[derive(Clone, Copy)]
pub struct Method<'a> {
    pub warmup: u64,
    pub steps: u64,
    /// Draw a frame of this size after each step.
    pub render: Option<UVec2>,
    /// See [`Camera::showing`].
    pub close_up: Option<f32>,
    /// What is timed besides whole submits. Each finer detail takes a turn of its own.
    pub detail: Detail,
    /// Told the population and the steps taken so far. After a `Break`, those are what is timed.
    pub progress: &'a dyn Fn(u64, u64) -> ControlFlow<()>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub population: u64,
    /// The key and value, with `--vary`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// Why the population could not run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(flatten)]
    pub figures: Option<Figures>,
    /// What the world says about this population.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub steps: u64,
    /// The population, averaged over the timed steps.
    pub mean_population: f64,
    pub step_ms: Percentiles,
    /// The standard error of the mean, from the spread between parts of the run.
    pub noise_ms: f64,
    pub stages: Map<String, Value>,
    pub timing_source: &'static str,
    pub agent_steps_per_second: f64,
    /// There is none if the run was cut short before its turn.
    pub candidates_per_agent: Option<f64>,
    pub sampled_agents: u64,
    pub refused_births: u64,
    pub dispatches_per_step: usize,
    pub gpu_bytes: u64,
    /// What the kernels read and write in a step. See [`crate::gpu::Shader::traffic`].
    pub bytes_per_agent: f64,
    pub gigabytes_per_second: f64,
    /// The submitting thread's CPU time per step.
    pub host_ms: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kernels: Vec<KernelFigures>,
    pub state_hash: String,
    /// A step and its picture, by the wall clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame_ms: Option<Percentiles>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub render_ms: Option<Percentiles>,
    /// The time of a frame, or else of a step, at each whole percentile.
    #[serde(skip)]
    pub distribution: Vec<f64>,
}

impl Row {
    fn name(&self) -> String {
        self.variant.clone().unwrap_or_else(|| crate::units::grouped(self.population))
    }
}

/// A kernel of a step, or a pass of the picture.
#[derive(Clone, Debug, Serialize)]
pub struct KernelFigures {
    pub name: String,
    pub stage: &'static str,
    /// By GPU timestamps, where there are any.
    pub ms: Option<f64>,
    /// Not counted for the picture.
    pub bytes: Option<u64>,
}

impl Figures {
    /// What a frame rate depends on.
    pub fn mean_ms(&self) -> f64 {
        self.frame_ms.unwrap_or(self.step_ms).mean
    }
}

impl Method<'_> {
    /// Times `source`, scaled to `population` if one is given. One that does not fit is a row too.
    pub async fn row(self, gpu: &Gpu, source: &Source, population: Option<u64>) -> Result<Row> {
        let scaled = population
            .map(|population| Source::Fresh(source.scenario().with_population(population)));
        let source = scaled.as_ref().unwrap_or(source);
        let (scenario, blueprint) = (source.scenario(), source.scenario().blueprint()?);
        let (counted, founders) =
            (blueprint.counted(), blueprint.populations[blueprint.counted()].founders);
        let population = match source {
            Source::Fresh(_) => scenario.scale.population.unwrap_or(founders.into()),
            Source::Saved(snapshot) => snapshot.populations[counted].counts.live.into(),
        };
        match source.start(gpu).await {
            Ok(simulation) => Ok(Row {
                population,
                variant: None,
                error: None,
                warnings: simulation.setup_warnings(),
                figures: Some(self.time(simulation, source, population).await?),
            }),
            // The device survives a refusal or a failed allocation, so the other rows can still run.
            Err(error) if gpu.check().is_ok() => Ok(Row {
                population,
                variant: None,
                error: Some(error.to_string()),
                figures: None,
                warnings: Vec::new(),
            }),
            Err(error) => Err(error),
        }
    }
}
