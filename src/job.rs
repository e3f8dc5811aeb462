//! Work in the background, which can be cancelled.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::platform::Task;

/// Dropping a job cancels it without waiting.
pub struct Job<T> {
    task: Option<Task<T>>,
    cancel: Cancel,
}

impl<T> Job<T> {
    pub fn start(work: impl AsyncFnOnce(&Cancel) -> Result<T> + Send + 'static) -> Self
    where
        T: Send + 'static,
    {
        let cancel = Cancel::default();
        let theirs = cancel.clone();
        Self { task: Some(Task::start(async move || work(&theirs).await)), cancel }
    }

    /// Asks the work to stop. It may still have a result.
    pub fn cancel(&self) {
        self.cancel.request();
    }

    /// The result, once, when it is there.
    pub fn poll(&mut self) -> Option<Result<T>> {
        self.task.take_if(|task| task.is_done()).map(Task::join)
    }

    /// Waits for the result, unless it has been taken.
    pub async fn finish(&mut self) -> Option<Result<T>> {
        self.task.as_ref()?.until_done().await;
        self.task.take().map(Task::join)
    }

    /// Cancels it, and waits if it has a thread. A driver may crash if the process ends while a
    /// thread is inside it.
    pub fn abandon(&mut self) {
        self.cancel();
        self.task.take().map(Task::join);
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}
