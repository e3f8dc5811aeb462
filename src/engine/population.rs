//! A set of agents of one kind, and the buffers that hold them.
//!
//! The live agents fill the first slots, without gaps. A sorted population has two sets of its
//! moving columns: the sort reads one, fills the other and swaps them. Pooled columns never move.
//! An agent finds its entry there through its handle, and the handles past the live slots, which
//! are the same in both sets, are the free entries.

use encase::ShaderType;
use glam::UVec3;

use super::packed_cells::PackedCells;
use super::{Column, Counts, Scalar, ScalarKind, Storage, TILE_ITEMS, Totals, clock};
use crate::error::{Error, Result};
use crate::gpu::{Array, Bindings, Buffer, DispatchSize, MIN_STORAGE_BUFFERS, Memory, Sets};

pub const MAX_SPECIES: usize = 8;
/// A grid serves so many times the agents that it was laid out for.
const CROWDING: u32 = 4;

#[derive(Clone, Debug)]
pub struct Population {
    pub name: String,
    pub founders: u32,
    /// The agents that its buffers hold.
    pub capacity: u32,
    /// Whether it gets larger buffers when they are full. Otherwise births are refused.
    pub grows: bool,
    /// The agents of a world that is its cells alone. There are none, but their totals hold the
    /// world's faults.
    pub is_absent: bool,
    /// Whether its items are [links](super::links), which begin with two entries of the agents' pool.
    pub is_links: bool,
    /// The agents that its grid is laid out for, where that does not follow from the capacity.
    pub crowd: Option<u32>,
    pub columns: Vec<Column>,
    pub counts: Array<Counts>,
    pub totals: Array<Totals>,
    pub scratch: Scratch,
    /// Where its items are the cells of a lattice, their number along each axis.
    pub lattice_size: Option<UVec3>,
    /// Where those cells lie many to a word on the GPU.
    pub(super) packed: Option<PackedCells>,
    /// The words of each column.
    pub(super) buffers: Vec<Array<u32>>,
    pub(super) sets: Option<Sets>,
    pub(super) rewritten: Option<Sets>,
    pub(super) handles: Option<Array<u32>>,
    pub(super) has_id_hashes: bool,
    /// How many one of its kernels may bind.
    pub(super) storage_buffers: usize,
    /// The dispatch arguments for the live agents, for their tiles, and for a merge.
    dispatch_args: Buffer,
    field_order: Vec<String>,
}

/// A word per agent, three times over. Between steps they are free.
#[derive(Clone, Debug)]
pub struct Scratch {
    /// The sort keeps each agent's cell here, and can leave it clear for a world's claims.
    pub cells_or_claims: Buffer,
    /// These two are free from the sort until the fates are set, also for a picture.
    pub ranks_or_dead: Buffer,
    pub members_or_fates: Buffer,
}

/// Where a field lies, for a kernel that serves any world. See `common/field.wgsl`.
#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub struct Field {
    stride: u32,
    word: u32,
    /// The words that follow in the column's element, this one included.
    words: u32,
    /// 0 unless it is pooled.
    handle_stride: u32,
}

impl Population {
    /// One that a grid sorts.
    pub fn sorted(name: &str, founders: u32, capacity: u32, columns: Vec<Column>) -> Self {
        Self::new(name, founders, capacity, columns, Some(Sets::new()))
    }

    pub fn unsorted(name: &str, founders: u32, capacity: u32, columns: Vec<Column>) -> Self {
        Self::new(name, founders, capacity, columns, None)
    }

