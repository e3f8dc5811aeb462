//! Everything in the window that is the same for every world.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glam::UVec2;

use super::autosave::{self, Autosave, AutosaveOptions};
use super::documents::Watched;
use super::frames::{FrameLog, Meter};
use super::jobs::{Jobs, Outcome};
use super::lab::Lab;
use super::notices::Notices;
use super::panels::Panels;
use super::playback::Pace;
use super::pointer::Hand;
use super::probe::Question;
use super::recorder::Recorder;
use super::session::Session;
use super::sound::Speaker;
use crate::engine::tool::Brush;
use crate::error::{Error, Result};
use crate::gpu::{Footprint, Gpu};
use crate::render::{Colouring, Look, Passes};
use crate::scenario::Scenario;
use crate::simulation::{Source, ceiling};
use crate::units::grouped;

/// What can be done only between two steps. No step begins while one waits.
pub enum Order {
    /// Replaces the run, unless the new one is refused.
    Start(Box<Source>),
    /// The same, from a file, which may be an autosave.
    Open(PathBuf, Box<Source>, bool),
    /// Takes an edited file, whose name comes first.
    Reload(String, Box<Scenario>),
    /// Gives the running world the draft's live parameters.
    Apply,
    Touch(usize, Brush),
    /// Starts the lab's protocol.
    Experiment,
    Save(PathBuf),
    Autosave(PathBuf),
}

pub struct Shell {
    pub gpu: Gpu,
    pub session: Session,
    /// What the controls show, and what a restart starts.
    pub draft: Scenario,
    pub pace: Pace,
    pub look: Look,
    pub hand: Hand,
    pub panels: Panels,
    pub lab: Lab,
    pub notices: Notices,
    pub watched: Option<Watched>,
    pub autosave: Autosave,
    pub jobs: Jobs,
    pub frames: FrameLog,
    pub recorder: Recorder,
    pub speaker: Option<Speaker>,
    /// Where screenshots, videos and timings go.
    pub folder: PathBuf,
    /// The corner and the size of the world's picture in the window, in pixels.
    pub picture: (UVec2, UVec2),
    pub wants_to_quit: bool,
    pub toggles_fullscreen: bool,
    format: wgpu::TextureFormat,
    orders: VecDeque<Order>,
}

