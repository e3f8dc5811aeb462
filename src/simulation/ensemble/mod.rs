//! Many runs that step together, in as few batches as they can.

mod batch;
mod batch_changes;
mod draft;
mod group;
mod plan;
mod running;
mod shares;
#[cfg(test)]
mod tests;
mod trial;

use std::ops::ControlFlow;
use std::sync::Arc;

use draft::Draft;
use group::Group;
use plan::{Plan, Planner};
pub use shares::{Share, shares};
pub use trial::has_same_bits;

use super::{Census, LimitsMet, Origin, Simulation, Snapshot};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, KernelConfig, Shader};
use crate::scenario::Scenario;
use crate::units::{byte_size, grouped};

/// A warning that quotes a varied value differs from one replicate to the next.
const MAX_WARNINGS: usize = 20;

/// Why a replicate has stopped for good.
#[derive(Clone, Debug)]
struct Failure {
    message: String,
    was_crowded_out: bool,
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        Self { message: error.to_string(), was_crowded_out: false }
    }
}

/// Many runs, called *replicates*, that step together on one GPU.
///
/// Those that have the same shaders take each step in the dispatches of one world, whatever their
/// seeds, sizes and settings. Each has the state that it would have as a [`Simulation`], bit for
/// bit. One that has a fault stops alone, and [`Self::error`] says why. One whose rules call
/// `stop()` keeps its last state, and its census has [`stopped_at`](Census::stopped_at).
///
/// ```
/// use teem::{Ensemble, Gpu, GpuOptions, Scenario};
///
/// let mut scenarios = vec![Scenario::preset("vicsek")?; 8];
/// for (scenario, noise) in scenarios.iter_mut().zip(1..) {
///     scenario.set("noise", 0.5 * f64::from(noise))?;
/// }
/// let mut ensemble = Ensemble::new(&Gpu::new(&GpuOptions::default())?, &scenarios)?;
/// ensemble.step(100)?;
/// for census in ensemble.census()?.iter().flatten() {
///     println!("{:?}", census.measures);
/// }
/// # Ok::<(), teem::Error>(())
/// ```
pub struct Ensemble {
    gpu: Gpu,
    /// One that is left with no sound replicate is dropped.
    groups: Vec<Group>,
    /// By place, like the next.
    seeds: Vec<u64>,
    failures: Vec<Option<Failure>>,
    /// The steps that it is expected to take, or 0.
    horizon: u64,
    start_warnings: Vec<String>,
}

impl Ensemble {
    pub(crate) async fn new_async(gpu: &Gpu, scenarios: &[Scenario]) -> Result<Self> {
        let read = |(place, scenario): (usize, &Scenario)| {
            Origin::read(scenario.clone()).map_err(|error| error.at(format!("replicate {place}")))
        };
        Self::start(gpu, scenarios.iter().enumerate().map(read).collect::<Result<_>>()?).await
    }

    pub(crate) async fn restore_async(
        gpu: &Gpu,
        snapshot: &Snapshot,
        seeds: &[u64],
    ) -> Result<Self> {
        let origin = Origin::saved(Arc::new(snapshot.without_tree()));
        let seeded = |seed: &u64| {
            Ok(Origin { scenario: origin.scenario.changed_live("seed", seed)?, ..origin.clone() })
        };
        Self::start(gpu, seeds.iter().map(seeded).collect::<Result<_>>()?).await
    }

    pub(crate) async fn start(gpu: &Gpu, origins: Vec<Origin>) -> Result<Self> {
        let (count, mut drafts, mut bytes) = (origins.len(), Vec::new(), 0);
        for share in shares::within(gpu, gpu.room, 0, origins.into_iter().map(Ok).enumerate()) {
            let draft =
                share.draft.map_err(|error| error.at(format!("replicate {}", share.runs[0])))?;
            bytes += draft.bytes();
            drafts.push(draft);
            if bytes > gpu.room.total && count > 1 {
                let fitting = drafts.iter().map(|it| it.runs.len() as u128).sum::<u128>()
                    * u128::from(gpu.room.total)
                    / u128::from(bytes);
                return Err(Error::input(format!(
                    "{} replicates do not fit on {}: the budget of {} holds about {} of them",
                    grouped(count as u64),
                    gpu.adapter().name,
                    byte_size(gpu.room.total),
                    grouped(fitting as u64)
                )));
            }
        }
        Self::of(gpu, drafts, 0).await
    }

