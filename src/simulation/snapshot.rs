//! A whole simulation on the CPU, from which any GPU can go on.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{History, snapshot_file};
use crate::engine::ancestry::Tree;
use crate::engine::{Counts, Totals};
use crate::error::{Error, Result};
use crate::files;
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
    /// In the blueprint's order.
    pub(crate) populations: Vec<SavedPopulation>,
    pub(crate) tree: Option<Arc<Tree>>,
    pub(crate) history: Arc<History>,
    /// The last row that the run's census table had, by which a resumed run knows that table.
    pub(crate) census_row: Option<String>,
    /// The same for its logs of births, deaths and families, by those words.
    pub(crate) log_ends: BTreeMap<String, LogEnd>,
}

/// How long a file was in bytes, and its last line.
pub type LogEnd = (u64, String);

#[derive(Clone)]
pub struct SavedPopulation {
    pub counts: Counts,
    pub totals: Totals,
    pub columns: Vec<Vec<u32>>,
}

impl Snapshot {
    /// Reads a file, and checks its checksums and every value.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = std::fs::File::open(path).map_err(|cause| Error::input(cause.to_string()));
        let snapshot = file.and_then(|file| snapshot_file::read(std::io::BufReader::new(file)));
        snapshot.map_err(|error| error.at(path.display()))
    }

    /// For runs that only measure, and so need not pay for a family tree.
    pub(crate) fn without_tree(&self) -> Self {
        Self { tree: None, ..self.clone() }
    }

    /// Writes a file. Whatever was at `path` stays until the new file is complete.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let blueprint = self.scenario.blueprint()?;
        files::write_whole(path.as_ref(), |out| snapshot_file::write(self, &blueprint, out))
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Snapshot({}, step {})", self.scenario.preset, self.step)
    }
}
