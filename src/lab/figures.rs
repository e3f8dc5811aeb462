//! A census as named numbers.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::simulation::Census;

/// The endings of the metrics that are about a whole period: the growth of a total per agent and
/// second, and the mean of any other figure.
pub const RATE: &str = ".rate";
pub const MEAN: &str = ".mean";

pub fn is_total(name: &str) -> bool {
    let is_death = name.starts_with("deaths_") && !name.contains('.');
    is_death || ["births", "refused_births", "sampled_agents"].contains(&name)
}

/// Is told how many more steps are done, and may stop the work.
pub type Watch<'a> = &'a mut dyn FnMut(u64) -> ControlFlow<()>;

/// The columns of `teem run --stats`. The mean gene of nobody is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures(pub(super) Vec<(String, Option<f64>)>);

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

    /// The figures that have a mean over a period.
    pub(super) fn averaged(&self) -> impl Iterator<Item = &str> {
        self.names().filter(|name| *name != "step" && !is_total(name))
    }

    /// All that can be measured in a run that has this census.
    pub fn metrics(&self) -> Vec<String> {
        let rates = self.names().filter(|name| is_total(name)).map(|name| format!("{name}{RATE}"));
        let means = self.averaged().map(|name| format!("{name}{MEAN}"));
        self.names()
            .filter(|name| *name != "step")
            .map(str::to_owned)
            .chain(rates)
            .chain(means)
            .collect()
    }

    /// Fails unless `name` is one of those.
    pub fn check_metric(&self, name: &str) -> Result<()> {
        let (known, figure) = (self.metrics(), name.split('.').next().unwrap_or(name));
        let hint = match known.iter().any(|known| known == figure) {
            _ if known.iter().any(|known| known == name) => return Ok(()),
            true if is_total(figure) => format!("{figure} is a total, so write {figure}{RATE}"),
            true => format!("{figure} is no total, so write {figure}{MEAN}"),
            false => {
                return Err(Error::unknown(
                    "metric",
                    figure,
                    self.names().filter(|name| *name != "step"),
                ));
            }
        };
        Err(Error::input(format!("unknown metric '{name}'; {hint}")))
    }

    /// For a CSV file: exact, or empty.
    pub fn cell(&self, name: &str) -> String {
        exact(self.get(name))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_numbers_keep_their_size() {
        let found = [0.0, -0.0, 2500.0, 1234567.8, -12.3456, 0.00012345678, 100.0].map(short);
        assert_eq!(found, ["0", "0", "2500", "1234568", "-12.35", "0.0001235", "100"]);
    }
}
