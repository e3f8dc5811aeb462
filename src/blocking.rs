//! The public calls that run one of the core's futures to its end. A browser cannot wait, so it has
//! none of them.

use std::ops::ControlFlow;

use glam::UVec2;

use crate::error::Result;
use crate::export::Rows;
use crate::gpu::{Gpu, GpuOptions};
use crate::maps::Map;
use crate::platform::Wait;
use crate::render::Image;
use crate::scenario::Scenario;
use crate::simulation::{Agents, Census, Ensemble, LimitsMet, LinkSource, Simulation, Snapshot};
use crate::table::Table;

impl Gpu {
    /// Opens the adapter that `options` asks for.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        Self::open(options, &options.instance()?, None).wait()
    }
}

impl Simulation {
    /// Founds the world at step 0. A scenario without a seed gets a random one.
    ///
    /// A population that the GPU cannot hold is refused before anything is allocated, and the
    /// error names the largest that fits.
    pub fn new(gpu: &Gpu, scenario: &Scenario) -> Result<Self> {
        Self::new_async(gpu, scenario).wait()
    }

    /// As [`Self::new`], with a founder for each row of a table, as `teem run --start` has them.
    ///
    /// The columns are fields as in [`Agents`]. The position is required. Any other field that is
    /// left out or NaN is what the world would give a founder.
    pub fn with_founders(gpu: &Gpu, scenario: &Scenario, founders: &Table) -> Result<Self> {
        Self::with_founders_async(gpu, scenario, founders).wait()
    }

    /// A copy on the same GPU. It has the same future until one of the two is changed.
    pub fn branch(&mut self) -> Result<Self> {
        let snapshot = self.snapshot()?;
        Self::restore(self.gpu(), &snapshot)
    }

    /// Goes on from a snapshot, which may come from another GPU.
    pub fn restore(gpu: &Gpu, snapshot: &Snapshot) -> Result<Self> {
        Self::restore_async(gpu, snapshot).wait()
    }

    /// Reads back the whole state.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot_async().wait()
    }

    /// Changes a parameter from the next step on, as [`Scenario::set`] does. One that needs a
    /// restart is refused. A new `seed` gives the same state a different future.
    pub fn set(&mut self, key: &str, value: impl ToString) -> Result<&mut Self> {
        self.set_async(key, &value.to_string()).wait()?;
        Ok(self)
    }

    /// Takes `steps` steps of 1/60 s, and waits for them. The scenario's events happen on the way.
    /// It takes fewer if the world's rules end the run, which [`Self::stopped_at`] then tells.
    pub fn step(&mut self, steps: u64) -> Result<()> {
        self.step_async(steps).wait()
    }

    /// Takes `steps` steps, and returns the census from now, from each multiple of `every` steps
    /// and from the end. [`Census::table`] makes columns of them.
    pub fn record(&mut self, steps: u64, every: u64) -> Result<Vec<Census>> {
        let mut censuses = Vec::new();
        self.record_into(&mut censuses, steps, every, |_| ControlFlow::Continue(())).wait()?;
        Ok(censuses)
    }

    /// Counts the living and sums their genes.
    pub fn census(&mut self) -> Result<Census> {
        self.census_async().wait()
    }

    /// A hash of all simulated state, to tell whether two runs are the same. Another version of
    /// teem may give another.
    pub fn state_hash(&mut self) -> Result<u64> {
        self.state_hash_async().wait()
    }

    /// What gives reason to doubt the run so far, as `teem run` prints it: a key that has no effect,
    /// a column of founders that is ignored, births that were refused, and the like.
    pub fn warnings(&self) -> Vec<String> {
        // A GPU that has failed says so in every call that can.
        let met = self.limits_met().wait().into_iter().flat_map(LimitsMet::warnings);
        self.setup_warnings().into_iter().chain(met).collect()
    }

    /// Reads back every live agent.
    pub fn agents(&mut self) -> Result<Agents> {
        self.agents_async().wait()
    }

    /// Reads back every link. Its fields `source` and `target` are the ids of its two agents.
    pub fn links(&mut self) -> Result<Agents> {
        self.links_async().wait()
    }

    /// Reads back one of the census's [`resources`](Census::resources), such as `food`.
    pub fn resource(&mut self, name: &str) -> Result<Agents> {
        self.resource_async(name).wait()
    }

    /// Reads back the cells, with one of their fields or with all.
    pub fn lattice(&mut self, name: Option<&str>) -> Result<Agents> {
        self.lattice_cells(name).wait()
    }

    /// Takes `steps` steps, and returns the `step` and the fields of the agents with these ids, from
    /// now and from each multiple of `every` steps, for as long as each is alive.
    ///
    /// On a torus the positions run on across the edges. The agents stay followed afterwards, also
    /// in a snapshot, so a later call goes on with the same tracks. The run stays the same.
    pub fn record_tracks(&mut self, ids: &[u64], steps: u64, every: u64) -> Result<Table> {
        let mut rows = Rows::default();
        self.record_tracks_into(&mut rows, ids, (steps, every), |_| ControlFlow::Continue(()))
            .wait()?;
        Ok(rows.into_table())
    }

    /// Draws the whole world.
    pub fn render(&mut self, width: u32, height: u32) -> Result<Image> {
        self.render_close_up(UVec2::new(width, height), None, None).wait()
    }

    /// Adds an agent without parents for each row, and returns their ids. They count as births.
    ///
    /// The columns are fields as in [`Agents`]. A field that is left out or NaN is
    /// what a founder of the row's species would have, and columns of ids are ignored. It fails
    /// unless all have room, as they do in a world file without a `@capacity`.
    pub fn add_agents(&mut self, agents: &Table) -> Result<Vec<u64>> {
        self.add_agents_async(agents).wait()
    }

    /// Changes the fields of the agents that the column `id` names. NaN leaves a value as it is,
    /// and other columns of ids are ignored. It fails unless all are alive.
    pub fn edit_agents(&mut self, agents: &Table) -> Result<()> {
        self.edit_agents_async(agents).wait()
    }

    /// Removes agents, as deaths of the cause `erased`. It fails unless all are alive.
    pub fn remove_agents(&mut self, ids: &[u64]) -> Result<()> {
        self.remove_agents_async(ids).wait()
    }

    /// Replaces all links with one for each row of a table, as `teem run --start-links` has them.
    ///
    /// The columns `source` and `target` are the ids of living agents, and the others are fields of
    /// `Link`. It returns a warning for each kind of row or column that it has left out, such as a
    /// second link between the same two agents. On an error nothing changes.
    pub fn set_links(&mut self, links: &Table) -> Result<Vec<String>> {
        self.set_links_async(&LinkSource::Table(links.clone().into())).wait()
    }

    /// Fills a lattice of a world file from a map. A cell for which that has no data stays as it is.
    /// On an error nothing changes.
    pub fn set_lattice(&mut self, name: &str, map: &Map) -> Result<&mut Self> {
        self.set_lattice_async(name, map).wait().map(|()| self)
    }

    /// Keeps the family tree from now on, unless it does already. The living are its roots. The
    /// run stays the same, and snapshots hold the tree.
    pub fn track_lineage(&mut self) -> Result<()> {
        self.track_lineage_async().wait()
    }

    /// The family tree since [`Self::track_lineage`]: the living, and the ancestors at which their
    /// lines fork. An ancestor comes before its descendants.
    ///
    /// The columns are `id`, `ancestor` (-1 for a root), `origin_time`, `destruction_time` (NaN for
    /// the living), the index of the `species` where there are any, and the genes.
    pub fn lineage(&mut self) -> Result<Table> {
        self.lineage_async().wait()
    }
}

