//! The buffers of one simulation, or of a batch of them, on a device.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::buffer::{Id, Start};
use super::replication::MAX_UNIFORM_BYTES;
use super::{Array, BatchLayout, Buffer, Gpu, Sets};
use crate::error::{Error, Result};

/// Bulk transfers go in pieces of this size, which bounds their staging memory.
pub(super) const TRANSFER_BYTES: u64 = 32 << 20;
pub(super) const CANARY: [u8; 64] = [0xa5; 64];

/// Which of two [`Sets`] is current, once all that has been recorded is done.
#[derive(Clone, Default)]
pub(super) struct Side(Arc<AtomicUsize>);

impl Side {
    pub fn index(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    pub fn swap(&self) {
        self.0.fetch_xor(1, Ordering::Relaxed);
    }
}

/// How all the sets of a memory stood at one moment.
#[derive(Default)]
pub struct Standing(Vec<(Side, usize)>);

impl Standing {
    /// For when the work that was recorded since then has not run.
    pub fn restore(&self) {
        self.0.iter().for_each(|(side, index)| side.0.store(*index, Ordering::Relaxed));
    }
}

#[derive(Clone)]
struct Allocation {
    described: Buffer,
    /// One, or one for each of its sets.
    copies: Vec<wgpu::Buffer>,
}

/// Clones share the buffers.
#[derive(Clone)]
pub struct Memory {
    gpu: Gpu,
    allocations: HashMap<Id, Allocation>,
    sides: HashMap<Sets, Side>,
    read_back: Arc<AtomicU64>,
    pub(super) batch: Option<Arc<BatchLayout>>,
    /// The replicates of the batch that it reads and writes.
    pub(super) replicates: Range<u32>,
}

impl Memory {
    /// `buffers` are [merged](Buffer::merged).
    pub fn new(gpu: &Gpu, buffers: &[Buffer]) -> Result<Self> {
        let (allocations, sides, read_back, batch) = Default::default();
        let mut memory =
            Self { gpu: gpu.clone(), allocations, sides, read_back, batch, replicates: 0..1 };
        memory.provide(buffers)?;
        buffers.iter().try_for_each(|buffer| memory.update(buffer)).map(|()| memory)
    }

    /// Allocates those of `buffers` that are missing or too small. One that grows keeps its
    /// contents. Uniforms still need an [`Self::update`].
    pub fn provide(&mut self, buffers: &[Buffer]) -> Result<()> {
        let lacking: Vec<_> = buffers.iter().filter(|buffer| !self.has_room_for(buffer)).collect();
        for buffer in lacking {
            let count = 1 + usize::from(buffer.sets.is_some());
            let copies: Vec<_> =
                (0..count).map(|_| self.allocate(buffer)).collect::<Result<_>>()?;
            if let Some(smaller) = self.allocations.get(&buffer.id) {
                let mut encoder = self.gpu.encoder();
                for (old, new) in smaller.copies.iter().zip(&copies) {
                    encoder.copy_buffer_to_buffer(old, 0, new, 0, smaller.described.bytes());
                }
                self.gpu.queue.submit([encoder.finish()]);
            }
            self.allocations.insert(buffer.id, Allocation { described: buffer.clone(), copies });
            if let Some(sets) = buffer.sets {
                self.sides.entry(sets).or_default();
            }
        }
        Ok(())
    }

    pub fn holds(&self, buffer: &Buffer) -> bool {
        self.allocations.contains_key(&buffer.id)
    }

    pub fn has_room_for(&self, buffer: &Buffer) -> bool {
        self.allocations
            .get(&buffer.id)
            .is_some_and(|held| held.described.bytes() >= buffer.bytes())
    }

    /// The same memory under other handles: the second of each pair takes the place of the first.
    pub fn handed_over<'a>(&self, pairs: impl Iterator<Item = (&'a Buffer, &'a Buffer)>) -> Self {
        let mut memory =
            Self { allocations: HashMap::new(), sides: HashMap::new(), ..self.clone() };
        for (old, new) in pairs {
            if let Some(held) = self.allocations.get(&old.id) {
                memory.allocations.entry(new.id).or_insert_with(|| held.clone());
            }
            let side = old.sets.and_then(|sets| self.sides.get(&sets)).cloned();
            memory.sides.extend(new.sets.zip(side));
        }
        memory
    }

