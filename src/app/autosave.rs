//! A few recent snapshots, kept without being asked for.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::simulation::Snapshot;

const PREFIX: &str = "autosave-";
/// So that a new run does not push out the last save of an old one.
const KEPT_PER_RUN: usize = 3;
const KEPT_IN_ALL: usize = 12;

#[derive(Clone, Debug)]
pub struct AutosaveOptions {
    /// With none, there are no autosaves.
    pub folder: Option<PathBuf>,
    /// With zero, none is written.
    pub every: Duration,
}

pub struct Autosave {
    options: AutosaveOptions,
    /// The newest on disk.
    pub latest: Option<PathBuf>,
    /// Whether this run has been saved, and so is worth saving again at the end.
    has_saved: bool,
    last: (Instant, u64),
}

impl Autosave {
    pub fn new(options: AutosaveOptions, step: u64) -> Self {
        let latest = options.folder.as_deref().and_then(|f| newest_first(f).into_iter().next());
        Self { options, latest, has_saved: false, last: (Instant::now(), step) }
    }

    /// Another run takes over.
    pub fn restart(&mut self, step: u64) {
        (self.has_saved, self.last) = (false, (Instant::now(), step));
    }

    /// The folder to save in, if a save is due. It then counts as made.
    pub fn due(&mut self, step: u64, is_leaving: bool) -> Option<PathBuf> {
        let (every, (at, saved_step)) = (self.options.every, self.last);
        let is_time = at.elapsed() >= every || (is_leaving && self.has_saved);
        if every.is_zero() || step == saved_step || !is_time {
            return None;
        }
        (self.has_saved, self.last) = (true, (Instant::now(), step));
        self.options.folder.clone()
    }

    /// Moves an autosave that was refused to where rotation never deletes it.
    pub fn set_aside(&mut self, path: &Path) -> Result<PathBuf> {
        let kept = path.with_file_name("kept");
        std::fs::create_dir_all(&kept).map_err(Error::file(&kept))?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let kept = super::documents::unused_name(&kept, &stem, "teem");
        std::fs::rename(path, &kept).map_err(Error::file(path))?;
        self.latest = path.parent().and_then(|folder| newest_first(folder).into_iter().next());
        Ok(kept)
    }
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let dated = entries.filter_map(|e| Some((e.metadata().ok()?.modified().ok()?, e.path())));
    let is_autosave = |path: &Path| name(path).starts_with(PREFIX) && name(path).ends_with(".teem");
    let mut saves: Vec<_> = dated.filter(|(_, path)| is_autosave(path)).collect();
    saves.sort();
    saves.into_iter().rev().map(|(_, path)| path).collect()
}

/// Writes an autosave, and only then deletes the oldest.
pub fn write(folder: &Path, snapshot: &Snapshot) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
    let (preset, seed) = (snapshot.scenario.preset.replace('/', "-"), snapshot.scenario.seed);
    let run = format!("{PREFIX}{preset}-seed{}-step", seed.unwrap_or(0));
    let path = folder.join(format!("{run}{:012}.teem", snapshot.step));
    snapshot.save(&path)?;

    let others = newest_first(folder).into_iter().filter(|other| *other != path);
    let (own, foreign): (Vec<_>, Vec<_>) = others.partition(|other| name(other).starts_with(&run));
    let surplus = own.iter().skip(KEPT_PER_RUN - 1);
    for old in surplus.chain(foreign.iter().skip(KEPT_IN_ALL - KEPT_PER_RUN)) {
        // Another window may have been first.
        std::fs::remove_file(old).ok();
    }
    Ok(path)
}
