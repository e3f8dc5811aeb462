//! The handle on a running world.
//!
//! Whatever needs an answer from the GPU is `async`, and must be run to its end once begun. The
//! methods named `…_async` are public, and documented, in their blocking form.

mod agents;
pub(crate) mod ceiling;
pub(crate) mod cell_probe;
mod census;
mod changes;
mod editing;
mod ensemble;
mod family_colours;
mod fault;
mod foresight;
pub(crate) mod grid_map;
mod growth;
mod history;
mod keyframes;
mod lattices;
mod links;
mod live_change;
mod observers;
mod occupancy;
mod origin;
mod origins;
mod pacer;
mod pictures;
mod played_run;
pub(crate) mod probe;
mod profiling;
mod readout;
mod reload;
mod runner;
mod snapshot;
mod snapshot_file;
mod snapshot_tree;
mod source;
mod start;
mod status;
mod step_program;
mod stepping;
#[cfg(test)]
mod tests;
mod timeline;
mod timing;
mod tracking;
mod viewfinder;
mod warnings;

use std::ops::ControlFlow;

pub use agents::Agents;
pub(crate) use agents::check_picture;
pub use census::Census;
pub use ensemble::Ensemble;
pub(crate) use ensemble::{Share, batch_shaders, has_same_bits, shares};
pub(crate) use fault::Fault;
pub(crate) use history::{History, Sample};
pub(crate) use observers::footprint_with_tree;
pub(crate) use origin::Origin;
use origin::Tables;
pub(crate) use origins::Origins;
pub(crate) use played_run::PlayedRun;
pub(crate) use readout::{Readout, StepCounts};
pub(crate) use runner::{Report, Runner};
use snapshot::SavedPopulation;
pub use snapshot::Snapshot;
pub(crate) use snapshot::{LogEnd, OpenFamily};
pub(crate) use source::Source;
pub(crate) use start::links::LinkSource;
pub(crate) use start::{WORLD_COLUMN, read_creature};
pub(crate) use step_program::StepParts;
pub(crate) use timeline::Timeline;
pub(crate) use timing::{Detail, StepTiming};
pub(crate) use tracking::MAX_TRACKS;
pub(crate) use viewfinder::Viewfinder;
pub(crate) use warnings::LimitsMet;

use crate::engine::ancestry::Records;
use crate::engine::state_hash;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Dispatch, Gpu, Memory};
use crate::scenario::Scenario;
use crate::table::Table;
use crate::worlds::Blueprint;

/// A world that lives on a GPU.
///
/// The same scenario, seed, build and driver give the same state, bit for bit, however the steps
/// are divided between calls and whatever is read in between.
///
/// After a fault in its rules, the world stays at the end of the step that failed. Its agents can
/// still be read and drawn, to find the cause. Every call that would step, change, count or save it
/// gives the fault's error again.
pub struct Simulation {
    scenario: Scenario,
    // These two take kilobytes, which every future that holds a world would copy on the stack.
    blueprint: Box<Blueprint>,
    runner: Box<Runner>,
    memory: Memory,
    history: History,
    /// Counts whatever changes the state without a step.
    edits: u64,
    /// See [`Self::rebinding_count`].
    bindings: u64,
    observers: Observers,
    /// The tool last used, compiled.
    tool: Option<(usize, Vec<Dispatch>)>,
    /// About the tables of founders and links, or the snapshot's tree.
    start_warnings: Vec<String>,
}

impl Simulation {
    pub(crate) async fn new_async(gpu: &Gpu, scenario: &Scenario) -> Result<Self> {
        Origin::read(scenario.clone())?.start(gpu).await
    }

    pub(crate) async fn with_founders_async(
        gpu: &Gpu,
        scenario: &Scenario,
        founders: &Table,
    ) -> Result<Self> {
        if let Some(path) = &scenario.start_from {
            return Err(Error::input(format!(
                "the scenario starts from {}, so it takes no founders",
                path.display()
            )));
        }
        let start = start::Start::of_table(founders, &scenario.blueprint()?)?;
        let origin = Origin::with_start(scenario.clone(), start.into(), Default::default());
        origin.with_own_links()?.start(gpu).await
    }

    pub(crate) async fn restore_async(gpu: &Gpu, snapshot: &Snapshot) -> Result<Self> {
        Self::begin(gpu, &snapshot.scenario, Tables::default(), Some(snapshot)).await
    }

    /// For memory that holds the world at `step`.
    fn of(scenario: Scenario, blueprint: Blueprint, memory: Memory, step: u64) -> Result<Self> {
        let runner = Runner::new(&memory, Readout::of(&blueprint), &blueprint.stages, step)?;
        let (history, edits, bindings, observers, tool) = Default::default();
        Ok(Self {
            scenario,
            blueprint: blueprint.into(),
            runner: runner.into(),
            memory,
            history,
            edits,
            bindings,
            observers,
            tool,
            start_warnings: Vec::new(),
        })
    }

    pub(crate) async fn snapshot_async(&mut self) -> Result<Snapshot> {
        self.snapshot_reader().await?().await
    }

