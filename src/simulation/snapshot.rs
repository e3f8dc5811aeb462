//! A whole simulation on the CPU, from which any GPU can go on.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::History;
use crate::engine::ancestry::Tree;
use crate::engine::{Counts, Population, Totals};
use crate::gpu::{KernelConfig, Memory};
use crate::scenario::Scenario;

/// A simulation's scenario, seed, step, totals, state and graphs, and its family tree if it kept
/// one. A file of one ends in `.teem`.
///
/// ```
/// use teem::{Gpu, GpuOptions, Scenario, Simulation};
///
/// let gpu = Gpu::new(&GpuOptions::default())?;
/// let mut original = Simulation::new(&gpu, &Scenario::preset("primordial")?)?;
/// let mut copy = Simulation::restore(&gpu, &original.snapshot()?)?;
/// original.step(10)?;
/// copy.step(10)?;
/// assert_eq!(original.state_hash()?, copy.state_hash()?);
/// # Ok::<(), teem::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    /// With its seed.
    pub(crate) scenario: Scenario,
    pub(crate) step: u64,
    /// In the order and the columns of its scenario's blueprint.
    pub(crate) populations: Vec<SavedPopulation>,
    pub(crate) tree: Option<Arc<Tree>>,
    /// The agents that its run follows.
    pub(crate) tracks: Vec<Laps>,
    pub(crate) history: Arc<History>,
    /// The last row that the run's census table had, by which a resumed run knows that table.
    pub(crate) census_row: Option<String>,
    /// The same for its logs of births, deaths and families, by those words.
    pub(crate) log_ends: BTreeMap<String, LogEnd>,
    /// The families that the next rows of that log must list, even if they have died out.
    pub(crate) open_families: BTreeSet<OpenFamily>,
}

/// An agent's id, and how often it has gone round the torus along each axis. Lists rise by id.
pub type Laps = (u64, [i32; 3]);
/// How long a file was in bytes, and its last line.
pub type LogEnd = (u64, String);
/// The step of its founding, its id and its parent's.
pub type OpenFamily = (u64, u64, Option<u64>);

#[derive(Clone)]
pub struct SavedPopulation {
    pub counts: Counts,
    pub totals: Totals,
    pub columns: Vec<Vec<u32>>,
}

impl SavedPopulation {
    /// For a packed state.
    pub async fn read_all(memory: &Memory, populations: &[Population]) -> crate::Result<Vec<Self>> {
        let mut saved = Vec::new();
        for population in populations {
            saved.push(Self {
                counts: memory.read_one(&population.counts).await?,
                totals: memory.read_one(&population.totals).await?,
                columns: match population.is_links {
                    true => vec![population.read_links(memory, &populations[0]).await?],
                    false => population.read_columns(memory).await?,
                },
            });
        }
        Ok(saved)
    }
}

impl Snapshot {
    /// With no tree and no graphs.
    pub(super) fn of(mut scenario: Scenario, step: u64, populations: Vec<SavedPopulation>) -> Self {
        // It may be restored on a GPU with less memory.
        scenario.room.slots = populations[0].counts.live;
        let (tree, tracks, history, census_row, log_ends, open_families) = Default::default();
        Self {
            scenario,
            step,
            populations,
            tree,
            tracks,
            history,
            census_row,
            log_ends,
            open_families,
        }
    }

    /// For runs that only measure, and so need not pay for a family tree or tracks.
    pub(crate) fn without_tree(&self) -> Self {
        Self { tree: None, tracks: Vec::new(), ..self.clone() }
    }

    /// With the columns that its world has on a device.
    pub(crate) fn fitted_to(&self, config: KernelConfig) -> crate::Result<Cow<'_, Self>> {
        let scenario = self.scenario.clone().fitted_to(config);
        if scenario.room == self.scenario.room {
            return Ok(Cow::Borrowed(self));
        }
        let (own, wanted) = (self.scenario.blueprint()?, scenario.blueprint()?);
        let mut fitted = Cow::Borrowed(self);
        for (index, (own, wanted)) in own.populations.iter().zip(&wanted.populations).enumerate() {
            if let Some(columns) = wanted.rearranged(own, &self.populations[index].columns) {
                fitted.to_mut().populations[index].columns = columns;
            }
        }
        if let Cow::Owned(fitted) = &mut fitted {
            fitted.scenario = scenario;
        }
        Ok(fitted)
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Snapshot({}, step {})", self.scenario.preset, self.step)
    }
}
