//! What a simulation, an ensemble or a sweep starts from.

use std::path::PathBuf;

use super::gpu::{self, GpuChoice};
use super::maps::GivenMap;
use crate::error::Result;
use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::simulation::Source;

/// A preset or a path, the text of a world in place of that, and the settings and maps for either.
pub type Given = (PathBuf, Option<String>, Vec<(String, String)>, Vec<(String, GivenMap)>);

pub fn open((name, wgsl, settings, maps): &Given, gpu: &GpuChoice) -> Result<Source> {
    gpu::check_process()?;
    let mut source = match wgsl {
        Some(text) => Source::Fresh(Scenario::from_wgsl(text)?),
        None => Source::open(name)?,
    };
    set(&mut source, settings, gpu)?;
    maps.iter().try_for_each(|(name, map)| source.set_lattice(name, &map.read()?))?;
    Ok(source)
}

/// Fails if an event undoes one of the settings before it can act.
pub fn set(source: &mut Source, settings: &[(String, String)], gpu: &GpuChoice) -> Result<()> {
    settings.iter().try_for_each(|(key, value)| source.set(key, value))?;
    let check = |key: &str| source.check_value_acts(key, || gpu::shared(gpu)).wait();
    settings.iter().try_for_each(|(key, _)| check(&key.trim().to_lowercase()))
}

/// The count that was given for an argument.
pub fn count_for(argument: &str, text: &str) -> Result<u64> {
    crate::units::parse_count(text).map_err(|error| error.at(argument))
}
