//! The slow parts of a request on a large world, done on another thread while the window goes on
//! answering: reading the world back, founding the next one, and fitting a population to the GPU.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use crate::error::Result;
use crate::job::Job;
use crate::measure::fitting::Fitting;
use crate::scenario::Scenario;
use crate::simulation::{Origin, Simulation, Snapshot};

/// A world with room for fewer agents is founded or read within a few frames.
const LARGE: u32 = 100_000;

pub fn is_large(scenario: &Scenario) -> bool {
    scenario.blueprint().is_ok_and(|blueprint| blueprint.agents().capacity >= LARGE)
}

/// Work that the user is told about. Clones share its name.
#[derive(Clone)]
pub struct Task {
    name: Arc<Mutex<String>>,
    started: Instant,
}

impl Task {
    pub fn new(name: impl ToString) -> Self {
        Self { name: Arc::new(name.to_string().into()), started: Instant::now() }
    }

    pub fn name(&self) -> String {
        self.name.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn rename(&self, name: impl ToString) {
        *self.name.lock().unwrap_or_else(PoisonError::into_inner) = name.to_string();
    }

    pub fn seconds(&self) -> f32 {
        self.started.elapsed().as_secs_f32()
    }
}

/// What has been done ahead. A request does for itself whatever is missing.
#[derive(Default)]
pub struct Prepared {
    pub snapshot: Option<Result<Snapshot>>,
    pub founded: Option<Result<(Simulation, Origin)>>,
    pub fitting: Option<Result<Fitting>>,
}

/// At most one request at a time, which goes with its work and comes back with it.
pub struct Groundwork<O> {
    job: Job<(O, Prepared)>,
    task: Task,
}

impl<O: Send + 'static> Groundwork<O> {
    pub fn new() -> Self {
        Self { job: Job::default(), task: Task::new("") }
    }

    pub fn start(&mut self, request: O, work: impl FnOnce(&O, &Task) -> Prepared + Send + 'static) {
        self.task = Task::new("Reading the world back");
        let task = self.task.clone();
        self.job = Job::start(move |_| {
            let prepared = work(&request, &task);
            Ok((request, prepared))
        });
    }

    pub fn task(&self) -> Option<&Task> {
        self.job.is_pending().then_some(&self.task)
    }

    pub fn poll(&mut self) -> Option<Result<(O, Prepared)>> {
        self.job.poll()
    }

    pub fn wait(&mut self) -> Option<Result<(O, Prepared)>> {
        self.job.wait()
    }
}
