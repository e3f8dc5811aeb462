//! What all worlds share. Each part describes its buffers and kernels.
//!
//! A population's live agents lie packed in its columns. In a step the [`Grid`] moves them into
//! cell order, the world's kernels work on them in place, and [`Compaction`] puts the children
//! where the dead were.

pub mod ancestry;
pub mod bare;
pub mod cell_census;
pub mod census;
pub mod checks;
pub mod clock;
mod column;
mod compaction;
mod counts;
pub mod founding;
mod grid;
pub mod hash;
mod identity;
pub mod lattice;
pub mod lattice_spans;
pub mod links;
pub mod measures;
pub mod neighbours;
pub mod occupancy;
mod packed_cells;
pub mod paths;
mod population;
pub mod random;
mod redraw;
pub mod reduction;
pub mod roster;
pub mod scan;
mod spawner;
pub mod state_hash;
mod still_grid;
mod stock;
#[cfg(test)]
mod tests;
pub mod tool;
pub mod tracks;
mod transfer;

pub use column::{Column, ID_LIMIT, Packing, Scalar, ScalarKind, Storage};
pub use compaction::{Compaction, Overflow, cause_number};
pub use counts::{Counts, FaultKind, Totals};
pub use grid::{Grid, Space};
pub use population::{Field, MAX_SPECIES, Population};
pub use redraw::Redraw;
pub use spawner::Spawner;
pub use still_grid::StillGrid;
pub use stock::Stock;

/// Items per workgroup in scans and sums, as in `common/dispatch.wgsl`.
pub const TILE_ITEMS: u32 = 4096;
