//! The memory of a batch. Kernels run, and writes land, in all the replicates that it addresses.

use std::sync::Arc;

use bytemuck::Pod;

use super::{Array, BatchLayout, Buffer, Gpu, Memory, Shader, Staging};
use crate::error::Result;

impl Memory {
    /// Its [settings](super::SETTINGS) are still to be written.
    pub fn for_batch(gpu: &Gpu, layout: BatchLayout, replicates: u32) -> Result<Self> {
        let mut memory = Self::new(gpu, &layout.allocations(replicates))?;
        (memory.batch, memory.replicates) = (Some(Arc::new(layout)), 0..replicates);
        Ok(memory)
    }

    /// How many it addresses. A lone world is one.
    pub fn replicates(&self) -> u32 {
        self.replicates.len() as u32
    }

    /// The same memory, addressing only one of those. No kernel that swaps sets may run on it.
    pub fn replicate(&self, index: usize) -> Self {
        let mut memory = self.clone();
        let first = self.replicates.start + index as u32;
        memory.replicates = first..first + 1;
        memory
    }

    pub(super) fn stride(&self, buffer: &Buffer) -> u64 {
        self.batch.as_ref().map_or(0, |layout| layout.stride(buffer))
    }

    /// Where the part of its first replicate begins.
    pub(super) fn first_byte(&self, buffer: &Buffer) -> u64 {
        self.stride(buffer) * u64::from(self.replicates.start)
    }

    /// `shader` as it runs on this memory.
    pub(super) fn adapted(&self, shader: Shader) -> Result<Shader> {
        match &self.batch {
            Some(layout) => layout.replicated(&shader, self.replicates.clone(), self.gpu().config),
            None => Ok(shader),
        }
    }

    /// Gives each replicate its own items in one write, and zeroes the rest of its part.
    pub fn write_each<T: Pod>(
        &self,
        array: &Array<T>,
        each: impl IntoIterator<Item = impl AsRef<[T]>>,
    ) -> Result<()> {
        let (stride, mut bytes) = (self.stride(array).max(1) as usize, Vec::<u8>::new());
        for items in each {
            bytes.extend_from_slice(bytemuck::cast_slice(items.as_ref()));
            bytes.resize(bytes.len().next_multiple_of(stride), 0);
        }
        if !bytes.is_empty() {
            self.gpu().queue.write_buffer(self.get(array)?, self.first_byte(array), &bytes);
        }
        Ok(())
    }

    /// Submits `encoder`, and then reads so many bytes of each source. Each replicate's are joined.
    pub async fn read_each(
        &self,
        mut encoder: wgpu::CommandEncoder,
        sources: &[(Buffer, u64)],
    ) -> Result<Vec<Vec<u8>>> {
        // One copy with the padding costs less than a thousand without.
        let count = self.replicates() as usize;
        let strides: Vec<_> =
            sources.iter().map(|(it, bytes)| self.stride(it).max(*bytes)).collect();
        let mut staging = Staging::new(self.gpu(), strides.iter().sum::<u64>() * count as u64)?;
        for ((source, _), stride) in sources.iter().zip(&strides) {
            let (first, bytes) = (self.first_byte(source), stride * count as u64);
            staging.copy(&mut encoder, self.get(source)?, first, bytes);
        }
        staging.submit(encoder);
        let gather = |mut all: &[u8]| {
            self.count_read_back(all.len());
            let mut joined = vec![Vec::new(); count];
            for ((_, bytes), stride) in sources.iter().zip(&strides) {
                for own in &mut joined {
                    own.extend_from_slice(&all[..*bytes as usize]);
                    all = &all[*stride as usize..];
                }
            }
            joined
        };
        staging.take(gather).await
    }

    /// Gives these replicates the same contents in both sets of each buffer that has two.
    pub fn copy_to_twins(
        &self,
        buffers: impl Iterator<Item = Buffer>,
        replicates: &[usize],
    ) -> Result<()> {
        let mut encoder = self.gpu().encoder();
        for buffer in buffers.filter(Buffer::has_twin) {
            let (from, to) = (self.get(&buffer)?, self.get(&buffer.twin())?);
            let stride = self.stride(&buffer);
            for first in replicates.iter().map(|index| *index as u64 * stride) {
                encoder.copy_buffer_to_buffer(from, first, to, first, stride);
            }
        }
        self.gpu().queue.submit([encoder.finish()]);
        self.gpu().check()
    }

    /// A new batch with copies of the `kept` replicates. `layout` is its own, or a wider one.
    pub fn relocated(&self, layout: &BatchLayout, kept: &[usize]) -> Result<Self> {
        let memory = Self::for_batch(self.gpu(), layout.clone(), kept.len() as u32)?;
        let mut encoder = self.gpu().encoder();
        for buffer in layout.own_buffers() {
            let (old, new) = (self.stride(buffer), memory.stride(buffer));
            let twins = [buffer.clone(), buffer.twin()];
            for twin in &twins[..1 + usize::from(buffer.has_twin())] {
                let (from, to, mut place) = (self.get(twin)?, memory.get(twin)?, 0);
                for run in kept.chunk_by(|a, b| old == new && a + 1 == *b) {
                    let (first, count) = (run[0] as u64, run.len() as u64);
                    encoder.copy_buffer_to_buffer(from, first * old, to, place * new, count * old);
                    place += count;
                }
            }
        }
        self.gpu().queue.submit([encoder.finish()]);
        self.gpu().check().map(|()| memory)
    }
}
