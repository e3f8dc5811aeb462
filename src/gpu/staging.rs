//! The only path by which bytes come back from the GPU.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::memory::{CANARY, TRANSFER_BYTES};
use super::{Array, Gpu, Memory};
use crate::error::{Error, Result};

/// A reusable buffer that brings the results of one submit back without blocking.
pub struct Staging {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    filled: u64,
    submitted: Option<wgpu::SubmissionIndex>,
    submitted_at: Instant,
    mapped: Arc<OnceLock<bool>>,
    read_back: Arc<AtomicU64>,
}

impl Staging {
    pub fn new(memory: &Memory, bytes: u64) -> Result<Self> {
        let buffer = memory.gpu().create("a readback buffer", |device| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size: bytes.max(4),
                usage: Usage::MAP_READ | Usage::COPY_DST,
                mapped_at_creation: false,
            })
        })?;
        Ok(Self {
            gpu: memory.gpu().clone(),
            buffer,
            filled: 0,
            submitted: None,
            submitted_at: Instant::now(),
            mapped: Arc::default(),
            read_back: memory.read_back.clone(),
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

    /// Submits `encoder`, into which at least one copy has been recorded.
    pub fn submit(&mut self, encoder: wgpu::CommandEncoder) {
        self.submitted_at = Instant::now();
        self.submitted = Some(self.gpu.queue.submit([encoder.finish()]));
        self.mapped = Arc::default();
        let mapped = self.mapped.clone();
        self.buffer.map_async(wgpu::MapMode::Read, ..self.filled, move |result| {
            mapped.get_or_init(|| result.is_ok());
        });
    }

    /// The wall-clock time since the last submit.
    pub fn age_ms(&self) -> f64 {
        self.submitted_at.elapsed().as_secs_f64() * 1e3
    }

    /// Whether [`Self::take`] would return at once.
    pub fn is_ready(&self) -> Result<bool> {
        self.gpu.poll()?;
        Ok(self.mapped.get().is_some())
    }

    /// Waits for the submit, shows its bytes to `read`, and frees the buffer for the next.
    pub fn take<T>(&mut self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.gpu.wait(self.submitted.take())?;
        // Another thread's poll may be the one that runs our callback, so it can come a moment later.
        let failed = || self.gpu.give_up("the GPU's results could not be read back");
        if !self.mapped.wait() {
            return Err(failed());
        }
        let filled = std::mem::take(&mut self.filled);
        let result = read(&self.buffer.get_mapped_range(..filled).map_err(|_| failed())?);
        self.buffer.unmap();
        self.read_back.fetch_add(filled, Ordering::Relaxed);
        Ok(result)
    }
}

impl Memory {
    /// Waits for the GPU and reads the first `count` items of a buffer.
    pub fn read<T: Pod>(&self, array: &Array<T>, count: usize) -> Result<Vec<T>> {
        let mut items = vec![T::zeroed(); count];
        self.read_into(self.get(array)?, 0, bytemuck::cast_slice_mut(&mut items))?;
        Ok(items)
    }

    /// Waits for the GPU and reads a buffer that holds one `T`.
    pub fn read_one<T: Pod>(&self, array: &Array<T>) -> Result<T> {
        Ok(self.read(array, 1)?[0])
    }

    pub fn read_into(&self, source: &wgpu::Buffer, mut offset: u64, out: &mut [u8]) -> Result<()> {
        let mut staging = Staging::new(self, (out.len() as u64).min(TRANSFER_BYTES))?;
        for piece in out.chunks_mut(TRANSFER_BYTES as usize) {
            let mut encoder = self.gpu().encoder();
            staging.copy(&mut encoder, source, offset, piece.len() as u64);
            staging.submit(encoder);
            staging.take(|bytes| piece.copy_from_slice(bytes))?;
            offset += piece.len() as u64;
        }
        Ok(())
    }

    /// On a guarded device, fails if a kernel wrote past the end of a buffer.
    pub fn check_canaries(&self) -> Result<()> {
        for (label, buffer, end) in self.guarded_ends() {
            let mut found = [0; CANARY.len()];
            self.read_into(buffer, end, &mut found)?;
            if found != CANARY {
                return Err(Error::gpu(format!("a kernel wrote past the end of `{label}`")));
            }
        }
        Ok(())
    }
}
