//! The maps of a scenario: its `[lattices]`, and those that its events load.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::file::{Entry, toml_key};
use super::{Change, Event, Scenario};
use crate::engine::{Population, Scalar};
use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::maps::{Cells, Map};
use crate::units::grouped;
use crate::worlds::{Blueprint, Model};

pub const KEY: &str = "lattices";
/// A snapshot keeps a map that has no file, for a restart, unless it is larger than this.
const MAX_KEPT_BYTES: usize = 16 << 20;

/// Maps, each with the name of its lattice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lattices(pub Vec<(String, Map)>);

/// A map that is ready to be written into a lattice.
pub struct Filling<'a> {
    pub lattice: &'a Population,
    pub column: usize,
    pub field: &'a Scalar,
    pub cells: Arc<Cells>,
}

impl Lattices {
    pub fn one(name: &str, map: Map) -> Self {
        Self(vec![(name.to_owned(), map)])
    }

    pub fn insert(&mut self, name: &str, map: Map) {
        self.0.retain(|(known, _)| known != name);
        self.0.push((name.to_owned(), map));
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
    }

    pub fn fillings<'a>(&self, world: &'a Blueprint, inputs: &Inputs) -> Result<Vec<Filling<'a>>> {
        let fit = |(name, map): &(String, Map)| {
            let (lattice, column, field) = world.lattice(name)?;
            if world.paths.iter().any(|paths| paths.name == field.name) {
                return Err(Error::input(format!(
                    "`{}` is a `@distance`, so it follows from its goals and walls; load those",
                    field.name
                )));
            }
            let cells = map.fitted(field, lattice.lattice_size.unwrap_or_default(), inputs)?;
            Ok(Filling { lattice, column, field, cells })
        };
        self.0.iter().map(fit).collect()
    }

    /// Each one as a line of a TOML table.
    pub fn lines(&self) -> Vec<String> {
        let text = |text: &str| toml::Value::from(text).to_string();
        let line = |(name, map): &(String, Map)| {
            let file = text(&map.path.to_string_lossy());
            let option = |(key, value): &(String, String)| match value.parse() {
                Ok(toml::Value::Boolean(_) | toml::Value::Integer(_) | toml::Value::Float(_)) => {
                    format!(", {} = {value}", toml_key(key))
                }
                _ => format!(", {} = {}", toml_key(key), text(value)),
            };
            let mut more: String = map.options().iter().map(option).collect();
            if let Some(bytes) = map.bytes().filter(|_| map.is_embedded) {
                more += &format!(", data = \"{}\"", BASE64.encode(bytes));
            }
            match more.is_empty() {
                true => format!("{} = {file}", toml_key(name)),
                false => format!("{} = {{ file = {file}{more} }}", toml_key(name)),
            }
        };
        self.0.iter().map(line).collect()
    }
}