impl Ensemble {
    /// Founds a replicate for each scenario. One without a seed gets a random one.
    ///
    /// It fails if a scenario's settings cannot run, or if all do not fit on the GPU together.
    pub fn new(gpu: &Gpu, scenarios: &[Scenario]) -> Result<Self> {
        Self::new_async(gpu, scenarios).wait()
    }

    /// A copy of a snapshot for each seed, which gives it a future of its own.
    pub fn restore(gpu: &Gpu, snapshot: &Snapshot, seeds: &[u64]) -> Result<Self> {
        Self::restore_async(gpu, snapshot, seeds).wait()
    }

    /// As [`Simulation::step`]. It fails only if the GPU does.
    pub fn step(&mut self, steps: u64) -> Result<()> {
        self.step_async(steps).wait()
    }

    /// As [`Simulation::set`], with one value for each replicate or one for all. If any is refused,
    /// nothing changes.
    pub fn set(&mut self, key: &str, values: &[impl ToString]) -> Result<&mut Self> {
        self.set_async(key, &Vec::from_iter(values.iter().map(ToString::to_string))).wait()?;
        Ok(self)
    }

    /// The census of each replicate, or `None` for one that has failed.
    pub fn census(&mut self) -> Result<Vec<Option<Census>>> {
        self.census_async().wait()
    }

    /// As [`Simulation::record`], for each replicate. The list of one that fails ends early.
    pub fn record(&mut self, steps: u64, every: u64) -> Result<Vec<Vec<Census>>> {
        self.record_async(steps, every).wait()
    }

    /// The [hash](Simulation::state_hash) of each replicate, or `None` for one that has failed.
    pub fn state_hashes(&mut self) -> Result<Vec<Option<u64>>> {
        self.state_hashes_async().wait()
    }

    /// As [`Simulation::warnings`], with each thing said once.
    pub fn warnings(&mut self) -> Result<Vec<String>> {
        self.warnings_async().wait()
    }

    /// A copy of one replicate, to read, draw or save. Stepping it leaves the ensemble as it is.
    pub fn simulation(&mut self, replicate: usize) -> Result<Simulation> {
        self.simulation_async(replicate).wait()
    }
}
