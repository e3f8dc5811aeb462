//! A census as named numbers, and a run as a series of those.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::simulation::{Census, Simulation};

/// About this many censuses describe a run, however long it is.
const SAMPLES: u64 = 60;

/// Is told how many more steps are done, and may stop the work.
pub type Watch<'a> = &'a mut dyn FnMut(u64) -> ControlFlow<()>;

/// The columns of `teem run --stats`. The mean gene of nobody is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures(Vec<(String, Option<f64>)>);

impl Figures {
    pub fn of(census: &Census) -> Self {
        Self(census.cells())
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.iter().find(|(known, _)| known == name)?.1
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// The names that a protocol can measure.
    pub fn metrics(&self) -> impl Iterator<Item = &str> + Clone {
        self.names().filter(|name| *name != "step")
    }

    /// For a CSV file: exact, or empty.
    pub fn cell(&self, name: &str) -> String {
        exact(self.get(name))
    }

    pub fn only(&self, names: &[String]) -> Self {
        Self(names.iter().map(|name| (name.clone(), self.get(name))).collect())
    }
}

pub fn exact(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

/// For people: four significant digits, and all those before the point.
pub fn short(value: impl Into<Option<f64>>) -> String {
    let Some(value) = value.into() else { return "n/a".to_owned() };
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 9.0) as usize;
    let text = format!("{:.decimals$}", value + 0.0);
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

#[derive(Clone)]
pub struct Recording {
    /// By step, from the first to the last. They hold only the figures that were followed.
    pub series: Vec<(u64, Figures)>,
    pub end: Figures,
    pub state_hash: String,
}

/// Takes `steps` steps. `None` if `watch` stopped them.
pub fn record(
    simulation: &mut Simulation,
    steps: u64,
    followed: &[String],
    watch: Watch<'_>,
) -> Result<Option<Recording>> {
    if watch(0).is_break() {
        return Ok(None);
    }
    let sample = |census: &Census| (census.step, Figures::of(census).only(followed));
    let first = simulation.census()?;
    let mut series = vec![sample(&first)];
    simulation.advance(steps, Some(steps.div_ceil(SAMPLES).max(1)), |report| {
        series.extend(report.census.iter().map(sample));
        Ok(watch(report.steps.len() as u64))
    })?;
    let last = simulation.census()?;
    if last.step - first.step < steps {
        return Ok(None);
    }
    series.push(sample(&last));
    series.dedup_by_key(|(step, _)| *step);
    let state_hash = simulation.state_hash_text()?;
    Ok(Some(Recording { series, end: Figures::of(&last), state_hash }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_numbers_keep_their_size() {
        let found = [0.0, -0.0, 2500.0, 1234567.8, -12.3456, 0.00012345678, 100.0].map(short);
        assert_eq!(found, ["0", "0", "2500", "1234568", "-12.35", "0.0001235", "100"]);
    }
}
