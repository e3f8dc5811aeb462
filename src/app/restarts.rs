//! Replacing the run without losing it, and going back to one that was replaced.

use std::sync::Arc;

use super::autosave::{self, RunId};
use super::earlier::{EarlierRun, EarlierRuns};
use super::jobs::Outcome;
use super::panels::run_name;
use super::session::{Progress, Session};
use super::shell::Shell;
use crate::error::{Error, Result};
use crate::gpu::{Footprint, Gpu};
use crate::render::{Colouring, View};
use crate::scenario::Scenario;
use crate::simulation::{Simulation, Snapshot, Source, ceiling};

const UNDO_KEYS: &str = if cfg!(target_os = "macos") { "Cmd+Z" } else { "Ctrl+Z" };

/// What outlives a shell that has failed, for the one that takes its place.
pub struct Handover {
    earlier: EarlierRuns,
    /// The run before the one that failed, if that one never got going.
    fallback: Option<EarlierRun>,
}

impl Handover {
    /// What the next shell starts from, if the failure was that of a new run.
    pub fn source(&self) -> Option<Source> {
        self.fallback.as_ref().map(|run| Source::Saved((*run.snapshot).clone()))
    }
}

impl Shell {
    /// Replaces an idle run. If the new one cannot start, the old one goes on.
    pub fn start(&mut self, source: &Source) -> Result<()> {
        self.replace_run(source.scenario(), |gpu| source.start(gpu))?;
        if let Some(old) = self.fallback.as_ref().and_then(|old| self.earlier.find(old.id)) {
            self.notices.withdraw(UNDO_KEYS);
            self.notices.news(format!("{UNDO_KEYS} goes back to {}", run_name(&old.snapshot)));
        }
        Ok(())
    }

    /// Takes an edited file: into the running world if it can, and otherwise as a new run.
    pub fn reload(&mut self, mut scenario: Scenario) -> Result<()> {
        let running = &self.session.simulation.scenario;
        scenario.seed = scenario.seed.or(running.seed);
        let is_edit = scenario.model != running.model && scenario.world() == running.world();
        if is_edit && running.model.users_file().is_some() && scenario.seed == running.seed {
            scenario.keep_changes_of(running);
            return self.swap_rules(scenario);
        }
        if scenario.seed != running.seed || running.check_live_change(&scenario).is_err() {
            return self.start(&Source::Fresh(scenario));
        }
        self.session.apply(scenario.clone())?;
        self.draft = scenario;
        Ok(())
    }

    /// Goes on under an edited world file, or restarts where the edit leaves no other way.
    fn swap_rules(&mut self, scenario: Scenario) -> Result<()> {
        let Some(carried) = self.snapshot()?.carried_into(&self.gpu, &scenario)? else {
            return self.start(&Source::Fresh(scenario));
        };
        let history = self.session.history.clone();
        self.replace_run(&scenario, |gpu| Simulation::restore(gpu, &carried))?;
        self.session.history.continue_from(history);
        Ok(())
    }

    /// Returns to an earlier run, paused where it was left. With no `id`, to the next in line.
    pub fn go_back(&mut self, id: Option<RunId>) -> Result<()> {
        let Some(run) = self.earlier.chosen(id).cloned() else {
            self.notices.news("There is no earlier run to go back to");
            return Ok(());
        };
        let left = self.autosave.run;
        self.replace_run(&run.snapshot.scenario, |gpu| Simulation::restore(gpu, &run.snapshot))?;
        // The run just left waits at the far end, so that going back again goes further back.
        if self.earlier.find(left).is_some() {
            self.earlier.0.rotate_left(1);
        }
        self.notices.withdraw(UNDO_KEYS);
        self.notices.news(format!("Back at {}, paused", run_name(&run.snapshot)));
        self.adopt(run);
        Ok(())
    }

    /// Gives a restored world the rest of what its run had.
    fn adopt(&mut self, run: EarlierRun) {
        self.earlier.remove(run.id);
        (self.autosave.run, self.autosave.saved) = (run.id, None);
        (self.session.history, self.session.camera) = (run.history, run.camera);
        (self.session.is_unframed, self.pace.paused) = (false, true);
        self.watched = run.watched.map(|watched| watched.as_it_is_now());
    }

