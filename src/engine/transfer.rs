//! Carries a population's columns to the GPU and back. The CPU never sees a handle: there, pooled
//! columns are in the order of the slots, like all others.

use super::{Column, Population, Storage};
use crate::error::Result;
use crate::gpu::{Array, Memory};

impl Population {
    /// The inverse of [`Self::read_columns`]. It leaves the counts as they are.
    pub fn write_columns(&self, memory: &Memory, columns: &[Vec<u32>]) -> Result<()> {
        for (buffer, words) in self.buffers.iter().zip(columns) {
            memory.write(buffer, words)?;
            memory.flush()?;
        }
        memory.run(&self.deal_handles())
    }

    /// Waits for the GPU and reads each column of the live agents, in the order of their slots.
    pub fn read_columns(&self, memory: &Memory) -> Result<Vec<Vec<u32>>> {
        let live = memory.read_one(&self.counts)?.live.min(self.capacity) as usize;
        let stride = self.handle_stride() as usize;
        let handles = self.handles.as_ref().map(|handles| memory.read(handles, live * stride));
        let handles = handles.transpose()?.unwrap_or_default();
        let last = (self.capacity as usize).saturating_sub(1);
        let entries = || handles.iter().step_by(stride).map(|entry| last.min(*entry as usize));
        let read = |(column, buffer): (&Column, &Array<u32>)| {
            let stride = column.stride() as usize;
            if column.storage != Storage::Pooled {
                return memory.read(buffer, live * stride);
            }
            let pool = memory.read(buffer, entries().max().map_or(0, |last| last + 1) * stride)?;
            Ok(entries().flat_map(|entry| &pool[entry * stride..][..stride]).copied().collect())
        };
        self.columns.iter().zip(&self.buffers).map(read).collect()
    }
}
