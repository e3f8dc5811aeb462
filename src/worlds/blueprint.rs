//! Everything that a world asks of the GPU, as plain data.

use super::{Interaction, Warning};
use crate::engine::census::Survey;
use crate::engine::{Population, clock, neighbours, state_hash};
use crate::error::Result;
use crate::gpu::{Buffer, Kernel, Launch, Shader};
use crate::render::View;

#[derive(Clone, Debug)]
pub struct Blueprint {
    /// All simulated state. The first is the agents, whom the census and the files describe.
    pub populations: Vec<Population>,
    /// The causes of death, which marks number from 1.
    pub causes: &'static [&'static str],
    /// Runs once, at step 0, when each roster holds its founders as newcomers.
    pub founding: Vec<Kernel>,
    /// Where a start file may leave out `y`: sets it, for each live agent, from `x` and `z`.
    pub grounding: Option<Kernel>,
    /// One step.
    pub stages: Vec<Stage>,
    pub view: View,
    pub interaction: Interaction,
    pub warnings: Vec<Warning>,
}

/// A named and timed part of a step.
#[derive(Clone, Debug)]
pub struct Stage {
    pub name: &'static str,
    pub kernels: Vec<Kernel>,
}

impl Stage {
    pub fn new(name: &'static str, kernels: impl IntoIterator<Item = Kernel>) -> Self {
        Self { name, kernels: kernels.into_iter().collect() }
    }
}

impl Blueprint {
    pub fn agents(&self) -> &Population {
        &self.populations[0]
    }

    pub fn step_kernels(&self) -> impl Iterator<Item = &Kernel> {
        self.stages.iter().flat_map(|stage| &stage.kernels)
    }

    /// Every shader that the world runs.
    pub fn shaders(&self, launch: Launch) -> Result<Vec<Shader>> {
        let probes =
            [Survey(self.agents()).kernels(), state_hash::kernels(&self.populations)].concat();
        let asked_for = self.interaction.kernels();
        let probes: Vec<_> = probes.into_iter().chain(asked_for).collect();
        let founding = self.founding.iter().chain(&self.grounding);
        let kernels = founding.chain(self.step_kernels()).chain(&probes);
        let kernels = kernels.flat_map(Kernel::variants);
        let compute: Result<Vec<_>> = kernels.map(|kernel| kernel.shader(launch)).collect();
        let markers = [self.interaction.markers().shader(launch)?];
        Ok(compute?.into_iter().chain(self.view.shaders(launch)?).chain(markers).collect())
    }

    /// Every buffer that the world needs.
    pub fn buffers(&self) -> Result<Vec<Buffer>> {
        let shaders = self.shaders(Launch::default())?;
        let bound = shaders.iter().flat_map(Shader::buffers);
        let lasting = self.populations.iter().flat_map(Population::lasting_buffers);
        Ok(Buffer::merged(bound.chain(lasting).chain([clock::buffer(), neighbours::slice(0, 1)])))
    }
}
