//! Cells of four bits or fewer, such as Life's, which lie many to a word.
//!
//! A thread then rewrites whole words from a few loads, and a step moves up to 32 times less. Only
//! the GPU has them so: on the CPU a packed lattice has a word for each field, like any other.

use std::borrow::Cow;

use glam::UVec3;

use super::{Column, Counts, Population, Scalar, ScalarKind};
use crate::gpu::{Array, Bindings};

/// With more, half a word and two cells on each side would not fit one word.
const MAX_CELL_BITS: u32 = 4;
/// A fault can name no higher cell.
const MAX_CELLS: u32 = 1 << 28;

/// Each row of cells begins a word, with its first cell in the lowest bits. Unused bits are zero.
#[derive(Clone, Debug)]
pub struct PackedCells {
    /// Each field's first bit within a cell, and a mask of its width.
    pub(super) fields: Vec<(u32, u32)>,
    /// 1, 2 or 4.
    pub(super) cell_bits: u32,
    width: u32,
    pub(super) row_words: u32,
    words: u32,
    /// As if the words were the cells, for kernels that serve any population.
    word_counts: Array<Counts>,
    /// Whether it stands for the lattices of a batch, which differ in size.
    is_uneven: bool,
}

fn bits_for(scalar: &Scalar) -> Option<u32> {
    let largest = match &scalar.kind {
        ScalarKind::Label(names) => names.len() as u32 - 1,
        ScalarKind::Count => *scalar.whole_range().end() as u32,
        _ => return None,
    };
    Some(largest.max(1).ilog2() + 1)
}

impl PackedCells {
    /// `None` unless the cells are that small.
    pub fn of(scalars: &[Scalar], size: UVec3) -> Option<Self> {
        let (mut fields, mut used) = (Vec::new(), 0);
        for scalar in scalars {
            let bits = bits_for(scalar).filter(|bits| used + bits <= MAX_CELL_BITS)?;
            fields.push((used, (1 << bits) - 1));
            used += bits;
        }
        let rows = size.y.saturating_mul(size.z);
        if size.x.saturating_mul(rows) > MAX_CELLS {
            return None;
        }
        let cell_bits = used.next_power_of_two();
        let row_words = size.x.div_ceil(32 / cell_bits);
        let words = row_words * rows;
        let word_counts =
            Array::table("lattice words", &[Counts { live: words, ..Counts::default() }]);
        Some(Self {
            fields,
            cell_bits,
            width: size.x,
            row_words,
            words,
            word_counts,
            is_uneven: false,
        })
    }

    pub fn words(&self) -> u32 {
        self.words
    }

    /// The word that holds a cell, and the cell's first bit there.
    pub fn place_of(&self, cell: u32) -> (u32, u32) {
        let bit = cell % self.width * self.cell_bits;
        (cell / self.width * self.row_words + bit / 32, bit % 32)
    }

    /// The fields of the cell in the lowest bits.
    pub fn fields_in(&self, bits: u32) -> impl Iterator<Item = u32> {
        self.fields.iter().map(move |(shift, mask)| bits >> shift & mask)
    }

    pub fn bits_of(&self, element: &[u32]) -> u32 {
        let fields = self.fields.iter().zip(element);
        fields.fold(0, |bits, ((shift, mask), value)| bits | (value & mask) << shift)
    }

    /// From the elements of whole rows of cells.
    pub fn packed(&self, elements: &[u32]) -> Vec<u32> {
        let stride = self.fields.len();
        let word = |cells: &[u32]| {
            cells
                .chunks_exact(stride)
                .rfold(0, |word, cell| word << self.cell_bits | self.bits_of(cell))
        };
        let rows = elements.chunks(stride * self.width as usize);
        rows.flat_map(|row| row.chunks(stride * 32 / self.cell_bits as usize)).map(word).collect()
    }

    /// The inverse.
    pub fn unpacked(&self, words: &[u32]) -> Vec<u32> {
        let rows = words.chunks_exact(self.row_words as usize);
        let mut elements = Vec::with_capacity(rows.len() * self.width as usize * self.fields.len());
        for row in rows {
            for bit in (0..self.width).map(|x| x * self.cell_bits) {
                elements.extend(self.fields_in(row[bit as usize / 32] >> (bit % 32)));
            }
        }
        elements
    }

    /// `engine/packed_cells.wgsl`, with all that it needs but the words.
    pub(super) fn bindings(&self) -> Bindings {
        let listed = |part: &dyn Fn(usize, u32, u32) -> String, sign| {
            let parts = self.fields.iter().enumerate();
            parts
                .map(|(stock, (shift, mask))| part(stock, *shift, *mask))
                .collect::<Vec<_>>()
                .join(sign)
        };
        let fields = listed(&|_, shift, mask| format!("(bits >> {shift}u) & {mask}u"), ", ");
        let bits = listed(&|stock, shift, _| format!("(amounts[{stock}] << {shift}u)"), " | ");
        (Bindings::default().constant("CELL_BITS", self.cell_bits).import("engine/packed_cells"))
            .define(format!(
                "fn unpacked_cell(bits: u32) -> array<u32, STOCKS> {{ return array({fields}); }}"
            ))
            .define(format!(
                "fn packed_cell(amounts: array<u32, STOCKS>) -> u32 {{ return {bits}; }}"
            ))
    }
}

impl Population {
    /// For a lattice of one column.
    pub(super) fn with_packing(mut self, packed: PackedCells) -> Self {
        self.buffers[0] = self.buffers[0].with_length(packed.words).in_rows_of(1);
        self.packed = Some(packed);
        self
    }

    /// Makes it stand for `other` too, in a batch of both.
    pub fn widen(&mut self, other: &Self) {
        self.capacity = self.capacity.max(other.capacity);
        if let Some(packed) = &mut self.packed {
            packed.is_uneven |=
                self.lattice_size != other.lattice_size || other.is_packed_unevenly();
        }
    }

    /// If so, only a replicate's own blueprint can read or write its cells.
    pub fn is_packed_unevenly(&self) -> bool {
        self.packed.as_ref().is_some_and(|packed| packed.is_uneven)
    }

    /// Itself, or where it is packed, a population of its words. Its dispatches are still sized for
    /// the cells, which are no fewer.
    pub(super) fn as_stored(&self) -> Cow<'_, Self> {
        let Some(packed) = &self.packed else { return Cow::Borrowed(self) };
        let names: Vec<_> = self.scalars().map(|(_, scalar)| &*scalar.name).collect();
        let mut words = self.clone();
        words.columns = vec![Column::new("cells", "Stocks").count(&names.join("_"))];
        (words.counts, words.packed) = (packed.word_counts.clone(), None);
        Cow::Owned(words)
    }
}
