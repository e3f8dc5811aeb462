//! Values per cell of a 2D or 3D lattice, such as grass or scent.
//!
//! The cells are a population that never changes in number, so they are hashed, saved, counted and
//! exported like any other, and a picture reads their columns. [`Stocks`] are values that agents
//! add to and take from. They do so in integers, so their order does not matter, and what does
//! not fit an integer or a cell's float is rounded at random.

use encase::ShaderType;
use glam::{UVec3, UVec4, Vec3, Vec4};

use super::lattice_spans::{Spans, amount_bindings};
use super::packed_cells::PackedCells;
use super::{Column, Population, Scalar, ScalarKind, Space, Stock, clock};
use crate::gpu::{Bindings, Buffer, DispatchSize, Kernel, Uniform};

pub const MAX_STOCKS: usize = 8;
/// See `whole_numbers` in `common/math.wgsl`.
pub(super) const SHORT_SIDE: u32 = 1 << 23;
/// A thread takes several rows of packed cells only while that leaves so many threads.
const LEAST_THREADS: u32 = 1 << 15;
const MAX_THREAD_ROWS: u32 = 16;

impl Population {
    /// The cells, in rows along x, then layers along y.
    pub fn lattice(name: &str, size: UVec3, columns: Vec<Column>) -> Self {
        let count = size.x.saturating_mul(size.y).saturating_mul(size.z);
        let mut cells = Self::unsorted(name, count, count, columns);
        cells.lattice_size = Some(size);
        cells
    }

    /// Where the GPU has a cell: each buffer, with the first word there and how many.
    pub fn words_of_cell(&self, cell: u32) -> impl Iterator<Item = (&Buffer, u64, u64)> {
        self.columns.iter().zip(&self.buffers).map(move |(column, buffer)| match &self.packed {
            Some(packed) => (&**buffer, packed.place_of(cell).0.into(), 1),
            None => {
                (&**buffer, u64::from(cell) * u64::from(column.stride()), column.stride().into())
            }
        })
    }

    /// The cell's element of each column, from those words.
    pub fn cell_from(&self, cell: u32, words: &mut impl Iterator<Item = u32>) -> Vec<Vec<u32>> {
        let element = |column: &Column| match &self.packed {
            Some(packed) => {
                packed.fields_in(words.next().unwrap_or(0) >> packed.place_of(cell).1).collect()
            }
            None => words.by_ref().take(column.stride() as usize).collect(),
        };
        self.columns.iter().map(element).collect()
    }
}

/// What a cell finds beyond the ends of one axis. `engine/cell_edges.wgsl` has the twins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// The cells at the other end.
    Wrap,
    /// Those at this end, from the last one back.
    Mirror,
    /// [`Stock::outside`].
    Fixed,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LatticeOptions {
    /// Without them, the cells wrap where the space does, and are otherwise mirrored.
    pub edges: Option<[Edge; 3]>,
    pub spans: Spans,
    /// Whether one thread may run a step's rule for hundreds of cells.
    pub is_rule_short: bool,
    /// About how many agents change the cells in a step.
    pub agents: u32,
}

/// The twin of that in `engine/stock_cells.wgsl`.
#[derive(Debug, ShaderType)]
struct LatticeRules {
    origin: Vec3,
    cell_size: Vec3,
    row_words: u32,
    cells_per_unit: Vec3,
    thread_rows: u32,
    cells: UVec3,
    part_words: u32,
    edges: UVec3,
    dynamics: [Vec4; MAX_STOCKS],
    outside: [UVec4; MAX_STOCKS / 4],
}

/// A lattice that is stretched over a space, with a field for each stock.
#[derive(Clone, Debug)]
pub struct Stocks {
    pub cells: Population,
    bindings: Bindings,
    size: UVec3,
    thread_rows: u32,
}

fn mask(flags: impl DoubleEndedIterator<Item = bool>) -> u32 {
    flags.rfold(0, |mask, is_set| mask << 1 | u32::from(is_set))
}

