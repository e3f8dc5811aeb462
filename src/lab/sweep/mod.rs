//! A grid of parameter values by seeds, which can be resumed and split into shards.

mod axis;
mod design;
mod grid;
mod history;
mod overrides;
mod pictures;
mod records;
mod report;
mod scatter;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod warnings;

use std::collections::HashSet;
use std::ops::ControlFlow;

use axis::Varied;
pub use design::Design;
use grid::Grid;
pub use grid::Shard;
use history::Histories;
use pictures::Gallery;
use records::{Finished, Record};
use store::Store;
pub use store::{REPORT, RUNS, SERIES, TABLE, population_in};

use super::batches::{self, Work};
use super::folder::{Folder, write_csv};
use super::{Figures, Watch};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scenario::Events;
use crate::simulation::{Census, Origins, Source};

const MAX_RUNS: u64 = 1_000_000;

/// What a sweep is asked for.
pub struct SweepPlan<'a> {
    pub design: Option<Design>,
    pub vary: &'a [String],
    /// For each setting. The default is 3, or 1 with a design.
    pub seeds: Option<u64>,
    pub steps: u64,
    pub shard: Shard,
    pub metrics: &'a [String],
    pub pictures: bool,
    /// For the rare check that needs one.
    pub gpu: &'a dyn Fn() -> Result<Gpu>,
}

pub struct Sweep {
    pub source: Source,
    /// Or why the start cannot be read, which then fails each run.
    origins: Result<Origins, String>,
    grid: Grid,
    first_step: u64,
    steps: u64,
    /// The scenario's, and those of a snapshot that it starts from.
    events: Events,
    shard: Shard,
    store: Store,
    /// Those that the report begins with.
    metrics: Vec<String>,
    gallery: Option<Gallery>,
    /// What the world says about the settings.
    pub warnings: Vec<String>,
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

/// The runs that have a record, in their order.
type Filed<'a> = [(usize, &'a Record)];

fn finished<'a>(records: &Filed<'a>) -> impl Iterator<Item = (usize, &'a Finished)> + Clone {
    records.iter().filter_map(|(run, record)| Some((*run, record.ending.as_ref().ok()?)))
}

impl Sweep {
    /// Checks every value, and only then asks for the folder.
    pub async fn open(
        source: Source,
        plan: SweepPlan<'_>,
        folder: impl FnOnce() -> Result<Box<dyn Folder>>,
    ) -> Result<Self> {
        let SweepPlan { design, vary, seeds, steps, shard, metrics, pictures, gpu } = plan;
        let mut warnings = design.as_ref().map_or(Vec::new(), |design| design.warnings.clone());
        let mut grid = Grid::new(&source, design, vary, seeds)?;
        let metrics: Vec<_> = metrics.iter().map(|name| name.trim().to_lowercase()).collect();
        metrics.iter().try_for_each(|name| check_metric(name, &source, &grid.axes))?;
        overrides::check(&source, &grid, gpu).await?;
        let store = Store::open(folder()?, &source, steps)?;
        grid.first_seed = store.seed();

        let mut origins = Origins::new(&source).map_err(|error| error.to_string());
        let origin = origins.as_mut().ok().and_then(|origins| origins.with([]).ok());
        warnings.extend(origin.iter().flat_map(|origin| warnings::of_settings(&grid, origin)));
        let (first_step, events) =
            origin.map(|o| (o.step(), o.scenario.events)).unwrap_or_default();
        let gallery = pictures.then(|| Gallery::of(&grid));
        let mut sweep = Self {
            source,
            origins,
            grid,
            first_step,
            steps,
            events,
            shard,
            store,
            metrics,
            gallery,
            warnings,
        };
        sweep.warnings.extend(overrides::warnings(&sweep.courses()));
        Ok(sweep)
    }

    pub fn runs(&self) -> usize {
        self.grid.runs()
    }

    /// That of the first run.
    pub fn seed(&self) -> u64 {
        self.grid.seed_of(0)
    }

    /// Whether no design gave the seeds.
    pub fn counts_seeds(&self) -> bool {
        self.grid.row_seeds.is_none()
    }

    pub fn last_step(&self) -> u64 {
        self.first_step.saturating_add(self.steps)
    }

