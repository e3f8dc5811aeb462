//! One run of one world, with its picture, its graphs and its probes.

use glam::{UVec2, Vec3};

use super::frames::FrameLog;
use super::history::{CENSUS_EVERY, History};
use super::minimap::Minimap;
use super::playback::{Pace, Playback, SUBMIT_MS};
use super::probe::{Occupancy, Probe, Question};
use crate::engine::Population;
use crate::engine::tool::Brush;
use crate::error::Result;
use crate::gpu::Dispatch;
use crate::render::{Camera, Look, Passes, Renderer};
use crate::scenario::Scenario;
use crate::simulation::{Rebinding, Simulation};
use crate::worlds::Interaction;

/// How quickly the camera closes on the agent that it follows, per second.
const FOLLOW_RATE: f32 = 7.0;

/// How far a run has got. Tools and parameters change it without a step, so they count too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    step: u64,
    edits: u64,
}

pub struct Session {
    pub simulation: Simulation,
    pub renderer: Renderer,
    pub camera: Camera,
    pub minimap: Minimap,
    /// Whether the camera has yet to learn the shape of the picture.
    pub is_unframed: bool,
    /// Whether the camera stays on the selected agent.
    pub follows: bool,
    pub playback: Playback,
    pub history: History,
    pub probe: Probe,
    /// Built when it is first shown.
    pub occupancy: Option<Occupancy>,
    /// The last step that has come back, and the population after it.
    pub step: u64,
    pub population: u32,
    first_step: u64,
    edits: u64,
    /// The tool last used, compiled.
    tool: Option<(usize, Vec<Dispatch>)>,
    /// What the renderer holds a picture of.
    drawn: Option<(u64, Camera, Look, UVec2)>,
}

impl Session {
    pub fn new(mut simulation: Simulation, format: wgpu::TextureFormat) -> Result<Self> {
        let census = simulation.census()?;
        simulation.runner.pacer.target_ms = SUBMIT_MS;
        let view = &simulation.blueprint.view;
        let mut session = Self {
            renderer: Renderer::new(&simulation.memory, view, format),
            minimap: Minimap::new(&simulation, format),
            camera: Camera::new(view.framing),
            is_unframed: true,
            follows: false,
            playback: Playback::new(census.step),
            step: census.step,
            population: census.population,
            first_step: census.step,
            edits: 0,
            history: History::new(census),
            probe: Probe::new(&simulation)?,
            occupancy: None,
            tool: None,
            drawn: None,
            simulation,
        };
        session.bind().map(|()| session)
    }

    /// Builds anew whatever is bound to the simulation's buffers.
    fn bind(&mut self) -> Result<()> {
        let Simulation { memory, blueprint, .. } = &self.simulation;
        self.renderer.rebind(memory, &blueprint.view, &blueprint.interaction.markers())?;
        self.minimap.rebind(&self.simulation)?;
        let old = std::mem::replace(&mut self.probe, Probe::new(&self.simulation)?);
        self.probe.selection = old.selection;
        (self.occupancy, self.tool, self.drawn) = (None, None, None);
        Ok(())
    }

    pub fn progress(&self) -> Progress {
        Progress { step: self.step, edits: self.edits }
    }

    /// The step that the picture shows, once there is one.
    pub fn drawn_step(&self) -> Option<u64> {
        self.drawn.as_ref().map(|(step, ..)| *step)
    }

    /// Whether the run has both changed and been drawn, and so is known to work.
    pub fn has_got_going(&self) -> bool {
        self.drawn.is_some() && (self.step > self.first_step || self.edits > 0)
    }

    pub fn agents(&self) -> &Population {
        self.simulation.blueprint.agents()
    }

    pub fn interaction(&self) -> &Interaction {
        &self.simulation.blueprint.interaction
    }

    /// In linear light.
    pub fn species_colour(&self, species: usize) -> [f32; 3] {
        let colours = self.interaction().species_colours;
        colours[species % colours.len()]
    }

    /// The name that the window gives a species, where its world has one besides that in files.
    pub fn species_name(&self, species: usize) -> &str {
        let in_files = self.history.latest.species.get(species).map_or("", |species| &species.name);
        self.interaction().species_names.get(species).copied().unwrap_or(in_files)
    }

    /// Whether a step takes many frames' time, and is spread over many submits.
    pub fn is_slow(&self) -> bool {
        self.simulation.runner.pacer.slices() > 1
    }

    pub fn is_waiting(&self) -> bool {
        !self.simulation.runner.is_idle()
            || self.probe.is_waiting()
            || self.occupancy.as_ref().is_some_and(Occupancy::is_waiting)
    }

