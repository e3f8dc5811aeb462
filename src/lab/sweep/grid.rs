//! How a sweep's runs are numbered, and what each has.

use std::str::FromStr;

use super::MAX_RUNS;
use super::axis::Varied;
use super::design::Design;
use crate::error::{Error, Result};
use crate::simulation::Source;
use crate::units::grouped;

/// Every `count`th run, from run `number`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('/');
        let parts = parts.and_then(|(k, n)| Some((k.trim().parse().ok()?, n.trim().parse().ok()?)));
        match parts {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err(Error::input("write a shard as K/N with K from 1 to N, such as 2/8")),
        }
    }
}

/// Runs are numbered from 0. The seed changes fastest, then the last axis, and a design's row last.
/// A *setting* is the runs that differ only in their seed.
pub struct Grid {
    /// A design's columns, then each `--vary`.
    pub axes: Vec<Varied>,
    /// For each of those columns, which of its values each row has.
    levels: Vec<Vec<u32>>,
    /// How many a design has.
    pub rows: Option<usize>,
    pub row_seeds: Option<Vec<u64>>,
    /// For each setting.
    pub seeds: usize,
    pub first_seed: u64,
}

impl Grid {
    /// Between the seeds of a design's row. No design has more rows, so no two share a seed by chance.
    pub const SEED_STRIDE: u64 = MAX_RUNS;

    pub fn new(
        source: &Source,
        design: Option<Design>,
        vary: &[String],
        seeds: Option<u64>,
    ) -> Result<Self> {
        let seeds = seeds.unwrap_or(if design.is_some() { 1 } else { 3 });
        let rows = design.as_ref().map(|design| design.rows);
        let (columns, row_seeds) = design.map(|d| (d.columns, d.seeds)).unwrap_or_default();
        let (mut axes, levels): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let mut runs = seeds.saturating_mul(rows.unwrap_or(1) as u64);
        for text in vary {
            let axis = Varied::parse(text, source)?;
            if let Some(other) = axes.iter().position(|other| other.key == axis.key) {
                let how = if other < levels.len() { ", which the design has" } else { " twice" };
                return Err(Error::input(format!("--vary names {}{how}", axis.key)));
            }
            runs = runs.saturating_mul(axis.values.len() as u64);
            axes.push(axis);
        }
        if runs > MAX_RUNS {
            let (runs, most) = (grouped(runs), grouped(MAX_RUNS));
            return Err(Error::input(format!("that is {runs} runs; a sweep has at most {most}")));
        }
        Ok(Self { axes, levels, rows, row_seeds, seeds: seeds as usize, first_seed: 0 })
    }

    /// How many of the axes are a design's columns.
    pub fn columns(&self) -> usize {
        self.levels.len()
    }

    /// How many combinations the `--vary` axes have, from this one on.
    fn combinations(&self, axis: usize) -> usize {
        self.axes[axis..].iter().map(|axis| axis.values.len()).product()
    }

    pub fn settings(&self) -> usize {
        self.rows.unwrap_or(1) * self.combinations(self.columns())
    }

    pub fn runs(&self) -> usize {
        self.settings() * self.seeds
    }

    /// In the design, from 0.
    pub fn row_of(&self, run: usize) -> usize {
        run / self.seeds / self.combinations(self.columns())
    }

    /// Whether there is more than one seed in all.
    pub fn has_seeds(&self) -> bool {
        self.seeds > 1 || self.rows > Some(1)
    }

    /// Neither more rows, more values nor more seeds change it, so a sweep can be extended.
    pub fn seed_of(&self, run: usize) -> u64 {
        let (row, repeat) = (self.row_of(run), (run % self.seeds) as u64);
        let own = self.row_seeds.as_ref().map(|seeds| seeds[row]);
        let first = own.unwrap_or(self.first_seed.wrapping_add(row as u64));
        first.wrapping_add(if self.rows.is_some() { repeat * Self::SEED_STRIDE } else { repeat })
    }

    /// Which of an axis's values a run has.
    pub fn level(&self, run: usize, axis: usize) -> usize {
        match self.levels.get(axis) {
            Some(levels) => levels[self.row_of(run)] as usize,
            None => run / self.seeds / self.combinations(axis + 1) % self.axes[axis].values.len(),
        }
    }

    /// Each key with its value in a run.
    pub fn values(&self, run: usize) -> impl Iterator<Item = (&str, &str)> {
        let axes = self.axes.iter().enumerate();
        axes.map(move |(index, axis)| (&*axis.key, &*axis.values[self.level(run, index)]))
    }

    /// The same for the same run in any grid.
    pub fn describe(&self, run: usize) -> String {
        let mut settings: Vec<_> = self.values(run).map(|(k, v)| format!("{k}={v}")).collect();
        let contents = self.axes.iter().enumerate().filter_map(|(index, axis)| {
            Some((&axis.key, axis.contents.get(self.level(run, index))?))
        });
        settings.extend(contents.map(|(key, hash)| format!("{key}#{hash:016x}")));
        settings.sort();
        settings.push(format!("seed={}", self.seed_of(run)));
        settings.join(" ")
    }
}

/// At most `most` of the places below `count`, evenly from the first to the last.
pub fn spread_over(count: usize, most: usize) -> impl Iterator<Item = usize> + Clone {
    let taken = count.min(most);
    (0..taken).map(move |index| index * (count - 1) / (taken - 1).max(1))
}

/// The same in no rhythm, which might keep time with one of the axes and miss its other values.
pub fn scattered_over(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most);
    (0..taken).map(move |index| {
        let [from, to] = [index, index + 1].map(|edge| edge * count / taken);
        from + (crate::engine::hash::threefry(0, index as u64) % (to - from) as u64) as usize
    })
}
