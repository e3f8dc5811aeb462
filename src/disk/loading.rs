//! The calls that read a path.

use std::path::Path;

use crate::error::{Error, Result};
use crate::files;
use crate::inputs::Inputs;
use crate::lab::Protocol;
use crate::maps::Map;
use crate::measure::bench::Baseline;
use crate::scenario::{RunLink, Scenario};
use crate::simulation::{Snapshot, Source};
use crate::worlds::WORLDS;

const MAX_BASELINE_BYTES: u64 = 16_000_000;
const MAX_PROTOCOL_BYTES: u64 = 1_000_000;

impl Scenario {
    /// Reads a `.wgsl` world file, or a TOML file that names a `preset` or a `world` and holds what
    /// differs from it.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), &Inputs::Disk)
    }
}

impl Map {
    /// Reads a file. Its first bytes tell its format.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), &Inputs::Disk)
    }
}

impl Snapshot {
    /// Reads a file, and checks its checksums and every value.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), &Inputs::Disk)
    }
}

impl RunLink {
    /// Its text, if `name` is taken for a link and not for a file.
    pub fn named_by(name: &Path) -> Option<&str> {
        name.to_str().filter(|text| Self::is_meant(text) && !files::exists(name))
    }
}

impl Source {
    /// A preset's name, a link, or the path of a file.
    pub fn open(name: &Path) -> Result<Self> {
        if let Some(link) = RunLink::named_by(name) {
            RunLink::read(link).map(|link| Self::Fresh(link.scenario))
        } else if Self::is_preset(name) {
            Scenario::preset(&name.to_string_lossy()).map(Self::Fresh)
        } else {
            Self::read(name, &Inputs::Disk)
        }
    }

    /// Whether `name` is taken for a preset and not for a file.
    pub fn is_preset(name: &Path) -> bool {
        Scenario::preset_names().any(|preset| name.as_os_str() == preset)
            || (name.extension().is_none() && !files::exists(name))
    }
}

impl Baseline {
    pub fn load(path: &Path) -> Result<Self> {
        let text = Inputs::Disk.text(path, MAX_BASELINE_BYTES);
        text.and_then(|text| Self::from_json(&text)).map_err(|error| error.at(path.display()))
    }
}

impl Protocol {
    /// A file, or else the name of an example. Returns its text too.
    pub fn open(path: &Path) -> Result<(Self, String)> {
        let examples = WORLDS.iter().flat_map(|world| world.protocols);
        let example =
            examples.clone().find(|(name, _)| path == *name && files::length(path).is_none());
        let text = match example {
            Some((_, text)) => Ok((*text).to_owned()),
            None if !files::exists(path) => {
                let names: Vec<_> = examples.map(|(name, _)| *name).collect();
                Err(Error::input(format!(
                    "there is no such file; the examples are {}",
                    names.join(", ")
                )))
            }
            None => Inputs::Disk.text(path, MAX_PROTOCOL_BYTES),
        };
        let read = text.and_then(|text| Ok((Self::from_toml(&text)?, text)));
        read.map_err(|error| error.at(path.display()))
    }
}
