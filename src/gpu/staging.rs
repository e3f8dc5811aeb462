//! The only path by which bytes come back from the GPU.

use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::Pod;
use web_time::Instant;
use wgpu::BufferUsages as Usage;

use super::memory::{CANARY, TRANSFER_BYTES};
use super::signal::Signal;
use super::{Array, Buffer, Gpu, Memory, unmapped_buffer};
use crate::error::{Error, Result};

/// A reusable buffer that brings the results of one submit back without blocking.
pub struct Staging {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    filled: u64,
    submitted: Option<wgpu::SubmissionIndex>,
    submitted_at: Instant,
    /// The commands for the next submit's [`Sequel`].
    afterwards: Option<wgpu::CommandEncoder>,
    sequel: Option<Arc<Sequel>>,
    mapped: Arc<Signal<bool>>,
}

/// A second submit, which is sent when the first is done.
struct Sequel {
    unsent: Mutex<Option<Box<dyn FnOnce() -> wgpu::SubmissionIndex + Send>>>,
    sent: Arc<Signal<wgpu::SubmissionIndex>>,
}

impl Sequel {
    fn send(&self) {
        let unsent = self.unsent.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(send) = unsent {
            self.sent.give(send());
        }
    }
}

impl Staging {
    pub fn new(gpu: &Gpu, bytes: u64) -> Result<Self> {
        let buffer = gpu.create("a readback buffer", |device| {
            unmapped_buffer(device, "readback", bytes.max(4), Usage::MAP_READ | Usage::COPY_DST)
        })?;
        Ok(Self {
            gpu: gpu.clone(),
            buffer,
            filled: 0,
            submitted: None,
            submitted_at: Instant::now(),
            afterwards: None,
            sequel: None,
            mapped: Signal::new(),
        })
    }

    /// Appends part of `source` to what comes back.
    pub fn copy(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        offset: u64,
        bytes: u64,
    ) {
        encoder.copy_buffer_to_buffer(source, offset, &self.buffer, self.filled, bytes);
        self.filled += bytes;
    }

    /// Has `encoder` submitted once the next submit is done. Its copies come back with the others.
    pub(super) fn follow_with(&mut self, encoder: wgpu::CommandEncoder) {
        self.afterwards = Some(encoder);
    }

    /// Submits `encoder`. At least one copy has been recorded.
    pub fn submit(&mut self, encoder: wgpu::CommandEncoder) {
        self.submitted_at = Instant::now();
        self.submitted = Some(self.gpu.queue.submit([encoder.finish()]));
        self.mapped = Signal::new();
        let (buffer, filled, mapped) = (self.buffer.clone(), self.filled, self.mapped.clone());
        let map = move || {
            buffer.map_async(wgpu::MapMode::Read, ..filled, move |result| {
                mapped.give(result.is_ok());
            });
        };
        let Some(afterwards) = self.afterwards.take() else { return map() };
        let (queue, commands) = (self.gpu.queue.clone(), afterwards.finish());
        let send = move || {
            let index = queue.submit([commands]);
            map();
            index
        };
        let sequel = Sequel { unsent: Mutex::new(Some(Box::new(send))), sent: Signal::new() };
        // Weakly, or the queue would keep itself alive.
        let sequel = Arc::downgrade(self.sequel.insert(Arc::new(sequel)));
        // If `take` sent it, each would wait behind the submits that have been sent since.
        self.gpu.queue.on_submitted_work_done(move || {
            if let Some(sequel) = sequel.upgrade() {
                sequel.send();
            }
        });
    }

    pub(super) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The wall-clock time since the last submit.
    pub fn age_ms(&self) -> f64 {
        self.submitted_at.elapsed().as_secs_f64() * 1e3
    }

    /// Whether [`Self::take`] would end at once.
    pub fn is_ready(&self) -> Result<bool> {
        self.gpu.poll()?;
        Ok(self.mapped.get().is_some())
    }

    /// Once the submit is done, shows its bytes to `read`, and frees the buffer for the next.
    pub async fn take<T>(&mut self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let mut submit = self.submitted.take();
        if let Some(sequel) = &self.sequel {
            submit = Some(sequel.sent.after(&self.gpu, submit).await?);
        }
        if !self.mapped.after(&self.gpu, submit).await? {
            // A lost device says so only once its queue is empty.
            self.gpu.finish(None).await?;
        }
        self.unload(read)
    }

    /// The same if the submit is done by now.
    pub fn try_take<T>(&mut self, read: impl FnOnce(&[u8]) -> T) -> Result<Option<T>> {
        self.is_ready()?.then(|| self.unload(read)).transpose()
    }

    fn unload<T>(&mut self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.sequel = None;
        let failed = || self.gpu.give_up("the GPU's results could not be read back");
        if self.mapped.get() != Some(true) {
            return Err(failed());
        }
        let filled = std::mem::take(&mut self.filled);
        let result = read(&self.buffer.get_mapped_range(..filled).map_err(|_| failed())?);
        self.buffer.unmap();
        Ok(result)
    }
}

impl Memory {
    /// Reads the first `count` items of a buffer.
    pub async fn read<T: Pod>(&self, array: &Array<T>, count: usize) -> Result<Vec<T>> {
        let mut items = vec![T::zeroed(); count];
        self.read_at(array, 0, bytemuck::cast_slice_mut(&mut items)).await?;
        Ok(items)
    }

    /// Reads a buffer that holds one `T`.
    pub async fn read_one<T: Pod>(&self, array: &Array<T>) -> Result<T> {
        Ok(self.read(array, 1).await?[0])
    }

    /// In a batch, `offset` is within the part of the first replicate that it addresses.
    pub async fn read_at(&self, buffer: &Buffer, offset: u64, out: &mut [u8]) -> Result<()> {
        self.read_into(self.get(buffer)?, self.first_byte(buffer) + offset, out).await
    }

    pub async fn read_into(
        &self,
        source: &wgpu::Buffer,
        mut offset: u64,
        out: &mut [u8],
    ) -> Result<()> {
        let mut staging = Staging::new(self.gpu(), (out.len() as u64).min(TRANSFER_BYTES))?;
        for piece in out.chunks_mut(TRANSFER_BYTES as usize) {
            let mut encoder = self.gpu().encoder();
            staging.copy(&mut encoder, source, offset, piece.len() as u64);
            staging.submit(encoder);
            staging.take(|bytes| piece.copy_from_slice(bytes)).await?;
            self.count_read_back(piece.len());
            offset += piece.len() as u64;
        }
        Ok(())
    }

    /// On a guarded device, fails if a kernel wrote past the end of a buffer.
    pub async fn check_canaries(&self) -> Result<()> {
        for (label, buffer, end) in self.guarded_ends() {
            let mut found = [0; CANARY.len()];
            self.read_into(buffer, end, &mut found).await?;
            if found != CANARY {
                return Err(Error::gpu(format!("a kernel wrote past the end of `{label}`")));
            }
        }
        Ok(())
    }
}
