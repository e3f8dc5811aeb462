//! Times a scenario, a population at a time.

mod comparison;
mod report;
mod search;

use std::ops::ControlFlow;
use std::time::Instant;

pub use comparison::Baseline;
use glam::UVec2;
pub use report::{Results, Target};
pub use search::{Trial, tune};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Percentiles, StepTimes};
use crate::engine::Ledger;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::render::{Camera, Capture};
use crate::simulation::{Simulation, Source, StepTiming};

/// The timed steps are cut into this many parts, whose spread is the noise.
const PARTS: u64 = 8;

/// How to time.
#[derive(Clone, Copy)]
pub struct Method<'a> {
    pub warmup: u64,
    pub steps: u64,
    /// Draw a frame of this size after each step.
    pub render: Option<UVec2>,
    /// See [`Camera::showing`].
    pub close_up: Option<f32>,
    /// Told the population and the steps taken so far. After a `Break`, those are what is timed.
    pub progress: &'a dyn Fn(u64, u64) -> ControlFlow<()>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub population: u64,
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
    pub candidates_per_agent: f64,
    pub sampled_agents: u64,
    pub refused_births: u64,
    pub dispatches_per_step: usize,
    pub gpu_bytes: u64,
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

impl Figures {
    /// What a frame rate depends on.
    pub fn mean_ms(&self) -> f64 {
        self.frame_ms.unwrap_or(self.step_ms).mean
    }
}

/// Wall-clock times, one at a time.
struct WallTimes(StepTimes, f64);

impl WallTimes {
    fn record(&mut self, ms: f64) {
        self.0.record(&StepTiming { ms, ..StepTiming::default() });
        self.1 += ms;
    }
}

fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

impl Method<'_> {
    /// Times `source`, scaled to `population` if one is given. One that does not fit is a row too.
    pub fn row(self, gpu: &Gpu, source: &Source, population: Option<u64>) -> Result<Row> {
        let scaled = population
            .map(|population| Source::Fresh(source.scenario().with_population(population)));
        let source = scaled.as_ref().unwrap_or(source);
        let (scenario, founders) =
            (source.scenario(), source.scenario().blueprint()?.agents().founders);
        let population = match source {
            Source::Fresh(_) => scenario.scale.population.unwrap_or(founders.into()),
            Source::Saved(snapshot) => snapshot.populations[0].roster.live.into(),
        };
        match source.start(gpu) {
            Ok(simulation) => Ok(Row {
                population,
                error: None,
                figures: Some(self.time(simulation, population)?),
                warnings: scenario.warnings(),
            }),
            // The device survives a refusal or a failed allocation, so the other rows can still run.
            Err(error) if matches!(error, Error::Input(_)) || error.is_out_of_memory() => Ok(Row {
                population,
                error: Some(error.to_string()),
                figures: None,
                warnings: Vec::new(),
            }),
            Err(error) => Err(error),
        }
    }

    fn time(self, mut simulation: Simulation, population: u64) -> Result<Figures> {
        let (view, first_step) = (&simulation.blueprint.view, simulation.runner.begun());
        let camera =
            Camera::showing(view.framing, self.close_up, self.render.unwrap_or(UVec2::ONE));
        let mut capture =
            self.render.map(|size| Capture::new(&simulation.memory, view, size)).transpose()?;
        simulation.advance(self.warmup, None, |report| {
            Ok((self.progress)(population, report.tally.step - first_step))
        })?;
        capture.iter_mut().try_for_each(|capture| capture.draw(&camera))?;
        let ledger = |simulation: &Simulation| {
            simulation.memory.read_one::<Ledger>(&simulation.blueprint.agents().ledger())
        };
        let before = ledger(&simulation)?;

        let mut times = StepTimes::new(simulation.stage_names());
        let [mut frames, mut renders] =
            [(); 2].map(|()| WallTimes(StepTimes::new(Vec::new()), 0.0));
        let mut parts = [(0.0, 0.0); PARTS as usize];
        let (mut wall_ms, mut flow) = (0.0, ControlFlow::Continue(()));
        while times.steps() < self.steps && flow.is_continue() {
            let started = Instant::now();
            simulation.advance(if capture.is_some() { 1 } else { self.steps }, None, |report| {
                for timing in &report.steps {
                    let (ms, steps) = &mut parts[(times.steps() * PARTS / self.steps) as usize];
                    (*ms, *steps) = (*ms + timing.ms, *steps + 1.0);
                    times.record(timing);
                }
                flow = (self.progress)(population, report.tally.step - first_step);
                Ok(flow)
            })?;
            let step_ms = ms_since(started);
            wall_ms += step_ms;
            if let Some(capture) = &mut capture {
                capture.draw(&camera)?;
                renders.record(ms_since(started) - step_ms);
                frames.record(ms_since(started));
            }
        }

        let after = ledger(&simulation)?;
        let agent_steps = (after.agent_steps - before.agent_steps) as f64;
        let if_drawn =
            |WallTimes(times, sum): &WallTimes| capture.is_some().then(|| times.percentiles(*sum));
        let part_means: Vec<f64> =
            parts.iter().filter(|part| part.1 > 0.0).map(|(ms, steps)| ms / steps).collect();
        Ok(Figures {
            steps: times.steps(),
            mean_population: agent_steps / times.steps() as f64,
            step_ms: times.percentiles(wall_ms),
            noise_ms: comparison::standard_error(&part_means),
            stages: times
                .stages()
                .into_iter()
                .map(|(name, ms)| (name.to_owned(), ms.into()))
                .collect(),
            timing_source: times.source(),
            agent_steps_per_second: agent_steps / wall_ms * 1e3,
            candidates_per_agent: (after.candidates - before.candidates) as f64
                / agent_steps.max(1.0),
            sampled_agents: after.sampled_agents - before.sampled_agents,
            refused_births: after.refused_births - before.refused_births,
            dispatches_per_step: simulation.blueprint.step_kernels().count(),
            gpu_bytes: simulation.memory.bytes(),
            state_hash: simulation.state_hash_text()?,
            frame_ms: if_drawn(&frames),
            render_ms: if_drawn(&renders),
            distribution: if capture.is_some() {
                frames.0.distribution()
            } else {
                times.distribution()
            },
        })
    }
}
