//! Follows the edits to an open scenario or world file.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::error::{Error, Result};
use crate::scenario::Scenario;
use crate::simulation::Source;

/// Editors save in several steps, so a file is read once it has been left alone for this long.
const QUIET: Duration = Duration::from_millis(50);

/// The time of each change, for as long as the watcher lives.
type Changes = (RecommendedWatcher, Receiver<Instant>);

/// It watches their folders, since many editors save by putting a new file in the old one's place.
/// With `any_world`, every world file there counts too.
fn changes_to<'a>(
    files: impl Iterator<Item = &'a Path>,
    any_world: bool,
) -> notify::Result<Changes> {
    let files = files.map(|file| file.canonicalize().or_else(|_| std::path::absolute(file)));
    let files = files.collect::<std::io::Result<Vec<_>>>()?;
    let ((sender, times), watched) = (channel(), files.clone());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let counts = |path: &PathBuf| {
            watched.contains(path) || any_world && path.extension().is_some_and(|end| end == "wgsl")
        };
        let is_edit =
            |event: notify::Event| !event.kind.is_access() && event.paths.iter().any(counts);
        if event.is_ok_and(is_edit) {
            sender.send(Instant::now()).ok();
        }
    })?;
    for folder in files.iter().filter_map(|file| file.parent()) {
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
    }
    Ok((watcher, times))
}

/// A scenario or world file that is read again when it changes.
#[derive(Clone)]
pub struct Watched {
    pub path: PathBuf,
    /// What it held when it was last read.
    pub scenario: Scenario,
    /// Reads it, with whatever the command line added.
    load: Rc<dyn Fn() -> Result<Source>>,
    /// Or why it cannot be watched, until that has been said.
    changes: Result<Rc<Changes>, Option<String>>,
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
            scenario,
            load: Rc::new(load),
            changes: Err(None),
            changed: None,
            has_failed: false,
        }
        .as_it_is_now()
    }

    /// The same file, without the edits so far counting as new.
    pub fn as_it_is_now(&self) -> Self {
        self.watching(false)
    }

    fn watching(&self, any_world: bool) -> Self {
        let changes = changes_to(
            [&*self.path].into_iter().chain(self.scenario.world_path.as_deref()),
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

    /// Reads the file if it has changed. Gives what it held before, and what it holds now.
    pub fn poll(&mut self) -> Option<Result<[Scenario; 2]>> {
        match &mut self.changes {
            Ok(changes) => self.changed = changes.1.try_iter().last().or(self.changed),
            Err(why) => return why.take().map(|why| Err(Error::failed(why))),
        }
        self.changed.take_if(|changed| changed.elapsed() >= QUIET)?;
        let loaded = (self.load)().map(|source| {
            let before = std::mem::replace(&mut self.scenario, source.scenario().clone());
            [before, self.scenario.clone()]
        });
        let has_moved =
            loaded.as_ref().is_ok_and(|[before, now]| before.world_path != now.world_path);
        if has_moved || loaded.is_err() != self.has_failed {
            *self = self.watching(loaded.is_err());
        }
        Some(loaded)
    }
}
