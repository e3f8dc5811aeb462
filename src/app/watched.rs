//! Follows the edits to an open scenario or world file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use web_time::Instant;

use crate::error::{Error, Result};
use crate::platform::Watcher;
use crate::scenario::Scenario;
use crate::simulation::Source;

/// Editors save in several steps, so a file is read once it has been left alone for this long.
const QUIET: Duration = Duration::from_millis(50);

/// A scenario or world file that is read again when it changes.
#[derive(Clone)]
pub struct Watched {
    pub path: PathBuf,
    /// What it held when it was last read.
    pub scenario: Scenario,
    /// What it held when the run began.
    first: Scenario,
    /// What it held at each reload, by that one's gesture. An undo or a rewind takes a reload back.
    reloads: HashMap<u32, Scenario>,
    /// Reads it, with whatever the command line added.
    load: Rc<dyn Fn() -> Result<Source>>,
    /// Or why it cannot be watched, until that has been said.
    changes: Result<Rc<Watcher>, Option<String>>,
    /// The last change that has not been read.
    changed: Option<Instant>,
    /// A scenario that failed to load may name another world file, whose repair must be noticed.
    has_failed: bool,
}

impl Watched {
    pub fn new(
        path: &Path,
        scenario: &Scenario,
        load: impl Fn() -> Result<Source> + 'static,
    ) -> Self {
        let (path, scenario) = (path.to_owned(), scenario.clone());
        Self {
            path,
            first: scenario.clone(),
            reloads: HashMap::new(),
            scenario,
            load: Rc::new(load),
            changes: Err(None),
            changed: None,
            has_failed: false,
        }
        .watching(false)
    }

    /// The same file, without the edits so far counting as new.
    pub fn as_it_is_now(&self) -> Self {
        let mut now = self.clone();
        let has_failed =
            (self.load)().map(|source| now.scenario = source.scenario().clone()).is_err();
        now.watching(has_failed)
    }

    pub fn begin_with(&mut self, version: Scenario) {
        (self.first, self.reloads) = (version, HashMap::new());
    }

    fn last_reload_in(&self, running: &Scenario) -> Option<u32> {
        let mut gestures = running.events.past().iter().filter_map(|event| event.gesture);
        gestures.rfind(|gesture| self.reloads.contains_key(gesture))
    }

    /// What the file held when the running world last took it in.
    pub fn version_in(&self, running: &Scenario) -> &Scenario {
        self.last_reload_in(running).map_or(&self.first, |gesture| &self.reloads[&gesture])
    }

    /// Notes that the running world has taken in `version`, with a gesture if that changed it.
    pub fn note_reload(&mut self, running: &Scenario, version: Scenario, gesture: Option<u32>) {
        match gesture.or(self.last_reload_in(running)) {
            Some(gesture) => drop(self.reloads.insert(gesture, version)),
            None => self.first = version,
        }
    }

    /// Whether the file holds an edit that the running world lacks.
    pub fn differs_from(&self, running: &Scenario) -> bool {
        let [taken, now] = [self.version_in(running), &self.scenario]
            .map(|s| (&s.model, &s.values, s.seed, s.scale, &s.start_from, s.events.all()));
        self.has_failed
            || taken != now
            || self.version_in(running).lattices != self.scenario.lattices
            || self.version_in(running).start_links != self.scenario.start_links
    }

    /// The file as it is now, with what the user has set in `tuned` wherever no edit says otherwise.
    pub fn with_changes_of(&self, tuned: &Scenario, running: &Scenario) -> Scenario {
        let (taken, mut next) = (self.version_in(running), self.scenario.clone());
        next.seed = next.seed.filter(|_| next.seed != taken.seed).or(tuned.seed);
        if next.world() != tuned.world() {
            return next;
        }
        if next.scale == taken.scale && next.start_from == taken.start_from {
            next.scale = tuned.scale;
        }
        if next.lattices == taken.lattices {
            next.lattices = tuned.lattices.clone();
        }
        for (parameter, value) in tuned.settings() {
            let value_in = |version: &Scenario| {
                version.declaration.index_of(&parameter.key).ok().map(|i| version.values[i].clone())
            };
            if value_in(taken).as_ref() != Some(value) && value_in(taken) == value_in(&next) {
                // A value that the new range excludes is dropped.
                next.set(&parameter.key, value).ok();
            }
        }
        next
    }

    fn watching(&self, any_world: bool) -> Self {
        let changes = Watcher::new(
            [&*self.path]
                .into_iter()
                .chain(self.scenario.world_path.as_deref())
                .chain(self.scenario.map_files()),
            any_world,
        );
        let failure =
            |cause| Some(format!("{}: its edits cannot be followed: {cause}", self.path.display()));
        Self {
            changes: changes.map(Rc::new).map_err(failure),
            changed: None,
            has_failed: any_world,
            ..self.clone()
        }
    }

    /// For a change that the window has made itself.
    pub fn note_change(&mut self) {
        self.changed = Some(Instant::now());
    }

    /// Whether the file has changed. It fails once if that cannot be known.
    pub fn poll(&mut self) -> Result<bool> {
        match &mut self.changes {
            Ok(changes) => self.changed = changes.last_change().or(self.changed),
            Err(why) => why.take().map_or(Ok(()), |why| Err(Error::failed(why)))?,
        }
        Ok(self.changed.take_if(|changed| changed.elapsed() >= QUIET).is_some())
    }

    /// What it holds now.
    pub fn read(&mut self) -> Result<Scenario> {
        let loaded = (self.load)().map(|source| source.scenario().clone());
        let has_moved = loaded.as_ref().is_ok_and(|now| {
            now.world_path != self.scenario.world_path
                || now.map_files().ne(self.scenario.map_files())
        });
        loaded.iter().for_each(|now| self.scenario.clone_from(now));
        if has_moved || loaded.is_err() != self.has_failed {
            *self = self.watching(loaded.is_err());
        }
        loaded
    }
}
