//! Figures that a world works out about itself at each census, and some of them in each step.
//!
//! The result has a record for each column, and then the bins of the histograms.

use std::sync::LazyLock;

use super::reduction::{NumberType, Parts, Record};
use crate::gpu::{Array, Bindings, Kernel};
use crate::units::as_written;

pub const MAX_MEASURES: usize = 32;
/// Of all histograms together. One thread goes through them twice in a step.
pub const MAX_BINS: usize = 16_384;
/// So many of them fit in workgroup memory, beside the records.
const TILE_BINS: usize = 2048;
/// The population of one that holds a world's own state.
pub const GLOBALS: &str = "globals";
/// The extremes show whether every number was finite.
const PARTS: Parts = Parts::Extremes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Sum,
    Mean,
    Min,
    Max,
    /// Counts each of the whole numbers below this one.
    Histogram(usize),
    /// One number of the world's state, which comes back as the sum of itself.
    Global,
    /// A sum that only the rules read, since the census has it from a faster kernel.
    Unlisted,
}

impl Statistic {
    pub fn bins(self) -> usize {
        if let Self::Histogram(bins) = self { bins } else { 0 }
    }
}

#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    pub number_type: NumberType,
    pub statistic: Statistic,
    /// The place of the one that it is over.
    pub population: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Measures {
    pub columns: Vec<Measure>,
    /// They add to [`Self::output`].
    pub kernels: Vec<Kernel>,
    /// Whether the world's rules can end its run.
    pub can_stop: bool,
}

/// As [`crate::Census`] has them.
#[derive(Default)]
pub struct Measured {
    pub measures: Vec<(String, Option<f64>)>,
    pub histograms: Vec<(String, Vec<u32>)>,
    pub globals: Vec<(String, f64)>,
}

impl Measures {
    fn record_words(&self) -> usize {
        self.columns.len() * PARTS.words()
    }

    fn bins(&self) -> usize {
        self.columns.iter().map(|column| column.statistic.bins()).sum()
    }

    pub fn words(&self) -> usize {
        self.record_words() + self.bins()
    }

    /// The result, which must be zero when the kernels start.
    pub fn output(&self) -> Array<u32> {
        static OUTPUT: LazyLock<Array<u32>> = LazyLock::new(|| Array::zeroed("measures", 0));
        OUTPUT.with_length(self.words() as u32)
    }

    /// The same for a step, whose last kernel leaves it at zero.
    pub fn step_output(&self) -> Array<u32> {
        static OUTPUT: LazyLock<Array<u32>> = LazyLock::new(|| Array::zeroed("step measures", 0));
        OUTPUT.with_length(self.words() as u32)
    }

    pub fn bindings(&self, output: &Array<u32>) -> Bindings {
        (PARTS.bindings(self.columns.len(), output))
            .constant("FIRST_BIN", self.record_words() as u32)
            .constant("TILE_BINS", self.bins().min(TILE_BINS) as u32)
    }

    /// `live` has the size of each population. A mean or an extreme of nobody is `None`, and so is
    /// a measure that met a number which is not finite.
    pub fn read(&self, words: &[u32], live: &[u32]) -> Measured {
        let ((records, mut bins), mut all) =
            (words.split_at(self.record_words()), Measured::default());
        for (measure, record) in self.columns.iter().zip(PARTS.records(records)) {
            let name = measure.name.clone();
            match measure.statistic {
                Statistic::Global => all.globals.push((name, as_written(record.sum()))),
                Statistic::Unlisted => {}
                Statistic::Histogram(count) => {
                    all.histograms.push((name, bins[..count].to_vec()));
                    bins = &bins[count..];
                }
                _ => all.measures.push((name, measure.value(record, live))),
            }
        }
        all
    }
}

impl Measure {
    fn value(&self, record: Record<'_>, live: &[u32]) -> Option<f64> {
        let extremes = record.extremes(self.number_type);
        let value = match self.statistic {
            Statistic::Mean => record.mean(live[self.population])?,
            Statistic::Min => extremes?[0],
            Statistic::Max => extremes?[1],
            _ => record.sum(),
        };
        extremes.into_iter().flatten().all(f64::is_finite).then(|| as_written(value))
    }
}
