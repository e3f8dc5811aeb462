//! Everything in the window that is the same for every world.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glam::UVec2;

use super::autosave::{Autosave, AutosaveOptions, RunId};
use super::documents::Watched;
use super::earlier::{EarlierRun, EarlierRuns};
use super::frames::{FrameLog, Meter};
use super::groundwork::{Groundwork, Prepared, is_large};
use super::jobs::{Jobs, Outcome};
use super::lab::Lab;
use super::notices::Notices;
use super::panels::{Panels, time_at, title};
use super::playback::Pace;
use super::pointer::Hand;
use super::preparation::Preparation;
use super::probe::Question;
use super::recorder::Recorder;
use super::saving::PendingSnapshot;
use super::session::Session;
use super::sound::Speaker;
use crate::engine::random::fresh_seed;
use crate::engine::tool::Brush;
use crate::error::{Error, Result};
use crate::gpu::{Footprint, Gpu};
use crate::measure::fitting::Fitting;
use crate::render::{Look, Passes, Showing};
use crate::scenario::Scenario;
use crate::simulation::{Simulation, Snapshot, Source, ceiling};
use crate::units::grouped;

const ALL_DEAD: &str = "Every creature has died";

/// What can be done only between two steps. No step begins while one waits.
pub enum Order {
    /// Replaces the run, unless the new one is refused.
    Start(Box<Source>),
    /// The same, from the draft as it is when this order's turn comes.
    Restart,
    /// The same, from a preset, which leaves the open file behind.
    Preset(Box<Scenario>),
    /// The same, from a file, which may be an autosave.
    Open(PathBuf, Box<Source>, bool),
    /// Takes an edited file, whose name comes first.
    Reload(String, Box<Scenario>),
    /// Returns to this earlier run, or to the next in line.
    GoBack(Option<RunId>),
    /// Gives the running world the draft's live parameters.
    Apply,
    Touch(usize, Brush),
    /// Starts the lab's protocol.
    Experiment,
    /// Reads the world back, for a `Save` that may follow.
    Snapshot(PendingSnapshot),
    Save(PathBuf, PendingSnapshot),
    Autosave,
    /// Restarts with the population that this GPU shows at 60 frames a second.
    Fit,
}

