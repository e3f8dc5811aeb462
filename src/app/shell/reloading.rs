//! Takes the edits of the open file into the running world.

use std::path::PathBuf;

use super::request::{Edit, Effect, Request};
use super::state::Shell;
use crate::app::files::FileOutcome;
use crate::app::notices::Subject;
use crate::app::watched::Watched;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::scenario::{Change, Scenario};
use crate::simulation::Source;
use crate::worlds::file::MAX_FILE_BYTES;

impl Shell {
    /// Has an edit of the open file compiled in the background. Returns whether there is news.
    pub(super) fn follow_edits(&mut self) -> bool {
        let Some(watched) = &mut self.files.watched else { return false };
        match watched.poll() {
            Ok(false) => return false,
            Ok(true) => {
                let known = watched.scenario.clone();
                let job = Job::start(async move |_| {
                    // The compiler remembers its last world, and repeats any error.
                    if let Some((path, rules)) = known.world_path.as_ref().zip(known.model.file())
                        && let Ok(text) = known.inputs.text(path, MAX_FILE_BYTES)
                    {
                        Scenario::from_world_text(&rules.origin.shown_path, &text).ok();
                    }
                    Ok(FileOutcome::Edited)
                });
                self.files.jobs.push((job, None));
            }
            Err(error) => self.request_reload(Err(error)),
        }
        true
    }

    /// Reads the open file again, for the world and for the editor.
    pub(super) fn read_again(&mut self) {
        if let Some(loaded) = self.files.watched.as_mut().map(Watched::read) {
            self.request_reload(loaded);
            self.follow_file();
        }
    }

    fn request_reload(&mut self, loaded: Result<Scenario>) {
        let Some(name) = self.files.watched.as_ref().map(|file| file.path.display().to_string())
        else {
            return;
        };
        self.notices.withdraw(Subject::Rules);
        match loaded {
            Ok(edited) => self.requests.push(Request::Reload(name, edited.into())),
            Err(error) => self.notices.error_on(Subject::Rules, error),
        }
    }

    /// The open file, if the world lacks an edit of it, and no notice says why.
    pub(super) fn differing_file(&self) -> Option<PathBuf> {
        let is_settled = self.session.seeking.is_none()
            && self.requests.in_hand.is_none()
            && !self.requests.has_reload()
            && !self.notices.has_error_on(Subject::Rules);
        let watched = self.files.watched.as_ref().filter(|_| is_settled)?;
        watched.differs_from(self.scenario()).then(|| watched.path.clone())
    }

    pub(super) async fn reload(&mut self, name: &str, edited: Scenario) -> Result<()> {
        // Another world may have been opened while this waited.
        let is_it = |file: &&Watched| file.path.display().to_string() == name;
        let Some(watched) = self.files.watched.as_ref().filter(is_it) else { return Ok(()) };
        let before = watched.version_in(self.scenario()).clone();
        let effect = match self.effect_of(&before, edited.clone()).await {
            Ok(effect) => effect,
            Err(error) => return self.refuse_edit(&format!("reload {name}"), error),
        };
        let edit = Edit { file_name: Some(name.to_owned()), version: edited, effect };
        self.requests.waiting.push_front(Request::TakeIn(edit.into()));
        Ok(())
    }

    pub(super) async fn take_in(
        &mut self,
        Edit { file_name, version, effect }: Edit,
    ) -> Result<()> {
        let (done, deed) = match file_name {
            Some(name) => (format!("Reloaded {name}"), format!("reload {name}")),
            None => ("Applied the text".to_owned(), "apply the text".to_owned()),
        };
        match self.take_effect(effect, version).await {
            Ok(ending) => {
                self.notices.news_on(Subject::Rules, format!("{done}{ending}"));
                self.gpu.check()
            }
            Err(error) => self.refuse_edit(&deed, error),
        }
    }

    fn refuse_edit(&mut self, deed: &str, error: Error) -> Result<()> {
        self.notices.error_on(Subject::Rules, error.at(format_args!("cannot {deed}")));
        self.gpu.check()
    }

    /// An edit of only rules or live parameters is an event, and any other starts a new run.
    async fn effect_of(&mut self, before: &Scenario, mut edited: Scenario) -> Result<Effect> {
        let (running, seed) = (self.scenario().clone(), self.session.timeline.origin.scenario.seed);
        edited.seed = edited.seed.or(seed.filter(|_| edited.start_from == before.start_from));
        let has_same_plan = (edited.seed, &edited.start_from, edited.events.all())
            == (seed, &before.start_from, before.events.all())
            && edited.lattices == before.lattices
            && edited.start_links == before.start_links;
        if has_same_plan && before.check_live_change(&edited).is_ok() {
            let settings = edited.differences_from(before);
            return Ok(match settings.is_empty() {
                true => Effect::Nothing,
                false => Effect::Change(Change::Set(settings)),
            });
        }
        let is_edit = edited.model != before.model && edited.world() == running.world();
        let text = edited
            .model
            .users_file()
            .filter(|_| is_edit && has_same_plan)
            .map(|file| file.text().to_owned());
        let Some(text) = text.filter(|_| running.model.file().is_some()) else {
            return Ok(Effect::Restart(edited.into()));
        };
        edited.keep_changes_of(&running);
        if edited.scale == before.scale {
            edited.scale = running.scale;
        }
        (edited.scale.start_rows, edited.room) = (running.scale.start_rows, running.room);
        if !self.session.simulation.can_take_rules(&edited).await? {
            return Ok(Effect::Restart(edited.into()));
        }
        let settings = edited.differences_from(&running.with_rules(&text)?);
        Ok(Effect::Change(Change::Rules(text.into(), settings)))
    }

    /// Returns how the notice ends.
    async fn take_effect(&mut self, effect: Effect, version: Scenario) -> Result<&'static str> {
        let taken = self.files.watched.as_ref().map(|file| file.version_in(self.scenario()));
        let has_new_view = taken.is_some_and(|taken| taken.view != version.view);
        if has_new_view {
            self.adopt_view(version.view.clone());
        }
        let gesture = match effect {
            Effect::Nothing => None,
            Effect::Change(change) => {
                let gesture = self.panels.pointer.lone_gesture();
                let has_new_rules = matches!(change, Change::Rules(..));
                if has_new_rules {
                    self.keep_as_fallback().await?;
                }
                self.change(change, gesture).await?;
                if has_new_rules {
                    self.session.untried = self.session.progress();
                }
                self.pace.resume_if_halted();
                Some(gesture)
            }
            Effect::Restart(scenario) => {
                self.start(&Source::Fresh(*scenario)).await?;
                self.begin_with(Some(version));
                return Ok(", which needed a restart");
            }
        };
        if let Some(watched) = &mut self.files.watched {
            watched.note_reload(self.session.simulation.scenario(), version, gesture);
        }
        Ok(if gesture.is_some() || has_new_view { "" } else { ", which changes nothing" })
    }
}
