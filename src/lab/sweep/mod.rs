//! A grid of parameter values by seeds, which can be resumed and split into shards.

mod axis;
mod report;
mod store;
mod table;
mod warnings;

use std::path::Path;
use std::str::FromStr;

use axis::Varied;
use store::{Ending, Record, Store};
pub use store::{REPORT, TABLE};

use super::Watch;
use super::figures::record;
use crate::error::{Error, Result};
use crate::files::Claims;
use crate::gpu::Gpu;
use crate::simulation::Source;
use crate::units::grouped;

const MOST_RUNS: u64 = 1_000_000;

/// Every `count`th run, from run `number`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    count: usize,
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

/// Runs are numbered from 0. The seed changes fastest, then the last axis.
pub struct Sweep {
    source: Source,
    axes: Vec<Varied>,
    seeds: usize,
    steps: u64,
    shard: Shard,
    store: Store,
    /// What the world says about the settings.
    pub warnings: Vec<String>,
}

/// What the folder holds.
pub struct Tally {
    pub finished: usize,
    pub failed: usize,
    /// The limits that the runs met.
    pub cautions: Vec<String>,
}

impl Sweep {
    /// Checks every value, then opens the folder, adding its files to `claims`.
    pub fn open(
        source: Source,
        vary: &[String],
        seeds: u64,
        steps: u64,
        shard: Option<Shard>,
        folder: &Path,
        claims: Claims,
    ) -> Result<Self> {
        let mut axes: Vec<Varied> = Vec::new();
        for text in vary {
            let axis = Varied::parse(text, &source)?;
            if axes.iter().any(|other| other.key == axis.key) {
                return Err(Error::input(format!("--vary names {} twice", axis.key)));
            }
            axes.push(axis);
        }
        let runs = axes.iter().fold(seeds, |n, axis| n.saturating_mul(axis.values.len() as u64));
        if runs > MOST_RUNS {
            let (runs, most) = (grouped(runs), grouped(MOST_RUNS));
            return Err(Error::input(format!("that is {runs} runs; a sweep has at most {most}")));
        }
        let shard = shard.unwrap_or(Shard { number: 1, count: 1 });
        let share = format!("shard-{}-of-{}", shard.number, shard.count);
        let store = Store::open(folder, &source, steps, &share, claims)?;
        let seeds = seeds as usize;
        let sweep = Self { source, axes, seeds, steps, shard, store, warnings: Vec::new() };
        Ok(Self { warnings: warnings::of_settings(&sweep), ..sweep })
    }

    pub fn runs(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product::<usize>() * self.seeds
    }

    pub fn seed_of(&self, run: usize) -> u64 {
        self.store.seed().wrapping_add((run % self.seeds) as u64)
    }

    /// Which of an axis's values a run has.
    fn level(&self, run: usize, axis: usize) -> usize {
        let inner: usize = self.axes[axis + 1..].iter().map(|axis| axis.values.len()).product();
        run / self.seeds / inner % self.axes[axis].values.len()
    }

    fn settings(&self, run: usize) -> impl Iterator<Item = (&str, &str)> {
        let axes = self.axes.iter().enumerate();
        axes.map(move |(index, axis)| (&*axis.key, &*axis.values[self.level(run, index)]))
    }

    /// The same for the same run in any grid, so a sweep can be extended.
    pub fn describe(&self, run: usize) -> String {
        let mut settings: Vec<_> = self.settings(run).map(|(k, v)| format!("{k}={v}")).collect();
        settings.sort();
        settings.push(format!("seed={}", self.seed_of(run)));
        settings.join(" ")
    }

    /// The runs of this shard that have not been done or that failed.
    pub fn pending(&self) -> Vec<usize> {
        let Shard { number, count } = self.shard;
        let is_done = |run: usize| {
            let record = self.store.read(&self.describe(run));
            matches!(record, Some(Record { ending: Ending::Ok { .. }, .. }))
        };
        (number - 1..self.runs()).step_by(count).filter(|&run| !is_done(run)).collect()
    }

    /// Does one run and files it, unless `watch` stops it. Returns why it failed, if it did; an
    /// error means that it could not be filed.
    pub fn perform(&self, gpu: &Gpu, run: usize, watch: Watch<'_>) -> Result<Option<String>> {
        let ending = match self.simulate(gpu, run, watch) {
            Ok(Some(ending)) => ending,
            Ok(None) => return Ok(None),
            Err(error) => Ending::Failed { error: error.to_string() },
        };
        let record = Record { run: self.describe(run), adapter: gpu.adapter().to_string(), ending };
        self.store.write(&record)?;
        Ok(match record.ending {
            Ending::Failed { error } => Some(error),
            Ending::Ok { .. } => None,
        })
    }

    fn simulate(&self, gpu: &Gpu, run: usize, watch: Watch<'_>) -> Result<Option<Ending>> {
        let mut source = self.source.clone();
        self.settings(run).try_for_each(|(key, value)| source.set(key, value))?;
        source.set("seed", self.seed_of(run))?;
        let recording = record(&mut source.start(gpu)?, self.steps, &["population".into()], watch)?;
        Ok(recording.map(|recording| Ending::Ok {
            state_hash: recording.state_hash,
            census: recording.end,
            population: (recording.series.iter())
                .filter_map(|(step, figures)| Some((*step, figures.get("population")?)))
                .collect(),
        }))
    }

    /// Writes the table and the report from all the runs in the folder, whoever did them.
    pub fn merge(&self) -> Result<Tally> {
        let read = |run| Some((run, self.store.read(&self.describe(run))?));
        let records: Vec<_> = (0..self.runs()).filter_map(read).collect();
        let is_ok = |(_, record): &&(usize, Record)| matches!(record.ending, Ending::Ok { .. });
        let finished = records.iter().filter(is_ok).count();
        let cautions = warnings::of_runs(self, &records);
        let written = [
            super::write_csv(&self.store.folder.join(TABLE), table::rows(self, &records)),
            report::page(self, &records, &cautions).save(&self.store.folder.join(REPORT)),
        ];
        written.into_iter().collect::<Result<()>>()?;
        Ok(Tally { finished, failed: records.len() - finished, cautions })
    }
}
