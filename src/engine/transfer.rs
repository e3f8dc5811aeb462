//! Carries a population's columns to the GPU and back. The CPU never sees a handle: there, pooled
//! columns are in the order of the slots, like all others.

use super::{Column, Population, Storage};
use crate::error::Result;
use crate::gpu::{Array, Memory};

impl Population {
    /// The inverse of [`Self::read_columns`], once [`Self::deal_handles`] has run. It leaves the
    /// counts as they are.
    pub async fn upload_columns(&self, memory: &Memory, columns: &[Vec<u32>]) -> Result<()> {
        for (buffer, words) in self.buffers.iter().zip(columns) {
            let packed = self.packed.as_ref().map(|packed| packed.packed(words));
            memory.upload(buffer, 0, packed.as_ref().unwrap_or(words)).await?;
        }
        Ok(())
    }

    /// The `columns` of a population with the same fields, as this one lays them out. `None` if
    /// the two lay them out alike.
    pub fn rearranged(&self, other: &Self, columns: &[Vec<u32>]) -> Option<Vec<Vec<u32>>> {
        if self.columns == other.columns {
            return None;
        }
        let live = columns[0].len() / other.columns[0].stride() as usize;
        let rearrange = |column: &Column| {
            let mut words = vec![0; live * column.stride() as usize];
            for scalar in &column.scalars {
                let Some((source, theirs)) = other.scalar(&scalar.name) else { continue };
                let from = columns[source].chunks_exact(other.columns[source].stride() as usize);
                let to = words.chunks_exact_mut(column.stride() as usize);
                to.zip(from).for_each(|(to, from)| scalar.put(to, theirs.get(from)));
            }
            words
        };
        Some(self.columns.iter().map(rearrange).collect())
    }

    /// For buffers that have grown from `old_capacity`, and kept their contents. The pool's new
    /// entries become free.
    pub async fn take_up_room(&self, memory: &Memory, old_capacity: u32) -> Result<()> {
        let stride = self.handle_stride() as usize;
        let free =
            (old_capacity..self.capacity).flat_map(|entry| [entry, 0].into_iter().take(stride));
        let free: Vec<_> = free.collect();
        for handles in self.handles.iter().flat_map(|h| [(**h).clone(), h.spare()]) {
            let first = u64::from(old_capacity) * stride as u64;
            memory.upload(&Array::words_of(&handles), first, &free).await?;
        }
        self.write_counts(memory, memory.read_one(&self.counts).await?)
    }

    /// Reads the pool entries of the first `count` slots, if there is a pool.
    pub(super) async fn read_entries(&self, memory: &Memory, count: usize) -> Result<Vec<usize>> {
        let (stride, last) = (self.handle_stride() as usize, self.capacity.saturating_sub(1));
        let Some(handles) = &self.handles else { return Ok(Vec::new()) };
        let handles = memory.read(handles, count * stride).await?;
        Ok(handles.iter().step_by(stride).map(|entry| last.min(*entry) as usize).collect())
    }

    /// For each column, the first word of the agent at `slot`.
    async fn first_words(&self, memory: &Memory, slot: u32) -> Result<Vec<u64>> {
        let mut entry = slot;
        if let Some(handles) = &self.handles {
            let offset = 4 * u64::from(slot) * u64::from(self.handle_stride());
            memory.read_at(handles, offset, bytemuck::bytes_of_mut(&mut entry)).await?;
        }
        let element =
            |column: &Column| if column.storage == Storage::Pooled { entry } else { slot };
        Ok(self.columns.iter().map(|c| u64::from(element(c)) * u64::from(c.stride())).collect())
    }

    /// Reads the element of each column at one slot.
    pub async fn read_agent(&self, memory: &Memory, slot: u32) -> Result<Vec<Vec<u32>>> {
        let mut elements = Vec::new();
        for (column, first) in self.first_words(memory, slot).await?.into_iter().enumerate() {
            let mut words = vec![0u32; self.columns[column].stride() as usize];
            let source = &self.buffers[column];
            memory.read_at(source, 4 * first, bytemuck::cast_slice_mut(&mut words)).await?;
            elements.push(words);
        }
        Ok(elements)
    }

    /// Lets `change` rewrite a column's element at each of `slots`, by its place in that list.
    pub async fn update_elements(
        &self,
        memory: &Memory,
        column: usize,
        slots: &[u32],
        change: impl Fn(usize, &mut [u32]),
    ) -> Result<()> {
        let (buffer, stride) = (&self.buffers[column], self.columns[column].stride() as usize);
        let mut places: Vec<_> = slots.iter().map(|slot| *slot as usize).collect();
        if self.columns[column].storage == Storage::Pooled {
            let entries =
                self.read_entries(memory, places.iter().max().map_or(0, |last| last + 1)).await?;
            places.iter_mut().for_each(|place| *place = entries[*place]);
        }
        let Some((first, last)) = places.iter().min().zip(places.iter().max()) else {
            return Ok(());
        };
        let (mut words, first_word) =
            (vec![0u32; (last - first + 1) * stride], (first * stride) as u64);
        memory.read_at(buffer, 4 * first_word, bytemuck::cast_slice_mut(&mut words)).await?;
        for (row, place) in places.iter().enumerate() {
            change(row, &mut words[(place - first) * stride..][..stride]);
        }
        memory.upload(buffer, first_word, &words).await?;
        memory.flush().await
    }

    /// Reads the ids of the living, in the order of their slots.
    pub async fn read_ids(&self, memory: &Memory) -> Result<Vec<u64>> {
        let Some((column, scalar)) = self.scalar("id") else { return Ok(Vec::new()) };
        let live = memory.read_one(&self.counts).await?.live.min(self.capacity) as usize;
        let stride = self.columns[column].stride() as usize;
        let pool = memory.read(&self.buffers[column], self.capacity as usize * stride).await?;
        let entries = self.read_entries(memory, live).await?;
        Ok(entries.iter().map(|entry| scalar.get(&pool[entry * stride..])).collect())
    }

    /// Reads each column of the live agents, in the order of their slots.
    pub async fn read_columns(&self, memory: &Memory) -> Result<Vec<Vec<u32>>> {
        if let Some(packed) = &self.packed {
            let words = memory.read(&self.buffers[0], packed.words() as usize).await?;
            return Ok(vec![packed.unpacked(&words)]);
        }
        let live = memory.read_one(&self.counts).await?.live.min(self.capacity) as usize;
        let entries = self.read_entries(memory, live).await?;
        let (entries, mut columns) = (|| entries.iter().copied(), Vec::new());
        for (column, buffer) in self.columns.iter().zip(&self.buffers) {
            let stride = column.stride() as usize;
            columns.push(if column.storage == Storage::Pooled {
                let used = entries().max().map_or(0, |last| last + 1);
                let pool = memory.read(buffer, used * stride).await?;
                entries().flat_map(|entry| &pool[entry * stride..][..stride]).copied().collect()
            } else {
                memory.read(buffer, live * stride).await?
            });
        }
        Ok(columns)
    }
}