    fn allocate(&self, buffer: &Buffer) -> Result<wgpu::Buffer> {
        let canary = if self.gpu.guarded { CANARY.len() as u64 } else { 0 };
        let mut usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
        if buffer.bytes() <= MAX_UNIFORM_BYTES {
            usage |= Usage::UNIFORM | Usage::INDIRECT;
        }
        let allocated = self.gpu.create(&buffer.label, |device| {
            unmapped_buffer(device, &buffer.label, buffer.bytes() + canary, usage)
        })?;
        if self.gpu.guarded {
            if buffer.start == Start::Scratch {
                self.gpu.queue.write_buffer(&allocated, 0, &vec![0xd7; buffer.bytes() as usize]);
            }
            self.gpu.queue.write_buffer(&allocated, buffer.bytes(), &CANARY);
        }
        Ok(allocated)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// What `buffer` names while its sets stand as at first, and while they are swapped.
    pub(super) fn twins(&self, buffer: &Buffer) -> Result<[&wgpu::Buffer; 2]> {
        let missing = || Error::gpu(format!("the buffer `{}` is not allocated", buffer.label));
        let copies = &self.allocations.get(&buffer.id).ok_or_else(missing)?.copies;
        Ok([0, 1].map(|side| &copies[(side + usize::from(buffer.is_spare)) % copies.len()]))
    }

    pub(super) fn side(&self, sets: Sets) -> Result<Side> {
        self.sides
            .get(&sets)
            .cloned()
            .ok_or_else(|| Error::gpu("a set of buffers is not allocated"))
    }

    pub fn standing(&self) -> Standing {
        Standing(self.sides.values().map(|side| (side.clone(), side.index())).collect())
    }

    /// What `buffer` names for work that is recorded now.
    pub fn get(&self, buffer: &Buffer) -> Result<&wgpu::Buffer> {
        let side = buffer.sets.and_then(|sets| self.sides.get(&sets));
        Ok(self.twins(buffer)?[side.map_or(0, Side::index)])
    }

    fn each_copy(&self) -> impl Iterator<Item = (&Buffer, &wgpu::Buffer)> {
        let all = self.allocations.values();
        all.flat_map(|held| held.copies.iter().map(|copy| (&held.described, copy)))
    }

    /// On a guarded device, each buffer with its label and the place of its canary.
    pub(super) fn guarded_ends(&self) -> impl Iterator<Item = (&str, &wgpu::Buffer, u64)> {
        let guarded = self.each_copy().filter(|_| self.gpu.guarded);
        guarded.map(|(described, copy)| (&*described.label, copy, described.bytes()))
    }

    pub fn bytes(&self) -> u64 {
        self.each_copy().map(|(described, _)| described.bytes()).sum()
    }

    /// Every byte that has come back from the GPU.
    pub fn bytes_read_back(&self) -> u64 {
        self.read_back.load(Ordering::Relaxed)
    }

    pub fn count_read_back(&self, bytes: usize) {
        self.read_back.fetch_add(bytes as u64, Ordering::Relaxed);
    }

    /// Gives a uniform the value that its handle holds, from the next submit on.
    pub fn update(&self, buffer: &Buffer) -> Result<()> {
        buffer.contents().map_or(Ok(()), |bytes| self.write_bytes(buffer, 0, bytes))
    }

    /// Overwrites the start of a buffer, before the next submit.
    pub fn write<T: Pod>(&self, array: &Array<T>, items: &[T]) -> Result<()> {
        self.write_bytes(array, 0, bytemuck::cast_slice(items))
    }

    /// The same for any number of items, from the one at `first`.
    pub async fn upload<T: Pod>(&self, array: &Array<T>, first: u64, items: &[T]) -> Result<()> {
        let pieces = bytemuck::cast_slice::<T, u8>(items).chunks(TRANSFER_BYTES as usize);
        for (piece, offset) in pieces.zip((0..).step_by(TRANSFER_BYTES as usize)) {
            self.write_bytes(array, first * size_of::<T>() as u64 + offset, piece)?;
            if piece.len() as u64 > TRANSFER_BYTES / 32 {
                self.flush().await?;
            }
        }
        Ok(())
    }

    fn write_bytes(&self, buffer: &Buffer, start: u64, bytes: &[u8]) -> Result<()> {
        let (first, stride) = (self.first_byte(buffer) + start, self.stride(buffer));
        let parts = if stride == 0 { 1 } else { self.replicates().into() };
        for part in (0..parts).filter(|_| !bytes.is_empty()) {
            self.gpu.queue.write_buffer(self.get(buffer)?, first + part * stride, bytes);
        }
        Ok(())
    }

    /// Records the zeroing of as much of a buffer as this view of it covers.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder, buffer: &Buffer) -> Result<()> {
        let bytes = buffer.bytes().max(self.stride(buffer) * u64::from(self.replicates()));
        self.get(buffer)
            .map(|held| encoder.clear_buffer(held, self.first_byte(buffer), Some(bytes)))
    }

    /// Zeroes again the buffers that start so.
    pub fn zero(&self) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        for (described, copy) in self.each_copy().filter(|(b, _)| b.start == Start::Zeroed) {
            encoder.clear_buffer(copy, 0, Some(described.bytes()));
        }
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }

    /// Frees the buffers now, whoever still holds them. The uniforms stay, since a picture that has
    /// been drawn needs them to be shown.
    pub async fn release(&self) -> Result<()> {
        let large = self.each_copy().filter(|(buffer, _)| buffer.bytes() > MAX_UNIFORM_BYTES);
        large.for_each(|(_, copy)| copy.destroy());
        self.flush().await
    }

    /// Ends when all writes and submits are done, which frees their staging memory.
    pub async fn flush(&self) -> Result<()> {
        self.gpu.finish(None).await
    }
}

pub fn unmapped_buffer(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: Usage,
) -> wgpu::Buffer {
    let label = Some(label);
    device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false })
}
