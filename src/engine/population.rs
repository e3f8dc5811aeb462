//! A set of agents of one kind: their columns, and the counts that stay on the GPU.

use bytemuck::{Pod, Zeroable};

use super::{Column, Scalar, TILE_ITEMS, clock};
use crate::error::Result;
use crate::gpu::{Buffer, Extent, Memory, Scope};

/// Who is alive, and what the last arrivals or turnover did.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[cfg_attr(test, derive(serde::Serialize))]
#[repr(C)]
pub struct Roster {
    pub next_id: u64,
    /// The id of the first newcomer.
    pub first_new_id: u64,
    pub live: u32,
    /// What `live` was before.
    pub previous: u32,
    pub survivors: u32,
    /// Children asked for, of which `born` had room.
    pub conceived: u32,
    pub born: u32,
    /// The fraction of an arrival that is due, in units of 2^-32.
    pub owed: u32,
}

/// Totals since step 0, in the order of `common/ledger.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Ledger {
    pub births: u64,
    pub refused_births: u64,
    pub sampled_agents: u64,
    pub candidates: u64,
    /// The population, summed over the steps.
    pub agent_steps: u64,
    /// By cause, in the world's order.
    pub deaths: [u64; 7],
}

#[derive(Clone, Debug)]
pub struct Population {
    pub name: &'static str,
    pub founders: u32,
    pub capacity: u32,
    pub columns: Vec<Column>,
}

impl Population {
    /// A buffer that belongs to this population.
    fn label(&self, part: &str) -> String {
        format!("{} {part}", self.name)
    }

    /// A binding holds at least one element, even in an empty world.
    fn bytes(&self, words_per_agent: u32) -> u64 {
        u64::from(self.capacity.max(1)) * u64::from(words_per_agent) * 4
    }

    /// Working space of so many words per agent, which does not outlast a step.
    pub fn scratch(&self, name: &str, words_per_agent: u32) -> Buffer {
        Buffer::scratch(&self.label(name), self.bytes(words_per_agent))
    }

    /// Working space that other passes reuse as soon as this one ends.
    pub(super) fn shared_scratch(&self, name: &str, words_per_agent: u32) -> Buffer {
        Buffer::scratch(name, self.bytes(words_per_agent))
    }

    pub fn state_buffer(&self, column: &Column) -> Buffer {
        Buffer::scratch(&self.label(column.name), self.bytes(column.stride))
            .declaring(&column.declaration())
    }

    pub fn sorted_buffer(&self, column: &Column) -> Buffer {
        self.scratch(&format!("sorted {}", column.name), column.stride)
            .declaring(&column.declaration())
    }

    pub fn roster(&self) -> Buffer {
        Buffer::zeroed(&self.label("roster"), size_of::<Roster>() as u64)
    }

    pub fn ledger(&self) -> Buffer {
        Buffer::zeroed(&self.label("ledger"), size_of::<Ledger>() as u64)
    }

    /// The dispatch arguments for `live`, for `previous`, and for the tiles of `live`.
    pub fn launches(&self) -> Buffer {
        Buffer::zeroed(&self.label("launches"), 48)
    }

    /// What outlasts a step.
    pub fn lasting_buffers(&self) -> impl Iterator<Item = Buffer> {
        let columns = self.columns.iter().map(|column| self.state_buffer(column));
        columns.chain([self.roster(), self.ledger(), self.launches()])
    }

    /// `clock`, `roster`, `ledger` and `launches`.
    pub(super) fn books(&self) -> Scope {
        clock::scope()
            .with("roster", self.roster())
            .with("ledger", self.ledger())
            .with("launches", self.launches())
    }

    /// The books, and each state column by its name.
    pub fn state(&self) -> Scope {
        self.books().and(self.state_columns())
    }

    /// The books, and each sorted column by its name.
    pub fn sorted(&self) -> Scope {
        self.books().and(self.sorted_columns())
    }

    pub fn state_columns(&self) -> Scope {
        self.columns.iter().fold(Scope::default(), |s, c| s.with(c.name, self.state_buffer(c)))
    }

    pub fn sorted_columns(&self) -> Scope {
        self.columns.iter().fold(Scope::default(), |s, c| s.with(c.name, self.sorted_buffer(c)))
    }

    /// A thread per live agent.
    pub fn each_live(&self) -> Extent {
        Extent::Indirect(self.launches(), 0)
    }

    /// After turnover, a thread per agent that took part in the step.
    pub fn each_previous(&self) -> Extent {
        Extent::Indirect(self.launches(), 16)
    }

    /// A workgroup per tile of live agents, and at least one.
    pub fn each_tile(&self) -> Extent {
        Extent::Indirect(self.launches(), 32)
    }

    /// Defines `copy_columns(source, destination)` for `columns`, in the direction of `buffers`.
    pub(super) fn copier(columns: &[Column], buffers: impl Fn(&Column) -> [Buffer; 2]) -> Scope {
        let (mut scope, mut bindings, mut body) = (Scope::default(), String::new(), String::new());
        for (index, column) in columns.iter().enumerate() {
            let ([from, to], raw) = (buffers(column), column.raw_type());
            // Without the worlds' own types, one compiled kernel serves every like set of columns.
            scope = scope.with(&format!("from_{index}"), from.declaring(""));
            scope = scope.with(&format!("to_{index}"), to.declaring(""));
            bindings += &format!("var<storage> from_{index}: array<{raw}>;\n");
            bindings += &format!("var<storage, read_write> to_{index}: array<{raw}>;\n");
            body += &format!("    to_{index}[destination] = from_{index}[source];\n");
        }
        scope.define(format!(
            "{bindings}fn copy_columns(source: u32, destination: u32) {{\n{body}}}"
        ))
    }

    /// Every field, with the index of its column.
    pub fn scalars(&self) -> impl Iterator<Item = (usize, &Scalar)> {
        let columns = self.columns.iter().enumerate();
        columns.flat_map(|(index, column)| column.scalars.iter().map(move |scalar| (index, scalar)))
    }

    pub fn scalar(&self, name: &str) -> Option<(usize, &Scalar)> {
        self.scalars().find(|(_, scalar)| scalar.name == name)
    }

    /// The roster at step 0: the founders are newcomers, with ids from 0.
    pub fn founding_roster(&self) -> Roster {
        Roster { live: self.founders, next_id: self.founders.into(), ..Roster::default() }
    }

    pub fn write_roster(&self, memory: &Memory, roster: Roster) -> Result<()> {
        let launch = memory.gpu().launch;
        let tiles = launch.fold(roster.live.div_ceil(TILE_ITEMS).max(1));
        let launches = [launch.cover(roster.live), [0; 3], tiles].map(|[x, y, z]| [x, y, z, 0]);
        memory.write(&self.launches(), &launches)?;
        memory.write(&self.roster(), &[roster])
    }

    /// The inverse of [`Self::read_columns`]. It leaves the roster as it is.
    pub fn write_columns(&self, memory: &Memory, columns: &[Vec<u32>]) -> Result<()> {
        for (column, words) in self.columns.iter().zip(columns) {
            memory.write(&self.state_buffer(column), words)?;
            memory.flush()?;
        }
        Ok(())
    }

    /// Waits for the GPU and reads the live part of each state column.
    pub fn read_columns(&self, memory: &Memory) -> Result<Vec<Vec<u32>>> {
        let live = memory.read_one::<Roster>(&self.roster())?.live.min(self.capacity) as usize;
        let read = |c: &Column| memory.read(&self.state_buffer(c), live * c.stride as usize);
        self.columns.iter().map(read).collect()
    }
}
