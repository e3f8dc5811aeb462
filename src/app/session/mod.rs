//! One run of one world, with its timeline, its picture and its probes.

mod drawing;
mod following;
mod travel;

use std::sync::Arc;

use glam::{UVec2, Vec2};

use crate::app::autosave::RunId;
use crate::app::frames::FrameLog;
use crate::app::minimap::Minimap;
use crate::app::playback::{MAX_STEPS_AHEAD, Pace, Playback, SUBMIT_MS};
use crate::engine::Population;
use crate::engine::tool::Gesture;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::{Camera, Look, Renderer};
use crate::scenario::{Change, Scenario, Touch};
use crate::simulation::cell_probe::CellProbe;
use crate::simulation::grid_map::GridMap;
use crate::simulation::probe::Probe;
use crate::simulation::{Census, Origin, Simulation, Snapshot, Timeline};
use crate::worlds::{Interaction, Model};

/// The steps between two censuses.
const CENSUS_EVERY: u64 = 30;

/// How far a run has got. Tools and parameters change it without a step, so they count too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    step: u64,
    edits: u64,
}

/// The world at the end of its timeline, as it was read back before a rewind or an undo.
#[derive(Clone)]
pub struct End {
    pub progress: Progress,
    pub snapshot: Arc<Snapshot>,
}

/// Keeps a family tree, if the world has births and the GPU has room.
pub async fn with_tree(mut simulation: Simulation) -> Result<Simulation> {
    // A rewind would leave their laps wrong.
    simulation.resume_tracks(&[])?;
    if simulation.agent_layout().scalar("parent").is_some() {
        simulation.track_lineage_if_it_fits().await?;
    }
    Ok(simulation)
}

/// Fills the device's cache of pipelines. A tiny world has the same shaders as a large one.
pub async fn compile_shaders(gpu: &Gpu, scenario: &Scenario, format: wgpu::TextureFormat) {
    let compile = async {
        let tiny = with_tree(Simulation::new_async(gpu, &scenario.sample(1)).await?).await?;
        tiny.warm_up_picture(format).await
    };
    // Whatever fails here fails again when the run starts, and is reported then.
    compile.await.ok();
}

pub struct Session {
    pub simulation: Simulation,
    pub timeline: Timeline,
    /// What its branches have in common.
    pub trunk: RunId,
    /// Held until the world passes it, or takes another way.
    pub end: Option<End>,
    /// The end of the way that it has just left, which is to be kept as an earlier run.
    pub abandoned: Option<End>,
    /// After an undo, the step up to which an earlier run holds all of this one.
    shared_until: Option<u64>,
    /// Whether the world has given its memory to the next run. Only its last picture is left.
    pub is_vacated: bool,
    pub renderer: Renderer,
    pub camera: Camera,
    pub minimap: Minimap,
    /// Whether the camera has yet to learn the shape of the picture.
    pub is_unframed: bool,
    /// Whether the camera stays on the selected agent, and then on its successor.
    pub follows: bool,
    /// Whether it has yet to zoom in on that agent.
    pub approaches: bool,
    /// The family that every successor must be of.
    pub followed_family: Option<u64>,
    pub playback: Playback,
    /// While the way to a step is replayed, the step that it began at and that one.
    pub seeking: Option<[u64; 2]>,
    /// Whether its picture stays as it is, because the one beside it is at another step.
    pub keeps_picture: bool,
    /// The newest that has come back.
    pub census: Census,
    pub probe: Box<Probe>,
    pub cells: CellProbe,
    /// Built when it is first shown.
    pub occupancy: Option<GridMap>,
    /// The last step that has come back, and the population after it.
    pub step: u64,
    pub population: u32,
    /// Its progress at the start, or when it got new rules. Any other shows that it works.
    pub untried: Progress,
    /// What the census is of.
    counted: Progress,
    /// The simulation's edits and bindings that the picture and the probes know of.
    known: [u64; 2],
    /// The rules that they know of.
    rules: Model,
    /// What the stroke under way has taken hold of, and how far that is from the pointer.
    grip: (Vec2, u32),
    /// What the renderer holds a picture of.
    drawn: Option<(Progress, Camera, Look, UVec2)>,
}

impl Session {
    pub async fn new(
        simulation: Simulation,
        origin: Origin,
        format: wgpu::TextureFormat,
    ) -> Result<Self> {
        let mut simulation = with_tree(simulation).await?;
        let census = simulation.census_async().await?;
        simulation.aim_submits_at(SUBMIT_MS);
        let start = Progress { step: census.step, edits: simulation.edit_count() };
        let mut session = Self {
            timeline: Timeline::new(origin),
            trunk: RunId::fresh(),
            end: None,
            abandoned: None,
            shared_until: None,
            is_vacated: false,
            renderer: simulation.renderer(format),
            minimap: Minimap::new(&simulation, format),
            camera: Camera::new(simulation.view().framing),
            is_unframed: true,
            follows: false,
            approaches: false,
            followed_family: None,
            playback: Playback::new(census.step),
            seeking: None,
            keeps_picture: false,
            step: census.step,
            population: census.population,
            untried: start,
            counted: start,
            known: [simulation.edit_count(), simulation.rebinding_count()],
            rules: simulation.scenario().model.clone(),
            census,
            probe: Probe::new(&simulation)?.into(),
            cells: CellProbe::new(&simulation, None)?,
            occupancy: None,
            grip: Default::default(),
            drawn: None,
            simulation,
        };
        session.timeline.end = session.step;
        session.bind().map(|()| session)
    }

