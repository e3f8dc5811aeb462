//! How a population changes: arrivals at a steady rate, and births and deaths by compaction.

use serde_json::json;

use super::clock::STEPS_PER_SECOND;
use super::{Column, Population, TILE_ITEMS};
use crate::gpu::{Buffer, Extent, Kernel, Scope};

/// Newcomers without parents, such as food. The fraction of one that is due carries over exactly.
/// They begin the step, in place of [`super::clock::tick`], so a world has them once at most.
pub struct Arrivals<'a> {
    pub population: &'a Population,
    pub per_second: f64,
    /// Nobody arrives while this many are alive. At most the capacity.
    pub limit: u32,
}

impl Arrivals<'_> {
    /// The most that arrive in one step.
    pub fn most_per_step(per_second: f64) -> u32 {
        ((per_second / STEPS_PER_SECOND) as u32).saturating_add(1)
    }

    /// Admits the newcomers, then has the kernel at `path` fill their slots in the state columns.
    pub fn kernels(&self, path: &'static str, scope: &Scope) -> Vec<Kernel> {
        let per_step = self.per_second / STEPS_PER_SECOND;
        let rules = json!({
            "whole": (per_step as u32).min(u32::MAX - 1),
            // Rounded up, so that one per second arrives at step 60 and not at 61.
            "fraction": (per_step.fract() * 2f64.powi(32)).ceil() as u32,
            "limit": self.limit,
        });
        let label = format!("{} arrivals", self.population.name);
        let admit =
            self.population.books().with("arrivals", Buffer::uniform(&label, "Arrivals", &rules));
        let most = Self::most_per_step(self.per_second).min(self.limit);
        vec![
            admit.kernel("engine/arrivals", Extent::Groups(1)),
            scope.clone().and(self.population.state()).kernel(path, Extent::Items(most)),
        ]
    }
}

/// Packs the survivors of the sorted columns back into the state columns, followed by their
/// children as copies of the parents.
pub struct Turnover<'a> {
    pub population: &'a Population,
    /// A word per sorted agent, as `common/fate.wgsl` describes.
    pub marks: Buffer,
    /// Where births can be refused, every parent asks for exactly this many children.
    pub litter: u32,
}

impl Turnover<'_> {
    fn rules(&self, commits: bool) -> Scope {
        let agents = self.population;
        let rules =
            json!({ "capacity": agents.capacity, "litter": self.litter, "commits": commits });
        let label = format!("{} turnover {commits}", agents.name);
        let tiles = u64::from(agents.capacity.div_ceil(TILE_ITEMS));
        (agents.books().with("turnover", Buffer::uniform(&label, "Turnover", &rules)))
            .with("marks", self.marks.clone())
            .with("placements", agents.shared_scratch("members", 1))
            .with("tile_offsets", Buffer::scratch("tile offsets", 8 * tiles))
    }

    /// What `common/placement.wgsl` needs. It holds until the next turnover or sort.
    pub fn placements(&self) -> Scope {
        self.rules(true)
    }

    /// Scans the marks and changes nothing, for a world that revises them by the totals.
    pub fn preview(&self) -> Vec<Kernel> {
        self.count(&self.rules(false))
    }

    fn count(&self, scope: &Scope) -> Vec<Kernel> {
        vec![
            scope.kernel("engine/turnover_scan", self.population.each_tile()),
            scope.kernel("engine/turnover_settle", Extent::Groups(1)),
        ]
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        let (agents, scope) = (self.population, self.placements());
        let mut kernels = self.count(&scope);
        // A kernel binds at most eight buffers.
        for columns in agents.columns.chunks(3) {
            let buffers = |c: &Column| [agents.sorted_buffer(c), agents.state_buffer(c)];
            let scope = scope.clone().and(Population::copier(columns, buffers));
            kernels.push(scope.kernel("engine/turnover_compact", agents.each_previous()));
        }
        kernels
    }
}

/// The number that marks give one of a world's `causes` of death.
pub fn cause_number(causes: &[&str], name: &str) -> u32 {
    debug_assert!(causes.contains(&name), "{name} is no cause of death");
    1 + causes.iter().take_while(|cause| **cause != name).count() as u32
}
