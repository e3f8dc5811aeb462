//! A census as named numbers.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::simulation::Census;
use crate::units;

/// The endings of the metrics that are about a whole period: the growth of a total per agent and
/// second, and the mean of any other figure.
pub const RATE: &str = ".rate";
pub const MEAN: &str = ".mean";
/// The figure that only a run has which its rules have ended.
pub const STOPPED_AT: &str = "stopped_at";

pub fn is_total(name: &str) -> bool {
    let is_death = name.starts_with("deaths_") && !name.contains('.');
    is_death || ["births", "refused_births", "sampled_agents"].contains(&name)
}

/// Is told how many more steps are done, and may stop the work.
pub type Watch<'a> = &'a mut dyn FnMut(u64) -> ControlFlow<()>;

/// The names of a table's columns, which all its rows share.
#[derive(Debug, Default)]
pub struct Names {
    list: Vec<String>,
    places: HashMap<String, usize>,
}

impl Names {
    pub fn new(list: impl IntoIterator<Item: Into<String>>) -> Arc<Self> {
        let list: Vec<String> = list.into_iter().map(Into::into).collect();
        let places = list.iter().enumerate().rev().map(|(place, name)| (name.clone(), place));
        Arc::new(Self { places: places.collect(), list })
    }

    /// Every name of any. A new one goes after the one that comes before it in its own list.
    pub fn union<'a>(all: impl IntoIterator<Item = &'a Arc<Self>>) -> Arc<Self> {
        let mut distinct: Vec<&Arc<Self>> = Vec::new();
        for names in all {
            if !distinct.iter().any(|known| Arc::ptr_eq(known, names)) {
                distinct.push(names);
            }
        }
        if let [only] = distinct[..] {
            return only.clone();
        }
        let mut list = Vec::new();
        for names in distinct {
            let mut next = 0;
            for name in names.iter() {
                let known = list.iter().position(|known| *known == name);
                if known.is_none() {
                    list.insert(next, name);
                }
                next = known.unwrap_or(next) + 1;
            }
        }
        Self::new(list)
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.list.iter().map(String::as_str)
    }
}

/// NaN stands for a value that is not there.
pub(super) fn present(value: f64) -> Option<f64> {
    (!value.is_nan()).then_some(value)
}

/// The columns of `teem run --stats`. The mean gene of nobody is `None`.
#[derive(Clone, Debug, Default)]
pub struct Figures {
    pub(super) names: Arc<Names>,
    pub(super) values: Vec<f64>,
}

impl Figures {
    pub fn of(census: &Census) -> Self {
        let (names, values): (Vec<_>, Vec<_>) = census.cells().into_iter().unzip();
        let values = values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect();
        Self { names: Names::new(names), values }
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        present(*self.values.get(self.names.place(name)?)?)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter()
    }

    /// The figures that have a mean over a period.
    pub(super) fn averaged(&self) -> impl Iterator<Item = &str> {
        self.names().filter(|name| !["step", STOPPED_AT].contains(name) && !is_total(name))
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
            true if figure == STOPPED_AT => format!("a run has only one {figure}"),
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
    value.map_or(String::new(), units::exact)
}

/// For people: five significant digits, and all those before the point.
pub fn short(value: impl Into<Option<f64>>) -> String {
    value.into().map_or("n/a".to_owned(), |value| units::significant(value, 5))
}
