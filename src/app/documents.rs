//! Opening and naming files, and following the edits to an open scenario.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use super::jobs::Outcome;
use super::shell::{Order, Shell};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::simulation::Source;

const LOOK_EVERY: Duration = Duration::from_millis(50);

type Stamps = [Option<(SystemTime, u64)>; 2];

/// A scenario or world file that is read again when it changes.
#[derive(Clone)]
pub struct Watched {
    pub path: PathBuf,
    /// The world file that it names, or is.
    world: Option<PathBuf>,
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
        let (path, world, (read, seen)) =
            (path.to_owned(), scenario.world_path.clone(), Default::default());
        Self { path, world, load: Rc::new(load), read, seen, looked: Instant::now() }.as_it_is_now()
    }

    fn stamps(&self) -> Stamps {
        [stamp(&self.path), self.world.as_deref().and_then(stamp)]
    }

    /// The same file, without the edits so far counting as new.
    pub fn as_it_is_now(&self) -> Self {
        Self { read: self.stamps(), seen: self.stamps(), ..self.clone() }
    }

    /// Reads the file once it has changed and then stayed the same for a moment, since editors
    /// save in several steps.
    fn poll(&mut self) -> Option<Result<Source>> {
        if self.looked.elapsed() < LOOK_EVERY {
            return None;
        }
        let now = self.stamps();
        let is_ready = now != self.read && now == self.seen;
        (self.seen, self.looked) = (now, Instant::now());
        let loaded = is_ready.then(|| (self.load)())?;
        self.read = now;
        if let Some(source) =
            loaded.as_ref().ok().filter(|source| source.scenario().world_path != self.world)
        {
            self.world.clone_from(&source.scenario().world_path);
            *self = self.as_it_is_now();
        }
        Some(loaded)
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// A name in `folder` that nothing has yet.
pub fn unused_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let dot = if extension.is_empty() { "" } else { "." };
    let named = |copy: u32| match copy {
        1 => folder.join(format!("{stem}{dot}{extension}")),
        _ => folder.join(format!("{stem}-{copy}{dot}{extension}")),
    };
    (1..u32::MAX).map(named).find(|path| !path.exists()).unwrap_or_default()
}

impl Shell {
    /// A name for something that is made now, such as `teem-primordial-600.png`.
    pub fn new_file(&self, extension: &str) -> PathBuf {
        self.new_file_at(self.session.step, extension)
    }

    pub fn new_file_at(&self, step: u64, extension: &str) -> PathBuf {
        let world = self.session.simulation.scenario.world();
        unused_name(&self.folder, &format!("teem-{world}-{step}"), extension)
    }

    pub fn watch(&mut self, path: &Path) {
        let file = path.to_owned();
        self.watched = Some(Watched::new(path, &self.draft, move || Source::open(&file)));
    }

    pub fn open(&mut self, path: PathBuf, is_autosave: bool) {
        self.jobs.start_task(format!("Opening {}", path.display()), move || {
            let source = Source::open(&path).map(Box::new);
            Outcome::Opened(path, source, is_autosave)
        });
    }

    /// Takes in an edit to the open file, and returns whether there was one. A change to rules
    /// or live parameters goes into the running world, and any other restarts it.
    pub fn follow_edits(&mut self) -> bool {
        let Some(watched) = &mut self.watched else { return false };
        let Some(loaded) = watched.poll() else { return false };
        let name = watched.path.display().to_string();
        self.notices.withdraw(&name);
        let world = self.session.simulation.scenario.model.users_file();
        world.into_iter().for_each(|world| self.notices.withdraw(&world.shown_path));
        match loaded {
            Ok(source) => self.order(Order::Reload(name, Box::new(source.scenario().clone()))),
            Err(error) => self.notices.error(error),
        }
        true
    }
}
