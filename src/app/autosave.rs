//! Snapshots that are kept without being asked for. A run's saves replace only its own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::{Instant, SystemTime};

use super::session::Progress;
use crate::error::Result;
use crate::files;
use crate::simulation::Snapshot;

const PREFIX: &str = "autosave-";
const KEPT_PER_RUN: usize = 3;
/// A save expires at this age, unless it is among the newest.
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);
const KEPT_AT_ANY_AGE: usize = 12;

#[derive(Clone, Debug)]
pub struct AutosaveOptions {
    /// With none, there are no autosaves.
    pub folder: Option<PathBuf>,
    /// With zero, none is written.
    pub every: Duration,
}

/// Tells runs apart, even those of one scenario and seed, in any window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunId(u32);

impl RunId {
    pub fn fresh() -> Self {
        Self(rand::random())
    }
}

/// An autosave on disk, as its name and date describe it.
pub struct SavedRun {
    pub path: PathBuf,
    pub preset: String,
    pub seed: String,
    /// The saves of teem 0.1 have none.
    pub run: Option<RunId>,
    pub step: u64,
    pub age: Duration,
}

impl SavedRun {
    fn of((path, modified): (PathBuf, SystemTime), now: SystemTime) -> Option<Self> {
        let name = path.file_name()?.to_str()?.strip_prefix(PREFIX)?.strip_suffix(".teem")?;
        let (name, step) = name.rsplit_once("-step")?;
        let (preset, seed) = name.rsplit_once("-seed")?;
        let (seed, run) = match seed.split_once("-run") {
            Some((seed, run)) => (seed, Some(RunId(u32::from_str_radix(run, 16).ok()?))),
            None => (seed, None),
        };
        let age = now.duration_since(modified).unwrap_or_default();
        let (preset, seed, step) = (preset.to_owned(), seed.to_owned(), step.parse().ok()?);
        Some(Self { path, preset, seed, run, step, age })
    }
}

pub struct Autosave {
    options: AutosaveOptions,
    /// The newest on disk.
    pub latest: Option<PathBuf>,
    pub run: RunId,
    /// How far the run had got when it began or was last saved. With none, a save is owed.
    pub saved: Option<Progress>,
    saved_at: Instant,
}

impl Autosave {
    pub fn new(options: AutosaveOptions, start: Progress) -> Self {
        let saves = options.folder.as_deref().map(newest_first).unwrap_or_default();
        if !options.every.is_zero() {
            saves.iter().skip(KEPT_AT_ANY_AGE).filter(|save| save.age > KEPT_FOR).for_each(delete);
        }
        let latest = saves.into_iter().next().map(|save| save.path);
        Self { options, latest, run: RunId::fresh(), saved: Some(start), saved_at: Instant::now() }
    }

    /// Another run takes over. With no `start`, it is worth a save as it is.
    pub fn restart(&mut self, start: Option<Progress>) {
        (self.run, self.saved, self.saved_at) = (RunId::fresh(), start, Instant::now());
    }

    /// Whether the interval has passed, and the run has changed in it.
    pub fn is_due(&self, progress: Progress) -> bool {
        self.saved_at.elapsed() >= self.options.every && self.is_behind(progress)
    }

    /// Whether autosaves are on, and the run has changed since its last.
    pub fn is_behind(&self, progress: Progress) -> bool {
        let is_on = self.options.folder.is_some() && !self.options.every.is_zero();
        is_on && self.saved != Some(progress)
    }

    /// The folder to save in, unless there is nothing new to save. The save then counts as made.
    pub fn claim(&mut self, progress: Progress) -> Option<PathBuf> {
        let folder = self.options.folder.clone().filter(|_| self.is_behind(progress))?;
        (self.saved, self.saved_at) = (Some(progress), Instant::now());
        Some(folder)
    }

    /// The last save of each run on disk, newest first.
    pub fn saved_runs(&self) -> Vec<SavedRun> {
        let mut saves = self.options.folder.as_deref().map(newest_first).unwrap_or_default();
        let mut seen = HashSet::new();
        saves.retain(|save| save.run.is_none_or(|run| seen.insert(run.0)));
        saves
    }

    /// Moves an autosave that was refused to where nothing deletes it.
    pub fn set_aside(&mut self, path: &Path) -> Result<PathBuf> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let place = super::saving::unused_name(&path.with_file_name("kept"), &stem, "teem");
        let kept = files::set_aside(path, &place)?;
        self.latest = self.saved_runs().into_iter().next().map(|save| save.path);
        Ok(kept)
    }
}

fn newest_first(folder: &Path) -> Vec<SavedRun> {
    let (listed, now) = (files::list(folder).into_iter().flatten(), SystemTime::now());
    // A page also lists those that were set aside.
    let listed = listed.filter(|(path, _)| path.parent() == Some(folder));
    let mut saves: Vec<_> = listed.filter_map(|file| SavedRun::of(file, now)).collect();
    saves.sort_by_key(|save| (save.age, std::cmp::Reverse(save.step)));
    saves
}

fn delete(save: &SavedRun) {
    // Another window may have been first.
    files::remove(&save.path).ok();
}

/// Writes an autosave, and only then deletes the run's oldest.
pub async fn write(folder: &Path, run: RunId, snapshot: &Snapshot) -> Result<PathBuf> {
    files::create_folder(folder)?;
    let Snapshot { scenario, step, .. } = snapshot;
    let (preset, seed) = (scenario.preset.replace('/', "-"), scenario.seed.unwrap_or(0));
    let name = format!("{PREFIX}{preset}-seed{seed}-run{:08x}-step{step:012}.teem", run.0);
    let path = folder.join(name);
    snapshot.save(&path)?;
    files::settle(&path).await?;

    let saves = newest_first(folder);
    let older = saves.iter().filter(|save| save.run == Some(run) && save.path != path);
    older.skip(KEPT_PER_RUN - 1).for_each(delete);
    // Where room is short, the last save of each run outlasts all the others.
    let (mut seen, mut bytes) = (HashSet::new(), 0);
    let (last, earlier): (Vec<_>, Vec<_>) =
        saves.iter().partition(|save| save.run.is_none_or(|run| seen.insert(run.0)));
    for save in last.into_iter().chain(earlier) {
        let length = files::length(&save.path).unwrap_or(0);
        match files::MAX_AUTOSAVED_BYTES.is_none_or(|most| bytes + length <= most)
            || save.path == path
        {
            true => bytes += length,
            false => delete(save),
        }
    }
    Ok(path)
}
