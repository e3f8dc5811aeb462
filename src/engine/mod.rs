//! What all worlds share. Each part describes its buffers and kernels; none touches a device.
//!
//! A population's live agents lie packed in its *state* columns. In a step the [`Grid`] sorts
//! them into the *sorted* columns, the world's kernels work on those, and [`Turnover`] packs the
//! survivors and their children back.

pub mod census;
pub mod clock;
mod column;
mod grid;
pub mod neighbours;
mod population;
pub mod random;
pub mod scan;
pub mod state_hash;
pub mod tool;
mod turnover;

pub use column::{Column, ID_LIMIT, Scalar, ScalarKind};
pub use grid::{Grid, Space};
pub use population::{Ledger, Population, Roster};
pub use turnover::{Arrivals, Turnover, cause_number};

/// Items per workgroup in scans and sums, as in `common/launch.wgsl`.
pub const TILE_ITEMS: u32 = 4096;
