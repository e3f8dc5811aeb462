//! One run of one world, with its timeline, its picture and its probes.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};

use super::autosave::RunId;
use super::frames::FrameLog;
use super::minimap::Minimap;
use super::playback::{MAX_STEPS_AHEAD, Pace, Playback, SUBMIT_MS};
use crate::engine::Population;
use crate::engine::ancestry::{Family, LabelSet, Wanted};
use crate::engine::tool::Gesture;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::{Camera, Look, Passes, Renderer};
use crate::scenario::{Change, Events, Scenario, Touch};
use crate::simulation::cell_probe::CellProbe;
use crate::simulation::probe::{Occupancy, Probe, Question};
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
    /// The last one.
    pub census: Census,
    pub probe: Box<Probe>,
    pub cells: CellProbe,
    /// Built when it is first shown.
    pub occupancy: Option<Occupancy>,
    /// The last step that has come back, and the population after it.
    pub step: u64,
    pub population: u32,
    /// Where the run was when it was last not known to work.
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

    /// That at the end of the timeline, which a rewind leaves as it is.
    pub fn furthest(&self) -> Progress {
        self.end.as_ref().map_or(self.progress(), |end| end.progress)
    }

    pub fn is_rewound(&self) -> bool {
        self.simulation.steps_begun() < self.timeline.end
    }

    /// Whether an earlier run holds all that this one does.
    pub fn is_shared(&self) -> bool {
        self.shared_until.is_some_and(|step| self.timeline.end <= step)
    }

    /// Whether there is no copy of the end of the timeline, so that leaving it could lose it.
    pub fn is_end_unkept(&self) -> bool {
        self.end.is_none() && !self.is_shared()
    }

    /// Has the next frame draw the world, whether or not it has changed.
    pub fn redraw(&mut self) {
        self.drawn = None;
    }

    /// The step that the picture shows, once there is one.
    pub fn drawn_step(&self) -> Option<u64> {
        self.drawn.as_ref().map(|(progress, ..)| progress.step)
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
            || self.occupancy.as_ref().is_some_and(Occupancy::is_waiting)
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
        let mapped = self.occupancy.as_mut().map_or(Ok(false), Occupancy::poll)?;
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

    /// Changes an idle world, and records that. One that makes a fault is taken back.
    pub async fn change(
        &mut self,
        change: Change,
        gesture: u32,
        successor: Option<Simulation>,
    ) -> Result<()> {
        let changes_rules = matches!(change, Change::Rules(..));
        let changed = self.timeline.change(&mut self.simulation, change, gesture, successor).await;
        if let Err(error) = changed {
            if self.simulation.fault().is_some() {
                self.seek(self.simulation.steps_begun()).await?;
            }
            return Err(error);
        }
        self.abandoned = self.end.take().filter(|end| end.snapshot.step > self.timeline.end);
        self.shared_until = None;
        if changes_rules { self.recount().await } else { self.sync() }
    }

    /// Sets a world with a fault at `step` on its way back to the last sound one, and gives that.
    pub async fn recover(&mut self, step: u64) -> Result<u64> {
        self.end.take_if(|_| self.timeline.end <= step);
        let sound = self.timeline.recover(&mut self.simulation, step).await?;
        self.replay_to(sound).await.map(|()| sound)
    }

    /// Whether only the replay that is under way leads to the end of the timeline.
    pub fn must_replay(&self) -> bool {
        self.seeking.is_some() && self.is_rewound() && self.is_end_unkept()
    }

    /// Waits for the steps under way and for a replay that must end, and leaves no fault.
    pub async fn come_to_rest(&mut self) -> Result<()> {
        self.simulation.come_to_rest().await?;
        if let Some(fault) = self.simulation.fault() {
            self.recover(fault.step).await?;
        }
        if self.must_replay() {
            self.simulation.step_async(self.timeline.end - self.simulation.steps_begun()).await?;
        }
        self.recount().await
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

    /// Sets an idle world on its way to `step`.
    pub async fn seek(&mut self, step: u64) -> Result<()> {
        let step = step.max(self.timeline.origin.step());
        self.timeline.seek(&mut self.simulation, step).await?;
        self.replay_to(step).await
    }

    /// The same for a branch that plays beside `leader`, whose keyframes may shorten the way.
    pub async fn seek_beside(&mut self, step: u64, leader: &Self) -> Result<()> {
        let fork = self.simulation.scenario().events.fork(&leader.simulation.scenario().events);
        let other = (&leader.timeline, leader.step);
        self.timeline.seek_beside(&mut self.simulation, step, other, fork).await?;
        self.replay_to(step).await
    }

    /// Takes back the last gesture. Gives the change that it ended on, and the step gone back to.
    pub async fn undo(&mut self) -> Result<Option<(Change, u64)>> {
        let Some((change, step)) = self.timeline.undo(&mut self.simulation).await? else {
            return Ok(None);
        };
        (self.abandoned, self.shared_until) = (self.end.take(), Some(self.timeline.end));
        self.replay_to(step).await.map(|()| Some((change, step)))
    }

    /// Sets an idle world on its way to `step`, with `events` that have been played up to `end`.
    pub async fn switch_to(&mut self, events: &Events, step: u64, end: u64) -> Result<()> {
        self.timeline.switch_to(&mut self.simulation, events).await?;
        (self.abandoned, self.shared_until) = (self.end.take(), Some(end));
        self.timeline.end = end;
        self.replay_to(step).await
    }

    async fn replay_to(&mut self, step: u64) -> Result<()> {
        self.recount().await?;
        self.playback = Playback::new(self.step);
        (self.playback.until, self.seeking) = (step, Some([self.step, step]));
        Ok(())
    }

    /// Whether the agent that the camera follows has died, and nobody has taken its place.
    pub fn needs_successor(&self) -> bool {
        let is_dead = self.probe.selection.as_ref().is_some_and(|selection| selection.is_dead);
        self.follows && is_dead && !self.probe.is_looking()
    }

    /// The labels of a family and of all that have come from it, at the last census.
    pub fn labels_within(&self, family: u64) -> LabelSet {
        let history = self.simulation.history();
        let is_within = |living: &&Family| {
            living.id == family || history.line_of(living.id).any(|above| above.id == family)
        };
        self.census.families.iter().filter(is_within).map(|living| living.label).collect()
    }

    /// Whoever has the most children in a family, or in those that came from it.
    pub fn member_of(&self, family: u64) -> Wanted {
        Wanted::Member(self.labels_within(family))
    }

    /// Passes to a child, or else to a member of the followed family if there is one, or else to the
    /// killer or the nearest kin. Returns which, and its id.
    pub async fn find_successor(&mut self) -> Result<Option<(&'static str, u64)>> {
        let Some(dead) = self.probe.selection.as_ref() else { return Ok(None) };
        let ancestors = dead.pedigree.iter().flat_map(|p| &p.ancestors).map(|ancestor| ancestor.id);
        let kin = Wanted::Kin([dead.id].into_iter().chain(ancestors).collect());
        let mut candidates = vec![("the child", Some(Wanted::Child(dead.id)))];
        match self.followed_family {
            Some(family) => candidates.push(("a relative", Some(self.member_of(family)))),
            None => candidates.extend([
                ("the killer", dead.killer.map(Wanted::Id)),
                ("the nearest kin", Some(kin)),
            ]),
        }
        for (relation, wanted) in candidates {
            if let Some(wanted) = wanted
                && let Some(id) = self.simulation.find(&wanted).await?
            {
                self.probe.look_for(id);
                return Ok(Some((relation, id)));
            }
        }
        self.follows = false;
        Ok(None)
    }

    pub fn map_occupancy(&mut self) -> Result<()> {
        if self.occupancy.is_none() && !self.agents().is_absent {
            self.occupancy = Some(Occupancy::new(&self.simulation)?);
        }
        self.occupancy.as_mut().map_or(Ok(()), |map| map.ask(&self.simulation, self.census.step))
    }

    /// Moves the camera so that the agent that it follows nears `pixel`. Returns whether it has
    /// further to go.
    pub fn follow(&mut self, seconds: f32, pixel: Vec2, viewport: Vec2) -> bool {
        let selection = self.probe.selection.as_ref();
        self.follows &= selection.is_some() || self.probe.is_looking();
        let is_found = self.follows && !self.probe.is_looking();
        let Some(selection) = selection.filter(|_| is_found) else { return false };
        if std::mem::take(&mut self.approaches) {
            self.camera.approach(selection.creature.sighting.surroundings(), viewport);
        }
        // From a focus of zero, so that rounding cannot keep the camera from coming to rest.
        let mut centred = self.camera;
        centred.focus = Vec3::ZERO;
        let offset = centred.point_under(pixel, viewport);
        let goal = Vec3::from(selection.creature.sighting.position) - offset;
        self.camera.pursue(goal, seconds, viewport)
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
        let step = if self.is_slow() { self.step } else { self.simulation.steps_begun() };
        // The steps of a replay would only flicker past.
        let is_held = self.seeking.is_some() || self.keeps_picture;
        let held = self.drawn.as_ref().filter(|_| is_held).map(|drawn| drawn.0);
        let progress = held.unwrap_or(Progress { step, ..self.progress() });
        // Both pictures use one camera uniform, and the markers need it to be the large one's.
        if self.minimap.draw(
            &self.simulation,
            &self.camera,
            &look.colouring,
            (progress.step, progress.edits),
        )? {
            self.drawn = None;
        }
        let wanted = (progress, self.camera, look.clone(), size);
        let has_changed = self.drawn.replace(wanted.clone()) != Some(wanted);
        if has_changed {
            self.renderer.draw(passes, &self.camera, look, size, step)?;
        }
        if self.seeking.is_none() {
            let place = question.pointer.map(|(at, _)| self.camera.place_under(at, size.as_vec2()));
            self.cells.ask(&self.simulation, place, has_changed)?;
            self.probe.ask(&mut self.simulation, question, has_changed)?;
        }
        Ok(has_changed)
    }
}
