//! The files that the window follows and writes, and the work on them that is under way.

use std::path::PathBuf;

use super::autosave::Autosave;
use super::creature_file::Kept;
use super::saving::MapRequest;
use super::watched::Watched;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::scenario::{Lattices, RunLink, Scenario};
use crate::simulation::Source;

/// What a job has done. One that could not write its file fails, unless that is an autosave.
pub enum FileOutcome {
    Saved(PathBuf),
    /// A preset from Explore, and the command that draws it.
    Starred(PathBuf, String),
    /// A file that was read, and whether it is an autosave.
    Opened(PathBuf, Result<Box<Source>>, bool),
    /// One to drop into the world.
    Creature(Result<Kept>),
    /// One that fits its lattice.
    Map(Lattices),
    MapQuestion(MapRequest),
    /// A map that is of no use to this world.
    Refused(Error),
    Autosaved(Result<PathBuf>),
    /// A world from the browser.
    Chosen(Box<Scenario>),
    Linked(Box<RunLink>),
    /// One from the shelf, for the middle of the picture.
    Dropped(Kept),
    /// A PNG file, for the record of this name in the store.
    Picture(String, Vec<u8>),
    /// The open file has changed, and its world has been compiled ahead.
    Edited,
    /// With the key of the editor's document.
    Written(String, Written),
}

/// What has become of the editor's text.
pub enum Written {
    Refused(Error),
    /// The running scenario with it, for a world that has no file.
    Rules(Box<Scenario>),
    Saved(String),
    /// It was not saved, because the file holds this.
    Rival(String),
    /// With the running rules, as a scenario that names the new file.
    SavedAs(Box<Scenario>, String),
}

pub struct Files {
    /// Where screenshots, videos and timings go.
    pub folder: PathBuf,
    pub watched: Option<Watched>,
    pub autosave: Autosave,
    /// Each with what the user is told while it lasts, if anything.
    pub jobs: Vec<(Job<FileOutcome>, Option<String>)>,
}

impl Files {
    pub fn new(autosave: Autosave) -> Self {
        Self { folder: PathBuf::new(), watched: None, autosave, jobs: Vec::new() }
    }

    pub fn tasks(&self) -> impl Iterator<Item = &str> {
        self.jobs.iter().filter_map(|(_, task)| task.as_deref())
    }

    /// The outcome of a job that has ended.
    pub fn poll(&mut self) -> Option<Result<FileOutcome>> {
        let mut jobs = self.jobs.iter_mut().enumerate();
        let (index, outcome) = jobs.find_map(|(index, (job, _))| Some((index, job.poll()?)))?;
        self.jobs.remove(index);
        Some(outcome)
    }

    /// Waits for all the jobs, and fails if a file could not be written.
    pub async fn finish(&mut self) -> Result<()> {
        let mut outcomes = Vec::new();
        for (mut job, _) in self.jobs.drain(..) {
            outcomes.extend(job.finish().await);
        }
        outcomes.into_iter().try_for_each(|outcome| match outcome? {
            FileOutcome::Autosaved(written) => written.map(drop),
            _ => Ok(()),
        })
    }
}
