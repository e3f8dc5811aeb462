//! The turns that one row is made of. Each takes the same steps from the same start.
//!
//! A pass per stage or kernel slows a small world down, and so does counting candidates, so the
//! mean comes from a turn without them.

use std::ops::ControlFlow;

use glam::UVec2;
use web_time::Instant;

use super::{Figures, KernelFigures, Method, comparison};
use crate::engine::Totals;
use crate::error::{Error, Result};
use crate::gpu::PassTimer;
use crate::measure::StepTimes;
use crate::platform;
use crate::render::{Camera, Passes};
use crate::simulation::{Detail, Report, Simulation, Source, StepTiming};

/// The timed steps are cut into this many parts, whose spread is the noise.
const PARTS: u64 = 8;

/// Wall-clock times, one at a time.
struct WallTimes(StepTimes, f64);

impl WallTimes {
    fn record(&mut self, ms: f64) {
        self.0.record(&StepTiming { ms, ..StepTiming::default() });
        self.1 += ms;
    }
}

struct Turn {
    times: StepTimes,
    wall_ms: f64,
    host_ms: f64,
    /// The milliseconds and the steps of each part.
    parts: [(f64, f64); PARTS as usize],
    frames: WallTimes,
    renders: WallTimes,
    /// The picture's passes, summed over the frames.
    passes: Vec<(&'static str, f64)>,
    /// Before the timed steps, and after them.
    totals: [Totals; 2],
}

fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

/// Each kernel of the last step with its place in the step, and the bytes that it moved.
async fn kernel_traffic(simulation: &Simulation) -> Result<Vec<(usize, KernelFigures)>> {
    let parts = simulation.step_parts();
    let figures = |(place, bytes): (usize, u64)| {
        let (stage, name) = parts.kernels[place].clone();
        (place, KernelFigures { name, stage: parts.stages[stage], ms: None, bytes: Some(bytes) })
    };
    Ok(simulation.traffic().await?.into_iter().map(figures).collect())
}

impl Method<'_> {
    /// `simulation` has just been started from `source`.
    pub(super) async fn time(
        self,
        mut simulation: Simulation,
        source: &Source,
        population: u64,
    ) -> Result<Figures> {
        let gpu = simulation.gpu().clone();
        let whole = self.turn(&mut simulation, population, Detail::Submits).await?;
        let kernels = kernel_traffic(&simulation).await?;
        let (gpu_bytes, alive) =
            (simulation.gpu_bytes(), simulation.census_async().await?.population);
        let state_hash = simulation.state_hash_text().await?;
        // The next turn needs its memory.
        drop(simulation);
        let again = async |wanted: Detail, detail, render| {
            if self.detail < wanted || (self.progress)(population, 0).is_break() {
                return Ok(None);
            }
            let mut simulation = source.start(&gpu).await?;
            simulation.count_candidates(detail == Detail::Submits);
            Method { render, ..self }.turn(&mut simulation, population, detail).await.map(Some)
        };
        let counted = again(Detail::Stages, Detail::Submits, None).await?;
        let staged = again(Detail::Stages, Detail::Stages, None).await?;
        let by_kernel = again(Detail::Kernels, Detail::Kernels, self.render).await?;
        let per_agent = |Turn { totals: [before, after], .. }| {
            let agent_steps = (after.agent_steps - before.agent_steps).max(1);
            (after.candidates - before.candidates) as f64 / agent_steps as f64
        };

        let (steps, [before, after]) = (whole.times.steps(), whole.totals);
        let singles = staged
            .as_ref()
            .map(|turn| &turn.times)
            .filter(|t| t.steps() > 0)
            .unwrap_or(&whole.times);
        let step_ms = crate::measure::Percentiles {
            mean: whole.wall_ms / steps as f64,
            ..singles.percentiles(0.0)
        };
        let agent_steps = (after.agent_steps - before.agent_steps) as f64;
        let bytes = kernels.iter().filter_map(|(_, kernel)| kernel.bytes).sum::<u64>() as f64;
        let if_drawn =
            |WallTimes(times, sum): &WallTimes| self.render.map(|_| times.percentiles(*sum));
        let parts = whole.parts.iter().filter(|(_, steps)| *steps > 0.0);
        Ok(Figures {
            steps,
            mean_population: agent_steps / steps as f64,
            step_ms,
            noise_ms: comparison::standard_error(
                &parts.map(|(ms, steps)| ms / steps).collect::<Vec<_>>(),
            ),
            stages: singles
                .stages()
                .into_iter()
                .map(|(name, ms)| (name.to_owned(), ms.into()))
                .collect(),
            timing_source: singles.source(),
            agent_steps_per_second: agent_steps / whole.wall_ms * 1e3,
            candidates_per_agent: counted.map(per_agent),
            sampled_agents: after.sampled_agents - before.sampled_agents,
            refused_births: after.refused_births - before.refused_births,
            dispatches_per_step: kernels.len(),
            gpu_bytes,
            bytes_per_agent: bytes / f64::from(alive.max(1)),
            gigabytes_per_second: bytes / step_ms.mean / 1e6,
            host_ms: whole.host_ms / steps as f64,
            kernels: by_kernel.map_or(Vec::new(), |turn| turn.timed(kernels)),
            state_hash,
            frame_ms: if_drawn(&whole.frames),
            render_ms: if_drawn(&whole.renders),
            distribution: if self.render.is_some() { &whole.frames.0 } else { singles }
                .distribution(),
        })
    }

