//! The handle on a running world.

mod agents;
pub(crate) mod ceiling;
mod census;
mod pacer;
mod runner;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

pub use agents::Agents;
pub use census::Census;
pub(crate) use census::Tally;
use glam::UVec2;
use runner::Runner;
pub(crate) use runner::{Report, StepTiming};

use crate::engine::clock::{self, Clock};
use crate::engine::state_hash;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Memory};
use crate::render::{Camera, Capture, Image};
use crate::scenario::Scenario;
use crate::worlds::Blueprint;

/// A world that lives on a GPU.
///
/// The same scenario, seed, build and driver give the same state, bit for bit, however the steps
/// are divided between calls and whatever is read in between.
pub struct Simulation {
    pub(crate) scenario: Scenario,
    pub(crate) blueprint: Blueprint,
    pub(crate) memory: Memory,
    pub(crate) runner: Runner,
    seed: u64,
}

impl Simulation {
    /// Founds the world at step 0. A scenario without a seed gets a random one.
    ///
    /// A population that the GPU cannot hold is refused before anything is allocated, and the
    /// error names the largest that fits.
    pub fn new(gpu: &Gpu, scenario: &Scenario) -> Result<Self> {
        let mut scenario = scenario.clone();
        // Short enough to type again.
        let seed = *scenario.seed.get_or_insert_with(|| rand::random::<u32>().into());
        let (blueprint, buffers) = ceiling::fitting_blueprint(gpu, &scenario)?;
        let memory = Memory::new(gpu, &buffers)?;
        memory.rehearse(blueprint.step_kernels(), &buffers)?;
        memory.write(&clock::buffer(), &[Clock::at(seed, 0)])?;
        for population in &blueprint.populations {
            population.write_roster(&memory, population.founding_roster())?;
        }
        memory.run(&blueprint.founding)?;
        let runner = Runner::new(&memory, &blueprint, 0)?;
        gpu.wait(None)?;
        Ok(Self { scenario, blueprint, memory, runner, seed })
    }

    /// The seed that this run can be replayed from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Takes `steps` steps of 1/60 s, and waits for them.
    pub fn step(&mut self, steps: u64) -> Result<()> {
        self.advance(steps, None, |_| Ok(ControlFlow::Continue(())))
    }

    /// Takes `steps` steps with the GPU kept busy, and shows `observe` each report as it comes
    /// back. Those for multiples of `census_every` hold a census. After a `Break`, only the steps
    /// under way are finished.
    pub(crate) fn advance(
        &mut self,
        steps: u64,
        census_every: Option<u64>,
        mut observe: impl FnMut(Report) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut end = self.runner.begun().saturating_add(steps);
        loop {
            while self.runner.has_room() && self.runner.submit(end, census_every)? {}
            let Some(report) = self.runner.wait()? else { return Ok(()) };
            if observe(report)?.is_break() {
                end = self.runner.begun();
            }
        }
    }

    /// Counts the living and sums their genes.
    pub fn census(&mut self) -> Result<Census> {
        self.step(0)?;
        self.runner.census()
    }

    /// A hash of all simulated state, to tell whether two runs are the same.
    pub fn state_hash(&mut self) -> Result<u64> {
        self.step(0)?;
        self.memory.write(&state_hash::output(), &[0u64])?;
        self.memory.run(&state_hash::kernels(&self.blueprint.populations))?;
        self.memory.read_one(&state_hash::output())
    }

    /// Reads back every live agent.
    pub fn agents(&mut self) -> Result<Agents> {
        self.resource(self.blueprint.agents().name)
    }

    /// Reads back one of the census's [`resources`](Census::resources), such as `food`.
    pub fn resource(&mut self, name: &str) -> Result<Agents> {
        self.step(0)?;
        let all = self.blueprint.populations.iter();
        let population = all.clone().find(|population| population.name == name).cloned();
        let population =
            population.ok_or_else(|| Error::unknown("resource", name, all.map(|p| p.name)))?;
        Ok(Agents { columns: population.read_columns(&self.memory)?, population })
    }

    /// Draws the whole world.
    pub fn render(&mut self, width: u32, height: u32) -> Result<Image> {
        self.step(0)?;
        let view = &self.blueprint.view;
        Capture::new(&self.memory, view, UVec2::new(width, height))?
            .take(&Camera::new(view.framing))
    }

    pub(crate) fn stage_names(&self) -> Vec<&'static str> {
        self.blueprint.stages.iter().map(|stage| stage.name).collect()
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Simulation({}, seed {})", self.scenario.preset, self.seed)
    }
}
