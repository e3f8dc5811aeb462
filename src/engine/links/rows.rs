//! Links on the CPU, where an end is its agent's slot and never an entry of the pool.

use super::{LINKS, MAX_DEGREE};
use crate::engine::{Column, Counts, Population, Scalar, ScalarKind};
use crate::error::Result;
use crate::gpu::Memory;

/// The first two fields of a link.
pub const ENDS: [&str; 2] = ["source", "target"];

/// What can be wrong with one of some links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadLink {
    /// This slot holds no agent.
    Missing(u32),
    ToItself,
    /// This earlier row joins the same two agents.
    Repeats(usize),
    /// It gives the agent in this slot more than [`MAX_DEGREE`].
    TooMany(u32),
}

impl Population {
    /// The words of a link whose fields are zero, or the nearest that their ranges allow.
    pub fn blank_link(&self) -> Vec<u32> {
        let mut words = vec![0; self.columns[0].stride() as usize];
        for (_, field) in self.scalars() {
            let bits = match &field.kind {
                ScalarKind::Float(range) => 0f32.max(*range.start()).min(*range.end()).to_bits(),
                ScalarKind::Count | ScalarKind::Integer => {
                    let (low, high) = field.whole_range().into_inner();
                    0.max(low).min(high) as u32
                }
                ScalarKind::Label(_) | ScalarKind::Id => 0,
            };
            field.put(&mut words, bits.into());
        }
        words
    }

    /// The same fields as users see them, with ends that are ids.
    pub fn with_ids(&self) -> Self {
        let member = |column: Column, (_, field): (usize, &Scalar)| {
            let is_end = ENDS.contains(&&*field.name);
            let field =
                if is_end { Scalar::new(&field.name, ScalarKind::Id) } else { field.clone() };
            // As single words, so that no padding follows.
            column.member(&field.name.clone(), "u32", [field])
        };
        let column = self.scalars().fold(Column::new("link_rows", "LinkRow"), member);
        Self::unsorted(LINKS, 0, self.capacity, vec![column])
    }

    /// The inverse of [`Self::read_links`], for rows that are sound and have room. They are then
    /// still to be [indexed](super::Linking::indexing).
    pub async fn write_links(
        &self,
        memory: &Memory,
        agents: &Self,
        mut rows: Vec<u32>,
    ) -> Result<()> {
        let live = memory.read_one(&agents.counts).await?.live.min(agents.capacity);
        let entries = agents.read_entries(memory, live as usize).await?;
        let stride = self.columns[0].stride() as usize;
        for end in rows.chunks_exact_mut(stride).flat_map(|row| &mut row[..2]) {
            *end = entries[*end as usize] as u32;
        }
        memory.upload(self.words(0), 0, &rows).await?;
        let counts = memory.read_one(&self.counts).await?;
        self.write_counts(memory, Counts { live: (rows.len() / stride) as u32, ..counts })
    }

    /// The rows of these links, which are between `agents`.
    pub async fn read_links(&self, memory: &Memory, agents: &Self) -> Result<Vec<u32>> {
        let live = memory.read_one(&agents.counts).await?.live.min(agents.capacity);
        let entries = agents.read_entries(memory, live as usize).await?;
        let mut slots = vec![u32::MAX; entries.iter().max().map_or(0, |last| last + 1)];
        entries.into_iter().zip(0..).for_each(|(entry, slot)| slots[entry] = slot);
        let mut rows = self.read_columns(memory).await?.concat();
        for row in rows.chunks_exact_mut(self.columns[0].stride() as usize) {
            for end in &mut row[..2] {
                // A step that failed may have left the mark of a cut.
                *end = slots.get((*end << 1 >> 1) as usize).copied().unwrap_or(u32::MAX);
            }
        }
        Ok(rows)
    }

    /// The first of these `rows` that is wrong, among so many agents.
    pub fn first_bad_link(&self, rows: &[u32], agents: u32) -> Option<(usize, BadLink)> {
        let (mut degrees, mut pairs) = (vec![0u32; agents as usize], Vec::new());
        let mut bad = None;
        for (row, words) in rows.chunks_exact(self.columns[0].stride() as usize).enumerate() {
            let ends = [words[0], words[1]];
            let wrong = |end: u32| match degrees.get_mut(end as usize) {
                None => Some(BadLink::Missing(end)),
                Some(_) if ends[0] == ends[1] => Some(BadLink::ToItself),
                Some(degree) => {
                    *degree += 1;
                    (*degree > MAX_DEGREE).then_some(BadLink::TooMany(end))
                }
            };
            bad = ends.into_iter().find_map(wrong).map(|why| (row, why));
            if bad.is_some() {
                break;
            }
            pairs.push((ends[0].min(ends[1]), ends[0].max(ends[1]), row as u32));
        }
        pairs.sort_unstable();
        let repeats = pairs.windows(2).filter(|two| (two[0].0, two[0].1) == (two[1].0, two[1].1));
        let first = repeats.min_by_key(|two| two[1].2);
        first.map(|two| (two[1].2 as usize, BadLink::Repeats(two[0].2 as usize))).or(bad)
    }
}
