//! Who is in each cell, for a world with one agent to a cell.
//!
//! It follows from the agents' positions, so it is neither saved nor hashed, and is built anew when
//! they are loaded. One buffer holds, in this order:
//!
//! - for each cell a bid for it, which has its top bit set, or its last occupant's entry in the
//!   pool plus 1. No sort or compaction changes an entry.
//! - a bit for each cell that has an agent;
//! - the agents in each block of 4,096 and of 262,144 cells, which with those bits lead to the n-th
//!   empty cell however few are left;
//! - for each entry a copy of the agent, which others read while the original changes.

use encase::ShaderType;
use glam::{UVec3, UVec4, Vec3};

use super::lattice::SHORT_SIDE;
use super::scan::{self, Scan};
use super::{Population, Space};
use crate::gpu::{Array, Bindings, Buffer, DispatchSize, Kernel, Uniform};

/// A child's order shares a word with its cell.
pub const MAX_CELLS: u32 = 1 << 28;
/// The cells that a word stands for, on each level.
const BLOCKS: [u32; 4] = [1, 32, 4096, 262_144];

/// A space that is cut into cells.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub space: Space,
    pub cells: UVec3,
}

/// The twin of that in `engine/occupancy.wgsl`.
#[derive(Debug, ShaderType)]
struct OccupancyShape {
    origin: Vec3,
    cells_per_unit: Vec3,
    half_size: Vec3,
    cells: UVec3,
    shift: UVec3,
    starts: UVec4,
    first_copy: u32,
}

impl Tiling {
    pub fn count(self) -> u32 {
        self.cells.x.saturating_mul(self.cells.y).saturating_mul(self.cells.z)
    }

    fn cells_per_unit(self) -> Vec3 {
        self.space.per_unit(self.cells.as_vec3())
    }

    /// The cell of an agent at `position`, as `home_at` finds it.
    pub fn home_at(self, position: Vec3) -> UVec3 {
        let place = ((position - self.space.origin) * self.cells_per_unit()).floor();
        let place = if self.space.wrapped { place.rem_euclid(self.cells.as_vec3()) } else { place };
        place.as_uvec3().min(self.cells - 1)
    }
}

#[derive(Clone, Debug)]
pub struct Occupancy {
    pub tiling: Tiling,
    bindings: Bindings,
    /// The words before the copies.
    cleared: u32,
    /// Turns `homeless` into `homeless_ranks`, and leaves it at zero.
    pub ranking: [Kernel; 2],
}

impl Occupancy {
    /// For at most [`MAX_CELLS`], and copies of `copy_words` each.
    pub fn new(agents: &Population, tiling: Tiling, copy_words: u32) -> Self {
        let (Tiling { space, cells }, mut ends) = (tiling, [0; 5]);
        for (level, block) in BLOCKS.into_iter().enumerate() {
            ends[level + 1] = ends[level] + tiling.count().div_ceil(block);
        }
        let cleared = ends[4];
        let shape = OccupancyShape {
            origin: space.origin,
            cells_per_unit: tiling.cells_per_unit(),
            half_size: 0.5 * space.size / cells.as_vec3(),
            cells,
            shift: (-2.0 * space.origin * tiling.cells_per_unit()).round().as_uvec3(),
            starts: UVec4::from_slice(&ends),
            first_copy: cleared,
        };
        let words = agents.capacity.saturating_mul(copy_words).saturating_add(cleared);
        // One more, so that the ranks also tell how many each slot had.
        let length = agents.capacity + 1;
        let [homeless, ranks] = ["homeless", "homeless ranks"]
            .map(|label| Array::<u32>::zeroed(label, length.next_multiple_of(scan::ALIGNMENT)));
        let scan = Scan {
            name: "homeless",
            length,
            counts: &homeless,
            starts: &ranks,
            largest: &Array::<u32>::zeroed("most homeless", 1),
            keeps_counts: false,
        };
        let bindings = Bindings::default()
            .constant("TILING_IS_FLAT", space.size.z == 0.0)
            .constant("TILING_IS_SHORT", cells.max_element() <= SHORT_SIDE)
            .with("tiling", &Uniform::new("tiling", &shape))
            .with("occupancy", &Array::<u32>::zeroed("occupants", words))
            .with("homeless", &homeless.rarely_touched())
            .with("homeless_ranks", &ranks)
            .with("sought", &agents.scratch.cells_or_claims)
            .with("nests", &Buffer::scratch("nests", agents.capacity).rarely_touched());
        Self { tiling, bindings, cleared, ranking: scan.kernels(Bindings::about("homeless")) }
    }

    /// What `engine/occupancy.wgsl` and `world_file/housing` need.
    pub fn bindings(&self) -> Bindings {
        self.bindings.clone()
    }

    pub fn clear(&self) -> Kernel {
        (self.bindings().and(super::clock::bindings()).constant("WRAPPED", false))
            .kernel("engine/occupancy_clear", DispatchSize::Items(self.cleared))
    }
}

/// How agents get their cells between two steps. Each stays in the one that it stands in, at its
/// middle. Of several there, all but one get a random empty cell.
#[derive(Clone, Debug)]
pub struct Housing {
    pub tiling: Tiling,
    /// After any change to the agents.
    pub everyone: Vec<Kernel>,
    /// After an admission. Those who were there before keep their cells.
    pub newcomers: Vec<Kernel>,
}
