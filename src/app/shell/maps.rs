//! Takes a map into the running world, as a change that can be undone and replayed.

use std::path::{Path, PathBuf};

use super::state::Shell;
use crate::app::files::FileOutcome;
use crate::app::saving::MapRequest;
use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::job::Job;
use crate::maps::Map;
use crate::scenario::{Lattices, Scenario};

/// Decodes the map, so that no frame waits for that.
fn fitted(request: MapRequest, lattice: &str, world: &Scenario) -> FileOutcome {
    let fit = || {
        let mut map = request.map.clone();
        if request.resamples {
            map.set("resample", true)?;
        }
        let maps = Lattices::one(&world.lattice_named(lattice)?, map);
        maps.fillings(&world.blueprint()?, &world.inputs)?;
        Ok::<_, Error>(maps)
    };
    match fit() {
        Ok(maps) => FileOutcome::Map(maps),
        Err(why) => {
            FileOutcome::MapQuestion(MapRequest { trouble: Some(why.to_string()), ..request })
        }
    }
}

/// Into the lattice that the file is named after, or the only one.
fn opened(path: &Path, world: &Scenario) -> Result<FileOutcome> {
    let blueprint = world.blueprint()?;
    let lattices: Vec<_> = blueprint.lattices().map(|(_, _, field)| field.name.clone()).collect();
    world.lattice_named(lattices.first().map_or("", |first| first))?;
    let mut map = Map::read(path, &Inputs::Disk)?;
    // A played run must repeat whatever becomes of the file.
    map.is_embedded = true;
    let stem = path.file_stem().unwrap_or_default();
    let meant = lattices.iter().find(|name| lattices.len() == 1 || stem.eq_ignore_ascii_case(name));
    let meant = meant.cloned();
    let request = MapRequest { map, lattices, resamples: false, trouble: None };
    Ok(match meant {
        Some(lattice) => fitted(request, &lattice, world),
        None => FileOutcome::MapQuestion(request),
    })
}

impl Shell {
    pub(super) fn open_map(&mut self, path: PathBuf) {
        let (task, world) = (format!("Opening {}", path.display()), self.scenario().clone());
        let job = Job::start(async move |_| {
            crate::files::fetch(&path).await?;
            Ok(opened(&path, &world).unwrap_or_else(FileOutcome::Refused))
        });
        self.files.jobs.push((job, Some(task)));
    }

    pub(super) fn load_map(&mut self, request: MapRequest, lattice: String) {
        let task = format!("Opening {}", request.map.path.display());
        let world = self.scenario().clone();
        let job = Job::start(async move |_| Ok(fitted(request, &lattice, &world)));
        self.files.jobs.push((job, Some(task)));
    }
}
