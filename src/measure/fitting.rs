//! `--population auto`: a population that a GPU steps and draws sixty times a second.

use glam::UVec2;
use web_time::Instant;

use crate::error::Result;
use crate::gpu::{Footprint, Gpu};
use crate::render::Camera;
use crate::scenario::Scenario;
use crate::simulation::{Simulation, footprint_with_tree};
use crate::units::{grouped, two_digits};

/// A frame lasts 16.7 ms. The rest is for the interface, and for a world that grows.
const BUDGET_MS: f64 = 12.0;
/// No trial is more than this many times the last, so none takes long.
const MAX_GROWTH: f64 = 8.0;
const MAX_TRIALS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fitting {
    pub population: u64,
    /// False if even the base world is too slow, which is then the choice.
    pub holds: bool,
}

impl Fitting {
    /// For pictures of `size`. It takes a few seconds.
    pub async fn measure(gpu: &Gpu, scenario: &Scenario, size: UVec2) -> Result<Self> {
        let time = async |population| {
            let scenario = scenario.sample(population).fitted_to(gpu.config);
            let needed = footprint_with_tree(&scenario.blueprint()?)?;
            // A restart holds the old run and the new one at once.
            let fits = Footprint { total: 2 * needed.total, ..needed }.fits(gpu.room);
            if fits { frame_ms(gpu, &scenario, size).await.map(Some) } else { Ok(None) }
        };
        search(scenario.base_population()?, time).await
    }
}

impl std::fmt::Display for Fitting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verdict = match self.holds {
            true => "which this adapter steps and draws 60 times a second",
            false => "the default, since this adapter runs nothing larger at 60 frames a second",
        };
        write!(f, "{}, {verdict}", grouped(self.population))
    }
}

/// The median time of a step and its picture. The first two frames compile shaders.
async fn frame_ms(gpu: &Gpu, scenario: &Scenario, size: UVec2) -> Result<f64> {
    let mut simulation = Simulation::new_async(gpu, scenario).await?;
    let camera = Camera::new(simulation.view().framing);
    let mut capture = simulation.capture(size)?;
    let mut times = Vec::new();
    for _ in 0..7 {
        let started = Instant::now();
        simulation.step_async(1).await?;
        capture.draw(&camera, None).await?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
    }
    times.drain(..2);
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

/// Follows the line through the last two trials. `time` gives `None` for what does not fit.
async fn search(
    base: u64,
    mut time: impl AsyncFnMut(u64) -> Result<Option<f64>>,
) -> Result<Fitting> {
    let Some(mut good_ms) = time(base).await?.filter(|ms| *ms <= BUDGET_MS) else {
        return Ok(Fitting { population: base, holds: false });
    };
    let (mut good, mut next) = (base as f64, base as f64 * MAX_GROWTH);
    // Near the end of the memory, rounding must not go up.
    let mut safety = 1.0;
    for _ in 0..MAX_TRIALS {
        if next < 1.15 * good {
            break;
        }
        let Some(ms) = time(next as u64).await? else {
            (next, safety) = ((good * next).sqrt(), 0.95);
            continue;
        };
        let on_budget = good + (BUDGET_MS - good_ms) * (next - good) / (ms - good_ms).max(1e-9);
        if ms > BUDGET_MS {
            good = on_budget;
            break;
        }
        (good, good_ms, next) = (next, ms, on_budget.min(MAX_GROWTH * next));
    }
    Ok(Fitting { population: two_digits(safety * good).max(base), holds: true })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Wait;

    #[test]
    fn the_search_finds_the_budget_or_the_ceiling_in_a_few_trials() {
        let fit = |fixed_ms: f64, ms_per_million: f64, ceiling: u64| {
            let mut spent = 0.0;
            let found = search(2500, async |population| {
                let ms = fixed_ms + ms_per_million * population as f64 / 1e6;
                spent += if population <= ceiling { ms } else { 0.0 };
                Ok((population <= ceiling).then_some(ms))
            })
            .wait();
            assert!(spent < 100.0, "{spent}");
            found.map(|found| (found.population, found.holds)).unwrap()
        };
        assert_eq!(fit(2.0, 2.0, u64::MAX), (5_000_000, true));
        assert_eq!(fit(8.0, 400.0, u64::MAX), (10_000, true));
        assert_eq!(fit(30.0, 400.0, u64::MAX), (2500, false));
        assert!((2_500_000..=4_000_000).contains(&fit(1.0, 0.5, 4_000_000).0));
    }
}
