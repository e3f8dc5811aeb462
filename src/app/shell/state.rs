//! The shell's parts, and what the viewer may ask of them.

use std::path::PathBuf;

use super::keeping::WantedPicture;
use super::request::{Request, Requests, is_large};
use crate::app::autosave::{Autosave, AutosaveOptions};
use crate::app::branches::Branches;
use crate::app::comparison::Comparison;
use crate::app::draft::Draft;
use crate::app::earlier::EarlierRuns;
use crate::app::editor::{DRAFTS, Document, Editor};
use crate::app::explore::Explore;
use crate::app::export::Export;
use crate::app::files::Files;
use crate::app::frames::{FrameLog, Meter};
use crate::app::lab::Lab;
use crate::app::notices::Notices;
use crate::app::panels::Panels;
use crate::app::playback::Pace;
use crate::app::presentation::Presentation;
use crate::app::recorder::Recorder;
use crate::app::session::Session;
use crate::app::settings::Settings;
use crate::app::shelf::Shelf;
use crate::app::store::Store;
use crate::app::watched::Watched;
use crate::engine::random::fresh_seed;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::job::Job;
use crate::scenario::Scenario;
use crate::simulation::{Origin, Simulation, Source, ceiling};

pub struct Shell {
    pub(super) gpu: Gpu,
    pub(super) format: wgpu::TextureFormat,

    pub(super) session: Session,
    pub(super) pace: Pace,
    pub(super) requests: Requests,
    pub(super) draft: Draft,
    pub(super) earlier: EarlierRuns,
    pub(super) files: Files,
    pub(super) store: Store,
    pub(super) shelf: Shelf,
    pub(super) wanted_pictures: Vec<WantedPicture>,
    /// A world in Rust has none.
    pub(super) editor: Option<Editor>,
    pub(super) export: Option<Export>,
    pub(super) lab: Lab,
    pub(super) branches: Branches,
    pub(super) comparison: Option<Comparison>,
    /// Worlds that are still being founded for comparisons that have ended.
    pub(super) unwanted: Vec<Job<Simulation>>,
    pub(super) explore: Explore,

    pub(super) presentation: Presentation,
    pub(super) panels: Panels,
    pub(super) notices: Notices,
    pub(super) frames: FrameLog,
    pub(super) recorder: Recorder,
    pub(super) window: WindowOrders,
}

/// What only the viewer can carry out, or knows.
#[derive(Default)]
pub(super) struct WindowOrders {
    pub quit: bool,
    pub toggle_fullscreen: bool,
    pub is_away: bool,
}

