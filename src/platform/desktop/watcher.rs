//! Notices when files change.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::files;

pub struct Watcher {
    _watching: RecommendedWatcher,
    changes: Receiver<Instant>,
}

impl Watcher {
    /// It watches their folders, since many editors save by putting a new file in the old one's
    /// place. With `any_world`, every world file there counts too.
    pub fn new<'a>(paths: impl Iterator<Item = &'a Path>, any_world: bool) -> notify::Result<Self> {
        let whole = |path| files::real_path(path).unwrap_or_else(|| files::absolute(path));
        let paths: Vec<_> = paths.map(whole).collect();
        let ((sender, changes), watched) = (channel(), paths.clone());
        let counts = move |path: &PathBuf| {
            watched.contains(path) || any_world && path.extension().is_some_and(|end| end == "wgsl")
        };
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if event
                    .is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(&counts))
                {
                    sender.send(Instant::now()).ok();
                }
            })?;
        for folder in paths.iter().filter_map(|path| path.parent()) {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(Self { _watching: watcher, changes })
    }

    /// Since the last call.
    pub fn last_change(&self) -> Option<Instant> {
        self.changes.try_iter().last()
    }
}
