//! Scenarios of worlds that users have written.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

use super::{Lattices, Scenario, names_world_file};
use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::units::grouped;
use crate::worlds::{Model, file};

impl Scenario {
    /// A world from the text of a world file. Messages call it `world.wgsl`.
    pub fn from_wgsl(text: &str) -> Result<Self> {
        Self::from_world_text("world.wgsl", text.trim_start_matches('\u{feff}'))
    }

    pub(super) fn read_world_file(path: &Path, inputs: &Inputs) -> Result<Self> {
        let text =
            inputs.text(path, file::MAX_FILE_BYTES).map_err(|error| error.at(path.display()))?;
        let scenario = Self::from_world_text(&path.to_string_lossy(), &text)?;
        Ok(Self { world_path: Some(path.to_owned()), inputs: inputs.clone(), ..scenario })
    }

    /// `name` is what messages call the file.
    pub(crate) fn from_world_text(name: &str, text: &str) -> Result<Self> {
        // An edit is read when it is saved, checked as an event, and read again as that happens.
        static LAST: Mutex<Option<Arc<file::WorldFile>>> = Mutex::new(None);
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last()
            .clone()
            .filter(|world| (&*world.origin.shown_path, world.text()) == (name, text));
        let world = known.map_or_else(|| file::WorldFile::compile(name, text).map(Arc::new), Ok)?;
        *last() = Some(world.clone());
        let preset = format!("{}.wgsl", world.origin.name);
        Ok(Self::of(Model::File(world), &preset))
    }

    /// A preset, or a world file that lies relative to `folder`.
    pub(super) fn named(name: &str, folder: Option<&Path>, inputs: &Inputs) -> Result<Self> {
        let path = name.trim();
        match folder {
            _ if !names_world_file(Path::new(path)) => Self::preset(name),
            Some(folder) => Self::read_world_file(&crate::inputs::beside(folder, path), inputs),
            None => Err(Error::input("the text of its world file is missing")),
        }
    }

    /// This scenario, once its world file has been edited into `text`. A built-in world becomes the
    /// user's own.
    pub(crate) fn with_rules(&self, text: &str) -> Result<Self> {
        let in_rust = || Error::input("only a world file can be given new rules");
        let name = &self.model.file().ok_or_else(in_rust)?.origin.shown_path;
        let Self { seed, world_seed, scale, room, .. } = *self;
        let (world_path, read) = (self.world_path.clone(), Self::from_world_text(name, text)?);
        let mut edited = Self { seed, world_seed, scale, room, world_path, ..read };
        (edited.view, edited.inputs) = (self.view.clone(), self.inputs.clone());
        edited.keep_changes_of(self);
        let kept = self.lattices.0.iter().filter(|(name, _)| edited.lattice_named(name).is_ok());
        edited.lattices = Lattices(kept.cloned().collect());
        Ok(edited)
    }

    /// The same, with the settings that an event gives those rules.
    pub(crate) fn with_rules_and(&self, text: &str, settings: &[(String, Value)]) -> Result<Self> {
        let mut edited = self.with_rules(text)?;
        settings.iter().try_for_each(|(key, value)| edited.set(key, value).map(drop))?;
        Ok(edited)
    }

    /// Takes over from `running`, whose world file has been edited into this one, the values that
    /// were changed there. Where the edit gave a parameter another default, that holds instead.
    pub(crate) fn keep_changes_of(&mut self, running: &Self) {
        let (old_base, new_base) = (running.defaults(), self.defaults());
        for ((parameter, value), default) in running.settings().zip(&old_base.values) {
            let Ok(index) = self.declaration.index_of(&parameter.key) else { continue };
            if value != default
                && [&new_base, &*self].iter().all(|new| is_same(&new.values[index], default))
            {
                let nearest = self.declaration.parameters[index].kind.nearest(value);
                // A choice that is gone gives way to the default.
                self.set(&parameter.key, nearest).ok();
            }
        }
    }

    /// Why this edit of the world that `running` has cannot go on from that one's state, in which
    /// `live` agents are alive.
    pub(crate) fn obstacle(&self, running: &Self, live: u32) -> Result<Option<String>> {
        let (old, new) = (running.blueprint()?, self.blueprint()?);
        let [before, after] = [&old, &new].map(|blueprint| blueprint.interaction.grid.space);
        let old_value =
            |key: &str| running.declaration.index_of(key).ok().map(|index| &running.values[index]);
        let fixed = self.settings().find(|(parameter, new)| {
            parameter.restart && old_value(&parameter.key).is_some_and(|old| !is_same(old, new))
        });
        let fixed = fixed.map(|(parameter, _)| &*parameter.key);
        let cells = new.housing.as_ref().map(|housing| housing.tiling.count());
        let room = if new.agents().grows { cells } else { Some(new.agents().capacity) };
        let mut raised = new.warnings.iter().filter(|warning| warning.raises_limit);
        let raised = raised.find(|warning| old.warnings.iter().all(|old| old.text != warning.text));
        Ok(if (before.origin, before.size) != (after.origin, after.size) {
            Some("the new rules change the space, which is fixed at step 0".to_owned())
        } else if old.agents().is_absent != new.agents().is_absent {
            Some("the new rules add or remove the agents".to_owned())
        } else if let Some(key) = fixed.or((self.scale != running.scale).then_some("population")) {
            Some(format!("the new rules change {key}, which is fixed at step 0"))
        } else if let Some(warning) = raised {
            Some(format!("the new rules have more founders than their limit: {}", warning.text))
        } else {
            room.filter(|room| live > *room && !new.agents().is_absent).map(|room| {
                let (room_text, live_text) = (grouped(room), grouped(live));
                format!("the new rules have room for {room_text} agents, and {live_text} are alive")
            })
        })
    }

    /// Fails with that obstacle.
    pub(crate) fn check_succession(&self, running: &Self, live: u32) -> Result<()> {
        self.obstacle(running, live)?.map_or(Ok(()), |why| Err(Error::input(why)))
    }
}

/// An edit may have changed a number's type.
fn is_same(one: &Value, other: &Value) -> bool {
    one == other || one.as_f64().is_some_and(|number| other.as_f64() == Some(number))
}