    fn new(
        name: &str,
        founders: u32,
        capacity: u32,
        columns: Vec<Column>,
        sets: Option<Sets>,
    ) -> Self {
        let has = |storage| columns.iter().any(|column| column.storage == storage);
        let (label, rewritten) = (|part| format!("{name} {part}"), Sets::new());
        let buffer = |column: &Column| {
            let words = Array::scratch(&label(column.name), capacity).in_rows_of(column.stride());
            words.alternating(match column.storage {
                Storage::Moving => sets,
                Storage::Rewritten => Some(rewritten),
                Storage::Pooled => None,
            })
        };
        let handles = || Array::scratch(&label("handles"), capacity).alternating(sets);
        Self {
            counts: Array::zeroed(&label("counts"), 1),
            totals: Array::zeroed(&label("totals"), 1),
            dispatch_args: Buffer::dispatch_args(&label("dispatch args"), 3),
            scratch: Scratch {
                cells_or_claims: Buffer::scratch(&label("cells or claims"), capacity),
                ranks_or_dead: Buffer::scratch(&label("ranks or dead"), capacity),
                members_or_fates: Buffer::scratch(&label("members or fates"), capacity),
            },
            buffers: columns.iter().map(buffer).collect(),
            rewritten: has(Storage::Rewritten).then_some(rewritten),
            handles: has(Storage::Pooled).then(handles),
            grows: false,
            is_absent: false,
            is_links: false,
            crowd: None,
            lattice_size: None,
            packed: None,
            has_id_hashes: false,
            storage_buffers: MIN_STORAGE_BUFFERS as usize,
            field_order: Vec::new(),
            name: name.to_owned(),
            founders,
            capacity,
            columns,
            sets,
        }
    }

    /// Keeps 32 bits of each id's hash in the handle, for a world that would otherwise reach into
    /// the pool for every agent in every step.
    pub fn with_id_hashes(self) -> Self {
        Self { handles: self.handles.map(|h| h.in_rows_of(2)), has_id_hashes: true, ..self }
    }

    /// For a device with so many storage buffers. With fewer, the engine takes more kernels to
    /// move the same columns.
    pub fn binding_at_most(self, storage_buffers: u32) -> Self {
        Self { storage_buffers: storage_buffers as usize, ..self }
    }

    /// Works in the scratch memory of `other`, whose sort and compaction never overlap its own.
    pub fn sharing_scratch_with(self, other: &Self) -> Self {
        let scratch = Scratch {
            cells_or_claims: other.scratch.cells_or_claims.lent(self.capacity),
            ranks_or_dead: other.scratch.ranks_or_dead.lent(self.capacity),
            members_or_fates: other.scratch.members_or_fates.lent(self.capacity),
        };
        Self { scratch, ..self }
    }

    /// The fields that files list last, in this order.
    pub fn listing_last(self, fields: &[impl AsRef<str>]) -> Self {
        Self { field_order: fields.iter().map(|field| field.as_ref().to_owned()).collect(), ..self }
    }

    /// For whatever would add or change agents.
    pub fn check_present(&self) -> Result<()> {
        let refusal = || Error::input("this world has no agents, only cells");
        (!self.is_absent).then_some(()).ok_or_else(refusal)
    }

    /// Every field, with the index of its column.
    pub fn scalars(&self) -> impl Iterator<Item = (usize, &Scalar)> {
        let columns = self.columns.iter().enumerate();
        columns.flat_map(|(index, column)| column.scalars.iter().map(move |scalar| (index, scalar)))
    }

    /// The chosen fields in groups of up to four, each with the column that it lies in.
    pub(super) fn scalars_in_fours(
        &self,
        is_chosen: fn(&Scalar) -> bool,
    ) -> Vec<(usize, Vec<&Scalar>)> {
        let chosen: Vec<_> = self.scalars().filter(|(_, scalar)| is_chosen(scalar)).collect();
        let groups = chosen.chunk_by(|a, b| a.0 == b.0).flat_map(|column| column.chunks(4));
        groups.map(|group| (group[0].0, group.iter().map(|field| field.1).collect())).collect()
    }