    async fn turn(
        self,
        simulation: &mut Simulation,
        population: u64,
        detail: Detail,
    ) -> Result<Turn> {
        let (framing, first_step) = (simulation.view().framing, simulation.steps_begun());
        let camera = Camera::showing(framing, self.close_up, self.render.unwrap_or(UVec2::ONE));
        let render = self.render;
        // The first picture compiles its pipelines, and is not timed.
        let bound_capture = async |simulation: &Simulation| {
            let Some(size) = render else { return Ok(None) };
            let mut capture = simulation.capture(size)?;
            capture.draw(&camera, None).await.map(|_| Some(capture))
        };
        let timer = (detail == Detail::Kernels)
            .then(|| PassTimer::for_submits(simulation.gpu(), 1, Passes::MAX));
        let timer = timer.transpose()?.and_then(|mut timers| timers.pop());
        simulation.time_in_detail(detail);
        let progress = |step: u64| (self.progress)(population, step - first_step);
        simulation
            .advance(self.warmup, None, |report| Ok(progress(report.counts.clock.step)))
            .await?;
        let (mut capture, mut bindings) =
            (bound_capture(simulation).await?, simulation.rebinding_count());

        let [frames, renders] = [(); 2].map(|()| WallTimes(StepTimes::new(Vec::new()), 0.0));
        let (wall_ms, host_ms, parts, passes) = Default::default();
        let (times, totals_before) =
            (StepTimes::new(simulation.stage_names()), [simulation.totals().await?; 2]);
        let mut turn =
            Turn { times, wall_ms, host_ms, parts, frames, renders, passes, totals: totals_before };
        let mut flow = ControlFlow::Continue(());
        while turn.times.steps() < self.steps && flow.is_continue() {
            if let Some(step) = simulation.stopped_at() {
                return Err(Error::input(format!(
                    "the world's rules end the run in step {step}, before the last that is to be \
                     timed; ask for fewer --steps, or a shorter --warmup"
                )));
            }
            let (started, host_before) = (Instant::now(), platform::cpu_ms()?);
            let observe = |report: Report| {
                for timing in &report.steps {
                    let (ms, steps) =
                        &mut turn.parts[(turn.times.steps() * PARTS / self.steps) as usize];
                    (*ms, *steps) = (*ms + timing.ms, *steps + 1.0);
                    turn.times.record(timing);
                }
                flow = progress(report.counts.clock.step);
                Ok(flow)
            };
            simulation
                .advance(if capture.is_some() { 1 } else { self.steps }, None, observe)
                .await?;
            let step_ms = ms_since(started);
            turn.wall_ms += step_ms;
            turn.host_ms += platform::cpu_ms()? - host_before;
            if std::mem::replace(&mut bindings, simulation.rebinding_count())
                != simulation.rebinding_count()
            {
                capture = bound_capture(simulation).await?;
            }
            if let Some(capture) = &mut capture {
                let started = Instant::now();
                turn.add_passes(capture.draw(&camera, timer.as_ref()).await?);
                turn.renders.record(ms_since(started));
                turn.frames.record(step_ms + ms_since(started));
            }
        }
        turn.totals[1] = simulation.totals().await?;
        Ok(turn)
    }
}

impl Turn {
    fn add_passes(&mut self, passes: Vec<(&'static str, f64)>) {
        for (name, ms) in passes {
            match self.passes.iter_mut().find(|(known, _)| *known == name) {
                Some((_, sum)) => *sum += ms,
                None => self.passes.push((name, ms)),
            }
        }
    }

    /// `kernels` with their times, then the picture's passes.
    fn timed(self, kernels: Vec<(usize, KernelFigures)>) -> Vec<KernelFigures> {
        let (times, frames) = (self.times.kernels(), self.frames.0.steps() as f64);
        let kernels = kernels
            .into_iter()
            .map(|(index, kernel)| KernelFigures { ms: times.get(index).copied(), ..kernel });
        let pass = |(name, ms): (&str, f64)| KernelFigures {
            name: name.trim_start_matches("render/").to_owned(),
            stage: "render",
            ms: Some(ms / frames),
            bytes: None,
        };
        kernels.chain(self.passes.into_iter().map(pass)).collect()
    }
}
