//! Times many replicates of a scenario together.

use std::ops::ControlFlow;

use serde::Serialize;
use web_time::Instant;

use crate::error::{Error, Result};
use crate::gpu::{Adapter, Gpu};
use crate::measure::text_table;
use crate::simulation::{Census, Ensemble, Origin, Source};
use crate::units::{byte_size, grouped, significant};

#[derive(Debug, Serialize)]
pub struct Throughput {
    adapter: Adapter,
    world: String,
    preset: String,
    settings: serde_json::Value,
    /// The first replicate's. The others count up from it.
    seed: u64,
    replicates: u64,
    /// A replicate that runs alone is one too.
    batches: usize,
    steps: u64,
    /// Of one replicate, over the timed steps.
    mean_population: f64,
    /// For all of them, by the wall clock.
    mean_step_ms: f64,
    world_steps_per_second: f64,
    agent_steps_per_second: f64,
    dispatches_per_step: usize,
    gpu_bytes: u64,
    /// Until all are founded, with the time to compile their shaders.
    start_seconds: f64,
    pub warnings: Vec<String>,
}

impl Throughput {
    /// `watch` is told how many more steps all have taken. After a `Break`, those are what is timed.
    pub async fn measure(
        gpu: &Gpu,
        source: &Source,
        replicates: u64,
        [warmup, steps]: [u64; 2],
        mut watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Self> {
        let first = Origin::of(source.clone())?;
        let seed = first.scenario.seed.unwrap_or_default();
        let origin = |replicate: u64| {
            let (mut origin, seed) = (first.clone(), seed.wrapping_add(replicate));
            match origin.state.snapshot() {
                Some(_) => origin.scenario = origin.scenario.changed_live("seed", seed)?,
                None => origin.scenario.seed = Some(seed),
            }
            Ok(origin)
        };
        let began = Instant::now();
        let mut ensemble =
            Ensemble::start(gpu, (0..replicates).map(origin).collect::<Result<_>>()?).await?;
        let start_seconds = began.elapsed().as_secs_f64();

        let mut watch = |done: u64| watch(done / replicates);
        ensemble.step_watched(warmup, &mut watch).await?;
        let before = agent_steps(&mut ensemble).await?;
        let began = Instant::now();
        let steps = ensemble.step_watched(steps, &mut watch).await?;
        let seconds = began.elapsed().as_secs_f64();
        let lived = (agent_steps(&mut ensemble).await? - before) as f64;
        let world_steps = replicates as f64 * steps as f64;
        Ok(Self {
            adapter: gpu.adapter().clone(),
            world: first.scenario.world().to_owned(),
            preset: first.scenario.preset.clone(),
            settings: serde_json::json!(first.scenario.changes()),
            seed,
            replicates,
            batches: ensemble.groups(),
            steps,
            mean_population: lived / world_steps,
            mean_step_ms: 1e3 * seconds / steps as f64,
            world_steps_per_second: world_steps / seconds,
            agent_steps_per_second: lived / seconds,
            dispatches_per_step: ensemble.dispatches_per_step(),
            gpu_bytes: ensemble.gpu_bytes(),
            start_seconds,
            warnings: ensemble.warnings_async().await?,
        })
    }

    pub fn text(&self) -> String {
        let rows = [
            ("world-steps a second", grouped(self.world_steps_per_second.round() as u64)),
            ("agent-steps a second", grouped(self.agent_steps_per_second.round() as u64)),
            ("ms for a step of all", significant(self.mean_step_ms, 3)),
            ("mean population of each", grouped(self.mean_population.round() as u64)),
            ("batches", self.batches.to_string()),
            ("dispatches a step", self.dispatches_per_step.to_string()),
            ("GPU memory", byte_size(self.gpu_bytes)),
            ("seconds to start", significant(self.start_seconds, 2)),
        ];
        let rows = rows.map(|(name, value)| vec![name.to_owned(), value]);
        let (count, steps) = (grouped(self.replicates), grouped(self.steps));
        let Self { preset, adapter, .. } = self;
        format!(
            "{count} replicates of {preset} for {steps} steps on {adapter}\n\n{}",
            text_table(&rows)
        )
    }
}

/// It fails if a replicate has, since that one's steps would count without being taken.
async fn agent_steps(ensemble: &mut Ensemble) -> Result<u64> {
    let censuses = ensemble.census_async().await?;
    let lived = |(place, census): (usize, Option<Census>)| {
        let error = || {
            Error::input(format!(
                "replicate {place}: {}",
                ensemble.error(place).unwrap_or_default()
            ))
        };
        census.map(|census| census.agent_steps).ok_or_else(error)
    };
    censuses.into_iter().enumerate().map(lived).sum()
}