impl Order {
    /// The scenario of the run that it starts.
    fn scenario(&self) -> Option<&Scenario> {
        match self {
            Self::Start(source) | Self::Open(_, source, _) => Some(source.scenario()),
            Self::Preset(scenario) | Self::Reload(_, scenario) => Some(scenario),
            _ => None,
        }
    }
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
    pub earlier: EarlierRuns,
    /// The run before this one, until this one is known to work.
    pub fallback: Option<EarlierRun>,
    pub jobs: Jobs,
    pub groundwork: Groundwork<Order>,
    /// For the order that is being carried out.
    pub prepared: Prepared,
    /// The population that fits this GPU, with the preset that it was measured for.
    pub fitting: Option<(&'static str, Fitting)>,
    pub frames: FrameLog,
    pub recorder: Recorder,
    pub speaker: Option<Speaker>,
    /// Where screenshots, videos and timings go.
    pub folder: PathBuf,
    /// The corner and the size of the world's picture in the window, in pixels.
    pub picture: (UVec2, UVec2),
    pub wants_to_quit: bool,
    pub toggles_fullscreen: bool,
    pub format: wgpu::TextureFormat,
    /// Whether a fault in the rules has paused the world, so that an edit lets it go on.
    is_halted: bool,
    /// Whether the run only stands in for the first one, whose failure is then the window's.
    is_stand_in: bool,
    orders: VecDeque<Order>,
    preparation: Preparation,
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
            look: Look {
                trails: session.simulation.blueprint.view.wants_trails,
                ..Look::default()
            },
            hand: Hand::default(),
            panels: Panels::default(),
            lab: Lab::default(),
            notices: Notices::default(),
            watched: None,
            autosave: Autosave::new(autosave, session.progress()),
            earlier: EarlierRuns::default(),
            fallback: None,
            jobs: Jobs::default(),
            groundwork: Groundwork::new(),
            prepared: Prepared::default(),
            fitting: None,
            frames: FrameLog::new(gpu.adapter()),
            recorder: Recorder::new(format),
            speaker: None,
            folder: PathBuf::new(),
            picture: (UVec2::ZERO, UVec2::ONE),
            wants_to_quit: false,
            toggles_fullscreen: false,
            format,
            is_halted: false,
            is_stand_in: false,
            orders: VecDeque::new(),
            preparation: Preparation::after(source.scenario()),
            session,
        })
    }

    /// As [`Self::new`], but a large world is founded behind a tiny one, so that frames come at once.
    pub fn answering_at_once(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        source: &Source,
        autosave: AutosaveOptions,
    ) -> Result<Self> {
        let scenario = source.scenario();
        if !is_large(scenario) {
            return Self::new(gpu, format, source, autosave);
        }
        ceiling::fitting_buffers(gpu, scenario, &scenario.blueprint()?)?;
        let mut tiny = scenario.with_population(1);
        let mut source = source.clone();
        match &mut source {
            Source::Fresh(scenario) => {
                tiny.seed = Some(*scenario.seed.get_or_insert_with(fresh_seed))
            }
            Source::Saved(_) => tiny = tiny.with_paths(|_| PathBuf::new()),
        }
        let mut shell = Self::new(gpu, format, &Source::Fresh(tiny), autosave)?;
        (shell.draft, shell.is_stand_in) = (source.scenario().clone(), true);
        shell.order(Order::Start(Box::new(source)));
        Ok(shell)
    }

    /// Queues an order. Of a held slider or tool, only the newest waits.
    pub fn order(&mut self, order: Order) {
        let is_replaced = |last: &mut Order| match (last, &order) {
            (Order::Apply, Order::Apply)
            | (Order::Autosave, Order::Autosave)
            | (Order::Restart, Order::Restart) => true,
            (Order::Touch(_, old), Order::Touch(_, new)) => old.begins + new.begins == 0,
            _ => false,
        };
        self.orders.pop_back_if(is_replaced);
        self.orders.push_back(order);
    }

    pub fn restart(&mut self) {
        self.order(Order::Restart);
    }

    /// Whether every frame has something new to show.
    pub fn is_animating(&self) -> bool {
        !self.pace.paused && !self.session.is_slow()
    }

    /// Whether the GPU needs looking after before the next frame.
    pub fn is_busy(&self) -> bool {
        let session = &self.session;
        let has_steps = session.playback.until > session.step || !self.pace.paused;
        session.is_waiting() || self.has_orders() || (has_steps && !self.is_animating())
    }

    /// Takes in what is done, and starts what is due. Returns whether there is news to show.
    pub fn advance(&mut self) -> Result<bool> {
        let mut has_news = self.session.poll(&mut self.frames)? | self.follow_edits();
        self.fallback.take_if(|_| self.session.has_got_going());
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
            && self.groundwork.task().is_none()
            && self.autosave.is_due(self.session.progress())
        {
            self.order(Order::Autosave);
        }
        if let Err(fault) = self.session.simulation.runner.take_fault() {
            (self.pace.paused, self.session.playback.until, has_news) = (true, 0, true);
            self.is_halted = true;
            self.excuse(fault)?;
        }
        if self.session.simulation.runner.is_idle() {
            if let Some(done) = self.groundwork.poll() {
                let outcome = done.and_then(|(order, prepared)| self.finish_order(order, prepared));
                match std::mem::take(&mut self.is_stand_in) {
                    true => outcome?,
                    false => outcome.or_else(|error| self.excuse(error))?,
                }
                has_news = true;
            }
            while let Some(order) = self.next_order() {
                self.begin_order(order).or_else(|error| self.excuse(error))?;
                has_news = true;
            }
            if self.pace.paused && self.session.history.latest.step != self.session.step {
                self.session.recount().or_else(|error| self.excuse(error))?;
                has_news = true;
            }
        }
        self.announce_extinctions();
        self.session.simulation.runner.detail = self.frames.detail(self.panels.shows_performance());
        self.session.submit(self.pace, self.has_orders())?;
        Ok(has_news)
    }

    fn has_orders(&self) -> bool {
        !self.orders.is_empty() || self.groundwork.task().is_some()
    }

    /// The next order, unless one is under way or its world's shaders are still being compiled.
    fn next_order(&mut self) -> Option<Order> {
        let is_free = self.groundwork.task().is_none();
        if let Some(order @ Order::Restart) = self.orders.front_mut().filter(|_| is_free) {
            *order = Order::Start(Source::Fresh(self.draft.clone()).into());
        }
        self.orders.pop_front_if(|order| {
            let is_ready =
                |scenario| self.preparation.is_ready_for(&self.gpu, scenario, self.format);
            is_free && order.scenario().is_none_or(is_ready)
        })
    }

    /// Carries it out at once, or first has its slow parts done on another thread.
    fn begin_order(&mut self, order: Order) -> Result<()> {
        let (gpu, running) = (self.gpu.clone(), &mut self.session.simulation);
        if matches!(order, Order::Fit) {
            let (scenario, size) = (self.draft.clone(), self.picture.1);
            self.groundwork.start(order, move |_, task| {
                task.rename("Measuring this GPU");
                Prepared {
                    fitting: Some(Fitting::measure(&gpu, &scenario, size)),
                    ..Prepared::default()
                }
            });
            return Ok(());
        }
        let earlier = match order {
            Order::GoBack(id) => self.earlier.chosen(id).map(|run| run.snapshot.clone()),
            _ => None,
        };
        let next = order.scenario().or(earlier.as_ref().map(|saved| &saved.scenario)).cloned();
        let reads_back = next.is_some() || matches!(order, Order::Snapshot(_) | Order::Autosave);
        // Most edits to a file need neither.
        if !reads_back
            || matches!(order, Order::Reload(..))
            || !next.iter().chain([&running.scenario]).any(is_large)
        {
            return self.carry_out(order);
        }
        let (read, held) = (running.snapshot_reader()?, running.memory.bytes());
        self.groundwork.start(order, move |order, task| {
            let snapshot = Some(read());
            // Without room for both runs, the old one has to go first, which the order sees to.
            let needed = |next: &Scenario| {
                Ok::<_, Error>(Footprint::of(&next.blueprint()?.buffers()?).total)
            };
            let next =
                next.filter(|next| needed(next).is_ok_and(|bytes| bytes + held <= gpu.room.total));
            let founded = next.and_then(|next| {
                task.rename(format!("Starting {}", next.preset));
                match order {
                    Order::Start(source) | Order::Open(_, source, _) => Some(source.start(&gpu)),
                    Order::Preset(scenario) => Some(Simulation::new(&gpu, scenario)),
                    _ => earlier.map(|saved| Simulation::restore(&gpu, &saved)),
                }
            });
            Prepared { snapshot, founded, fitting: None }
        });
        Ok(())
    }

    fn finish_order(&mut self, order: Order, prepared: Prepared) -> Result<()> {
        self.prepared = prepared;
        let outcome = self.carry_out(order);
        self.prepared = Prepared::default();
        outcome
    }

    /// The idle world as it is now.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.prepared.snapshot.take().unwrap_or_else(|| self.session.simulation.snapshot())
    }

    fn announce_extinctions(&mut self) {
        let newly_extinct = std::mem::take(&mut self.session.history.newly_extinct);
        let history = &self.session.history;
        if history.latest.population > 0 {
            self.notices.withdraw(ALL_DEAD);
        }
        for index in newly_extinct {
            let time = time_at(history.extinct_at[index].unwrap_or(history.latest.step));
            if history.latest.population == 0 {
                self.notices.withdraw(ALL_DEAD);
                self.notices.error(format!("{ALL_DEAD}, at {time}. R restarts the world."));
            } else {
                let name = title(self.session.species_name(index));
                self.notices.news(format!("{name} died out at {time}"));
            }
        }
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
            Outcome::Autosaved(Err(error)) => {
                self.autosave.saved = None;
                self.notices.error(format!("No autosave: {error}"));
            }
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
            Order::Restart => self.start(&Source::Fresh(self.draft.clone()))?,
            Order::Preset(scenario) => {
                self.start(&Source::Fresh(*scenario))?;
                self.watched = None;
            }
            Order::GoBack(run) => self.go_back(run)?,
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
                let is_about_it = |error: &Error| error.to_string().starts_with(&name);
                self.reload(*scenario)
                    .map_err(|error| if is_about_it(&error) { error } else { error.at(&name) })?;
                self.pace.paused &= !std::mem::take(&mut self.is_halted);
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
            Order::Snapshot(pending) => drop(pending.set(self.snapshot()?)),
            Order::Save(path, snapshot) => self.write_snapshot(path, snapshot),
            Order::Autosave => self.autosave_now()?,
            Order::Fit => {
                if let Some(fitting) = self.prepared.fitting.take().transpose()? {
                    self.notices.news(format!("The population is {fitting}"));
                    self.fitting = Some((self.draft.preset, fitting));
                    self.draft = self.draft.with_population(fitting.population);
                    self.orders.push_front(Order::Restart);
                }
            }
        }
        Ok(())
    }

    fn apply(&mut self) -> Result<()> {
        let running = self.session.simulation.scenario.clone();
        if running.model != self.draft.model {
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
        if self.panels.shows_performance() {
            self.session.map_occupancy()?;
        }
        self.session.renderer.show(passes, target, corner, size, Showing::WithOverlay)?;
        self.session.minimap.show(passes, target)
    }

    /// Follows a frame that began at `started`, once it has been submitted.
    pub fn end_frame(&mut self, meter: Meter, started: Instant, waited: Duration) -> Result<()> {
        let is_running = !self.pace.paused;
        self.frames.record_frame(meter, started, waited, self.session.population, is_running);
        self.capture().or_else(|error| self.excuse(error))
    }

    /// Saves the run, and finishes the files in hand. One that fails does not stop the others.
    pub fn finish_files(&mut self) -> Result<()> {
        let mut outcomes = vec![self.gpu.check().and_then(|()| self.session.recount())];
        if let Some(Ok((order, prepared))) = self.groundwork.wait() {
            self.orders.push_front(order);
            self.prepared.snapshot = prepared.snapshot;
        }
        self.orders.retain(|order| matches!(order, Order::Snapshot(_) | Order::Save(..)));
        self.orders.push_back(Order::Autosave);
        while let Some(order) = self.orders.pop_front() {
            outcomes.push(self.carry_out(order));
        }
        self.stop_video();
        outcomes.push(self.frames.poll(true));
        // A file's error comes first, as that of the GPU is known by other ways.
        [self.frames.finish(), self.jobs.finish()].into_iter().chain(outcomes).collect()
    }

    /// Finishes the steps and the files in hand, and returns the summary.
    pub fn close(&mut self) -> Result<String> {
        self.finish_files()?;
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
