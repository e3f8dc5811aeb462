//! Replacing the run without losing it, and going back to one that was replaced.

use super::state::Shell;
use crate::app::autosave::{self, RunId};
use crate::app::earlier::{EarlierRun, EarlierRuns, Undone};
use crate::app::files::FileOutcome;
use crate::app::notices::Subject;
use crate::app::panels::text::run_name;
use crate::app::session::{End, Progress, Session, with_tree};
use crate::app::watched::Watched;
use crate::error::{Error, Result};
use crate::gpu::{Footprint, Gpu};
use crate::job::Job;
use crate::render::{Colouring, View};
use crate::scenario::Scenario;
use crate::simulation::{Origin, Simulation, Snapshot, Source, ceiling, footprint_with_tree};

pub const UNDO_KEYS: &str = if cfg!(target_os = "macos") { "Cmd+Z" } else { "Ctrl+Z" };
pub const REDO_KEYS: &str = if cfg!(target_os = "macos") { "Cmd+Shift+Z" } else { "Ctrl+Shift+Z" };

// These two futures hold whole blueprints. Boxed, they spare the stack of every caller above.
pub fn found(gpu: &Gpu, source: Source) -> impl Future<Output = Result<(Simulation, Origin)>> {
    Box::pin(async move {
        let origin = Origin::of(source)?;
        Ok((with_tree(origin.start(gpu).await?).await?, origin))
    })
}

pub fn refound(
    gpu: &Gpu,
    snapshot: &Snapshot,
    origin: &Origin,
) -> impl Future<Output = Result<(Simulation, Origin)>> {
    Box::pin(async move {
        Ok((with_tree(Simulation::restore_async(gpu, snapshot).await?).await?, origin.clone()))
    })
}

/// What a run of `scenario` takes in the window, or an error if it does not fit.
pub fn needed_bytes(gpu: &Gpu, scenario: &Scenario) -> Result<u64> {
    let scenario = &scenario.clone().fitted_to(gpu.config);
    let blueprint = scenario.blueprint()?;
    let alone = Footprint::of(&ceiling::fitting_buffers(gpu, scenario, &blueprint)?);
    Ok(Some(footprint_with_tree(&blueprint)?)
        .filter(|both| both.fits(gpu.room))
        .unwrap_or(alone)
        .total)
}

impl Shell {
    /// The idle world as it is now.
    pub(super) async fn snapshot(&mut self) -> Result<Snapshot> {
        let snapshot = match self.requests.prepared.snapshot.take() {
            Some(snapshot) => snapshot?,
            None => self.session.simulation.snapshot_async().await?,
        };
        Ok(Snapshot { scenario: self.with_view(snapshot.scenario), ..snapshot })
    }

    /// Replaces an idle run. If the new one cannot start, the old one goes on.
    pub(super) async fn start(&mut self, source: &Source) -> Result<()> {
        let keeps = self.session.progress() != Progress::default();
        let version =
            self.files.watched.as_ref().map(|file| file.version_in(self.scenario()).clone());
        let found = async |gpu: &Gpu| found(gpu, source.clone()).await;
        Box::pin(self.replace_run(source.scenario(), keeps, found)).await?;
        self.begin_with(version);
        self.session.timeline.origin.warnings().iter().for_each(|it| self.notices.news(it));
        if self.session.is_unframed {
            self.adopt_own_view();
        }
        self.earlier.undone.clear();
        self.pace.resume_if_halted();
        if let Some(old) = self.earlier.fallback.as_ref().and_then(|old| self.earlier.find(old.id))
        {
            self.notices.news_on(
                Subject::Undo,
                format!("{UNDO_KEYS} goes back to {}", run_name(&old.snapshot)),
            );
        }
        Ok(())
    }

    /// Notes the version of the open file that a new run has.
    pub(super) fn begin_with(&mut self, version: Option<Scenario>) {
        if let Some((watched, version)) = self.files.watched.as_mut().zip(version) {
            watched.begin_with(version);
        }
    }

    /// Returns to an earlier run. With no `id` that is an undo, and to the next in line.
    pub(super) async fn go_back(&mut self, id: Option<RunId>) -> Result<()> {
        let Some(run) = self.earlier.chosen(id).cloned() else {
            self.notices.news("There is nothing to undo, and no earlier run to go back to");
            return Ok(());
        };
        let left = self.files.autosave.run;
        self.return_to(run, id.is_none() || self.session.progress() != Progress::default()).await?;
        match id {
            Some(_) => self.earlier.undone.clear(),
            None => self.earlier.undone.push(Undone { run: left, replay: None }),
        }
        // The run just left waits at the far end, so that going back again goes further back.
        if self.earlier.find(left).is_some() {
            self.earlier.runs.rotate_left(1);
        }
        Ok(())
    }

    /// The run comes back paused, at its last step. With `keeps`, the present one is held in turn.
    pub(super) async fn return_to(&mut self, run: EarlierRun, keeps: bool) -> Result<()> {
        let found = async |gpu: &Gpu| refound(gpu, &run.snapshot, &run.origin).await;
        Box::pin(self.replace_run(&run.snapshot.scenario, keeps, found)).await?;
        self.notices.news_on(Subject::Undo, format!("Back at {}, paused", run_name(&run.snapshot)));
        self.adopt(run);
        Ok(())
    }

    /// Gives a restored world the rest of what its run had.
    fn adopt(&mut self, run: EarlierRun) {
        self.earlier.remove(run.id);
        self.session.trunk = run.trunk;
        (self.files.autosave.run, self.files.autosave.saved) = (run.id, None);
        (self.session.camera, self.session.is_unframed) = (run.camera, false);
        self.pace.set_paused(true);
        self.files.watched = run.watched.map(|watched| watched.as_it_is_now());
    }

