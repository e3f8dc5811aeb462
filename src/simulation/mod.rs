//! The handle on a running world.

mod agents;
pub(crate) mod ceiling;
mod census;
mod live_change;
mod pacer;
mod reload;
mod runner;
mod snapshot;
mod snapshot_file;
mod source;
mod start;
mod step_program;
#[cfg(test)]
mod tests;
mod timing;

use std::ops::ControlFlow;
use std::path::Path;

pub use agents::Agents;
pub use census::Census;
pub(crate) use census::{Readout, StepCounts};
use glam::UVec2;
pub(crate) use live_change::Rebinding;
pub(crate) use runner::{Report, Runner};
use snapshot::SavedPopulation;
pub use snapshot::Snapshot;
pub(crate) use source::Source;
use start::Start;
pub(crate) use step_program::StepParts;
pub(crate) use timing::{Detail, StepTiming};

use crate::engine::clock::{CLOCK, Clock};
use crate::engine::{Population, random, state_hash};
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::gpu::{Gpu, Memory};
use crate::render::{Camera, Capture, Colouring, Image};
use crate::scenario::Scenario;
use crate::worlds::{Blueprint, probe};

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
        Self::found(gpu, scenario.clone(), None)
    }

    /// As [`Self::new`], with founders from a CSV file such as [`Agents::save_csv`] writes.
    /// Only the position is required. Also returns the warnings about the file.
    pub(crate) fn with_founders(
        gpu: &Gpu,
        scenario: &Scenario,
        csv: impl AsRef<Path>,
    ) -> Result<(Self, Vec<String>)> {
        let (csv, blueprint) = (csv.as_ref(), scenario.blueprint()?);
        let start =
            read_text(csv, start::MOST_BYTES).and_then(|text| Start::parse(&text, &blueprint));
        let start = start.map_err(|error| error.at(csv.display()))?;
        let mut scenario = scenario.clone();
        scenario.scale.start_rows = Some(start.rows);
        Ok((Self::found(gpu, scenario, Some(&start))?, start.warnings))
    }

    fn found(gpu: &Gpu, scenario: Scenario, start: Option<&Start>) -> Result<Self> {
        let simulation = Self::founded(gpu, scenario, None)?;
        if let Some(start) = start {
            start.apply(&simulation.blueprint, &simulation.memory)?;
        }
        simulation.memory.run(&simulation.blueprint.indexing())?;
        let fault = simulation.memory.read_one(&simulation.blueprint.agents().totals)?.fault;
        simulation.runner.readout.describe(fault).map_or(Ok(simulation), Err)
    }

    /// Goes on from a snapshot, which may come from another GPU.
    pub fn restore(gpu: &Gpu, snapshot: &Snapshot) -> Result<Self> {
        // Founding first rebuilds whatever follows from the scenario alone, and so is not saved.
        let simulation = Self::founded(gpu, snapshot.scenario.clone(), Some(snapshot.step))?;
        let memory = &simulation.memory;
        for (population, saved) in
            simulation.blueprint.populations.iter().zip(&snapshot.populations)
        {
            population.write_counts(memory, saved.counts)?;
            memory.write(&population.totals, &[saved.totals])?;
            population.write_columns(memory, &saved.columns)?;
        }
        memory.run(&simulation.blueprint.indexing()).map(|()| simulation)
    }

    /// A newly founded world. For a snapshot to be written over, it is set to `saved_step`.
    fn founded(gpu: &Gpu, mut scenario: Scenario, saved_step: Option<u64>) -> Result<Self> {
        let step = saved_step.unwrap_or(0);
        let seed = *scenario.seed.get_or_insert_with(random::fresh_seed);
        let blueprint = scenario.blueprint()?;
        let memory = Memory::new(gpu, &ceiling::fitting_buffers(gpu, &scenario, &blueprint)?)?;
        memory.warm_up(blueprint.step_kernels())?;
        memory.write(&CLOCK, &[Clock::at(seed, 0)])?;
        for population in &blueprint.populations {
            population.write_counts(&memory, population.founding_counts())?;
        }
        if saved_step.is_none() {
            blueprint.images.iter().try_for_each(|image| image.fill(&memory))?;
        }
        memory.run(&blueprint.founding)?;
        memory.write(&CLOCK, &[Clock::at(seed, step)])?;
        let runner = Runner::new(&memory, Readout::of(&blueprint), &blueprint.stages, step)?;
        Ok(Self { scenario, blueprint, memory, runner, seed })
    }

    /// Reads back the whole state.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot_reader()?()
    }

    /// The slow part of [`Self::snapshot`], for another thread. No step may begin until it is done.
    pub(crate) fn snapshot_reader(
        &mut self,
    ) -> Result<impl FnOnce() -> Result<Snapshot> + Send + use<>> {
        self.pack()?;
        let (memory, populations) = (self.memory.clone(), self.blueprint.populations.clone());
        let (scenario, step) = (self.scenario.clone(), self.runner.begun());
        Ok(move || {
            let save = |population: &Population| {
                Ok(SavedPopulation {
                    counts: memory.read_one(&population.counts)?,
                    totals: memory.read_one(&population.totals)?,
                    columns: population.read_columns(&memory)?,
                })
            };
            let populations = populations.iter().map(save).collect::<Result<_>>()?;
            Ok(Snapshot { scenario, step, populations, census_row: None })
        })
    }

    /// Changes a parameter from the next step on, as [`Scenario::set`] does. One that needs a
    /// restart is refused. A new `seed` gives the same state a different future.
    pub fn set(&mut self, key: &str, value: impl ToString) -> Result<&mut Self> {
        let scenario = self.scenario.changed_live(key, value)?;
        self.apply(scenario).map(|_| self)
    }

    /// Waits for the steps under way, and closes the gaps that eaten food has left.
    fn pack(&mut self) -> Result<()> {
        self.step(0)?;
        self.memory.run(&self.blueprint.packing())
    }

    /// The seed that this run can be replayed from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Takes `steps` steps of 1/60 s, and waits for them.
    pub fn step(&mut self, steps: u64) -> Result<()> {
        self.advance(steps, None, |_| Ok(ControlFlow::Continue(())))
    }

    /// See [`Runner::advance`].
    pub(crate) fn advance(
        &mut self,
        steps: u64,
        census_every: Option<u64>,
        observe: impl FnMut(Report) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.runner.advance(steps, census_every, observe)
    }

    /// Counts the living and sums their genes.
    pub fn census(&mut self) -> Result<Census> {
        self.step(0)?;
        let census = self.runner.census()?;
        self.runner.take_fault().map(|()| census)
    }

    /// A hash of all simulated state, to tell whether two runs are the same. Another version of
    /// teem may give another.
    pub fn state_hash(&mut self) -> Result<u64> {
        self.pack()?;
        self.memory.write(&state_hash::OUTPUT, &[0u64])?;
        self.memory.run(&state_hash::kernels(&self.blueprint.populations))?;
        self.memory.read_one(&state_hash::OUTPUT)
    }

    /// The hash as files and summaries give it.
    pub(crate) fn state_hash_text(&mut self) -> Result<String> {
        Ok(format!("{:016x}", self.state_hash()?))
    }

    /// Reads back every live agent.
    pub fn agents(&mut self) -> Result<Agents> {
        self.resource(self.blueprint.agents().name)
    }

    /// Reads back one of the census's [`resources`](Census::resources), such as `food`.
    pub fn resource(&mut self, name: &str) -> Result<Agents> {
        self.pack()?;
        let all = self.blueprint.populations.iter();
        let population = all.clone().find(|population| population.name == name).cloned();
        let population =
            population.ok_or_else(|| Error::unknown("resource", name, all.map(|p| p.name)))?;
        Ok(Agents { columns: population.read_columns(&self.memory)?, population })
    }

    /// Draws the whole world.
    pub fn render(&mut self, width: u32, height: u32) -> Result<Image> {
        self.render_close_up(UVec2::new(width, height), None, None)
    }

    /// See [`Camera::showing`] and [`Self::colouring_by`].
    pub(crate) fn render_close_up(
        &mut self,
        size: UVec2,
        height: Option<f32>,
        field: Option<&'static str>,
    ) -> Result<Image> {
        self.step(0)?;
        let view = &self.blueprint.view;
        let mut capture = Capture::new(&self.memory, view, size)?;
        capture.look.colouring = self.colouring_by(field)?;
        capture.take(&Camera::showing(view.framing, height, size))
    }

    /// Colours an idle world by `field`, with the ramp stretched over the values that are alive.
    pub(crate) fn colouring_by(&self, field: Option<&'static str>) -> Result<Colouring> {
        let mut colouring = Colouring { field, ..Colouring::default() };
        if field.is_some() {
            self.memory.update(&colouring.uniform(self.blueprint.agents()))?;
            self.memory.write(&probe::SEARCH, &[[0; 4]])?;
            self.memory.run(&self.blueprint.interaction.pick(&colouring))?;
            colouring.range = probe::range_in(self.memory.read_one(&probe::SEARCH)?);
        }
        Ok(colouring)
    }

    /// Draws a tiny picture, so that the pipelines for `format` are compiled.
    pub(crate) fn warm_up_picture(&self, format: wgpu::TextureFormat) -> Result<()> {
        let view = &self.blueprint.view;
        let mut capture = Capture::in_format(&self.memory, view, UVec2::splat(16), format)?;
        capture.draw(&Camera::new(view.framing), None).map(drop)
    }

    pub(crate) fn stage_names(&self) -> Vec<&'static str> {
        self.runner.program.parts.stages.clone()
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Simulation({}, seed {})", self.scenario.preset, self.seed)
    }
}
