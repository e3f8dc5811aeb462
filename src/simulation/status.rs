//! What a simulation tells without asking the GPU.

use super::{Simulation, StepParts};
use crate::engine::Population;
use crate::engine::ancestry::Traits;
use crate::engine::measures::GLOBALS;
use crate::gpu::Gpu;
use crate::scenario::Scenario;

impl Simulation {
    /// As it stands now: with its seed, the live changes so far, and its events.
    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        self.memory.gpu()
    }

    /// The step of an idle world. Otherwise the last of which anything has been submitted, which
    /// falls when the world turns out to have halted.
    pub(crate) fn steps_begun(&self) -> u64 {
        self.runner.begun()
    }

    /// The step in which the world's rules have called `stop()`, if they have. It takes no more
    /// steps then, and its state can be counted, changed, drawn and saved as ever.
    pub fn stopped_at(&self) -> Option<u64> {
        let is_at_end = self.runner.has_stopped && self.is_idle() && self.fault().is_none();
        is_at_end.then(|| self.runner.begun())
    }

    /// The fields of the world's own state, if it has any.
    pub(crate) fn global_layout(&self) -> Option<&Population> {
        self.blueprint.populations[1..].iter().find(|population| population.name == GLOBALS)
    }

    /// How many steps may follow before the next event, or before the logs are full.
    pub(crate) fn steps_to_interruption(&self) -> u64 {
        self.next_interruption() - self.steps_begun()
    }

    /// The names of a step's stages and kernels, which its timings go by.
    pub(crate) fn step_parts(&self) -> &StepParts {
        &self.runner.program.parts
    }

    pub(crate) fn stage_names(&self) -> Vec<&'static str> {
        self.step_parts().stages.clone()
    }

    /// The agents' fields, and how they lie in columns.
    pub(crate) fn agent_layout(&self) -> &Population {
        self.blueprint.agents()
    }

    /// The species and the genes, as the family tree and the logs record them.
    pub(crate) fn traits(&self) -> Traits {
        Traits::of(self.agent_layout())
    }

    /// The name and the size of each resource that is a lattice.
    #[cfg(feature = "python")]
    pub(crate) fn lattices(&self) -> Vec<(&str, [u32; 3])> {
        let all = self.blueprint.populations.iter();
        all.filter_map(|cells| Some((cells.name.as_str(), cells.lattice_size?.to_array())))
            .collect()
    }

    /// The GPU memory that it holds.
    pub(crate) fn gpu_bytes(&self) -> u64 {
        self.memory.bytes()
    }

    /// Every byte that has come back from the GPU.
    pub(crate) fn bytes_read_back(&self) -> u64 {
        self.memory.bytes_read_back()
    }

    /// How often a buffer has grown or a shader has changed. Whatever is bound to the world's
    /// buffers must then be bound anew.
    pub(crate) fn rebinding_count(&self) -> u64 {
        self.bindings
    }

    /// Whether every step begun has been finished and reported.
    pub(crate) fn is_idle(&self) -> bool {
        self.runner.is_idle()
    }

    /// Whether a step takes so long that it is spread over many submits.
    pub(crate) fn is_slow(&self) -> bool {
        self.runner.pacer.slices() > 1
    }

    /// How often the state has changed without a step.
    pub(crate) fn edit_count(&self) -> u64 {
        self.edits
    }

    pub(crate) fn history(&self) -> &super::History {
        &self.history
    }

    /// The world's tools, and what an inspector shows of its agents.
    pub(crate) fn interaction(&self) -> &crate::worlds::Interaction {
        &self.blueprint.interaction
    }

    pub(crate) fn has_tree(&self) -> bool {
        self.observers.has_tree
    }

    #[cfg(feature = "python")]
    pub(crate) fn link_layout(&self) -> crate::error::Result<&crate::engine::Population> {
        self.blueprint.links()
    }

    /// Whether an agent's height follows from where it stands.
    pub(crate) fn has_ground(&self) -> bool {
        self.blueprint.grounding.is_some()
    }
}

/// For tests of single kernels and buffers.
#[cfg(test)]
impl Simulation {
    pub(crate) fn memory(&self) -> &crate::gpu::Memory {
        &self.memory
    }

    pub(crate) fn blueprint(&self) -> &crate::worlds::Blueprint {
        &self.blueprint
    }

    pub(crate) fn history_mut(&mut self) -> &mut super::History {
        &mut self.history
    }
}
