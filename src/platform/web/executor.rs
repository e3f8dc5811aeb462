//! Runs futures in turns on the page's one thread.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_channel::Receiver;

use super::host;
use crate::error::{Error, Result};

/// The browser runs the GPU's callbacks by itself.
pub fn meanwhile(_: impl FnOnce() + 'static) {}

pub struct Task<T> {
    result: Arc<Mutex<Option<Result<T>>>>,
    /// It closes when the work ends.
    running: Receiver<()>,
}

impl<T> Task<T> {
    pub fn start(work: impl AsyncFnOnce() -> Result<T> + 'static) -> Self
    where
        T: 'static,
    {
        let ((is_running, running), result) = (async_channel::bounded(1), Arc::default());
        let task = Self { result: Arc::clone(&result), running };
        wasm_bindgen_futures::spawn_local(async move {
            // The frame that started it is shown first.
            breathe().await;
            let outcome = work().await;
            *result.lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
            drop(is_running);
        });
        task
    }

    pub fn is_done(&self) -> bool {
        self.running.is_closed()
    }

    pub async fn until_done(&self) {
        self.running.recv().await.ok();
    }

    pub fn join(self) -> Result<T> {
        let result = self.result.lock().unwrap_or_else(PoisonError::into_inner).take();
        result.unwrap_or_else(|| Err(Error::failed("the work has not ended")))
    }
}

pub async fn sleep(length: Duration) {
    host::sleep(length.as_secs_f64() * 1e3).await;
}

pub async fn breathe() {
    host::breathe().await;
}

/// A browser does not tell.
pub fn cpu_ms() -> Result<f64> {
    Ok(f64::NAN)
}
