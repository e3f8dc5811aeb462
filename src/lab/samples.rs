//! Censuses as bare numbers. Their names are made once, however many runs are counted.

use std::sync::Arc;

use super::Figures;
use super::figures::{MEAN, Names, RATE, is_total};
use crate::simulation::Census;

/// What the censuses with the same columns share.
pub struct Layout {
    /// As [`Census::each_cell`] gives them.
    words: Vec<[String; 3]>,
    pub census: Arc<Names>,
    /// The places of the totals.
    pub(super) totals: Vec<usize>,
    /// The census, then the rate of each total.
    pub(super) with_rates: Arc<Names>,
    /// The figures that have a mean over a period.
    pub(super) averaged: Vec<String>,
    /// The census, the rates, and then those means.
    pub(super) with_means: Arc<Names>,
}

impl Layout {
    fn of(census: &Census) -> Self {
        let mut words = Vec::new();
        census.each_cell(|own, _| words.push(own.map(str::to_owned)));
        let figures = Figures::of(census);
        let (totals, rates): (Vec<_>, Vec<_>) = (figures.names().enumerate())
            .filter(|(_, name)| is_total(name))
            .map(|(place, name)| (place, format!("{name}{RATE}")))
            .unzip();
        let averaged: Vec<_> = figures.averaged().map(str::to_owned).collect();
        let means = averaged.iter().map(|name| format!("{name}{MEAN}"));
        let with_rates = Names::new(figures.names().map(str::to_owned).chain(rates));
        let with_means = Names::new(with_rates.iter().map(str::to_owned).chain(means));
        Self { words, census: figures.names, totals, with_rates, averaged, with_means }
    }

    /// `None` for a census with other columns.
    fn values(&self, census: &Census) -> Option<Vec<f64>> {
        let (mut values, mut fits) = (Vec::with_capacity(self.words.len()), true);
        census.each_cell(|words, value| {
            fits &= self.words.get(values.len()).is_some_and(|own| *own == words);
            values.push(value.unwrap_or(f64::NAN));
        });
        (fits && values.len() == self.words.len()).then_some(values)
    }
}

/// One census.
pub struct Sample {
    pub layout: Arc<Layout>,
    pub step: u64,
    pub(super) agent_steps: u64,
    /// NaN where there is none.
    pub values: Vec<f64>,
}

/// Turns censuses into samples. Runs may differ in their species, and an event may change the rules.
#[derive(Default)]
pub struct Sampler {
    /// The one that was used last comes first.
    layouts: Vec<Arc<Layout>>,
}

impl Sampler {
    pub fn sample(&mut self, census: &Census) -> Sample {
        let mut layouts = self.layouts.iter().enumerate();
        let known = layouts.find_map(|(place, layout)| Some((place, layout.values(census)?)));
        let (place, values) = known.unwrap_or_else(|| {
            self.layouts.push(Layout::of(census).into());
            (self.layouts.len() - 1, Figures::of(census).values)
        });
        self.layouts[..=place].rotate_right(1);
        let layout = self.layouts[0].clone();
        Sample { layout, step: census.step, agent_steps: census.agent_steps, values }
    }
}