    /// The runs that are to have a picture, in words.
    fn pictured(&self) -> HashSet<String> {
        self.gallery.iter().flat_map(|g| &g.runs).map(|&run| self.grid.describe(run)).collect()
    }

    /// The runs of this shard that have not been done, that failed, or that lack their picture.
    /// Of two with the same values and seed, one will do.
    pub fn pending(&self) -> Vec<usize> {
        let (Shard { number, count }, pictured) = (self.shard, self.pictured());
        let mut listed = HashSet::new();
        let is_pending = |run: &usize| {
            let run = self.grid.describe(*run);
            let record = self.store.records.get(&run).filter(|record| record.ending.is_ok());
            let is_done = record.is_some_and(|r| r.has_picture() || !pictured.contains(&run));
            !is_done && listed.insert(run)
        };
        (number - 1..self.runs()).step_by(count).filter(is_pending).collect()
    }

    /// Does these runs and files them, batch by batch, until `watch` stops it. `filed` is told of
    /// each run in words, with its error if it failed. `gpu` is called again if one is lost.
    pub async fn perform(
        &mut self,
        runs: Vec<usize>,
        gpu: &dyn Fn() -> Result<Gpu>,
        watch: Watch<'_>,
        mut filed: impl FnMut(&str, Option<&Error>),
    ) -> Result<()> {
        // Merging needs no GPU, so a cluster's login node can do it.
        if runs.is_empty() {
            return Ok(());
        }
        let pictured = self.pictured();
        let Self { origins, grid, store, steps, .. } = self;
        let origin = &mut |run| {
            let seed = grid.seed_of(run).to_string();
            let origins = origins.as_mut().map_err(|error| Error::input(error.clone()))?;
            origins.with(grid.values(run).chain([("seed", seed.as_str())]))
        };
        let is_pictured = &|run| !pictured.is_empty() && pictured.contains(&grid.describe(run));
        let work = Work { runs, steps: *steps, origin, is_pictured };
        let mut warnings = batches::perform(work, gpu, watch, |gpu, batch| {
            let batch: Vec<_> = batch.into_iter().map(|(run, e)| (grid.describe(run), e)).collect();
            store.records.write(&*store.folder, gpu.adapter().to_string(), &batch)?;
            batch.iter().for_each(|(run, ending)| filed(run, ending.as_ref().err()));
            Ok(ControlFlow::Continue(()))
        })
        .await?;
        warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.extend(warnings);
        Ok(())
    }

    fn records(&self) -> Vec<(usize, &Record)> {
        let record = |run| Some((run, self.store.records.get(&self.grid.describe(run))?));
        (0..self.runs()).filter_map(record).collect()
    }

    fn tally_of(&self, records: &Filed<'_>) -> Result<Tally> {
        let finished = finished(records).count();
        let mut cautions = warnings::of_runs(&*self.store.folder, records)?;
        cautions.extend(self.gallery.as_ref().and_then(|gallery| gallery.caution(self)));
        Ok(Tally { finished, failed: records.len() - finished, cautions })
    }

    /// What [`Self::merge`] would say, without its files.
    #[cfg(feature = "python")]
    pub fn tally(&self) -> Result<Tally> {
        self.tally_of(&self.records())
    }

    /// The columns of [`TABLE`].
    #[cfg(feature = "python")]
    pub fn table(&self) -> crate::table::Table {
        table::columns(&self.grid, &self.source, &self.records())
    }

    /// Writes the tables and the report from all the runs in the folder, whoever did them.
    pub fn merge(&mut self) -> Result<Tally> {
        self.store.records.refresh(&*self.store.folder)?;
        let (records, folder) = (self.records(), &*self.store.folder);
        let tally = self.tally_of(&records)?;
        let names = table::figure_names(&records);
        let plotted = report::plotted(&self.metrics, &names, &records);
        let mut histories = Histories::new(self, &records, &plotted);
        let written = [
            write_csv(folder, TABLE, table::rows(&self.grid, &names, &records)),
            table::write_series(&self.grid, &names, &records, folder, |run, series| {
                histories.add(run, series);
            }),
            folder.write_text(
                REPORT,
                &report::page(self, &records, &tally.cautions, &plotted, &histories).text(),
            ),
        ];
        written.into_iter().collect::<Result<()>>().map(|()| tally)
    }
}