    /// The end of the idle run, however far it has been rewound.
    async fn end(&mut self) -> Result<End> {
        match self.session.end.clone() {
            Some(end) => Ok(end),
            None => Ok(End {
                progress: self.session.progress(),
                snapshot: self.snapshot().await?.into(),
            }),
        }
    }

    pub(super) fn as_earlier_run(&self, end: &End) -> EarlierRun {
        EarlierRun {
            id: self.files.autosave.run,
            trunk: self.session.trunk,
            snapshot: end.snapshot.clone(),
            origin: self.session.timeline.origin.clone(),
            camera: self.session.camera,
            watched: self.files.watched.clone(),
            bytes: self.session.simulation.gpu_bytes(),
            is_undone: false,
        }
    }

    /// Reads the idle run back and autosaves it, before something that the GPU may not survive.
    pub(super) async fn keep_as_fallback(&mut self) -> Result<EarlierRun> {
        let end = self.end().await?;
        if !self.session.is_shared() {
            self.write_autosave(&end);
        }
        Ok(self.earlier.fallback.insert(self.as_earlier_run(&end)).clone())
    }

    /// Gives up the keyframes if a second run needs their memory, and returns whether it then fits.
    pub(super) fn make_room_for(&mut self, needed: u64) -> bool {
        self.end_comparison();
        let (both, room) = (needed + self.session.simulation.gpu_bytes(), self.gpu.room.total);
        if both + self.session.timeline.keyframes.bytes() > room {
            self.session.timeline.keyframes.0.clear();
        }
        both <= room
    }

    /// Its future holds whole sessions, so callers box it, to spare the stack.
    async fn replace_run(
        &mut self,
        scenario: &Scenario,
        keeps: bool,
        found: impl AsyncFnOnce(&Gpu) -> Result<(Simulation, Origin)>,
    ) -> Result<()> {
        let needed = needed_bytes(&self.gpu, scenario)?;
        self.end_comparison();
        self.explore.close();
        if !self.branches.lanes.is_empty() {
            self.keep_way();
        }
        let old = self.keep_as_fallback().await?;
        let View { framing, wants_trails: wanted_trails, wants_glow: wanted_glow, .. } =
            *self.session.simulation.view();
        let format = self.format;
        let session = async |founded: Result<_>| {
            let (simulation, origin) = founded?;
            Session::new(simulation, origin, format).await
        };

        // The old run stays until the new one stands, unless the GPU has no room for both.
        if !self.make_room_for(needed) {
            self.session.vacate().await?;
        }
        let founded = match self.requests.prepared.founded.take() {
            Some(founded) => founded,
            None => found(&self.gpu).await,
        };
        match session(founded).await {
            Ok(session) => self.session = session,
            Err(error) => {
                // A device that has failed too is opened anew, for the fallback.
                self.gpu.check()?;
                if self.session.is_vacated {
                    self.session =
                        session(refound(&self.gpu, &old.snapshot, &old.origin).await).await?;
                    self.adopt(old);
                }
                self.earlier.fallback = None;
                return Err(error);
            }
        }

        let new = &self.session.simulation;
        if new.view().framing == framing {
            (self.session.camera, self.session.is_unframed) = (old.camera, false);
        }
        if new.scenario().world() != old.snapshot.scenario.world() {
            self.presentation.look.colouring = Colouring::default();
            self.panels.pointer.put_down();
        }
        let wants_trails = new.view().wants_trails;
        if wants_trails != wanted_trails {
            self.presentation.look.trails = wants_trails;
        }
        if new.view().wants_glow != wanted_glow {
            self.presentation.look.glow = !wanted_glow;
        }
        self.presentation.light_family(None);
        self.presentation.awaited = None;
        self.draft.scenario = self.session.timeline.origin.scenario.clone();
        self.files.autosave.restart(Some(self.session.progress()));
        self.notices.begin_run(&new.history().extinctions);
        self.panels.forget_run();
        if keeps {
            self.earlier.push(old);
        }
        Ok(())
    }

    /// Saves the end of an idle run, if that has changed since its last autosave.
    pub(super) async fn autosave_now(&mut self) -> Result<()> {
        if self.files.autosave.is_behind(self.session.furthest()) {
            let end = self.end().await?;
            self.write_autosave(&end);
        }
        Ok(())
    }

    pub(super) fn write_autosave(&mut self, end: &End) {
        if let Some(folder) = self.files.autosave.claim(end.progress) {
            let (run, snapshot) = (self.files.autosave.run, end.snapshot.clone());
            let job = Job::start(async move |_| {
                Ok(FileOutcome::Autosaved(autosave::write(&folder, run, &snapshot).await))
            });
            self.files.jobs.push((job, None));
        }
    }

    pub fn hand_over(&mut self) -> EarlierRuns {
        EarlierRuns { undone: Vec::new(), ..std::mem::take(&mut self.earlier) }
    }

    /// Tells the user of `fault`, in a shell that started from the fallback if there is one.
    pub fn take_over(&mut self, earlier: EarlierRuns, fault: &Error) {
        (self.earlier, self.pace.paused) = (earlier, true);
        match self.earlier.fallback.take() {
            Some(run) => {
                let name = run_name(&run.snapshot);
                self.notices.error(format!("The new run failed, so this is {name}.\n{fault}"));
                self.panels.shows_welcome = false;
                self.adopt(run);
            }
            None => {
                self.panels.dialogs.fault = Some(fault.to_string());
                self.files.watched = self.files.watched.as_ref().map(Watched::as_it_is_now);
            }
        }
    }
}
