//! Where a run starts from.

use std::path::Path;

use super::{Simulation, Snapshot, snapshot_file};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::inputs::Inputs;
use crate::maps::Map;
use crate::scenario::{Change, Event, Events, Lattices, Scenario};

/// What a command's SCENARIO argument names.
#[derive(Clone, Debug)]
pub enum Source {
    Fresh(Scenario),
    Saved(Snapshot),
}

impl Source {
    /// Reads a `.teem` file, a scenario file or a world file.
    pub fn read(name: &Path, inputs: &Inputs) -> Result<Self> {
        if snapshot_file::is_meant(name, inputs) {
            Snapshot::read(name, inputs).map(Self::Saved)
        } else {
            Scenario::read(name, inputs).map(Self::Fresh)
        }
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

    /// As [`Scenario::set_lattice`]. A snapshot loads the map at its step, before its own events.
    pub fn set_lattice(&mut self, name: &str, map: &Map) -> Result<()> {
        match self {
            Self::Fresh(scenario) => scenario.set_lattice(name, map).map(drop),
            Self::Saved(Snapshot { scenario, step, .. }) => {
                let change =
                    Change::Lattices(Lattices::one(&scenario.lattice_named(name)?, map.clone()));
                let event = Event { step: *step, change, gesture: None };
                scenario.events = Events::new([&[event], scenario.events.coming()].concat());
                Ok(())
            }
        }
    }

    /// Takes the links of step 0 from a file, which is read when a run starts.
    pub fn set_start_links(&mut self, path: &Path) -> Result<()> {
        let Self::Fresh(scenario) = self else {
            return Err(Error::input("a snapshot holds its own links, so it takes no others"));
        };
        scenario.check_has_links()?;
        scenario.start_links = Some(path.to_owned());
        Ok(())
    }

    /// Fails if a map that the run begins with does not fit its lattice.
    pub fn check_maps(&self) -> Result<()> {
        if let Self::Fresh(scenario) = self { scenario.check_maps() } else { Ok(()) }
    }

    /// For a run that only measures.
    pub async fn start(&self, gpu: &Gpu) -> Result<Simulation> {
        match self {
            Self::Fresh(scenario) => Simulation::new_async(gpu, scenario).await,
            Self::Saved(snapshot) => Simulation::restore_async(gpu, &snapshot.without_tree()).await,
        }
    }
}