impl Stocks {
    /// There is one of `fields` for each of the `stocks`.
    pub fn new(
        fields: &[Scalar],
        size: UVec3,
        space: Space,
        stocks: &[Stock],
        options: LatticeOptions,
    ) -> Self {
        let packed = PackedCells::of(fields, size);
        let spans = if packed.is_some() { Spans::default() } else { options.spans };
        let mut cells = Population::lattice("lattice", size, spans.columns(fields));
        let (row_words, words) = packed.as_ref().map_or((0, 0), |it| (it.row_words, it.words()));
        let amounts = match packed {
            Some(packed) => {
                let bindings = packed.bindings();
                cells = cells.with_packing(packed);
                bindings
                    .with("cell_words", cells.words(0))
                    .with("next_words", &cells.words(0).spare())
            }
            None => amount_bindings(&cells),
        };
        let most_rows = if options.is_rule_short { MAX_THREAD_ROWS } else { 1 };
        let thread_rows = (words / LEAST_THREADS).clamp(1, most_rows);
        let change_words = Stock::change_words(stocks);
        let usual_edge = if space.wrapped { Edge::Wrap } else { Edge::Mirror };
        let stock = |index: usize| stocks.get(index).copied().unwrap_or_default();
        let dynamics = |s: Stock| Vec4::new(s.diffusion, s.decay, s.regrowth, s.full);
        let outside = |first| UVec4::from_array(std::array::from_fn(|i| stock(first + i).outside));
        let rules = LatticeRules {
            origin: space.origin,
            cell_size: space.size / size.as_vec3(),
            row_words,
            cells_per_unit: space.per_unit(size.as_vec3()),
            thread_rows,
            cells: size,
            part_words: spans.cells_in_part(&cells).saturating_mul(change_words),
            edges: options.edges.unwrap_or([usual_edge; 3]).map(|edge| edge as u32).into(),
            dynamics: std::array::from_fn(|i| dynamics(stock(i))),
            outside: [0, 4].map(outside),
        };
        let is_float = |field: &Scalar| matches!(field.kind, ScalarKind::Float(_));
        let bindings = (clock::bindings().with("lattice", &Uniform::new("lattice", &rules)))
            .import("engine/stock_cells")
            .and(amounts)
            .and(spans.change_bindings(&cells, stocks, options.agents))
            .constant("LATTICE_WRAPS", space.wrapped)
            .constant("LATTICE_IS_FLAT", space.size.z == 0.0)
            .constant("LATTICE_IS_SHORT", size.max_element() <= SHORT_SIDE)
            .constant("DYNAMIC_STOCKS", mask(stocks.iter().map(|it| it.has_dynamics)))
            .constant("BOOKS_IN_TURNS", Stock::books_in_turns(stocks))
            .constant("STOCKS", stocks.len() as u32)
            .constant("FLOAT_STOCKS", mask(fields.iter().map(is_float)))
            .constant("DEPOSITED_STOCKS", mask(stocks.iter().map(|it| it.takes_deposits)))
            .constant("DEMANDED_STOCKS", mask(stocks.iter().map(|it| it.takes_demands)))
            .constant("HAS_OWN_EDGES", options.edges.is_some());
        Self { cells, bindings, size, thread_rows }
    }

    /// `engine/stock_cells.wgsl`, and what `engine/stock_changes.wgsl` needs.
    pub fn bindings(&self) -> Bindings {
        self.bindings.clone()
    }

    /// Rewrites every cell, with the file at `path` as `engine/each_cell.wgsl` describes. At the
    /// end of a step it first books what agents have done, and applies the dynamics.
    pub fn rewrite(&self, path: &'static str, bindings: &Bindings, ends_step: bool) -> Kernel {
        let bands = self.size.y.div_ceil(if ends_step { self.thread_rows } else { 1 });
        let (entry, threads) = match &self.cells.packed {
            Some(packed) => ("engine/each_word", packed.row_words * bands * self.size.z),
            None => ("engine/each_cell", self.cells.capacity),
        };
        (bindings.clone().and(self.bindings()).constant("ENDS_STEP", ends_step))
            .import(entry)
            .kernel(path, DispatchSize::Items(threads))
            .then_swap(self.cells.rewritten_sets())
    }
}
