//! Kernels built on the neighbour walk in `engine/neighbours.wgsl`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Grid, Population};
use crate::gpu::{Buffer, Extent, Kernel, Scope};

/// The bound on the work of a neighbour search.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    /// The most candidates that an agent examines in one search. Above it the agent takes an evenly spread, reweighted sample.
    #[schemars(range(min = 16, max = 16_384), extend("default" = 4096))]
    pub budget: u32,
}

impl Search {
    /// The kernel at `path`, in which each of `seekers` looks through `grid`.
    pub fn kernel(
        self,
        path: &'static str,
        scope: &Scope,
        seekers: &Population,
        grid: &Grid,
    ) -> Kernel {
        self.batched_kernel(path, scope, seekers, grid, 1)
    }

    /// As [`Self::kernel`], for a `meet` that heeds `is_repeat` and takes `batch` candidates at a
    /// time. That pays where it is cheap and the runs are long.
    pub fn batched_kernel(
        self,
        path: &'static str,
        scope: &Scope,
        seekers: &Population,
        grid: &Grid,
        batch: u32,
    ) -> Kernel {
        let scope = (scope.clone().and(seekers.sorted()).and(grid.population.sorted_columns()))
            .and(grid.scope())
            .with("search", Buffer::uniform("search", "Search", &self))
            .with("slice", slice(0, 1))
            .define(format!("const BATCH = {batch}u;"));
        let launch = Buffer::zeroed("slice launch", 16);
        let sizing = Scope::default().with("roster", seekers.roster()).with("slice", slice(0, 1));
        let sizing = sizing.with("slice_launch", launch.clone());
        let one_slice = vec![
            sizing.kernel("engine/slice_launch", Extent::Groups(1)),
            scope.kernel(path, Extent::Indirect(launch, 0)),
        ];
        Kernel { one_slice, ..scope.kernel(path, seekers.each_live()) }
    }
}

/// Tells every search to run only this one of `count` parts of its agents.
pub fn slice(index: u32, count: u32) -> Buffer {
    Buffer::uniform("slice", "Slice", &json!({ "index": index, "count": count }))
}
