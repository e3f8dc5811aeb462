//! A population's bookkeeping, which stays on the GPU. `common/state.wgsl` holds the twins.

use bytemuck::{Pod, Zeroable};

/// Who is alive, and who has just arrived.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[cfg_attr(test, derive(serde::Serialize))]
#[repr(C)]
pub struct Counts {
    pub next_id: u64,
    /// The id of the first newcomer.
    pub first_new_id: u64,
    /// The slots in use, from 0.
    pub live: u32,
    /// What `live` was before the newcomers.
    pub previous: u32,
    /// The newcomers, who are the last of the live.
    pub arrived: u32,
    /// Of the live, those that a [`super::StillGrid`] has yet to take out.
    pub removed: u32,
    /// The fraction of an arrival that is due, in units of 2^-32.
    pub owed: u32,
    pub capacity: u32,
}

/// Totals since step 0, in the order of `common/totals.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Totals {
    pub births: u64,
    pub refused_births: u64,
    pub sampled_agents: u64,
    /// Only in the steps that a benchmark counts them in.
    pub candidates: u64,
    /// The population, summed over the steps.
    pub agent_steps: u64,
    /// By cause, in the world's order.
    pub deaths: [u64; 7],
    pub fault: Fault,
}

/// The first thing that a world's own rules did wrong. It is here because the totals come back
/// with every submit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Fault {
    /// 0, or its place among the world's faults, from 1.
    pub number: u32,
    reporters: u32,
    /// An agent's id or a cell's number.
    pub culprit: u64,
    pub step: u64,
}
