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
    /// 1 if the world halts for more room where it would otherwise refuse someone.
    pub grows: u32,
    /// With more agents than this, the world halts for a finer grid.
    pub crowd_limit: u32,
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
    pub fault: FaultRecord,
}

/// What has gone wrong in a step, as `common/faults.wgsl` writes it. It is here because the totals
/// come back with every submit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct FaultRecord {
    kinds: u32,
    stage: u32,
    /// Not 0 at the end of a step if a cell's sum of deposits has overflowed.
    overflows: u32,
    report: [u32; 19],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// An exact search has met more candidates than it may examine.
    Crowd,
    /// The driver has ended a thread's loops early.
    LoopsCut,
    /// A cell's deposits do not fit their sum.
    Deposits,
    /// An agent has more links than one thread may walk.
    Degree,
    /// A world's own rule has done wrong.
    Rule {
        /// Its place among the world's faults, from 1.
        number: u32,
        /// An agent's id or a cell's number.
        culprit: u64,
    },
}

/// The bit of [`FaultRecord::kinds`] that is no fault, and halts a world as one does.
const STOPPED: u32 = 1 << 31;

impl Totals {
    /// Whether the world's rules have ended its run.
    pub fn has_stopped(&self) -> bool {
        self.fault.kinds & STOPPED != 0
    }

    pub fn set_stopped(&mut self, has_stopped: bool) {
        self.fault.kinds = self.fault.kinds & !STOPPED | if has_stopped { STOPPED } else { 0 };
    }
}

impl FaultRecord {
    /// Of several, the one that the others may follow from.
    pub fn kind(&self) -> Option<FaultKind> {
        const IN_RULE: u32 = 1;
        const LOOPS_CUT: u32 = 4;
        const CROWD: u32 = 8;
        const DEGREE: u32 = 32;
        let joined = |words: &[u32]| words.iter().rfold(0, |all, w| all << 4 | u64::from(w & 15));
        let (culprit, number) = self.report.split_at(16);
        match self.kinds & !STOPPED {
            0 => None,
            kinds if kinds & CROWD != 0 => Some(FaultKind::Crowd),
            kinds if kinds & DEGREE != 0 => Some(FaultKind::Degree),
            kinds if kinds & LOOPS_CUT != 0 => Some(FaultKind::LoopsCut),
            kinds if kinds & IN_RULE == 0 => Some(FaultKind::Deposits),
            _ => Some(FaultKind::Rule { number: joined(number) as u32, culprit: joined(culprit) }),
        }
    }
}
