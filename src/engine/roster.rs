//! How agents reach each other at any distance.
//!
//! The roster has a row for each entry of the pool, which no sort or compaction moves. So an agent's
//! *name* is its entry plus 1, and 0 is nobody. A row holds a copy of what others read while the
//! original changes, and collects what is sent to the agent and what it asks for. It is filled anew
//! in each step, so it is neither saved nor hashed.

use super::{Population, Storage};
use crate::gpu::{Array, Bindings, DispatchSize, Kernel};

/// One word has a bit for each request of an agent.
pub const MAX_REQUESTS: u32 = 32;
/// A sum has 32 bits after the point and 64 before it.
pub const SUM_WORDS: u32 = 3;

/// What a row holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct RosterRow {
    pub copy_words: u32,
    pub has_ids: bool,
    /// Whether the rows also form a hash table of the ids.
    pub finds_ids: bool,
    pub has_mates: bool,
    /// The most links that an agent asks to make or break in a step.
    pub requests: u32,
    pub sums: u32,
}

impl RosterRow {
    /// `engine/roster.wgsl` describes each.
    fn parts(self) -> [(&'static str, u32); 12] {
        let (asks, mates) = (u32::from(self.requests > 0), u32::from(self.has_mates));
        [
            ("COPY", self.copy_words),
            ("SLOT", 1),
            ("ID", u32::from(self.has_ids || self.finds_ids).max(2 * mates)),
            ("GENERATION", mates),
            ("MATE", mates),
            ("BUCKET", self.finds_ids.into()),
            ("NEXT", self.finds_ids.into()),
            ("GONE", asks),
            ("ASKED", asks),
            ("ACCEPTED", asks),
            ("REQUESTS", self.requests),
            ("SUMS", SUM_WORDS * self.sums),
        ]
    }
}

#[derive(Clone, Debug)]
pub struct Roster {
    pub row: RosterRow,
    pub agents: Population,
    bindings: Bindings,
}

impl Roster {
    pub fn new(agents: &Population, row: RosterRow) -> Self {
        let (mut bindings, mut words) = (Bindings::default(), 0);
        for (name, length) in row.parts() {
            bindings = (bindings.constant(&format!("ROW_{name}"), words))
                .constant(&format!("ROW_{name}_WORDS"), length);
            words += length;
        }
        let rows = Array::<u32>::scratch("roster", agents.capacity).in_rows_of(words);
        let bindings = bindings.constant("ROW_WORDS", words).with("roster", &rows);
        Self { row, agents: agents.clone(), bindings }
    }

    /// What `engine/roster.wgsl` needs.
    pub fn bindings(&self) -> Bindings {
        self.bindings.clone()
    }

    /// With the agents' books and columns.
    pub fn with_agents(&self) -> Bindings {
        self.agents.bindings().and(self.bindings())
    }

    /// Brings the slots and ids up to date for a picture or a census. No rule can tell.
    pub fn locating(&self) -> Kernel {
        self.with_agents().kernel("engine/roster_locate", self.agents.each_live())
    }

    /// Empties the table of ids.
    pub fn forgetting_ids(&self) -> Kernel {
        self.with_agents().kernel("engine/roster_forget", DispatchSize::Items(self.agents.capacity))
    }

    /// Copies the rows of wide arrays of each agent's mate, since a child may take the mate's entry.
    /// The copies lie in a second pool behind the first.
    pub fn keeping_mates(&self) -> Option<Kernel> {
        let (mut bindings, mut wgsl, mut copies) = (self.with_agents(), String::new(), Vec::new());
        for (column, words) in self.agents.columns.iter().zip(&self.agents.buffers) {
            if column.storage == Storage::Pooled && column.is_row() && self.row.has_mates {
                let doubled = words.with_length(self.agents.capacity.saturating_mul(2));
                bindings = bindings.with(column.name, &doubled.declaring(&column.declaration()));
                wgsl += &column.writable();
                copies.push(column.copy("mate", "spare"));
            }
        }
        let wgsl = format!("{wgsl}fn copy_rows(mate: u32, spare: u32) {{\n{}}}", copies.concat());
        let kernel = bindings.define(wgsl).kernel("engine/roster_mates", self.agents.each_live());
        (!copies.is_empty()).then_some(kernel)
    }
}
