//! Turns wgpu's callbacks into futures.
//!
//! A browser runs the callbacks by itself. Elsewhere they run only while the device is polled, so
//! a future that is pending has its executor do that.

use std::future::poll_fn;
use std::sync::{Arc, OnceLock};
use std::task::Poll;

use atomic_waker::AtomicWaker;
use wgpu::SubmissionIndex;

use super::Gpu;
use crate::error::Result;
use crate::platform;

/// A failure becomes the device's fault, which the future then finds.
#[expect(clippy::disallowed_methods, reason = "only a desktop's executor calls it")]
fn block_until_done(gpu: &Gpu, submission_index: Option<SubmissionIndex>) {
    let (timeout, seconds) = (Some(gpu.patience), gpu.patience.as_secs());
    let Err(error) = gpu.device.poll(wgpu::PollType::Wait { submission_index, timeout }) else {
        return;
    };
    // A submit to a lost device fails quietly, and only the next poll reports the loss.
    gpu.poll().ok();
    gpu.give_up(match error {
        wgpu::PollError::Timeout => format!("the GPU did not finish its work within {seconds} s"),
        _ => "the GPU was lost: it takes no more work".to_owned(),
    });
}

/// A value that a callback gives once.
pub struct Signal<T> {
    value: OnceLock<T>,
    waker: AtomicWaker,
}

impl<T: Clone> Signal<T> {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { value: OnceLock::new(), waker: AtomicWaker::new() })
    }

    pub fn give(&self, value: T) {
        self.value.get_or_init(|| value);
        self.waker.wake();
    }

    pub fn get(&self) -> Option<T> {
        self.value.get().cloned()
    }

    /// The value, which comes when `submit` is done. It fails if the device does.
    pub async fn after(&self, gpu: &Gpu, submit: Option<SubmissionIndex>) -> Result<T> {
        let poll = poll_fn(|context| {
            gpu.check()?;
            self.waker.register(context.waker());
            let Some(value) = self.get() else {
                let (gpu, submit) = (gpu.clone(), submit.clone());
                platform::meanwhile(move || block_until_done(&gpu, submit));
                return Poll::Pending;
            };
            Poll::Ready(Ok(value))
        });
        poll.await
    }
}

impl Gpu {
    /// Submits `commands`, and ends when they and all earlier writes and submits are done.
    pub(crate) async fn finish(&self, commands: Option<wgpu::CommandBuffer>) -> Result<()> {
        let done = Signal::new();
        let callbacks = done.clone();
        self.queue.submit(commands);
        self.queue.on_submitted_work_done(move || callbacks.give(()));
        done.after(self, None).await
    }
}