    /// The slow part of a snapshot, which does not borrow the world. No step may begin meanwhile.
    pub(crate) async fn snapshot_reader(
        &mut self,
    ) -> Result<impl AsyncFnOnce() -> Result<Snapshot> + Send + use<>> {
        self.step_async(0).await?;
        self.pack().await?;
        let (memory, layouts) = (self.memory.clone(), self.blueprint.populations.clone());
        let (scenario, step) = (self.scenario.clone(), self.runner.begun());
        let (ancestry, mut history) = (self.ancestry().cloned(), self.history.clone());
        history.end_at(step);
        let tracks = self.laps().await?;
        Ok(async move || {
            let populations = SavedPopulation::read_all(&memory, &layouts).await?;
            let tree = match ancestry {
                Some(tree) => Some(tree.read(&memory, &populations[0].columns, step).await?.into()),
                None => None,
            };
            Ok(Snapshot {
                tree,
                tracks,
                history: history.into(),
                ..Snapshot::of(scenario, step, populations)
            })
        })
    }

    pub(crate) async fn set_async(&mut self, key: &str, value: &str) -> Result<()> {
        self.step_async(0).await?;
        let scenario = self.scenario.changed_live(key, value)?;
        self.apply(scenario).await
    }

    /// Gives up the GPU memory of an idle world, which can then be neither stepped, read nor drawn.
    pub(crate) async fn release_memory(&mut self) -> Result<()> {
        self.memory.release().await
    }

    /// Finishes the steps under way, and closes the gaps that eaten food has left.
    async fn pack(&mut self) -> Result<()> {
        self.come_to_rest().await?;
        self.memory.run(&self.blueprint.packing())
    }

    /// The seed that this run can be replayed from.
    pub fn seed(&self) -> u64 {
        self.scenario.seed.unwrap_or_default()
    }

    pub(crate) async fn step_async(&mut self, steps: u64) -> Result<()> {
        self.advance(steps, None, |_| Ok(ControlFlow::Continue(()))).await
    }

    /// Takes `steps` steps, with a census now, at each multiple of `every` and at the end. `watch` is
    /// told how many more steps are done, and may end them early.
    /// After an error, `censuses` holds those from before it.
    pub(crate) async fn record_into(
        &mut self,
        censuses: &mut Vec<Census>,
        steps: u64,
        every: u64,
        mut watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        if every == 0 {
            return Err(Error::input("the steps between two censuses must be 1 or more"));
        }
        censuses.push(self.census_async().await?);
        self.advance(steps, Some(every), |report| {
            censuses.extend(report.census.filter(|census| census.step % every == 0));
            Ok(watch(report.steps.len() as u64))
        })
        .await?;
        if censuses.last().is_some_and(|last| last.step < self.runner.begun()) {
            censuses.push(self.census_async().await?);
        }
        Ok(())
    }

    pub(crate) async fn census_async(&mut self) -> Result<Census> {
        self.step_async(0).await?;
        let (_, mut census) = self.runner.census().await?;
        self.history.record(&census);
        self.history.colour_families(&mut census);
        Ok(census)
    }

    pub(crate) async fn state_hash_async(&mut self) -> Result<u64> {
        self.step_async(0).await?;
        self.pack().await?;
        self.memory.write(&state_hash::OUTPUT, &[0u64])?;
        self.memory.run(&state_hash::kernels(&self.blueprint.populations))?;
        self.memory.read_one(&state_hash::OUTPUT).await
    }

    /// The hash as files and summaries give it.
    pub(crate) async fn state_hash_text(&mut self) -> Result<String> {
        Ok(format!("{:016x}", self.state_hash_async().await?))
    }

    pub(crate) async fn agents_async(&mut self) -> Result<Agents> {
        self.resource_async(&self.blueprint.agents().name.clone()).await
    }

    /// The cells with all their fields, or with only that of this name.
    pub(crate) async fn lattice_cells(&mut self, name: Option<&str>) -> Result<Agents> {
        let population = self.blueprint.lattice_cells(name)?;
        let columns = self.resource_async(&population.name).await?.columns;
        Ok(Agents { population, columns })
    }

    pub(crate) async fn resource_async(&mut self, name: &str) -> Result<Agents> {
        self.pack().await?;
        let all = self.blueprint.populations.iter();
        let population = all.clone().find(|population| population.name == name).cloned();
        let population = population
            .ok_or_else(|| Error::unknown("resource", name, all.map(|p| p.name.as_str())))?;
        if population.is_links {
            return self.links_async().await;
        }
        Ok(Agents { columns: population.read_columns(&self.memory).await?, population })
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Simulation({}, seed {})", self.scenario.preset, self.seed())
    }
}

#[derive(Default)]
struct Observers {
    has_tree: bool,
    log: Option<Log>,
    probes_deaths: bool,
    /// The ids of those who are followed, rising.
    tracked: Vec<u64>,
    /// Their own, which no blueprint lists.
    buffers: Vec<Buffer>,
}

struct Log {
    /// Those that have not been taken.
    records: Records,
    /// The step up to which they reach.
    drained: u64,
    /// How many steps the GPU's side has room for.
    steps: u64,
}