    fn replace_run(
        &mut self,
        scenario: &Scenario,
        found: impl FnOnce(&Gpu) -> Result<Simulation>,
    ) -> Result<()> {
        let buffers = ceiling::fitting_buffers(&self.gpu, scenario, &scenario.blueprint()?)?;
        let old = EarlierRun {
            id: self.autosave.run,
            snapshot: Arc::new(self.snapshot()?),
            history: self.session.history.clone(),
            camera: self.session.camera,
            watched: self.watched.clone(),
            bytes: self.session.simulation.memory.bytes(),
        };
        self.write_autosave(&old.snapshot);
        let is_worth_keeping = self.session.progress() != Progress::default();
        let View { framing, wants_trails: wanted_trails, .. } =
            self.session.simulation.blueprint.view;
        self.fallback = Some(old.clone());

        // The old run stays until the new one stands, unless the GPU has no room for both.
        let makes_room = Footprint::of(&buffers).total + old.bytes > self.gpu.room.total;
        if makes_room {
            let mut least = Scenario::preset(crate::worlds::SMALLEST)?;
            least.set("population", 1)?;
            self.session = Session::new(Simulation::new(&self.gpu, &least)?, self.format)?;
        }
        let founded = self.prepared.founded.take().unwrap_or_else(|| found(&self.gpu));
        match founded.and_then(|simulation| Session::new(simulation, self.format)) {
            Ok(session) => self.session = session,
            Err(error) => {
                // A device that has failed too is opened anew, for the fallback.
                self.gpu.check()?;
                if makes_room {
                    let restored = Simulation::restore(&self.gpu, &old.snapshot)?;
                    self.session = Session::new(restored, self.format)?;
                    self.adopt(old);
                }
                self.fallback = None;
                return Err(error);
            }
        }

        let new = &self.session.simulation;
        if new.blueprint.view.framing == framing {
            (self.session.camera, self.session.is_unframed) = (old.camera, false);
        }
        if new.scenario.world() != old.snapshot.scenario.world() {
            (self.look.colouring, self.hand.tool) = (Colouring::default(), None);
        }
        let wants_trails = new.blueprint.view.wants_trails;
        self.look.trails =
            if wants_trails == wanted_trails { self.look.trails } else { wants_trails };
        self.look.colouring.field.take_if(|field| new.blueprint.agents().scalar(field).is_none());
        self.look.colouring.family = None;
        self.draft = new.scenario.clone();
        self.autosave.restart(self.session.progress());
        self.panels.forget_run();
        if is_worth_keeping {
            self.earlier.push(old);
        }
        Ok(())
    }

    /// Saves an idle run, if it has changed since its last autosave.
    pub fn autosave_now(&mut self) -> Result<()> {
        if self.autosave.is_behind(self.session.progress()) {
            let snapshot = self.snapshot()?;
            self.write_autosave(&Arc::new(snapshot));
        }
        Ok(())
    }

    fn write_autosave(&mut self, snapshot: &Arc<Snapshot>) {
        if let Some(folder) = self.autosave.claim(self.session.progress()) {
            let (run, snapshot) = (self.autosave.run, snapshot.clone());
            self.jobs.start(move || Outcome::Autosaved(autosave::write(&folder, run, &snapshot)));
        }
    }

    pub fn hand_over(&mut self) -> Handover {
        Handover { earlier: std::mem::take(&mut self.earlier), fallback: self.fallback.take() }
    }

    /// Tells the user of `fault`, in a shell that started from [`Handover::source`] if it has one.
    pub fn take_over(&mut self, handover: Handover, fault: &Error) {
        (self.earlier, self.pace.paused) = (handover.earlier, true);
        match handover.fallback {
            Some(run) => {
                let name = run_name(&run.snapshot);
                self.notices.error(format!("The new run failed, so this is {name}.\n{fault}"));
                self.panels.shows_welcome = false;
                self.adopt(run);
            }
            None => self.panels.fault = Some(fault.to_string()),
        }
    }
}
