//! Kernels built on the neighbour walk in `engine/neighbours.wgsl`.

use std::sync::LazyLock;

use encase::ShaderType;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Grid, Population};
use crate::gpu::{Bindings, Buffer, DispatchSize, Kernel, Uniform};

/// The most candidates that one search may examine. Its thread then stays well within a driver's
/// limit on loops, and a slice of the agents within an operating system's patience.
pub const MAX_CANDIDATES: u32 = 16_384;

/// The bound on the work of a neighbour search.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema, ShaderType)]
pub struct Search {
    /// With 0, searches are exact, and one with over 16,384 candidates stops the run. Otherwise an agent with more candidates than this takes an evenly spread, reweighted sample.
    #[schemars(range(min = 0, max = MAX_CANDIDATES), extend("default" = 0))]
    pub budget: u32,
}

/// A kernel in which each of the `seekers` looks through a `grid`.
pub struct SearchKernel<'a> {
    pub path: &'static str,
    pub seekers: &'a Population,
    pub grid: &'a Grid,
    /// The candidates taken at a time. More than one pays where `meet` is cheap and the runs are
    /// long, and `meet` must then heed `is_filler`.
    pub batch: u32,
    pub walk: Walk<'a>,
}

#[derive(Clone, Copy)]
pub enum Walk<'a> {
    Plain,
    /// A thread walks for four seekers at once, as `engine/shared_walk.wgsl` describes.
    Shared,
    /// A thread also looks through this grid, and only there in batches. See `engine/two_grids.wgsl`.
    Also(&'a Grid),
}

impl Search {
    pub fn kernel(self, bindings: &Bindings, kernel: SearchKernel<'_>) -> Kernel {
        let SearchKernel { path, seekers, grid, batch, walk } = kernel;
        // A search has three rows in 2D and nine in 3D. Batches leave registers for only three.
        let strip_rows: u32 = if grid.space.size.z > 0.0 && batch == 1 { 5 } else { 3 };
        let bindings = (grid.population.column_bindings().and(seekers.bindings()))
            .and(bindings.clone())
            .and(seekers.books())
            .and(grid.bindings())
            .with("search", &Uniform::new(&format!("{path} search"), &self))
            .constant("MAX_CANDIDATES", MAX_CANDIDATES)
            .constant("BATCH", batch)
            .constant("STRIP_ROWS", strip_rows);
        let grids = match walk {
            Walk::Also(second) => second.as_second().import("engine/two_grids"),
            _ => Bindings::default().import("engine/one_grid"),
        };
        let in_a_thread = if matches!(walk, Walk::Shared) { 4 } else { 1 };
        in_slices(&bindings.and(grids), path, seekers, in_a_thread)
    }
}

/// A kernel that begins as `engine/each_in_slice.wgsl` does, for each of the `seekers`.
pub fn in_slices(
    bindings: &Bindings,
    path: &'static str,
    seekers: &Population,
    in_a_thread: u32,
) -> Kernel {
    let (bindings, args) = (
        bindings.clone().with("slice", &SLICE).constant("SEEKERS", in_a_thread),
        Buffer::dispatch_args(&format!("{path} slice args"), 1),
    );
    let sizing = seekers.books().with("slice", &SLICE).with("sizes", &args);
    let one_slice = vec![
        sizing.kernel("engine/slice_args", DispatchSize::ONE_GROUP),
        bindings.kernel(path, DispatchSize::Indirect(args, 0)),
    ];
    Kernel { one_slice, ..bindings.kernel(path, seekers.each_live()) }
}

/// Tells every search to run only this one of `count` parts of its agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ShaderType)]
pub struct Slice {
    pub index: u32,
    pub count: u32,
    /// 1 to add up the candidates in the totals, which is slow.
    pub counts_candidates: u32,
}

impl Slice {
    pub const WHOLE: Self = Self { index: 0, count: 1, counts_candidates: 0 };
}

pub static SLICE: LazyLock<Uniform<Slice>> =
    LazyLock::new(|| Uniform::common("slice", &Slice::WHOLE));
