//! Runs futures on threads, which sleep in the GPU's driver while they wait for it.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::thread::JoinHandle;
use std::time::Duration;

use crate::error::{Error, Result};

thread_local! {
    static OWED: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
}

/// For a future that is about to be pending: what the thread must do before it is polled again.
pub fn meanwhile(work: impl FnOnce() + 'static) {
    OWED.set(Some(Box::new(work)));
}

pub trait Wait: Future + Sized {
    /// Runs a future to its end on this thread.
    fn wait(self) -> Self::Output {
        let mut future = pin!(self);
        pollster::block_on(poll_fn(|context| {
            let polled = future.as_mut().poll(context);
            if let Some(work) = OWED.take() {
                work();
                // A device that has failed runs no callback.
                context.waker().wake_by_ref();
            }
            polled
        }))
    }
}

impl<F: Future> Wait for F {}

pub struct Task<T>(std::io::Result<JoinHandle<Result<T>>>);

impl<T> Task<T> {
    pub fn start(work: impl AsyncFnOnce() -> Result<T> + Send + 'static) -> Self
    where
        T: Send + 'static,
    {
        Self(std::thread::Builder::new().name("job".into()).spawn(move || work().wait()))
    }

    pub fn is_done(&self) -> bool {
        self.0.as_ref().map_or(true, JoinHandle::is_finished)
    }

    pub async fn until_done(&self) {}

    /// On a desktop this also waits for a task that is not done.
    pub fn join(self) -> Result<T> {
        match self.0.map(JoinHandle::join) {
            Ok(Ok(result)) => result,
            Ok(Err(_)) => Err(Error::failed("a thread ended unexpectedly")),
            Err(cause) => Err(Error::failed(format!("cannot start a thread: {cause}"))),
        }
    }
}

/// It holds up the thread, so it is for a task.
pub async fn sleep(length: Duration) {
    std::thread::sleep(length);
}

/// Lets frames in between the parts of a long task, as a thread does by itself.
pub async fn breathe() {}

/// The CPU time that this thread has taken.
pub fn cpu_ms() -> Result<f64> {
    let now = cpu_time::ThreadTime::try_now();
    let now = now.map_err(|cause| Error::failed(format!("no CPU clock: {cause}")))?;
    Ok(now.as_duration().as_secs_f64() * 1e3)
}
