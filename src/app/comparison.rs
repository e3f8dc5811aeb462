//! A second branch, played beside the present one with the same camera and clock.
//!
//! The present one leads. The other follows it to each step, and the two pictures are drawn only
//! when both are there.

use std::time::Duration;

use glam::UVec2;
use web_time::Instant;

use super::branches::Branch;
use super::playback::Pace;
use super::session::{Session, with_tree};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::job::Job;
use crate::render::{Lit, Look, Passes};
use crate::simulation::probe::Question;
use crate::simulation::{Origin, Simulation};

/// Further ahead than this, the leader has jumped, and a keyframe may be nearer.
const JUMP_STEPS: u64 = 256;
/// How long the leader waits for a frame to show the two level. A hidden window has none.
const FRAME_WAIT: Duration = Duration::from_millis(100);

pub struct Comparison {
    /// That of the other branch.
    pub number: u32,
    /// Whether that is the control of the Lab's experiment.
    pub is_control: bool,
    founding: Option<Job<Simulation>>,
    /// Once it has been founded.
    pub other: Option<Box<Session>>,
    /// When it last trailed, unless the two have been drawn level since.
    trailed_at: Option<Instant>,
}

/// Whether its rules have ended the run, or have a fault.
fn is_over(Session { simulation, .. }: &Session) -> bool {
    simulation.stopped_at().is_some() || simulation.fault().is_some()
}

impl Comparison {
    pub fn begin(gpu: &Gpu, origin: &Origin, branch: &Branch, is_control: bool) -> Self {
        let (gpu, origin, Branch { number, events, history, .. }) =
            (gpu.clone(), origin.clone(), branch.clone());
        let founding = Job::start(async move |_| {
            let mut simulation = with_tree(origin.start(&gpu).await?).await?;
            simulation.recall(Some(&events), &history);
            Ok(simulation)
        });
        Self { number, is_control, founding: Some(founding), other: None, trailed_at: None }
    }

    /// A driver may crash if the process ends while a thread is inside it.
    pub fn into_job(self) -> Option<Job<Simulation>> {
        self.founding
    }

    fn trails(&self, leader: &Session) -> bool {
        self.other.as_deref().is_none_or(|other| {
            let is_behind = other.simulation.steps_begun() < leader.simulation.steps_begun();
            other.seeking.is_some() || (is_behind && !is_over(other))
        })
    }

    fn is_level(&self, leader: &Session) -> bool {
        let is_ahead =
            |other: &Session| other.simulation.steps_begun() > leader.simulation.steps_begun();
        !self.trails(leader)
            && leader.seeking.is_none()
            && !self.other.as_deref().is_some_and(is_ahead)
    }

    /// Whether the leader must begin no step.
    pub fn holds(&self, leader: &Session) -> bool {
        let awaits_frame = self.trailed_at.is_some_and(|at| at.elapsed() < FRAME_WAIT);
        leader.seeking.is_none() && (self.trails(leader) || awaits_frame)
    }

    pub fn is_busy(&self, leader: &Session) -> bool {
        !self.is_level(leader) || self.other.as_deref().is_some_and(Session::is_waiting)
    }

    pub fn gpu_bytes(&self) -> u64 {
        let bytes = |it: &Session| it.simulation.gpu_bytes() + it.timeline.keyframes.bytes();
        self.other.as_deref().map_or(0, bytes)
    }

    /// Takes in what has come back, and follows the leader, which has just submitted its own steps.
    /// Returns whether there is anything new to show.
    pub async fn follow(
        &mut self,
        leader: &mut Session,
        is_paused: bool,
        format: wgpu::TextureFormat,
    ) -> Result<bool> {
        let founded = self.founding.as_mut().and_then(Job::poll).transpose()?;
        let mut has_news = founded.is_some();
        if let Some(simulation) = founded {
            let origin = leader.timeline.origin.clone();
            let session = Box::pin(Session::new(simulation, origin, format)).await?;
            (self.founding, self.other) = (None, Some(session.into()));
        }
        let Some(other) = &mut self.other else { return Ok(false) };
        let is_new = has_news;
        has_news |= other.poll(None).await?;

        let goal = leader.seeking.map_or(leader.simulation.steps_begun(), |[_, to]| to);
        // A leader that halts for room falls back for a moment.
        let is_certain = leader.seeking.is_some() || leader.simulation.is_idle();
        let begun = other.simulation.steps_begun();
        let must_seek = is_new
            || (goal < begun && is_certain)
            || (goal > begun.max(other.playback.until) + JUMP_STEPS && !is_over(other));
        if !must_seek {
            other.playback.until = goal;
            other.seeking =
                other.seeking.filter(|_| !is_over(other)).map(|it| [it[0].min(goal), goal]);
        } else if other.simulation.is_idle() {
            Box::pin(other.seek_beside(goal, leader)).await?;
        }
        let is_free = other.simulation.is_idle() && other.seeking.is_none() && begun == goal;
        if is_paused && is_free && !other.is_counted() && other.simulation.fault().is_none() {
            other.recount().await?;
            has_news = true;
        }
        other
            .submit(Pace::PAUSED, must_seek && other.seeking.is_none_or(|it| it[1] != goal))
            .await?;
        share_memory(leader, other);
        if self.trails(leader) {
            self.trailed_at = Some(Instant::now());
        }
        Ok(has_news)
    }

    /// Draws the other branch in a submit of its own, and tells the leader whether to keep its last
    /// picture meanwhile.
    pub fn draw(
        &mut self,
        leader: &mut Session,
        look: &Look,
        lit_family: Option<u64>,
        size: UVec2,
    ) -> Result<()> {
        leader.keeps_picture = !self.is_level(leader);
        self.trailed_at.take_if(|_| !leader.keeps_picture);
        let Some(other) = &mut self.other else { return Ok(()) };
        (other.camera, other.keeps_picture) = (leader.camera, leader.keeps_picture);
        // Each branch has labels of its own for the families.
        let mut look = look.clone();
        if let Some(family) = lit_family {
            look.colouring.lit = Some(Lit::Families(other.labels_within(family)));
        }
        if look.colouring.needs_tree(other.agents()) {
            match other.simulation.has_tree() {
                true => look.colouring.adopt(&other.census.families),
                false => look.colouring = Default::default(),
            }
        }
        let gpu = other.simulation.gpu().clone();
        let mut passes = Passes::new(&gpu, None);
        let question = Question { pointer: None, colour_field: None, listens: false };
        if other.draw(&mut passes, &look, size, question)? {
            gpu.queue.submit([passes.encoder.finish()]);
        }
        Ok(())
    }
}

/// Each timeline counts on having the GPU to itself, so together they may hold too many keyframes.
fn share_memory(leader: &mut Session, other: &mut Session) {
    let worlds = leader.simulation.gpu_bytes() + other.simulation.gpu_bytes();
    let room = leader.simulation.gpu().room.total.saturating_sub(worlds) / 2;
    let (ours, theirs) = (&mut leader.timeline.keyframes, &mut other.timeline.keyframes);
    while ours.bytes() + theirs.bytes() > room {
        if theirs.0.is_empty() { &mut ours.0 } else { &mut theirs.0 }.remove(0);
    }
}
