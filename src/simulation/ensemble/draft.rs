//! Sorts runs into those that can share a batch.

use std::sync::Arc;

use super::plan::{Needs, Plan};
use crate::gpu::{BatchLayout, Footprint, Gpu};
use crate::scenario::{Change, Event};
use crate::simulation::Origin;
use crate::worlds::Blueprint;

/// A world whose uniforms are all tiny would allow more, but gain nothing by it.
const MAX_REPLICATES: usize = 1024;
/// Padding is idle memory and idle threads. Past a few megabytes, it may only triple a batch.
const FREE_PADDING_BYTES: u64 = 16_000_000;

/// Whether so many replicates, which alone take `own_bytes` in all, should share `layout`.
pub fn suits(
    layout: &BatchLayout,
    count: usize,
    own_bytes: u64,
    gpu: &Gpu,
    room: Footprint,
) -> bool {
    count <= MAX_REPLICATES.min(layout.most_replicates(gpu, room) as usize)
        && layout.replicate_bytes() * count as u64 <= 3 * own_bytes + FREE_PADDING_BYTES
}

/// A run, and its place among all.
#[derive(Clone)]
pub struct Run {
    pub place: usize,
    /// Its scenario is as it runs on the device.
    pub origin: Origin,
    pub needs: Arc<Needs>,
}

/// The runs of a batch that has not begun.
pub struct Draft {
    /// The first run's, widened for the others.
    pub blueprint: Blueprint,
    pub layout: BatchLayout,
    pub runs: Vec<Run>,
    own_bytes: u64,
}

/// Whether a batch can let both happen at once.
fn go_together(ours: &Event, theirs: &Event) -> bool {
    ours.step == theirs.step
        && (matches!((&ours.change, &theirs.change), (Change::Set(_), Change::Set(_)))
            || ours.change == theirs.change)
}

impl Draft {
    pub fn new(run: Run, plan: &Plan) -> Self {
        let (blueprint, layout) = (plan.blueprint.clone(), plan.layout.clone());
        Self { blueprint, layout, own_bytes: run.needs.bytes, runs: vec![run] }
    }

    fn is_like(&self, origin: &Origin, plan: &Plan) -> bool {
        let first = &self.runs[0].origin;
        let [ours, theirs] = [first, origin].map(|it| it.state.snapshot().map(|saved| saved.step));
        let [our_events, their_events] = [first, origin].map(|it| it.scenario.events.coming());
        let [our_images, their_images] = [&self.blueprint, &plan.blueprint]
            .map(|it| it.images.iter().map(|image| (&image.path, image.cells)));
        ours == theirs
            && first.links.is_some() == origin.links.is_some()
            && first.scenario.model == origin.scenario.model
            && self.layout.is_like(&plan.layout)
            && our_images.eq(their_images)
            && our_events.len() == their_events.len()
            && our_events.iter().zip(their_events).all(|(ours, theirs)| go_together(ours, theirs))
    }

    /// Takes the run if it belongs here, and all then fit in `room`.
    pub fn admit(&mut self, run: &Run, plan: &Plan, gpu: &Gpu, room: Footprint) -> bool {
        if !self.is_like(&run.origin, plan) {
            return false;
        }
        let (widened, own_bytes) =
            (self.layout.widened(&plan.layout), self.own_bytes + run.needs.bytes);
        if !suits(
            widened.as_ref().unwrap_or(&self.layout),
            self.runs.len() + 1,
            own_bytes,
            gpu,
            room,
        ) {
            return false;
        }
        if let Some(widened) = widened {
            self.layout = widened;
        }
        self.blueprint.widen(&plan.blueprint);
        self.runs.push(run.clone());
        self.own_bytes = own_bytes;
        true
    }

    pub fn is_full(&self, gpu: &Gpu, room: Footprint) -> bool {
        self.runs.len() >= MAX_REPLICATES.min(self.layout.most_replicates(gpu, room) as usize)
    }

    pub fn bytes(&self) -> u64 {
        self.layout.replicate_bytes() * self.runs.len() as u64
    }
}