impl Shell {
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        source: &Source,
        autosave: AutosaveOptions,
    ) -> Result<Self> {
        let session = Session::new(source.start(gpu)?, format)?;
        Ok(Self {
            gpu: gpu.clone(),
            draft: session.simulation.scenario.clone(),
            pace: Pace::default(),
            look: Look::default(),
            hand: Hand::default(),
            panels: Panels::default(),
            lab: Lab::default(),
            notices: Notices::default(),
            watched: None,
            autosave: Autosave::new(autosave, session.step),
            jobs: Jobs::default(),
            frames: FrameLog::new(gpu.adapter()),
            recorder: Recorder::new(format),
            speaker: None,
            folder: PathBuf::new(),
            picture: (UVec2::ZERO, UVec2::ONE),
            wants_to_quit: false,
            toggles_fullscreen: false,
            format,
            orders: VecDeque::new(),
            session,
        })
    }

    /// Queues an order. Of a held slider or tool, only the newest waits.
    pub fn order(&mut self, order: Order) {
        let is_replaced = |last: &mut Order| match (last, &order) {
            (Order::Apply, Order::Apply) | (Order::Start(_), Order::Start(_)) => true,
            (Order::Touch(_, old), Order::Touch(_, new)) => !old.begins && !new.begins,
            _ => false,
        };
        self.orders.pop_back_if(is_replaced);
        self.orders.push_back(order);
    }

    pub fn restart(&mut self) {
        self.order(Order::Start(Box::new(Source::Fresh(self.draft.clone()))));
    }

    /// Whether every frame has something new to show.
    pub fn is_animating(&self) -> bool {
        !self.pace.paused && !self.session.is_slow()
    }

    /// Whether the GPU needs looking after before the next frame.
    pub fn is_busy(&self) -> bool {
        let session = &self.session;
        let has_steps = session.playback.until > session.step || !self.pace.paused;
        session.is_waiting() || !self.orders.is_empty() || (has_steps && !self.is_animating())
    }

    /// Takes in what is done, and starts what is due. Returns whether there is news to show.
    pub fn advance(&mut self) -> Result<bool> {
        let mut has_news = self.session.poll(&mut self.frames)? | self.follow_edits();
        if let Err(error) = self.frames.poll(false) {
            self.excuse(error)?;
        }
        for outcome in self.jobs.finished() {
            self.take(outcome);
            has_news = true;
        }
        has_news |= self.advance_lab()?;
        let kills = std::mem::take(&mut self.session.probe.kills);
        self.speaker.iter().for_each(|speaker| speaker.play(&kills));

        // With one still being written, another snapshot would only fill the memory.
        if self.jobs.count() <= usize::from(self.recorder.is_recording())
            && let Some(folder) = self.autosave.due(self.session.step, false)
        {
            self.order(Order::Autosave(folder));
        }
        if self.session.simulation.runner.is_idle() {
            while let Some(order) = self.orders.pop_front() {
                self.carry_out(order).or_else(|error| self.excuse(error))?;
                has_news = true;
            }
            if self.pace.paused && self.session.history.latest.step != self.session.step {
                self.session.recount()?;
                has_news = true;
            }
        }
        self.session.submit(self.pace, !self.orders.is_empty())?;
        Ok(has_news)
    }

    /// Shows an error that the run can go on after, and passes on the failure of the GPU.
    pub fn excuse(&mut self, error: Error) -> Result<()> {
        self.gpu.check()?;
        self.notices.error(error);
        Ok(())
    }

    fn take(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Report(report) => self.notices.report(report),
            Outcome::Opened(path, Ok(source), auto) => self.order(Order::Open(path, source, auto)),
            Outcome::Opened(path, Err(error), true) => self.refuse_autosave(&path, &error),
            Outcome::Opened(_, Err(error), false) => self.notices.error(error),
            Outcome::Autosaved(Ok(path)) => self.autosave.latest = Some(path),
            Outcome::Autosaved(Err(error)) => self.notices.error(format!("No autosave: {error}")),
        }
    }

    fn refuse_autosave(&mut self, path: &Path, error: &Error) {
        let kept = self.autosave.set_aside(path).unwrap_or_else(|_| path.to_owned());
        self.notices.error(format!("{error}\nThe autosave is kept as {}", kept.display()));
    }

    fn carry_out(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Start(source) => {
                let started = self.start(&source);
                // A refused population must not stay on the slider.
                self.draft.scale = self.session.simulation.scenario.scale;
                started?;
            }
            Order::Open(path, source, is_autosave) => match self.start(&source) {
                Err(error) if is_autosave => self.refuse_autosave(&path, &error),
                Err(error) => return Err(error.at(path.display())),
                Ok(()) => {
                    self.notices.news(format!("Opened {}", path.display()));
                    self.watched = None;
                    if matches!(*source, Source::Fresh(_)) && path.is_file() {
                        self.watch(&path);
                    }
                }
            },
            Order::Reload(name, scenario) => {
                self.reload(*scenario).map_err(|error| error.at(&name))?;
                self.notices.news(format!("Reloaded {name}"));
            }
            Order::Apply => self.apply()?,
            Order::Experiment => self.begin_trial()?,
            Order::Touch(tool, brush) => {
                self.session.touch(tool, brush)?;
                if self.pace.paused {
                    self.session.recount()?;
                }
            }
            Order::Save(path) => {
                let snapshot = self.session.simulation.snapshot()?;
                let news = format!("Saved {}", path.display());
                self.jobs.start(move || Outcome::Report(snapshot.save(path).map(|()| news)));
            }
            Order::Autosave(folder) => {
                let snapshot = self.session.simulation.snapshot()?;
                self.jobs.start(move || Outcome::Autosaved(autosave::write(&folder, &snapshot)));
            }
        }
        Ok(())
    }

    fn start(&mut self, source: &Source) -> Result<()> {
        let (_, buffers) = ceiling::fitting_blueprint(&self.gpu, source.scenario())?;
        if let Some(folder) = self.autosave.due(self.session.step, true) {
            self.carry_out(Order::Autosave(folder))?;
        }
        let old = &self.session.simulation;
        let (world, framing) = (old.scenario.world(), old.blueprint.view.framing);
        let camera = self.session.camera;
        // The old run stays until the new one stands, unless the GPU has no room for both.
        if Footprint::of(&buffers).total + old.memory.bytes() > self.gpu.room.total {
            let mut least = Scenario::preset(crate::worlds::SMALLEST)?;
            least.set("population", 1)?;
            self.session = Session::new(Source::Fresh(least).start(&self.gpu)?, self.format)?;
        }
        self.session = Session::new(source.start(&self.gpu)?, self.format)?;

        let new = &self.session.simulation;
        if new.blueprint.view.framing == framing {
            (self.session.camera, self.session.is_unframed) = (camera, false);
        }
        if new.scenario.world() != world {
            (self.look.colouring, self.hand.tool) = (Colouring::default(), None);
        }
        self.look.colouring.family = None;
        self.draft = new.scenario.clone();
        self.autosave.restart(self.session.step);
        self.panels.forget_run();
        Ok(())
    }

    fn reload(&mut self, mut scenario: Scenario) -> Result<()> {
        let running = &self.session.simulation.scenario;
        scenario.seed = scenario.seed.or(running.seed);
        if scenario.seed != running.seed || running.check_live_change(&scenario).is_err() {
            return self.start(&Source::Fresh(scenario));
        }
        self.session.apply(scenario.clone())?;
        self.draft = scenario;
        Ok(())
    }

    fn apply(&mut self) -> Result<()> {
        let running = self.session.simulation.scenario.clone();
        if running.world() != self.draft.world() {
            return Ok(());
        }
        let copy_live = |from: &Scenario, to: &mut Scenario| {
            let settings = to.values.iter_mut().zip(from.settings());
            for (value, (_, wanted)) in settings.filter(|(_, (parameter, _))| !parameter.restart) {
                value.clone_from(wanted);
            }
        };
        let mut changed = running.clone();
        copy_live(&self.draft, &mut changed);
        self.session.apply(changed).inspect_err(|_| copy_live(&running, &mut self.draft))
    }

    /// Records the world's picture, into its place in `target`.
    pub fn draw(&mut self, passes: &mut Passes<'_>, target: &wgpu::Texture) -> Result<()> {
        let (corner, size) = self.picture;
        let size = size.min(UVec2::new(target.width(), target.height())).max(UVec2::ONE);
        let question = Question {
            pointer: self.hand.pointer,
            colour_field: self.look.colouring.field,
            listens: self.speaker.is_some(),
        };
        self.recorder.has_new_picture = self.session.draw(passes, &self.look, size, question)?;
        if self.panels.shows_occupancy() {
            self.session.map_occupancy()?;
        }
        self.session.renderer.show(passes, target, corner, size, true)
    }

    /// Follows a frame that began at `started`, once it has been submitted.
    pub fn end_frame(&mut self, meter: Meter, started: Instant, waited: Duration) -> Result<()> {
        let is_running = !self.pace.paused;
        self.frames.record_frame(meter, started, waited, self.session.population, is_running);
        self.capture().or_else(|error| self.excuse(error))
    }

    pub fn offer_recovery(&mut self, fault: &Error) {
        self.pace.paused = true;
        self.panels.fault = Some(fault.to_string());
    }

    pub fn finish_files(&mut self) -> Result<()> {
        self.stop_video();
        [self.frames.finish(), self.jobs.finish()].into_iter().collect()
    }

    /// Finishes the steps and the files in hand, and returns the summary.
    pub fn close(&mut self) -> Result<String> {
        let summary = self.settle();
        self.finish_files().and(summary)
    }

    fn settle(&mut self) -> Result<String> {
        self.frames.poll(true)?;
        self.session.recount()?;
        self.orders.retain(|order| matches!(order, Order::Save(_) | Order::Autosave(_)));
        self.orders.extend(self.autosave.due(self.session.step, true).map(Order::Autosave));
        while let Some(order) = self.orders.pop_front() {
            self.carry_out(order)?;
        }
        let Session { simulation, step, population, .. } = &mut self.session;
        let run = [
            ("scenario", format!("{}, seed {}", simulation.scenario.preset, simulation.seed())),
            ("step", grouped(*step)),
            ("population", grouped(*population)),
            ("state hash", simulation.state_hash_text()?),
        ];
        let rows = run.into_iter().chain(self.frames.summary());
        Ok(rows.map(|(name, value)| format!("{name:<14} {value}")).collect::<Vec<_>>().join("\n"))
    }
}
