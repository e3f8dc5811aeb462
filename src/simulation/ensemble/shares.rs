//! Cuts any number of runs into shares that take the GPU one at a time.

use std::collections::VecDeque;

use super::Ensemble;
use super::draft::{Draft, Run};
use super::plan::Planner;
use crate::error::Result;
use crate::gpu::{Footprint, Gpu};
use crate::simulation::{Origin, ceiling};

/// Runs of so many kinds may come in any order, and still fill their batches.
const OPEN_DRAFTS: usize = 8;

pub struct Share {
    /// The place of each replicate among all the runs.
    pub runs: Vec<usize>,
    pub(super) draft: Result<Draft>,
    steps: u64,
}

impl Share {
    pub async fn start(self, gpu: &Gpu) -> Result<Ensemble> {
        let mut draft = self.draft?;
        draft.runs.iter_mut().zip(0..).for_each(|(run, place)| run.place = place);
        Ensemble::of(gpu, vec![draft], self.steps).await
    }
}

/// The shares for runs of so many steps. One that cannot start is a share of its own.
///
/// A share is large enough to keep the GPU busy, and leaves room to grow. Long runs come in smaller
/// ones, since nothing of a share is finished until all of it is.
pub fn shares(
    gpu: &Gpu,
    steps: u64,
    runs: impl Iterator<Item = Result<Origin>>,
) -> impl Iterator<Item = Share> {
    let most: u64 = if gpu.adapter().is_software() { 64_000_000 } else { 4_000_000_000 };
    let bytes = (most * 1000 / steps.max(1)).clamp(most / 16, most);
    let room = Footprint { total: bytes.min(gpu.room.total / 4), largest: gpu.room.largest / 2 };
    within(gpu, room, steps, runs.enumerate())
}

/// The same for runs with their places, and shares that each fit in `room`.
pub(super) fn within(
    gpu: &Gpu,
    room: Footprint,
    steps: u64,
    mut runs: impl Iterator<Item = (usize, Result<Origin>)>,
) -> impl Iterator<Item = Share> {
    let gpu = gpu.for_batches();
    let (mut planner, mut open) = (Planner::new(gpu.config), VecDeque::<Draft>::new());
    let share = move |draft: Draft| Share {
        runs: draft.runs.iter().map(|run| run.place).collect(),
        draft: Ok(draft),
        steps,
    };
    std::iter::from_fn(move || {
        for (place, origin) in runs.by_ref() {
            let planned = origin.and_then(|mut origin| {
                origin.scenario = origin.scenario.as_running().fitted_to(gpu.config);
                let plan = planner.plan(&origin.scenario)?;
                if origin.state.snapshot().is_none() {
                    origin.scenario.lattices.fillings(&plan.blueprint, &origin.scenario.inputs)?;
                }
                check_events(&gpu, &origin, plan.blueprint.agents().founders, steps)?;
                Ok((Run { place, origin, needs: plan.needs.clone() }, plan))
            });
            let (run, plan) = match planned {
                Ok(planned) => planned,
                Err(error) => return Some(Share { runs: vec![place], draft: Err(error), steps }),
            };
            let taker = open.iter_mut().position(|draft| draft.admit(&run, &plan, &gpu, room));
            let taker = taker.unwrap_or_else(|| {
                open.push_back(Draft::new(run, &plan));
                open.len() - 1
            });
            if open[taker].is_full(&gpu, room) {
                return open.remove(taker).map(share);
            }
            if open.len() > OPEN_DRAFTS {
                break;
            }
        }
        open.pop_front().map(share)
    })
}

/// Fails if one of the events within so many steps is sure to.
fn check_events(gpu: &Gpu, origin: &Origin, founders: u32, steps: u64) -> Result<()> {
    let live = origin.state.snapshot().map_or(founders, |saved| saved.populations[0].counts.live);
    let period = (origin.step(), origin.step().saturating_add(steps));
    origin.scenario.check_events(period, live, |edited, blueprint| {
        ceiling::fitting_buffers(gpu, edited, blueprint).map(drop)
    })
}
