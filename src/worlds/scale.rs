//! How `population` grows a base world, and how a run outgrows it.

use crate::gpu::KernelConfig;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scale {
    pub population: Option<u64>,
    /// The number of founders, where they come from a file.
    pub start_rows: Option<u32>,
}

impl Scale {
    /// How many base worlds this is, given the base world's population. Never less than one.
    pub fn factor(self, base: u32) -> f64 {
        self.population.map_or(1.0, |wanted| (wanted as f64 / f64::from(base.max(1))).max(1.0))
    }

    /// A count of the base world, at constant density. It saturates, and then fits no GPU.
    pub fn grow(self, count: u32, base: u32) -> u32 {
        (f64::from(count) * self.factor(base)).round() as u32
    }

    /// The population asked for, or else the base world's.
    pub fn population_or(self, base: u32) -> u32 {
        self.population.map_or(base, |wanted| u32::try_from(wanted).unwrap_or(u32::MAX))
    }

    pub fn founders(self, base: u32) -> u32 {
        self.start_rows.unwrap_or(self.population_or(base))
    }
}

/// What a run's device allows, and what a world file has grown to beyond what it starts with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Room {
    /// It may decide the columns and the kernels.
    pub device: KernelConfig,
    /// The least capacity. No result depends on it.
    pub slots: u32,
    /// The same for links.
    pub links: u32,
    /// The least number of agents that the grid is laid out for. It changes at steps that the
    /// population alone decides, since the grid decides the agents' order.
    pub crowd: u32,
    /// The first capacity is the limit, as it was for the runs in snapshots before version 3.
    pub is_fixed: bool,
}
