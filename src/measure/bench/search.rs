//! Searches made of benchmarks: the largest population at a frame rate, and the best tuning.

use serde::Serialize;

use super::{Method, Row};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Tuning};
use crate::simulation::{Source, ceiling};

/// The search ends when the two sides are within this ratio.
const PRECISION: f64 = 1.05;

/// The largest population up to `ceiling` for which `holds` is true, or 0. `None` from it ends
/// the search. Populations grow by steps, so that no trial is far too slow.
async fn largest_holding(
    ceiling: u64,
    mut holds: impl AsyncFnMut(u64) -> Result<Option<bool>>,
) -> Result<u64> {
    let (mut good, mut bad) = (0, None);
    loop {
        let next = match bad {
            None => (4 * good).max(1000).min(ceiling),
            Some(bad) if good == 0 => (bad + 2) / 4,
            Some(bad) if bad as f64 <= PRECISION * good as f64 => good,
            Some(bad) => (good as f64 * bad as f64).sqrt() as u64,
        };
        if next == good {
            return Ok(good);
        }
        match holds(next).await? {
            Some(true) => good = next,
            Some(false) => bad = Some(next),
            None => return Ok(good),
        }
    }
}

impl Method<'_> {
    /// The largest population that takes a step per frame at `fps`, and the rows that were tried.
    pub async fn largest_at(self, gpu: &Gpu, source: &Source, fps: f64) -> Result<(u64, Vec<Row>)> {
        let mut rows = Vec::new();
        let fitted = source.scenario().clone().fitted_to(gpu.config);
        let ceiling = ceiling::largest_population(&fitted, gpu.room)?.unwrap_or(0);
        let largest = largest_holding(ceiling, async |population| {
            let row = self.row(gpu, source, Some(population)).await?;
            let holds = row.figures.as_ref().is_some_and(|figures| figures.mean_ms() <= 1e3 / fps);
            rows.push(row);
            Ok((self.progress)(population, 0).is_continue().then_some(holds))
        })
        .await?;
        rows.sort_by_key(|row| row.population);
        Ok((largest, rows))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    #[serde(flatten)]
    pub tuning: Tuning,
    /// The best of the rounds.
    pub mean_ms: f64,
    /// False if it gave a different state hash from the default, which rules it out.
    pub same_hash: bool,
}

/// A tuning replaces the default only when it is at least this much faster.
const WORTHWHILE: f64 = 0.98;
const ROUNDS: usize = 3;

fn best(trials: &[Trial]) -> Tuning {
    let cost = |trial: &&Trial| {
        trial.mean_ms * if trial.tuning == Tuning::default() { WORTHWHILE } else { 1.0 }
    };
    let allowed = trials.iter().filter(|trial| trial.same_hash);
    allowed
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
        .map_or(Tuning::default(), |trial| trial.tuning)
}

/// Tries each workgroup size, then each submit length with the best size. `source` has a seed.
pub async fn tune(
    method: Method<'_>,
    gpu: &Gpu,
    source: &Source,
    population: Option<u64>,
) -> Result<(Tuning, Vec<Trial>)> {
    let run = async |tuning| {
        let row = method.row(&gpu.tuned(tuning), source, population).await?;
        let figures = row.figures.ok_or_else(|| Error::input(row.error.unwrap_or_default()))?;
        if (method.progress)(row.population, 0).is_break() {
            return Err(Error::failed("the tuning was interrupted, so nothing is remembered"));
        }
        Ok(figures)
    };
    let expected = run(Tuning::default()).await?.state_hash;
    // The rounds interleave, so that a drift in the machine's speed falls on all alike.
    let compare = async |tunings: &[Tuning]| -> Result<Vec<Trial>> {
        let untried = |&tuning| Trial { tuning, mean_ms: f64::INFINITY, same_hash: true };
        let mut trials: Vec<Trial> = tunings.iter().map(untried).collect();
        for _ in 0..ROUNDS {
            for trial in &mut trials {
                let figures = run(trial.tuning).await?;
                trial.mean_ms = trial.mean_ms.min(figures.step_ms.mean);
                trial.same_hash &= figures.state_hash == expected;
            }
        }
        Ok(trials)
    };
    let mut trials = compare(
        &Tuning::WORKGROUP_SIZES
            .map(|workgroup_size| Tuning { workgroup_size, ..Tuning::default() }),
    )
    .await?;
    let sized = best(&trials);
    trials.extend(
        compare(&[4, 16].map(|steps_per_submit| Tuning { steps_per_submit, ..sized })).await?,
    );
    Ok((best(&trials), trials))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Wait;

    #[test]
    fn the_search_closes_in_from_either_side_and_stops_at_the_ceiling() {
        let search = |limit: u64| {
            largest_holding(1_000_000, async |population| Ok(Some(population <= limit)))
                .wait()
                .unwrap()
        };
        for limit in [1, 37, 999, 54_321, 999_999] {
            assert!(
                (0.95 * limit as f64..=limit as f64).contains(&(search(limit) as f64)),
                "{limit}"
            );
        }
        assert_eq!([search(0), search(u64::MAX)], [0, 1_000_000]);
    }

    #[test]
    fn a_tuning_that_changes_the_hash_never_wins() {
        let trial = |workgroup_size, mean_ms, same_hash| Trial {
            tuning: Tuning { workgroup_size, ..Tuning::default() },
            mean_ms,
            same_hash,
        };
        assert_eq!(
            best(&[trial(128, 10.0, true), trial(64, 1.0, false), trial(32, 9.0, true)])
                .workgroup_size,
            32
        );
        assert_eq!(best(&[trial(128, 10.0, true), trial(32, 9.9, true)]), Tuning::default());
    }
}