impl Shell {
    pub async fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        source: &Source,
        autosave: AutosaveOptions,
    ) -> Result<Self> {
        let origin = Origin::of(source.clone())?;
        let session = Session::new(origin.start(gpu).await?, origin, format).await?;
        let mut shell = Self {
            gpu: gpu.clone(),
            format,
            pace: Pace::default(),
            requests: Requests::default(),
            draft: Draft::new(session.timeline.origin.scenario.clone()),
            earlier: EarlierRuns::default(),
            files: Files::new(Autosave::new(autosave, session.progress())),
            store: Store::default(),
            shelf: Shelf::default(),
            wanted_pictures: Vec::new(),
            editor: None,
            export: None,
            lab: Lab::default(),
            branches: Branches::default(),
            comparison: None,
            unwanted: Vec::new(),
            explore: Explore::default(),
            presentation: Presentation::default(),
            panels: Panels::default(),
            notices: Notices::default(),
            frames: FrameLog::new(gpu.adapter()),
            recorder: Recorder::default(),
            window: WindowOrders::default(),
            session,
        };
        let simulation = &shell.session.simulation;
        shell.presentation.look.trails = simulation.view().wants_trails;
        shell.presentation.look.glow = simulation.view().wants_glow;
        shell.notices.begin_run(&simulation.history().extinctions);
        shell.session.timeline.origin.warnings().iter().for_each(|it| shell.notices.news(it));
        shell.notices.is_world_empty = shell.session.population == 0;
        shell.requests.note_compiled(&source.scenario().model);
        shell.adopt_own_view();
        Ok(shell)
    }

    /// As [`Self::new`], but a large world is founded behind a tiny one, so that frames come at once.
    pub async fn answering_at_once(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        source: &Source,
        autosave: AutosaveOptions,
    ) -> Result<Self> {
        let scenario = source.scenario();
        if !is_large(scenario) {
            return Self::new(gpu, format, source, autosave).await;
        }
        let fitted = scenario.clone().fitted_to(gpu.config);
        ceiling::fitting_buffers(gpu, &fitted, &fitted.blueprint()?)?;
        let mut tiny = scenario.sample(1);
        let mut source = source.clone();
        match &mut source {
            Source::Fresh(scenario) if scenario.start_from.is_none() => {
                tiny.seed = Some(*scenario.seed.get_or_insert_with(fresh_seed))
            }
            _ => tiny = tiny.with_paths(|_| PathBuf::new()),
        }
        let mut shell = Self::new(gpu, format, &Source::Fresh(tiny), autosave).await?;
        (shell.draft.scenario, shell.requests.owes_first_run) = (source.scenario().clone(), true);
        shell.requests.push(Request::Start(Box::new(source)));
        Ok(shell)
    }

    pub fn adopt_settings(&mut self, settings: &Settings, has_room_for_tab: bool) -> Result<()> {
        if let Some(fitting) = settings.fitting {
            self.draft.note_fitting(&settings.source.scenario().preset, fitting);
        }
        self.files.watched = settings.watched.clone();
        self.open_store(Store::open(settings.store.clone()));
        if let Some(file) = settings.watched.as_ref().filter(|_| settings.store.is_some()) {
            self.note_recent(&file.path, &file.scenario.description);
        }
        self.panels.tab.take_if(|_| !has_room_for_tab);
        let stages = self.session.simulation.stage_names();
        settings.timings.iter().try_for_each(|path| self.frames.start_timings(path, &stages))?;
        settings.trace.iter().try_for_each(|path| self.frames.start_trace(path))
    }

    /// What is said and done once, when the first window opens.
    pub fn greet(&mut self, settings: &Settings) {
        settings.caution.iter().for_each(|caution| self.notices.error(caution));
        self.sync_editor();
        let open = self.editor.as_ref().map(|editor| editor.document.key());
        let drafts = self.store.records::<Document>(DRAFTS);
        if drafts.iter().any(|(key, _)| Some(key) != open.as_ref()) {
            self.notices.news("Your unsaved edits are kept under Worlds (W)");
        }
        settings.opening.into_iter().for_each(|opening| self.adopt_opening(opening));
    }

    /// No step begins while a request waits, so this is the step at which a new one is carried out.
    pub(super) fn next_idle_step(&self) -> u64 {
        let seeking = self.requests.sought().or(self.session.seeking.map(|[_, to]| to));
        seeking.unwrap_or(self.session.simulation.steps_begun())
    }

    /// That of the running world.
    pub fn scenario(&self) -> &Scenario {
        self.session.simulation.scenario()
    }

    /// What a restart starts: the run's own scenario with what was set by hand, and the draft. The
    /// open file counts as it is now, even where an edit of it has been undone.
    pub(super) fn next_scenario(&self) -> Scenario {
        let mut next = self.session.timeline.as_tuned(&self.session.simulation);
        if next.model == self.draft.scenario.model {
            let drafted = next.values.iter_mut().zip(self.draft.scenario.settings());
            drafted
                .filter(|(_, (p, _))| p.restart)
                .for_each(|(value, (_, new))| value.clone_from(new));
        }
        let next =
            Scenario { seed: self.draft.scenario.seed, scale: self.draft.scenario.scale, ..next };
        let (running, origin) = (self.scenario(), &self.session.timeline.origin.scenario);
        let is_edited = |file: &&Watched| {
            let has_reloaded = next.model != origin.model && next.model == file.scenario.model;
            file.differs_from(running) || has_reloaded
        };
        let Some(file) = self.files.watched.as_ref().filter(is_edited) else { return next };
        let edited = file.with_changes_of(&next, running);
        Scenario { seed: if next.seed == origin.seed { edited.seed } else { next.seed }, ..edited }
    }

    /// The step that the world is at, or is on its way to.
    pub(super) fn destination(&self) -> u64 {
        self.requests
            .sought()
            .or(self.session.seeking.map(|[_, to]| to))
            .unwrap_or(self.session.step)
    }

    pub fn is_paused(&self) -> bool {
        let pace = if self.explore.is_open() { self.explore.pace } else { self.pace };
        pace.paused || self.window.is_away
    }

    /// Whether every frame has something new to show.
    pub fn is_animating(&self) -> bool {
        !self.is_paused() && !self.session.is_slow() && !self.explore.is_open()
    }

    /// Whether the GPU needs looking after before the next frame.
    pub fn is_busy(&self) -> bool {
        let session = &self.session;
        if self.window.is_away {
            return !session.simulation.is_idle();
        }
        if self.explore.is_busy() || self.comparison.as_ref().is_some_and(|it| it.is_busy(session))
        {
            return true;
        }
        let has_steps = session.playback.until > session.step || !self.is_paused();
        let has_requests = !self.requests.waiting.is_empty() || self.requests.in_hand.is_some();
        let is_spoiled = session.simulation.fault().is_some();
        session.is_waiting() || has_requests || is_spoiled || (has_steps && !self.is_animating())
    }

    pub fn is_done(&self, frame_limit: Option<u64>) -> bool {
        self.window.quit || frame_limit.is_some_and(|limit| self.frames.count >= limit)
    }

    pub fn take_fullscreen_toggle(&mut self) -> bool {
        std::mem::take(&mut self.window.toggle_fullscreen)
    }

    /// Whether the run is a new one that is not yet known to work.
    pub fn has_fallback(&self) -> bool {
        self.earlier.fallback.is_some()
    }

    pub async fn make_room_for_frame(&mut self) -> Result<()> {
        self.frames.make_room().await
    }

    pub fn meter(&mut self) -> Result<Meter> {
        self.frames.meter(&self.gpu)
    }

    /// Out of sight, the world takes no step, and is saved.
    pub fn set_away(&mut self, is_away: bool) {
        self.window.is_away = is_away;
        if is_away && self.session.seeking.is_none() && !self.session.is_shared() {
            self.requests.push(Request::Autosave);
        }
    }

    /// Shows an error that the run can go on after, and passes on the failure of the GPU.
    pub(super) fn excuse(&mut self, error: Error) -> Result<()> {
        self.gpu.check()?;
        self.notices.error(error);
        Ok(())
    }
}