    /// As [`Self::scalars`] in the order of a CSV file, where `id` comes first.
    pub fn listed_scalars(&self) -> Vec<(usize, &Scalar)> {
        let mut scalars: Vec<_> = self.scalars().collect();
        let rank =
            |name: &str| (name != "id", self.field_order.iter().position(|last| last == name));
        scalars.sort_by_key(|(_, scalar)| rank(&scalar.name));
        scalars
    }

    pub fn scalar(&self, name: &str) -> Option<(usize, &Scalar)> {
        self.scalars().find(|(_, scalar)| scalar.name == name)
    }

    /// A population without species is one, named after it.
    pub fn species_names(&self) -> Vec<String> {
        match self.scalar("species").map(|(_, scalar)| &scalar.kind) {
            Some(ScalarKind::Label(names)) if names.len() <= MAX_SPECIES => names.clone(),
            _ => vec![self.name.clone()],
        }
    }

    /// The words of a column, in the current set.
    pub fn words(&self, column: usize) -> &Array<u32> {
        &self.buffers[column]
    }

    pub(super) fn handle_stride(&self) -> u32 {
        1 + u32::from(self.has_id_hashes)
    }

    /// The field that starts at `word` of a column.
    pub fn field_at(&self, column: usize, word: u32) -> Field {
        let column = &self.columns[column];
        let handle_stride = u32::from(column.storage == Storage::Pooled) * self.handle_stride();
        Field { stride: column.stride(), word, words: column.words - word, handle_stride }
    }

    /// A word in a buffer of someone else's, which has `stride` words for each entry of the pool.
    pub(super) fn pooled_field(&self, stride: u32, word: u32) -> Field {
        Field { stride, word, words: stride - word, handle_stride: self.handle_stride() }
    }

    /// The field `name` with its column's words, or else the position.
    pub fn field(&self, name: Option<&str>) -> (Field, &Array<u32>) {
        let found = name.and_then(|name| self.scalar(name));
        let (column, word) = found.map_or((0, 0), |(column, scalar)| (column, scalar.word));
        (self.field_at(column, word), self.words(column))
    }

    /// The spare twin of a moving column as working space, from the sort to the end of the step.
    /// Where there is none, a buffer of its own.
    pub fn scratch_in_spare(&self, column: &str) -> Buffer {
        let place = self.columns.iter().position(|own| own.name == column);
        debug_assert!(place.is_some(), "{column} is no column");
        match place.map(|place| &self.buffers[place]).filter(|words| words.has_twin()) {
            Some(words) => words.spare().lent(self.capacity),
            None => Buffer::scratch(&format!("{} scratch {column}", self.name), self.capacity),
        }
    }

    /// What outlasts a step.
    pub fn lasting_buffers(&self) -> impl Iterator<Item = Buffer> {
        let columns = self.buffers.iter().chain(&self.handles).map(|words| &**words);
        columns.chain([&*self.counts, &self.totals, &self.dispatch_args]).cloned()
    }

    /// `clock`, `counts`, `totals`, `sizes`, and the `handle_words` of `common/field.wgsl`.
    pub fn books(&self) -> Bindings {
        (Bindings::about(&self.name).and(clock::bindings()))
            .with("counts", &self.counts)
            .with("totals", &self.totals)
            .with("sizes", &self.dispatch_args)
            .with("handle_words", self.handles.as_ref().unwrap_or(&self.buffers[0]))
    }

    /// Each column by its name, and its spare twin as `spare_` and that name.
    pub fn column_bindings(&self) -> Bindings {
        let mut bindings = Bindings::default();
        for (column, words) in self.columns.iter().zip(&self.buffers) {
            let typed = words.declaring(&column.declaration());
            bindings = match column.storage {
                Storage::Moving => bindings.with(column.name, &typed),
                Storage::Pooled if column.is_row() => bindings.with(column.name, &typed),
                Storage::Pooled => bindings.with(column.name, &typed.rarely_touched()),
                Storage::Rewritten => (bindings.with(column.name, &typed))
                    .with(&format!("spare_{}", column.name), &typed.spare()),
            };
        }
        let handle = self.handle_struct();
        self.handles
            .iter()
            .fold(bindings, |b, handles| b.with("handles", &handles.declaring(&handle)))
    }

