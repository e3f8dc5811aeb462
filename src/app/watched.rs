//! Follows the edits to an open scenario or world file.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use crate::error::Result;
use crate::scenario::Scenario;
use crate::simulation::Source;

const LOOK_EVERY: Duration = Duration::from_millis(50);

type Stamps = [Option<(SystemTime, u64)>; 2];

/// A scenario or world file that is read again when it changes.
#[derive(Clone)]
pub struct Watched {
    pub path: PathBuf,
    /// What it held when it was last read.
    pub scenario: Scenario,
    /// Reads it, with whatever the command line added.
    load: Rc<dyn Fn() -> Result<Source>>,
    /// The times and lengths of the two when they were last read, and when last looked at.
    read: Stamps,
    seen: Stamps,
    looked: Instant,
}

impl Watched {
    pub fn new(
        path: &Path,
        scenario: &Scenario,
        load: impl Fn() -> Result<Source> + 'static,
    ) -> Self {
        let (path, scenario, (read, seen)) =
            (path.to_owned(), scenario.clone(), Default::default());
        Self { path, scenario, load: Rc::new(load), read, seen, looked: Instant::now() }
            .as_it_is_now()
    }

    fn stamps(&self) -> Stamps {
        [stamp(&self.path), self.scenario.world_path.as_deref().and_then(stamp)]
    }

    /// The same file, without the edits so far counting as new.
    pub fn as_it_is_now(&self) -> Self {
        Self { read: self.stamps(), seen: self.stamps(), ..self.clone() }
    }

    /// Reads the file once it has changed and then stayed the same for a moment, since editors
    /// save in several steps. Gives what it held before, and what it holds now.
    pub fn poll(&mut self) -> Option<Result<[Scenario; 2]>> {
        if self.looked.elapsed() < LOOK_EVERY {
            return None;
        }
        let now = self.stamps();
        let is_ready = now != self.read && now == self.seen;
        (self.seen, self.looked) = (now, Instant::now());
        let loaded = is_ready.then(|| (self.load)())?;
        self.read = now;
        Some(loaded.map(|source| {
            let before = std::mem::replace(&mut self.scenario, source.scenario().clone());
            if before.world_path != self.scenario.world_path {
                *self = self.as_it_is_now();
            }
            [before, self.scenario.clone()]
        }))
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
