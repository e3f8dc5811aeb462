//! The stress tests and benchmarks of a full `doctor`, at sizes that suit the adapter.

use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::{Value, json};
use web_time::Instant;

use super::bench::{self, Method, Variation};
use super::html::Page;
use super::stress::{self, Case, Distribution};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::scenario::Scenario;
use crate::simulation::{Detail, Source};
use crate::units::grouped;
use crate::worlds::WORLDS;

/// The worlds whose speed the manual gives at millions.
const HEADLINE: [&str; 3] = ["circles", "primordial", "brains"];
/// No such world goes on to a larger population after this long, and no other after the second.
const TIME_PER_WORLD: [Duration; 2] = [Duration::from_secs(20), Duration::from_secs(3)];
/// The first three are the sizes at which others have published times.
const POPULATIONS: [u64; 5] = [10_648, 64_000, 1_000_000, 4_000_000, 16_000_000];

pub struct Survey<'a> {
    pub gpu: &'a Gpu,
    pub takes_all_worlds: bool,
    /// Told what is under way. After a `Break` the rest is left out.
    pub progress: &'a dyn Fn(&str) -> ControlFlow<()>,
    /// Given each part as it ends, with a name that suits a file.
    pub report: &'a mut dyn FnMut(&str, Value, Page) -> Result<()>,
}

fn seeded(world: &str) -> Result<Scenario> {
    Ok(Scenario { seed: Some(1), ..Scenario::preset(world)? })
}

impl Survey<'_> {
    /// After a wrong answer it takes the rest, and then fails.
    pub async fn take(mut self) -> Result<()> {
        let stressed = [self.stress(2).await, self.stress(3).await];
        let others = WORLDS.iter().map(|world| world.name).filter(|name| !HEADLINE.contains(name));
        let others: Vec<_> = others.filter(|_| self.takes_all_worlds).collect();
        for (worlds, time) in [&HEADLINE[..], &others].into_iter().zip(TIME_PER_WORLD) {
            for world in worlds {
                self.bench(world, time).await?;
            }
        }
        self.compare_variants().await?;
        stressed.into_iter().collect()
    }

    async fn stress(&mut self, dimensions: u8) -> Result<()> {
        let progress = |case: &str| (self.progress)(&format!("stressing {case} in {dimensions}D"));
        if progress("the grid").is_break() {
            return Ok(());
        }
        let population = if self.gpu.adapter().is_software() { 20_000 } else { 1_000_000 };
        let cases = Distribution::ALL.map(|it| Case::new(it, population, dimensions));
        let results = stress::Results::take(self.gpu, &cases, dimensions == 2, progress).await?;
        (self.report)(&format!("stress-{dimensions}d"), json!(results), results.page())?;
        results.verdict()
    }

    async fn bench(&mut self, world: &str, time: Duration) -> Result<()> {
        let (gpu, source) = (self.gpu, Source::Fresh(seeded(world)?));
        let progress = |count, _| (self.progress)(&format!("timing {} of {world}", grouped(count)));
        let (steps, time) = if gpu.adapter().is_software() { (10, time / 3) } else { (200, time) };
        let (render, close_up, detail) = (None, None, Detail::Stages);
        let method = Method { warmup: 0, steps, render, close_up, detail, progress: &progress };
        let (started, mut rows, mut seconds_per_agent) = (Instant::now(), Vec::new(), 0.0);
        for population in POPULATIONS {
            let foreseen = Duration::from_secs_f64(seconds_per_agent * population as f64);
            if started.elapsed() + foreseen > time || progress(population, 0).is_break() {
                break;
            }
            let row = method.row(gpu, &source, Some(population)).await?;
            // A row takes its steps three times.
            let seconds = row.figures.as_ref().map_or(0.0, |it| 3.0 * it.step_ms.mean / 1e3);
            seconds_per_agent = seconds * steps as f64 / population as f64;
            rows.push(row);
        }
        if rows.is_empty() {
            return Ok(());
        }
        let results = bench::Results::new(gpu, source.scenario(), method, rows).await;
        (self.report)(&format!("bench-{world}"), json!(results), results.page())
    }

    /// Times each variant of the shaders, in the world where they differ most.
    async fn compare_variants(&mut self) -> Result<()> {
        let (gpu, progress) = (self.gpu, |_, _| (self.progress)("comparing the shaders' variants"));
        if progress(0, 0).is_break() {
            return Ok(());
        }
        let (population, steps) =
            if gpu.adapter().is_software() { (10_000, 5) } else { (1_000_000, 100) };
        let source = Source::Fresh(seeded("circles")?.with_population(population));
        let (render, close_up, detail) = (None, None, Detail::Submits);
        let method = Method { warmup: 2, steps, render, close_up, detail, progress: &progress };
        let variation = Variation::parse("shader_variant=gpu,cpu", &source)?;
        let (rows, variants) = variation.time(method, gpu, &source, 6).await?;
        let mut results = bench::Results::new(gpu, source.scenario(), method, rows).await;
        results.vary = variants;
        (self.report)("variants", json!(results), results.page())
    }
}
