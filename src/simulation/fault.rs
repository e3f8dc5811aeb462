//! What stops a run for good.

use super::Readout;
use crate::engine::links::MAX_DEGREE;
use crate::engine::neighbours::MAX_CANDIDATES;
use crate::engine::{FaultKind, Totals};
use crate::error::Error;
use crate::units::grouped;

/// Something that the world cannot go on from. Its state is no result, and is never counted or saved.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The step that failed, or the one after which a tool or a measure did.
    pub step: u64,
    pub message: String,
}

impl From<&Fault> for Error {
    fn from(fault: &Fault) -> Self {
        Self::input(&fault.message)
    }
}

impl Readout {
    /// The fault in the totals of a world whose clock is at `step`, if they hold one.
    pub(super) fn fault_in(&self, totals: &Totals, step: u64) -> Option<Fault> {
        let message = match totals.fault.kind()? {
            FaultKind::Crowd => format!(
                "an agent has over {} candidate neighbours in step {step}, too many for an exact \
                 search; thin out the crowd, shorten the reach or shrink a space that is mostly empty, or set neighbours.budget to \
                 take a sample",
                grouped(MAX_CANDIDATES)
            ),
            FaultKind::LoopsCut => format!(
                "the rules took more rounds of loops for one agent, or for one litter, than the \
                 65,535 that this driver runs, in step {step}; shorten them, or use a newer driver"
            ),
            FaultKind::Degree => format!(
                "an agent has more than the limit of {} links, in step {step}",
                grouped(MAX_DEGREE)
            ),
            FaultKind::Deposits => format!(
                "the deposits into one cell add up to an amount beyond the limit of 2e9, in step {step}"
            ),
            FaultKind::Rule { number, culprit } => {
                let known = self.faults.get((number as usize).wrapping_sub(1));
                let (what, noun) = known.map_or(("a rule failed", ""), |(what, noun)| (what, noun));
                let is_named = known.is_some() && culprit != u64::MAX;
                let who = if is_named { format!(", for {noun} {culprit}") } else { String::new() };
                format!("{what}{who}, in step {step}")
            }
        };
        Some(Fault { step, message })
    }
}