    /// For an idle run that has been read back, and that the next one has no room beside.
    pub async fn vacate(&mut self) -> Result<()> {
        self.is_vacated = true;
        self.simulation.release_memory().await
    }

    /// Builds anew whatever is bound to the simulation's buffers.
    fn bind(&mut self) -> Result<()> {
        self.simulation.rebind_renderer(&mut self.renderer)?;
        self.minimap.rebind(&self.simulation)?;
        let old = std::mem::replace(&mut *self.probe, Probe::new(&self.simulation)?);
        let rules = std::mem::replace(&mut self.rules, self.simulation.scenario().model.clone());
        self.probe.take_over(old, rules == self.rules);
        self.cells = CellProbe::new(&self.simulation, self.cells.selected_place)?;
        self.drawn = None;
        Ok(())
    }

    /// Brings the picture and the probes up to date with the events that have happened.
    pub fn sync(&mut self) -> Result<()> {
        let now = [self.simulation.edit_count(), self.simulation.rebinding_count()];
        let [edits, bindings] = std::mem::replace(&mut self.known, now);
        if edits != now[0] {
            self.probe.adopt(&self.simulation);
            // It is sized by the grid's cells.
            self.occupancy = None;
        }
        if bindings == now[1] { Ok(()) } else { self.bind() }
    }

    pub fn progress(&self) -> Progress {
        Progress { step: self.step, edits: self.simulation.edit_count() }
    }

    /// Whether the run has both changed and been drawn, and so is known to work.
    pub fn has_got_going(&self) -> bool {
        self.drawn.is_some() && self.progress() != self.untried && !self.is_vacated
    }

    pub fn agents(&self) -> &Population {
        self.simulation.agent_layout()
    }

    pub fn interaction(&self) -> &Interaction {
        self.simulation.interaction()
    }

    /// The name that the window gives a species, where its world has one besides that in files.
    pub fn species_name(&self, species: usize) -> &str {
        let in_files = self.census.species.get(species).map_or("", |species| &species.name);
        self.interaction().species_names.get(species).copied().unwrap_or(in_files)
    }

    /// Whether a step takes many frames' time, and is spread over many submits.
    pub fn is_slow(&self) -> bool {
        self.simulation.is_slow()
    }

    pub fn is_waiting(&self) -> bool {
        !self.simulation.is_idle()
            || self.seeking.is_some()
            || self.probe.is_waiting()
            || self.cells.is_waiting()
            || self.occupancy.as_ref().is_some_and(GridMap::is_waiting)
    }

    /// Takes in what has come back, and returns whether there is anything new to show.
    pub async fn poll(&mut self, mut frames: Option<&mut FrameLog>) -> Result<bool> {
        let before = self.step;
        while let Some(report) = self.simulation.poll().await? {
            if let Some(frames) = &mut frames {
                frames.record_steps(&report, self.simulation.step_parts())?;
            }
            if let Some(last) = report.steps.last() {
                (self.step, self.population) = (last.step, report.counts.population());
            }
            if let Some(census) = report.census {
                (self.census, self.counted) = (census, self.progress());
            }
        }
        self.timeline.end = self.timeline.end.max(self.step);
        self.sync()?;
        let has_arrived = self.seeking.take_if(|[_, to]| self.step >= *to).is_some();
        if has_arrived {
            self.probe.revive();
        }
        let probed = self.probe.poll()? | self.cells.poll(&self.simulation)?;
        self.cells.selected_place.take_if(|_| self.probe.selection.is_some());
        let mapped = self.occupancy.as_mut().map_or(Ok(false), GridMap::poll)?;
        Ok(self.step != before || has_arrived || probed || mapped)
    }

    pub async fn submit(&mut self, pace: Pace, holds: bool) -> Result<()> {
        if self.is_vacated {
            return Ok(());
        }
        self.playback.submit(&mut self.simulation, pace, holds, CENSUS_EVERY).await?;
        self.end.take_if(|end| end.snapshot.step < self.simulation.steps_begun());
        self.sync()?;
        self.timeline.follow(&mut self.simulation)
    }

    /// The distant step that a link or Explore has sent it to, and that it has yet to reach.
    pub fn run_ahead(&self) -> Option<u64> {
        let near = self.simulation.steps_begun() + MAX_STEPS_AHEAD;
        Some(self.playback.until).filter(|until| *until > near && self.seeking.is_none())
    }

    pub fn is_counted(&self) -> bool {
        self.counted == self.progress()
    }

    /// Brings the counts of an idle world up to date.
    pub async fn recount(&mut self) -> Result<()> {
        self.census = self.simulation.census_async().await?;
        (self.step, self.population) = (self.census.step, self.census.population);
        self.counted = self.progress();
        self.sync()
    }

    /// Aims a touch. One that only takes hold of something, or holds nothing, is no change.
    pub async fn aim(&mut self, mut touch: Touch, begins: bool) -> Result<Option<Change>> {
        if self.interaction().tool(&touch.tool)?.1.gesture == Gesture::Drag {
            if begins {
                self.grip = self.simulation.aim(&touch.tool, touch.at, 0).await?;
            }
            if begins || self.grip.1 == u32::MAX {
                return Ok(None);
            }
            (touch.at, touch.choice) = (touch.at + self.grip.0, self.grip.1);
        } else {
            (touch.at, touch.choice) =
                self.simulation.aim(&touch.tool, touch.at, touch.choice).await?;
        }
        Ok(Some(Change::Touch(touch)))
    }
}
