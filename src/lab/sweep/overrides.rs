//! What the scenario's events make of the values that a sweep varies.

use std::collections::BTreeSet;

use super::Sweep;
use super::axis::Varied;
use super::grid::Grid;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::lab::texts;
use crate::scenario::{Override, Scenario, value_text};
use crate::simulation::Source;

/// Of one key. Each needs a pass over the events.
const MAX_VALUES: usize = 100;

/// Fails if an event undoes a varied value, or the seeds, before they can act.
pub async fn check(source: &Source, grid: &Grid, gpu: &dyn Fn() -> Result<Gpu>) -> Result<()> {
    if source.scenario().events.coming().is_empty() {
        return Ok(());
    }
    let check = async |flag: &str, key: &str, value: &str| {
        let mut varied = source.clone();
        varied.set(key, value)?;
        varied.check_value_acts(key, gpu).await.map_err(|error| error.at(flag))
    };
    for (axis, Varied { key, values, .. }) in grid.axes.iter().enumerate() {
        // Of two, at most one is the event's own value.
        for value in values.iter().take(2) {
            check(if axis < grid.columns() { "--design" } else { "--vary" }, key, value).await?;
        }
    }
    if grid.has_seeds() {
        let second = source.scenario().seed.unwrap_or_default().wrapping_add(1);
        let flag = if grid.seeds > 1 { "--seeds" } else { "--design" };
        check(flag, "seed", &second.to_string()).await?;
    }
    Ok(())
}

/// What becomes of one value of a key.
pub struct Course {
    key: String,
    given: String,
    overrides: Vec<Override>,
}

impl Sweep {
    /// Those of the varied values and the seeds that an event replaces during the runs.
    pub(super) fn courses(&self) -> Vec<Course> {
        if self.events.coming().is_empty() {
            return Vec::new();
        }
        let grid = &self.grid;
        let seeds = (0..grid.runs()).map(|run| grid.seed_of(run)).filter(|_| grid.has_seeds());
        let seeds: BTreeSet<_> = seeds.take(MAX_VALUES).collect();
        let seeds: Vec<_> = seeds.iter().map(u64::to_string).collect();
        let axes = grid.axes.iter().map(|axis| (&*axis.key, &axis.values));
        let course = |key: &str, given: &String| {
            let mut scenario =
                Scenario { events: self.events.clone(), ..self.source.scenario().clone() };
            let overrides = scenario.set(key, given).ok()?.overrides(key, self.last_step());
            (!overrides.is_empty()).then(|| Course {
                key: key.into(),
                given: given.into(),
                overrides,
            })
        };
        let of_key = |(key, values): (&str, &Vec<String>)| -> Vec<_> {
            values.iter().take(MAX_VALUES).filter_map(|given| course(key, given)).collect()
        };
        axes.chain([("seed", &seeds)]).flat_map(of_key).collect()
    }
}

/// A sentence for each key.
pub fn warnings(courses: &[Course]) -> impl Iterator<Item = String> {
    courses.chunk_by(|a, b| a.key == b.key).map(|of_key| {
        let Course { key, overrides, .. } = &of_key[0];
        let (step, value) = (overrides[0].step, value_text(&overrides[0].value));
        format!(
            "{key} has its varied value only up to step {step}, where an event makes it {value}"
        )
    })
}

/// A header, then a row for each value that an event gives.
pub fn table(courses: &[Course]) -> Vec<Vec<String>> {
    let mut rows = vec![texts(["key", "at the start", "after step", "it is"])];
    for Course { key, given, overrides } in courses {
        let row = |Override { step, value }: &Override| {
            texts([key, given, &step.to_string(), &value_text(value)])
        };
        rows.extend(overrides.iter().map(row));
    }
    rows
}
