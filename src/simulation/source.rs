//! Where a run starts from.

use std::path::Path;

use super::{Simulation, Snapshot, snapshot_file};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::scenario::Scenario;

/// What a command's SCENARIO argument names.
#[derive(Clone, Debug)]
pub enum Source {
    Fresh(Scenario),
    Saved(Snapshot),
}

impl Source {
    /// A preset's name, a `.teem` file, a scenario file or a world file.
    pub fn open(name: &Path) -> Result<Self> {
        if Self::is_preset(name) {
            Scenario::preset(&name.to_string_lossy()).map(Self::Fresh)
        } else if snapshot_file::is_meant(name) {
            Snapshot::load(name).map(Self::Saved)
        } else {
            Scenario::from_file(name).map(Self::Fresh)
        }
    }

    /// Whether `name` is taken for a preset and not for a file.
    pub fn is_preset(name: &Path) -> bool {
        Scenario::preset_names().any(|preset| name.as_os_str() == preset)
            || (name.extension().is_none() && !name.exists())
    }

    pub fn scenario(&self) -> &Scenario {
        match self {
            Self::Fresh(scenario) | Self::Saved(Snapshot { scenario, .. }) => scenario,
        }
    }

    /// As [`Scenario::set`]. A snapshot takes only a new seed and live parameters.
    pub fn set(&mut self, key: &str, value: impl ToString) -> Result<()> {
        match self {
            Self::Fresh(scenario) => scenario.set(key, value).map(drop),
            Self::Saved(Snapshot { scenario, .. }) => {
                scenario.changed_live(key, value).map(|changed| *scenario = changed)
            }
        }
    }

    /// For a run that only measures.
    pub fn start(&self, gpu: &Gpu) -> Result<Simulation> {
        match self {
            Self::Fresh(scenario) => Simulation::new(gpu, scenario),
            Self::Saved(snapshot) => Simulation::restore(gpu, &snapshot.without_tree()),
        }
    }
}
