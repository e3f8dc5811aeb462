//! The question for a path, with what is to be saved there. That holds the moment at which it was
//! asked for, however long the answer takes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::export::Clip;
use crate::files;
use crate::job::Job;
use crate::maps::Map;
use crate::platform::window;
use crate::scenario::Scenario;
use crate::simulation::{History, PlayedRun, Snapshot};

/// On Linux a chooser that is missing answers like one that was cancelled.
const NOTHING_CHOSEN: &str = "No file was chosen. If no chooser opened, type the path, or install a desktop portal or zenity.";

pub const MAP_ENDINGS: [&str; 5] = ["png", "tif", "tiff", "asc", "npy"];

/// A name in `folder` that nothing has yet.
pub fn unused_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let dot = if extension.is_empty() { "" } else { "." };
    let named = |copy: u32| match copy {
        1 => folder.join(format!("{stem}{dot}{extension}")),
        _ => folder.join(format!("{stem}-{copy}{dot}{extension}")),
    };
    (1..u32::MAX).map(named).find(|path| !files::exists(path)).unwrap_or_default()
}

/// Filled as soon as the steps under way are done.
pub type PendingSnapshot = Arc<OnceLock<Snapshot>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveScenario,
    SaveSettings,
    SaveCreature,
    SaveSnapshot,
    SaveWorld,
    ExportVideo,
    ExportGraphs,
}

pub enum Contents {
    Scenario(Box<PlayedRun>),
    Settings(Box<Scenario>),
    /// As a table.
    Creature(String),
    /// The editor's text.
    World,
    Video(Box<Clip>),
    Snapshot(PendingSnapshot),
    Graphs(Box<History>),
}

/// A question for the lattice that a map goes into.
pub struct MapRequest {
    pub map: Map,
    /// Those of the world.
    pub lattices: Vec<String>,
    pub resamples: bool,
    /// Why the last try failed.
    pub trouble: Option<String>,
}

/// A question for a path. It can be typed, because not every desktop has a file chooser.
pub struct PathRequest {
    pub purpose: Purpose,
    pub text: String,
    pub chooser: Option<Job<Option<PathBuf>>>,
    /// Why the last answer was of no use.
    pub trouble: Option<String>,
    /// With none, the file is to be opened.
    pub contents: Option<Contents>,
}

impl PathRequest {
    pub fn browse(&mut self) {
        let endings = [&crate::platform::OPENED_ENDINGS[..], &MAP_ENDINGS].concat();
        let name = Path::new(&self.text).file_name().unwrap_or_default().to_string_lossy();
        let choose =
            window::choose_file((self.purpose != Purpose::Open).then_some(&name), &endings);
        self.chooser = Some(Job::start(async move |_| Ok(choose().await)));
    }

    /// The path that was chosen, once.
    pub fn poll(&mut self) -> Option<PathBuf> {
        let answer = self.chooser.as_mut()?.poll()?;
        self.chooser = None;
        self.trouble = match &answer {
            Ok(None) if cfg!(target_os = "linux") => Some(NOTHING_CHOSEN.to_owned()),
            Ok(_) => None,
            Err(error) => Some(error.to_string()),
        };
        answer.ok()?
    }
}