    /// The runs' places count from 0.
    async fn of(gpu: &Gpu, drafts: Vec<Draft>, horizon: u64) -> Result<Self> {
        let runs = || drafts.iter().flat_map(|draft| &draft.runs);
        let (mut seeds, mut start_warnings) = (vec![0; runs().count()], Vec::new());
        for run in runs() {
            seeds[run.place] = run.origin.scenario.seed.unwrap_or_default();
            add_new(&mut start_warnings, run.origin.warnings());
        }
        let (groups, failures) = (Vec::new(), vec![None; seeds.len()]);
        let mut ensemble =
            Self { gpu: gpu.clone(), groups, seeds, failures, horizon, start_warnings };
        for draft in drafts {
            ensemble.begin(draft).await?;
        }
        ensemble.settle().await.map(|()| ensemble)
    }

    /// The number of replicates, with those that have failed.
    pub fn len(&self) -> usize {
        self.seeds.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.seeds.is_empty()
    }

    /// The seed of each replicate.
    pub fn seeds(&self) -> Vec<u64> {
        let mut seeds = self.seeds.clone();
        for (place, scenario) in self.groups.iter().flat_map(Group::scenarios) {
            seeds[place] = scenario.seed.unwrap_or_default();
        }
        seeds
    }

    /// What has stopped a replicate for good, in the words that it would have had alone.
    pub fn error(&self, replicate: usize) -> Option<&str> {
        Some(&self.failures.get(replicate)?.as_ref()?.message)
    }

    /// Whether it failed only because the others left it too little memory to grow.
    pub(crate) fn was_crowded_out(&self, replicate: usize) -> bool {
        matches!(self.failures.get(replicate), Some(Some(Failure { was_crowded_out: true, .. })))
    }

    /// Those of its warnings that are about founders from a table, or about batching.
    pub(crate) fn start_warnings(&self) -> &[String] {
        &self.start_warnings
    }

    /// The batches and the replicates that run alone.
    pub(crate) fn groups(&self) -> usize {
        self.groups.len()
    }

    pub(crate) fn dispatches_per_step(&self) -> usize {
        self.groups.iter().map(Group::dispatches_per_step).sum()
    }

    pub(crate) fn gpu_bytes(&self) -> u64 {
        self.groups.iter().map(Group::gpu_bytes).sum()
    }

    pub(crate) async fn step_async(&mut self, steps: u64) -> Result<()> {
        self.step_watched(steps, |_| ControlFlow::Continue(())).await.map(drop)
    }