    /// The books and the columns.
    pub fn bindings(&self) -> Bindings {
        self.books().and(self.column_bindings())
    }

    /// The same for rules that reach into the pool only now and then.
    pub fn bindings_for_rules(&self) -> Bindings {
        let handles = self
            .handles
            .iter()
            .map(|handles| handles.declaring(&self.handle_struct()).rarely_touched());
        handles.fold(self.bindings(), |bindings, handles| bindings.with("handles", &handles))
    }

    fn handle_struct(&self) -> String {
        let hash = if self.has_id_hashes { ", id_hash: u32" } else { "" };
        format!("struct Handle {{ entry: u32{hash} }}")
    }

    /// The first column as `name`, and `fn position_of(Positioned) -> vec3f`.
    pub(super) fn positions(&self, name: &str) -> Bindings {
        let column = &self.columns[0];
        let position = match self.scalar("z") {
            Some(_) => "agent.position",
            None => "vec3f(agent.position, 0.0)",
        };
        Bindings::default().with(name, &self.buffers[0].declaring(&column.declaration())).define(format!(
            "alias Positioned = {};\nfn position_of(agent: Positioned) -> vec3f {{ return {position}; }}",
            column.element
        ))
    }

    /// The sets of the rewritten columns, which the kernel that has filled them swaps.
    pub fn rewritten_sets(&self) -> Option<Sets> {
        self.rewritten
    }

    /// A thread per live agent.
    pub fn each_live(&self) -> DispatchSize {
        DispatchSize::Indirect(self.dispatch_args.clone(), 0)
    }

    /// A workgroup per tile of live agents, and at least one.
    pub fn each_tile(&self) -> DispatchSize {
        DispatchSize::Indirect(self.dispatch_args.clone(), 1)
    }

    /// After an admission, a thread for each that was there before and each that has arrived.
    pub(super) fn each_merged(&self) -> DispatchSize {
        DispatchSize::Indirect(self.dispatch_args.clone(), 2)
    }

    /// The counts at step 0: the founders are newcomers, with ids from 0.
    pub fn founding_counts(&self) -> Counts {
        let founders = self.founders;
        Counts { live: founders, arrived: founders, next_id: founders.into(), ..Counts::default() }
    }

    /// With more agents than this, a step does not begin until its grid is laid out anew.
    pub fn crowd_limit(&self) -> u32 {
        self.crowd.map_or(u32::MAX, |crowd| crowd.saturating_mul(CROWDING))
    }

    /// `counts` with the limits that this population has.
    pub fn limited(&self, counts: Counts) -> Counts {
        let (capacity, grows, crowd_limit) = (self.capacity, self.grows.into(), self.crowd_limit());
        Counts { capacity, grows, crowd_limit, ..counts }
    }

    pub fn write_counts(&self, memory: &Memory, counts: Counts) -> Result<()> {
        self.write_each_counts(memory, &[self.limited(counts)])
    }

    /// The same for each replicate of a batch, with limits of its own.
    pub fn write_each_counts(&self, memory: &Memory, each: &[Counts]) -> Result<()> {
        self.write_sizes(memory, each.iter().map(|counts| counts.live).max().unwrap_or(0))?;
        memory.write_each(&self.counts, each.chunks(1))
    }

    /// Sizes its dispatches for `live` agents in each replicate.
    pub fn write_sizes(&self, memory: &Memory, live: u32) -> Result<()> {
        let config = memory.gpu().config;
        let sizes =
            [config.cover(live), config.fold(live.div_ceil(TILE_ITEMS).max(1), live), [0; 4]];
        let sizes = sizes.map(|[x, y, _, items]| [x, y, memory.replicates(), items]);
        memory.write(&Array::words_of(&self.dispatch_args), sizes.as_flattened())
    }
}