    /// Takes in what has come back, and returns whether there is anything new to show.
    pub fn poll(&mut self, frames: &mut FrameLog) -> Result<bool> {
        let before = self.step;
        while let Some(report) = self.simulation.runner.poll()? {
            frames.record_steps(&report, &self.simulation.runner.program.parts)?;
            if !report.steps.is_empty() {
                (self.step, self.population) = (report.counts.step, report.counts.population());
            }
            report.census.into_iter().for_each(|census| self.history.record(census));
        }
        let probed = self.probe.poll()?;
        let mapped = self.occupancy.as_mut().map_or(Ok(false), Occupancy::poll)?;
        Ok(self.step != before || probed || mapped)
    }

    pub fn submit(&mut self, pace: Pace, holds: bool) -> Result<()> {
        self.playback.submit(&mut self.simulation, pace, holds, CENSUS_EVERY)
    }

    /// Brings the counts of an idle world up to date.
    pub fn recount(&mut self) -> Result<()> {
        let census = self.simulation.census()?;
        (self.step, self.population) = (census.step, census.population);
        self.history.record(census);
        Ok(())
    }

    /// Gives an idle world the live parameters of `scenario`.
    pub fn apply(&mut self, scenario: Scenario) -> Result<()> {
        let rebinding = self.simulation.apply(scenario)?;
        self.edits += 1;
        if rebinding == Rebinding::Needed {
            return self.bind();
        }
        self.probe.adopt(&self.simulation);
        // The first two are sized by the grid's cells.
        (self.occupancy, self.tool, self.drawn) = (None, None, None);
        Ok(())
    }

    /// Touches an idle world with one of its tools.
    pub fn touch(&mut self, index: usize, brush: Brush) -> Result<()> {
        let Some(tool) = self.interaction().tools.get(index) else { return Ok(()) };
        let memory = &self.simulation.memory;
        if self.tool.as_ref().is_none_or(|(built, _)| *built != index) {
            self.tool = Some((index, Dispatch::all(memory, &tool.kernels)?));
        }
        memory.update(&brush.uniform())?;
        let mut encoder = memory.gpu().encoder();
        // The selected agent may be erased.
        let watchers = &self.simulation.runner.watchers;
        self.tool
            .iter()
            .for_each(|(_, tool)| Dispatch::record_all("tool", tool, watchers, &mut encoder));
        self.probe.forget_kills(&mut encoder)?;
        memory.gpu().queue.submit([encoder.finish()]);
        self.drawn = None;
        self.edits += 1;
        Ok(())
    }

    pub fn map_occupancy(&mut self) -> Result<()> {
        let Simulation { memory, blueprint, .. } = &self.simulation;
        if self.occupancy.is_none() {
            self.occupancy = Some(Occupancy::new(memory, &blueprint.interaction)?);
        }
        self.occupancy.as_mut().map_or(Ok(()), |map| map.ask(memory, self.history.latest.step))
    }

    /// Moves the camera towards the agent that it follows. Returns whether it has further to go.
    pub fn follow(&mut self, seconds: f32, viewport: glam::Vec2) -> bool {
        let selection = self.probe.selection.as_ref();
        self.follows &= selection.is_some_and(|selection| !selection.is_dead);
        let Some(selection) = selection.filter(|_| self.follows) else { return false };
        let way = Vec3::from(selection.creature.sighting.position) - self.camera.focus;
        let pixels = way.length() / self.camera.pixel_size(viewport);
        // Across the seam of a torus it jumps.
        let is_leap = pixels < 0.5 || pixels > 2.0 * viewport.max_element();
        self.camera.focus += way * if is_leap { 1.0 } else { 1.0 - (-FOLLOW_RATE * seconds).exp() };
        !is_leap
    }

    /// Draws the world unless the last picture still holds, and returns whether it did.
    pub fn draw(
        &mut self,
        passes: &mut Passes<'_>,
        look: &Look,
        size: UVec2,
        question: Question,
    ) -> Result<bool> {
        // The pieces of a slow step change nothing that shows until the last.
        let step = if self.is_slow() { self.step } else { self.simulation.runner.begun() };
        // Both pictures use one camera uniform, and the markers need it to be the large one's.
        if self.minimap.draw(&self.simulation, &self.camera, look.colouring, (step, self.edits))? {
            self.drawn = None;
        }
        let wanted = (step, self.camera, *look, size);
        let has_changed = self.drawn.replace(wanted) != Some(wanted);
        if has_changed {
            self.renderer.draw(passes, &self.camera, look, size, step)?;
        }
        self.probe.ask(&mut self.simulation, question, has_changed)?;
        Ok(has_changed)
    }
}
