//! The runs that this window has replaced or branched from, held in memory so that they can be got back.

use std::collections::VecDeque;
use std::sync::Arc;

use super::autosave::RunId;
use super::watched::Watched;
use crate::render::Camera;
use crate::scenario::Events;
use crate::simulation::{Origin, Snapshot, Source};

const MAX_RUNS: usize = 10;
/// The run that was left last is held whatever its size.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone)]
pub struct EarlierRun {
    pub id: RunId,
    pub trunk: RunId,
    pub snapshot: Arc<Snapshot>,
    /// With its past events in the snapshot, it can be rewound as before.
    pub origin: Origin,
    pub camera: Camera,
    pub watched: Option<Watched>,
    /// What it took on the GPU, which is more than its snapshot does.
    pub bytes: u64,
    /// Whether an undo left it, so that another undo must not return to it.
    pub is_undone: bool,
}

/// What an undo left, for a redo to return to.
pub struct Undone {
    pub run: RunId,
    /// After a gesture, the run's events and its last step. They replay it if it is not held.
    pub replay: Option<(Events, u64)>,
}

/// They outlive a GPU that fails.
#[derive(Default)]
pub struct EarlierRuns {
    /// In the order in which going back meets them.
    pub runs: VecDeque<EarlierRun>,
    /// The next to redo is last.
    pub undone: Vec<Undone>,
    /// The run before the present one, until that is known to work.
    pub fallback: Option<EarlierRun>,
}

impl EarlierRuns {
    /// What to start from, if the present run has failed before it got going.
    pub fn fallback_source(&self) -> Option<Source> {
        self.fallback.as_ref().map(|run| Source::Saved((*run.snapshot).clone()))
    }

    /// Puts `run` first in line.
    pub fn push(&mut self, run: EarlierRun) {
        self.runs.push_front(run);
        // The shortest goes first, so that a burst of restarts cannot push out a long run.
        while (self.runs.len() > MAX_RUNS
            || self.runs.iter().map(|run| run.bytes).sum::<u64>() > MAX_BYTES)
            && let Some(shortest) = (1..self.runs.len()).min_by_key(|i| self.runs[*i].snapshot.step)
        {
            self.runs.remove(shortest);
        }
    }

    /// The run with this id, or else the next in line.
    pub fn chosen(&self, id: Option<RunId>) -> Option<&EarlierRun> {
        self.runs.iter().find(|run| id.map_or(!run.is_undone, |id| run.id == id))
    }

    pub fn find(&self, id: RunId) -> Option<&EarlierRun> {
        self.runs.iter().find(|run| run.id == id)
    }

    pub fn remove(&mut self, id: RunId) {
        self.runs.retain(|run| run.id != id);
    }
}
