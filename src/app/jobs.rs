//! Work that would hold up a frame, done on other threads.

use std::path::PathBuf;
use std::thread::JoinHandle;

use crate::error::{Error, Result};
use crate::simulation::Source;

pub enum Outcome {
    Report(Result<String>),
    /// A file that was read, and whether it is an autosave.
    Opened(PathBuf, Result<Box<Source>>, bool),
    Autosaved(Result<PathBuf>),
}

/// One result that is on its way.
pub struct Job<T>(Option<JoinHandle<T>>);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(work)))
    }

    /// The result, the first time that it is asked for after it is ready.
    pub fn poll(&mut self) -> Option<T> {
        self.0.take_if(|thread| thread.is_finished())?.join().ok()
    }

    pub fn wait(&mut self) -> Option<T> {
        self.0.take()?.join().ok()
    }

    pub fn is_pending(&self) -> bool {
        self.0.is_some()
    }
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

#[derive(Default)]
pub struct Jobs(Vec<Job<Outcome>>);

impl Jobs {
    pub fn start(&mut self, work: impl FnOnce() -> Outcome + Send + 'static) {
        self.0.push(Job::start(work));
    }

    pub fn finished(&mut self) -> Vec<Outcome> {
        let outcomes = self.0.iter_mut().filter_map(Job::poll).collect();
        self.0.retain(Job::is_pending);
        outcomes
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Waits for all of them, and fails if a file could not be written.
    pub fn finish(&mut self) -> Result<()> {
        let outcomes: Vec<_> = self.0.drain(..).filter_map(|mut job| job.wait()).collect();
        outcomes.into_iter().try_for_each(|outcome| match outcome {
            Outcome::Report(Err(error)) | Outcome::Autosaved(Err(error)) => Err::<_, Error>(error),
            _ => Ok(()),
        })
    }
}
