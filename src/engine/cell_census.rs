//! Counts the cells of each choice, and takes the mean of a field over all cells, for the census.

use std::sync::LazyLock;

use super::lattice::Stocks;
use super::reduction::{NumberType, Parts};
use super::{Scalar, ScalarKind, TILE_ITEMS};
use crate::gpu::{Array, DispatchSize, Kernel};
use crate::units::as_written;

/// A tile has a record for each in workgroup memory.
pub const MAX_CHOICES: usize = 64;
const PARTS: Parts = Parts::Sum;

/// A record for each column, in the buffer `output`, which must start at zero.
#[derive(Clone, Debug, Default)]
pub struct CellCensus {
    /// Each one's name, and whether it is a mean.
    columns: Vec<(String, bool)>,
    pub kernels: Vec<Kernel>,
}

impl CellCensus {
    /// `has_mean` chooses among the numbers, by the name that the column would have.
    pub fn of(stocks: &Stocks, has_mean: impl Fn(&str) -> bool) -> Self {
        let cells = &stocks.cells;
        let columns_of = |Scalar { name, kind, .. }: &Scalar| match kind {
            _ if kind.is_bool() => vec![(format!("cells_{name}"), false)],
            ScalarKind::Label(all) => {
                all.iter().map(|it| (format!("cells_{name}_{it}"), false)).collect()
            }
            _ => Vec::from_iter(Some((format!("mean_{name}"), true)).filter(|it| has_mean(&it.0))),
        };
        let columns = cells.scalars().flat_map(|(_, field)| columns_of(field)).collect();
        let (mut census, mut first_record) = (Self { columns, kernels: Vec::new() }, 0);
        for (stock, (_, field)) in cells.scalars().enumerate() {
            let (records, number_type) = (columns_of(field).len(), NumberType::of(&field.kind));
            if records == 0 {
                continue;
            }
            let bindings = (stocks.bindings().and(PARTS.bindings(records, &census.output())))
                .constant("FIRST_WORD", (first_record * PARTS.words()) as u32)
                .constant("IS_CHOICE", number_type.is_none())
                .constant("FIRST_CHOICE", u32::from(field.kind.is_bool()))
                .constant("NUMBER_TYPE", number_type.unwrap_or(NumberType::Unsigned))
                .import("engine/cell_census");
            let (path, items, bindings) = match &cells.packed {
                Some(packed) => {
                    let (shift, mask) = packed.fields[stock];
                    let bindings = bindings.constant("SHIFT", shift).constant("MASK", mask);
                    ("engine/count_words", packed.words(), bindings)
                }
                None => {
                    ("engine/count_cells", cells.capacity, bindings.constant("STOCK", stock as u32))
                }
            };
            let size = DispatchSize::Groups { groups: items.div_ceil(TILE_ITEMS), items };
            census.kernels.push(bindings.kernel(path, size));
            first_record += records;
        }
        census
    }

    pub fn words(&self) -> usize {
        self.columns.len() * PARTS.words()
    }

    pub fn output(&self) -> Array<u32> {
        static OUTPUT: LazyLock<Array<u32>> = LazyLock::new(|| Array::zeroed("cell census", 0));
        OUTPUT.with_length(self.words() as u32)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| name.as_str())
    }

    pub fn read(&self, words: &[u32], cells: u32) -> impl Iterator<Item = (String, Option<f64>)> {
        self.columns.iter().zip(PARTS.records(words)).map(move |((name, is_mean), record)| {
            (name.clone(), record.mean(if *is_mean { cells } else { 1 }).map(as_written))
        })
    }
}
