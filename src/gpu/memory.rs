//! The buffers of one simulation on a device, and the only path by which bytes come back.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::buffer::Contents;
use super::{Buffer, Dispatch, Gpu, Kernel};
use crate::error::{Error, Result};

/// Bulk transfers go in pieces of this size, which bounds their staging memory.
const TRANSFER_BYTES: u64 = 32 << 20;
const CANARY: [u8; 64] = [0xa5; 64];

#[derive(Clone)]
pub struct Memory {
    gpu: Gpu,
    buffers: HashMap<Arc<str>, (u64, wgpu::Buffer)>,
    read_back: Arc<AtomicU64>,
}

impl Memory {
    pub fn new(gpu: &Gpu, buffers: &[Buffer]) -> Result<Self> {
        let empty = Self { gpu: gpu.clone(), buffers: HashMap::new(), read_back: Arc::default() };
        let memory = empty.reallocated(buffers)?;
        buffers.iter().try_for_each(|buffer| memory.update(buffer)).map(|()| memory)
    }

    /// Memory for `wanted`, which shares each buffer whose label and size are unchanged.
    /// Uniforms still need an [`Self::update`].
    pub fn reallocated(&self, wanted: &[Buffer]) -> Result<Self> {
        let mut buffers = HashMap::new();
        for buffer in wanted {
            let allocated = match self.buffers.get(&buffer.label) {
                Some((bytes, kept)) if *bytes == buffer.bytes => kept.clone(),
                _ => self.allocate(buffer)?,
            };
            buffers.insert(buffer.label.clone(), (buffer.bytes, allocated));
        }
        Ok(Self { gpu: self.gpu.clone(), buffers, read_back: self.read_back.clone() })
    }

    /// These buffers and `buffer`, which replaces one of its label and another size.
    pub fn plus(&self, buffer: &Buffer) -> Result<Self> {
        let mut memory = self.clone();
        memory.buffers.extend(self.reallocated(std::slice::from_ref(buffer))?.buffers);
        memory.update(buffer).map(|()| memory)
    }

    fn allocate(&self, buffer: &Buffer) -> Result<wgpu::Buffer> {
        let canary = if self.gpu.guarded { CANARY.len() as u64 } else { 0 };
        let mut usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
        if buffer.bytes <= 4096 {
            usage |= Usage::UNIFORM | Usage::INDIRECT;
        }
        let allocated = self.gpu.create(&buffer.label, |device| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some(&buffer.label),
                size: buffer.bytes + canary,
                usage,
                mapped_at_creation: false,
            })
        })?;
        if self.gpu.guarded {
            if let Contents::Scratch = buffer.contents {
                self.gpu.queue.write_buffer(&allocated, 0, &vec![0xd7; buffer.bytes as usize]);
            }
            self.gpu.queue.write_buffer(&allocated, buffer.bytes, &CANARY);
        }
        Ok(allocated)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn get(&self, buffer: &Buffer) -> Result<&wgpu::Buffer> {
        let found = self.buffers.get(&buffer.label).map(|(_, allocated)| allocated);
        found.ok_or_else(|| Error::gpu(format!("the buffer `{}` is not allocated", buffer.label)))
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.values().map(|(bytes, _)| bytes).sum()
    }

    /// Every byte that has come back from the GPU.
    pub fn bytes_read_back(&self) -> u64 {
        self.read_back.load(Ordering::Relaxed)
    }

    /// Gives a uniform its described contents, from the next submit on.
    pub fn update(&self, buffer: &Buffer) -> Result<()> {
        match &buffer.contents {
            Contents::Given(bytes) => self.write(buffer, bytes),
            Contents::Zeroed | Contents::Scratch => Ok(()),
        }
    }

    /// Overwrites the start of a buffer, before the next submit.
    pub fn write<T: Pod>(&self, buffer: &Buffer, items: &[T]) -> Result<()> {
        let pieces = bytemuck::cast_slice::<T, u8>(items).chunks(TRANSFER_BYTES as usize);
        for (piece, offset) in pieces.zip((0..).step_by(TRANSFER_BYTES as usize)) {
            if offset > 0 {
                self.flush()?;
            }
            self.gpu.queue.write_buffer(self.get(buffer)?, offset, piece);
        }
        Ok(())
    }

    /// Waits for all writes and submits, which frees their staging memory.
    pub fn flush(&self) -> Result<()> {
        self.gpu.wait(Some(self.gpu.queue.submit([])))
    }

    /// Waits for the GPU and reads the first `count` items of a buffer.
    pub fn read<T: Pod>(&self, buffer: &Buffer, count: usize) -> Result<Vec<T>> {
        let mut items = vec![T::zeroed(); count];
        self.read_into(self.get(buffer)?, 0, bytemuck::cast_slice_mut(&mut items))?;
        Ok(items)
    }

    /// Waits for the GPU and reads a buffer that holds one `T`.
    pub fn read_one<T: Pod>(&self, buffer: &Buffer) -> Result<T> {
        let mut item = T::zeroed();
        self.read_into(self.get(buffer)?, 0, bytemuck::bytes_of_mut(&mut item))?;
        Ok(item)
    }

    pub fn read_into(&self, source: &wgpu::Buffer, mut offset: u64, out: &mut [u8]) -> Result<()> {
        let mut staging = Staging::new(self, (out.len() as u64).min(TRANSFER_BYTES))?;
        for piece in out.chunks_mut(TRANSFER_BYTES as usize) {
            let mut encoder = self.gpu.encoder();
            staging.copy(&mut encoder, source, offset, piece.len() as u64);
            staging.submit(encoder);
            staging.take(|bytes| piece.copy_from_slice(bytes))?;
            offset += piece.len() as u64;
        }
        Ok(())
    }

    /// Compiles and submits kernels that run once.
    pub fn run<'a>(&self, kernels: impl IntoIterator<Item = &'a Kernel>) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        Dispatch::record_all(&Dispatch::all(self, kernels)?, &mut encoder);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }

    /// Runs `kernels` on empty buffers, then zeroes again those of `buffers` that start so.
    /// Some drivers compile a shader at its first use, which would count as the first step's time.
    pub fn rehearse<'a>(
        &self,
        kernels: impl IntoIterator<Item = &'a Kernel>,
        buffers: &[Buffer],
    ) -> Result<()> {
        self.run(kernels.into_iter().flat_map(Kernel::variants))?;
        let mut encoder = self.gpu.encoder();
        for buffer in buffers.iter().filter(|buffer| matches!(buffer.contents, Contents::Zeroed)) {
            encoder.clear_buffer(self.get(buffer)?, 0, Some(buffer.bytes));
        }
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }

    /// On a guarded device, fails if a kernel wrote past the end of a buffer.
    pub fn check_canaries(&self) -> Result<()> {
        for (label, (bytes, buffer)) in self.buffers.iter().filter(|_| self.gpu.guarded) {
            let mut found = [0; CANARY.len()];
            self.read_into(buffer, *bytes, &mut found)?;
            if found != CANARY {
                return Err(Error::gpu(format!("a kernel wrote past the end of `{label}`")));
            }
        }
        Ok(())
    }
}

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
        let buffer = memory.gpu.create("a readback buffer", |device| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size: bytes.max(4),
                usage: Usage::MAP_READ | Usage::COPY_DST,
                mapped_at_creation: false,
            })
        })?;
        Ok(Self {
            gpu: memory.gpu.clone(),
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
