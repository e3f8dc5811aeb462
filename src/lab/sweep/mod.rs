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
pub use store::{REPORT, SERIES, TABLE};

use super::series::{Series, record};
use super::{Figures, Watch};
use crate::error::{Error, Result};
use crate::files::Claims;
use crate::gpu::Gpu;
use crate::simulation::{Census, Source};
use crate::units::grouped;

const MAX_RUNS: u64 = 1_000_000;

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
    /// Those that the report begins with.
    metrics: Vec<String>,
    /// What the world says about the settings.
    pub warnings: Vec<String>,
}

/// What a sweep is asked for.
pub struct Plan<'a> {
    pub vary: &'a [String],
    pub seeds: u64,
    pub steps: u64,
    pub shard: Option<Shard>,
    pub metrics: &'a [String],
}

/// Fails unless the world has this metric at one of the varied values.
fn check_metric(name: &str, source: &Source, axes: &[Varied]) -> Result<()> {
    let check = |source: &Source| {
        Figures::of(&Census::blank(&source.scenario().blueprint()?)).check_metric(name)
    };
    let has_it = |axis: &Varied, value| {
        let mut varied = source.clone();
        varied.set(&axis.key, value).and_then(|()| check(&varied)).is_ok()
    };
    let is_at_some_value =
        || axes.iter().any(|axis| axis.values.iter().take(16).any(|value| has_it(axis, value)));
    check(source)
        .or_else(|error| if is_at_some_value() { Ok(()) } else { Err(error.at("--metrics")) })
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
    pub fn open(source: Source, plan: Plan<'_>, folder: &Path, claims: Claims) -> Result<Self> {
        let Plan { vary, seeds, steps, shard, metrics } = plan;
        let mut axes: Vec<Varied> = Vec::new();
        for text in vary {
            let axis = Varied::parse(text, &source)?;
            if axes.iter().any(|other| other.key == axis.key) {
                return Err(Error::input(format!("--vary names {} twice", axis.key)));
            }
            axes.push(axis);
        }
        let runs = axes.iter().fold(seeds, |n, axis| n.saturating_mul(axis.values.len() as u64));
        if runs > MAX_RUNS {
            let (runs, most) = (grouped(runs), grouped(MAX_RUNS));
            return Err(Error::input(format!("that is {runs} runs; a sweep has at most {most}")));
        }
        let metrics: Vec<_> = metrics.iter().map(|name| name.trim().to_lowercase()).collect();
        metrics.iter().try_for_each(|name| check_metric(name, &source, &axes))?;
        let shard = shard.unwrap_or(Shard { number: 1, count: 1 });
        let share = format!("shard-{}-of-{}", shard.number, shard.count);
        let store = Store::open(folder, &source, steps, &share, claims)?;
        let seeds = seeds as usize;
        let sweep =
            Self { source, axes, seeds, steps, shard, store, metrics, warnings: Vec::new() };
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
        let contents = self.axes.iter().enumerate().filter_map(|(index, axis)| {
            Some((&axis.key, axis.contents.get(self.level(run, index))?))
        });
        settings.extend(contents.map(|(key, hash)| format!("{key}#{hash:016x}")));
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
        let recording = record(&mut source.start(gpu)?, self.steps, watch)?;
        Ok(recording.map(|recording| Ending::Ok {
            state_hash: recording.state_hash,
            census: recording.end,
            series: recording.series,
        }))
    }

    /// A finished run's figures over time. All of them together may be too much to hold.
    fn series_of(&self, run: usize) -> Option<Series> {
        match self.store.read(&self.describe(run))?.ending {
            Ending::Ok { series, .. } => Some(series),
            Ending::Failed { .. } => None,
        }
    }

    /// Writes the tables and the report from all the runs in the folder, whoever did them.
    pub fn merge(&self) -> Result<Tally> {
        let read = |run| {
            let mut record = self.store.read(&self.describe(run))?;
            if let Ending::Ok { series, .. } = &mut record.ending {
                *series = Series::default();
            }
            Some((run, record))
        };
        let records: Vec<_> = (0..self.runs()).filter_map(read).collect();
        let is_ok = |(_, record): &&(usize, Record)| matches!(record.ending, Ending::Ok { .. });
        let finished = records.iter().filter(is_ok).count();
        let cautions = warnings::of_runs(self, &records);
        let written = [
            super::write_csv(&self.store.folder.join(TABLE), table::rows(self, &records)),
            super::write_csv(&self.store.folder.join(SERIES), table::series_rows(self, &records)),
            report::page(self, &records, &cautions).save(&self.store.folder.join(REPORT)),
        ];
        written.into_iter().collect::<Result<()>>()?;
        Ok(Tally { finished, failed: records.len() - finished, cautions })
    }
}