    /// With a `watch` as for [`Self::observe`]. Returns the steps taken.
    pub(crate) async fn step_watched(
        &mut self,
        steps: u64,
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<u64> {
        self.advance(steps, None, &mut |_, _| (), watch).await
    }

    /// Takes `steps` steps, and shows `observe` each replicate's place and census: now, at each
    /// multiple of `every` and at the end. `watch` is told how many more steps are done, summed over
    /// the replicates, and may end them early. Returns whether all were taken.
    pub(crate) async fn observe(
        &mut self,
        steps: u64,
        every: u64,
        mut observe: impl FnMut(usize, Census),
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<bool> {
        if every == 0 {
            return Err(Error::input("the steps between two censuses must be 1 or more"));
        }
        // One whose rules have ended its run is counted with the others, but shown only once.
        let mut is_over = vec![false; self.len()];
        let mut observe = |place: usize, census: Census| {
            if !std::mem::replace(&mut is_over[place], census.stopped_at.is_some()) {
                observe(place, census);
            }
        };
        self.count(|_| true, &mut observe).await?;
        let taken = self.advance(steps, Some(every), &mut observe, watch).await?;
        self.count(|step| taken > 0 && step % every != 0, &mut observe).await?;
        Ok(taken == steps)
    }

    pub(crate) async fn census_async(&mut self) -> Result<Vec<Option<Census>>> {
        let mut each = vec![None; self.len()];
        self.count(|_| true, &mut |place, census| each[place] = Some(census)).await.map(|()| each)
    }

    pub(crate) async fn record_async(
        &mut self,
        steps: u64,
        every: u64,
    ) -> Result<Vec<Vec<Census>>> {
        let mut each = vec![Vec::new(); self.len()];
        let observe = |place: usize, census| each[place].push(census);
        self.observe(steps, every, observe, |_| ControlFlow::Continue(())).await.map(|_| each)
    }

    pub(crate) async fn state_hashes_async(&mut self) -> Result<Vec<Option<u64>>> {
        let mut each = vec![None; self.len()];
        for group in &mut self.groups {
            group.state_hashes().await?.into_iter().for_each(|(at, hash)| each[at] = Some(hash));
        }
        Ok(each)
    }

    pub(crate) async fn set_async(&mut self, key: &str, values: &[String]) -> Result<()> {
        if values.len() != 1 && values.len() != self.len() {
            let (given, count) = (values.len(), self.len());
            return Err(Error::input(format!(
                "{key} has {given} values; give one, or one for each of the {count} replicates"
            )));
        }
        let changed = |place: usize, scenario: &Scenario| {
            scenario.changed_live(key, &values[place % values.len()])
        };
        let mut planner = Planner::new(self.gpu.config);
        for (place, scenario) in self.groups.iter().flat_map(Group::scenarios) {
            let checked = changed(place, scenario).and_then(|changed| planner.plan(&changed));
            checked.map_err(|error| error.at(format!("replicate {place}")))?;
        }
        self.change(changed).await
    }

    pub(crate) async fn warnings_async(&mut self) -> Result<Vec<String>> {
        let mut warnings = self.start_warnings.clone();
        for group in &self.groups {
            match group {
                Group::Alone(_, simulation) => add_new(&mut warnings, simulation.setup_warnings()),
                Group::Batch(batch) => {
                    let mut warned: Vec<_> =
                        batch.sound().filter(|it| it.needs.has_warnings).collect();
                    warned.dedup_by_key(|replicate| Arc::as_ptr(&replicate.needs));
                    add_new(&mut warnings, warned.iter().flat_map(|it| it.scenario.warnings()));
                }
            }
        }
        let cells: Vec<_> =
            self.census_async().await?.iter().flatten().map(Census::cells).collect();
        let ends = |counter: &str| {
            cells.iter().filter_map(|own| own.iter().find(|cell| cell.0 == counter)?.1).collect()
        };
        Ok([warnings, LimitsMet::in_runs(|_| None, ends)].concat())
    }

    pub(crate) async fn simulation_async(&mut self, replicate: usize) -> Result<Simulation> {
        let snapshot = self.snapshot(replicate).await?;
        Simulation::restore_async(&self.gpu, &snapshot).await
    }

    pub(crate) async fn snapshot(&mut self, replicate: usize) -> Result<Snapshot> {
        if let Some(error) = self.error(replicate) {
            return Err(Error::input(error));
        }
        for group in &mut self.groups {
            let snapshot = match group {
                Group::Alone(place, simulation) if *place == replicate => {
                    simulation.snapshot_async().await?
                }
                Group::Alone(..) => continue,
                Group::Batch(batch) => {
                    let found = batch.replicates.iter().position(|it| it.place == replicate);
                    let Some(index) = found else { continue };
                    batch.pack()?;
                    batch.snapshot(index).await?
                }
            };
            return Ok(snapshot);
        }
        let count = self.len();
        Err(Error::input(format!("there is no replicate {replicate}, as there are only {count}")))
    }
}

fn add_new(known: &mut Vec<String>, warnings: impl IntoIterator<Item = String>) {
    for warning in warnings {
        if known.len() >= MAX_WARNINGS {
            return;
        }
        if !known.contains(&warning) {
            known.push(warning);
        }
    }
}

/// Every shader that a batch of this scenario runs.
pub fn batch_shaders(scenario: &Scenario, config: KernelConfig) -> Result<Vec<Shader>> {
    let scenario = scenario.clone().fitted_to(config);
    let Plan { blueprint, layout, .. } = Plan::of(&scenario, config)?;
    let shaders = plan::shaders(&blueprint, false, config)?;
    shaders.iter().map(|shader| layout.replicated(shader, 0..1, config)).collect()
}

impl std::fmt::Debug for Ensemble {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Ensemble({} replicates)", self.len())
    }
}
