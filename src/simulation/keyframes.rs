//! Copies of a world's state that stay on the GPU, for a rewind to start from.

use super::{Simulation, Tables};
use crate::error::Result;
use crate::gpu::{Buffer, Copies};
use crate::scenario::Scenario;

/// The share of the memory budget that they may take.
const BUDGET_SHARE: u64 = 4;
const MAX_KEYFRAMES: u64 = 64;

pub struct Keyframe {
    pub step: u64,
    /// How many of the run's events had happened.
    pub events: usize,
    /// Without its events.
    scenario: Scenario,
    pub has_tree: bool,
    copies: Copies,
}

/// Oldest first.
#[derive(Default)]
pub struct Keyframes(pub Vec<Keyframe>);

impl Simulation {
    fn state_buffers(&self) -> Vec<Buffer> {
        let tree = self.ancestry().map(|ancestry| ancestry.lasting_buffers());
        self.blueprint.state_buffers().chain(tree.into_iter().flatten()).collect()
    }

    /// Puts an idle world back to a keyframe.
    pub(super) async fn go_to(&mut self, keyframe: &Keyframe) -> Result<()> {
        if keyframe.scenario.model != self.scenario.model {
            let mut other =
                Self::begin(self.memory.gpu(), &keyframe.scenario, Tables::default(), None).await?;
            if keyframe.has_tree {
                other.make_room_for_tree()??;
            }
            self.replace_with(other)?;
        }
        // That leaves no eaten food behind.
        self.memory.run(&self.blueprint.packing())?;
        if self.fault().is_some() && self.blueprint.populations.iter().any(|it| it.grows) {
            // It may have stopped in the middle of a step, and left its marks and sums behind.
            self.memory.zero()?;
        }
        self.runner.jump_to(keyframe.step);
        self.rebuild(keyframe.scenario.clone())?;
        keyframe.copies.put_back(&self.memory, &self.state_buffers())?;
        self.memory.run(&self.blueprint.indexing())
    }
}

fn budget(Simulation { memory, .. }: &Simulation) -> u64 {
    let room = memory.gpu().room.total;
    (room / BUDGET_SHARE).min(room.saturating_sub(memory.bytes()) / 2)
}

impl Keyframes {
    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|keyframe| keyframe.copies.bytes()).sum()
    }

    /// The last one up to `step`.
    pub fn before(&self, step: u64) -> Option<&Keyframe> {
        self.0.iter().rfind(|keyframe| keyframe.step <= step)
    }

    /// Copies a world that is not in the middle of a step, if there is room. It waits for nothing.
    pub fn take(&mut self, simulation: &Simulation, origin: u64) -> Result<()> {
        let (Simulation { memory, scenario, blueprint, .. }, step) =
            (simulation, simulation.runner.begun());
        let (buffers, budget) = (simulation.state_buffers(), budget(simulation));
        let bytes: u64 = buffers.iter().map(Buffer::bytes).sum();
        if bytes > budget {
            return Ok(());
        }
        let mut spare = None;
        while self.bytes() + bytes > budget || self.0.len() as u64 >= MAX_KEYFRAMES {
            spare = Some(self.0.remove(self.least_missed(origin, step)).copies);
        }
        memory.run(&blueprint.packing())?;
        let keyframe = Keyframe {
            step,
            events: scenario.events.past().len(),
            scenario: Scenario { events: Default::default(), ..scenario.clone() },
            has_tree: simulation.ancestry().is_some(),
            copies: Copies::take(memory, &buffers, spare)?,
        };
        self.0.insert(self.0.partition_point(|earlier| earlier.step <= step), keyframe);
        Ok(())
    }

    /// A world whose room has grown leaves less for them.
    pub fn keep_to_budget(&mut self, simulation: &Simulation, origin: u64) {
        while self.bytes() > budget(simulation) {
            self.0.remove(self.least_missed(origin, simulation.runner.begun()));
        }
    }

    /// The one that leaves the smallest gap for its distance from `now`, so that gaps grow with age.
    fn least_missed(&self, origin: u64, now: u64) -> usize {
        let loss = |place: &usize| {
            let step = self.0[*place].step;
            let before = place.checked_sub(1).map_or(origin, |before| self.0[before].step);
            let after = self.0.get(place + 1).map_or(now.max(step), |after| after.step);
            (after - before) as f64 / (now.abs_diff(step) + 1) as f64
        };
        (0..self.0.len()).min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or(0)
    }
}