/// From the entries of one lattice, each with its key there. A plain path has the key `file`.
fn read_map(entries: &[(&str, &Entry<'_>)], open: impl Fn(&str) -> Result<Map>) -> Result<Map> {
    let find = |wanted| entries.iter().find(|(key, _)| *key == wanted).map(|(_, entry)| *entry);
    let mut map = match (find("file"), find("data")) {
        (file, Some(data)) => {
            let damaged = |cause| data.blame(Error::input(format!("`data` is damaged: {cause}")));
            let name = file.map_or("", Entry::text).into();
            Map::embedded(name, BASE64.decode(data.text()).map_err(damaged)?.into())
        }
        (Some(file), None) => open(file.text()).map_err(|error| file.blame(error))?,
        (None, None) => return Err(entries[0].1.blame(Error::input("a map needs its `file`"))),
    };
    for (key, entry) in entries.iter().filter(|(key, _)| !["file", "data"].contains(key)) {
        map.set(key, entry.text()).map_err(|error| entry.blame(error))?;
    }
    Ok(map)
}

impl Scenario {
    /// Fills a lattice of a world file from a map at step 0, after `found_cell` and before the
    /// founders are made. The map's size and values are checked when a run starts.
    pub fn set_lattice(&mut self, name: &str, map: &Map) -> Result<&mut Self> {
        let name = self.lattice_named(name)?;
        self.lattices.insert(&name, map.clone());
        Ok(self)
    }

    /// The name of a lattice that takes a map, as its world writes it.
    pub(crate) fn lattice_named(&self, name: &str) -> Result<String> {
        let world = self.world();
        if matches!(self.model, Model::Rust(_)) {
            return Err(Error::input(format!(
                "only the lattices of a world file take maps, and {world} is none; primordial \
                 reads pictures through land.map and climate.map"
            )));
        }
        if self.hides_maps() {
            return Err(Error::input(format!(
                "{world} has a parameter called {KEY}, which leaves no place for maps; rename it"
            )));
        }
        // The settings may contradict each other until all are set.
        let blueprint = self.blueprint().or_else(|_| self.base().blueprint())?;
        blueprint.lattice(name).map(|(_, _, field)| field.name.clone())
    }

    /// Whether a parameter or a group of them has taken the key of the maps.
    pub(super) fn hides_maps(&self) -> bool {
        self.declaration.parameters.iter().any(|it| it.key.split('.').next() == Some(KEY))
    }

    pub(super) fn is_of_a_map(&self, entry: &Entry<'_>) -> bool {
        entry.key.split('.').next() == Some(KEY) && !self.hides_maps()
    }

    /// With no `folder` the files are only named.
    pub(super) fn read_own_maps(
        &mut self,
        entries: &[Entry<'_>],
        folder: Option<&Path>,
    ) -> Result<()> {
        self.lattices =
            self.read_lattices(entries.iter(), |name| match self.open_map(name, folder) {
                // A snapshot has what the maps gave, wherever they are now.
                Err(_) if folder.is_none() || self.start_from.is_some() => {
                    Ok(Map::unread(folder.unwrap_or(Path::new("")).join(name)))
                }
                opened => opened,
            })?;
        Ok(())
    }

    pub(super) fn open_map(&self, name: &str, folder: Option<&Path>) -> Result<Map> {
        let folder = folder.ok_or_else(|| Error::input(format!("the map {name} is missing")))?;
        Map::read(&crate::inputs::beside(folder, name), &self.inputs)
    }

    /// From the entries under `lattices`.
    pub(super) fn read_lattices<'a>(
        &self,
        entries: impl Iterator<Item = &'a Entry<'a>>,
        open: impl Fn(&str) -> Result<Map>,
    ) -> Result<Lattices> {
        let mut keyed = Vec::new();
        for entry in entries {
            let Some((_, key)) = entry.key.split_once('.') else {
                let advice = "name a file for each lattice: lattices = { wall = \"plan.png\" }";
                return Err(entry.blame(Error::input(advice)));
            };
            let (name, key) = key.split_once('.').unwrap_or((key, "file"));
            keyed.push((name, (key, entry)));
        }
        keyed.sort_by_key(|(name, _)| *name);
        let mut lattices = Lattices::default();
        for own in keyed.chunk_by(|a, b| a.0 == b.0) {
            let (name, (_, first)) = own[0];
            let name = self.lattice_named(name).map_err(|error| first.blame(error))?;
            let entries: Vec<_> = own.iter().map(|(_, entry)| *entry).collect();
            lattices.insert(&name, read_map(&entries, &open)?);
        }
        Ok(lattices)
    }

    /// Its own maps and those of the `events`, each with its lattice.
    fn maps_with<'a>(&'a self, events: &'a [Event]) -> impl Iterator<Item = &'a (String, Map)> {
        let loaded = events.iter().filter_map(|event| match &event.change {
            Change::Lattices(lattices) => Some(lattices),
            _ => None,
        });
        [&self.lattices].into_iter().chain(loaded).flat_map(|all| &all.0)
    }

    /// The lattices that a map has filled so far.
    pub(crate) fn mapped_lattices(&self) -> BTreeSet<&str> {
        self.maps_with(self.events.past()).map(|(name, _)| name.as_str()).collect()
    }

    pub(crate) fn map_files(&self) -> impl Iterator<Item = &Path> {
        let maps = self.maps_with(self.events.coming()).map(|(_, map)| map);
        maps.filter(|map| !map.is_embedded).map(|map| &*map.path)
    }

    fn change_event_maps(&mut self, change: impl Fn(&mut Map)) {
        self.events.change_each(|event| {
            let Change::Lattices(lattices) = event else { return };
            lattices.0.iter_mut().for_each(|(_, map)| change(map));
        });
    }

    /// With the path of each map's file changed.
    pub(crate) fn with_map_paths(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        let moved = |map: &mut Map| {
            if !map.is_embedded {
                map.path = change(&map.path);
            }
        };
        self.lattices.0.iter_mut().for_each(|(_, map)| moved(map));
        self.change_event_maps(moved);
        self
    }

    /// As a snapshot holds it, which needs no map's file to go on.
    pub(crate) fn with_maps_within(&self) -> Self {
        let mut whole = self.clone();
        let is_large = |map: &Map| map.bytes().is_some_and(|bytes| bytes.len() > MAX_KEPT_BYTES);
        let own = whole.lattices.0.iter_mut().map(|(_, map)| map);
        own.filter(|map| map.is_embedded && is_large(map)).for_each(Map::forget_contents);
        whole.change_event_maps(|map| map.is_embedded = true);
        whole
    }

    /// Fails if a map does not fit its lattice.
    pub(crate) fn check_maps(&self) -> Result<()> {
        if self.lattices.0.is_empty() || self.start_from.is_some() {
            return Ok(());
        }
        self.lattices.fillings(&self.blueprint()?, &self.inputs).map(drop)
    }

    /// For a run from a snapshot of `saved`, whose lattices are filled already.
    pub(crate) fn check_maps_are_those_of(&self, saved: &Self) -> Result<()> {
        match self.lattices.0.iter().find(|own| !saved.lattices.0.contains(own)) {
            Some((name, _)) => Err(Error::input(format!(
                "the map for {name} takes effect only at step 0; load it with an event"
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn map_warnings(&self) -> Vec<String> {
        let warning = |(name, map): &(String, Map)| {
            let (blueprint, read) = (self.blueprint().ok()?, map.bytes().map(|_| map.clone())?);
            let filling =
                Lattices::one(name, read).fillings(&blueprint, &self.inputs).ok()?.pop()?;
            let missing = filling.cells.0.iter().filter(|cell| cell.is_none()).count() as u64;
            (missing > 0).then(|| {
                format!(
                    "the map for {name} has no data for {} of the cells, so they start as the \
                     world founds them; `nodata` gives them a value",
                    grouped(missing)
                )
            })
        };
        self.lattices.0.iter().filter_map(warning).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_restart_says_so_if_the_snapshot_could_not_keep_a_map() {
        let mut scenario = Scenario::preset("life").unwrap();
        scenario.set_lattice("alive", &Map::from_bytes(vec![0; MAX_KEPT_BYTES + 1])).unwrap();
        let text = scenario.with_maps_within().to_toml();
        let saved = Scenario::from_toml_in(&text, None, &Inputs::none()).unwrap();
        assert!(scenario.check_maps_are_those_of(&saved).is_ok());
        let error = saved.check_maps().unwrap_err().to_string();
        assert!(error.contains("too large for the snapshot"), "{error}");
    }
}
