//! What a panel's command or a key does.

use super::request::Request;
use super::state::Shell;
use crate::app::command::{Action, Command};
use crate::app::export::Export;
use crate::app::panels::Tab;
use crate::app::playback::MAX_STEPS_AHEAD;
use crate::app::saving::Purpose;
use crate::app::sound::Speaker;
use crate::engine::clock::STEPS_PER_SECOND;
use crate::engine::random::fresh_seed;
use crate::render::{Camera, Lit};
use crate::scenario::Change;
use crate::simulation::Source;

const SECOND: u64 = STEPS_PER_SECOND as u64;

impl Shell {
    pub(super) fn apply(&mut self, command: Command) {
        let Some(command) = self.apply_to_wall(command) else { return };
        let Self { session, requests, presentation, .. } = self;
        let gesture = self.panels.pointer.gesture;
        if matches!(command, Command::Move(_) | Command::Pick(..) | Command::Select(_)) {
            presentation.awaited = None;
        }
        match command {
            Command::Act(action) => self.act(action),
            Command::Speed(speed) => self.pace.speed = speed,
            Command::Seek(step) => {
                self.pace.paused = true;
                requests.push(Request::Seek(step));
            }
            Command::Compare(Some(number)) => self.compare_from_fork(number),
            Command::Compare(None) => self.end_comparison(),
            Command::Switch(number) => requests.push(Request::Switch(number)),
            Command::Explore(_) => {}

            Command::Change(Change::Set(settings)) if settings.is_empty() => {}
            Command::Change(change) => requests.push(Request::Change(change, gesture)),
            Command::Touch(touch, phase) => requests.push(Request::Touch(touch, phase, gesture)),

            Command::Turn(camera) => session.camera = camera,
            Command::Move(camera) => (session.camera, session.follows) = (camera, false),
            Command::Pick(pixel, slack) => {
                session.probe.click((pixel, slack));
                let place = session.camera.place_under(pixel, self.panels.picture.1.as_vec2());
                session.cells.selected_place = Some(place);
                session.followed_family = None;
            }
            Command::Select(None) => {
                (session.probe.selection, session.cells.selected_place) = (None, None)
            }
            Command::Select(Some(id)) => {
                session.probe.look_for(id);
                (session.follows, session.followed_family) = (true, None);
            }
            Command::Find(wanted) => requests.push(Request::Find(wanted)),
            Command::FollowFamily(family) => requests.push(Request::FollowFamily(family)),
            Command::ColourBy(field) => presentation.look.colouring.field = field,
            Command::LightFamily(family) => presentation.light_family(family),
            Command::LightFounder(id) => presentation.light_founder(id),

            Command::Draft(key, value) => {
                let text = value
                    .as_str()
                    .filter(|_| key == "seed")
                    .map_or_else(|| value.to_string(), str::to_owned);
                match self.draft.scenario.set(&key, text).map(drop) {
                    Ok(()) if key == "population" => self.draft.scenario.scale.start_rows = None,
                    Ok(()) => {}
                    Err(error) => self.notices.error(error),
                }
            }
            Command::Fit => requests.push(Request::Fit),
            Command::Choose(choice, edits) => self.choose(choice, edits),
            Command::Editor(order) => self.edit(order),
            Command::Shelf(order) => {
                self.use_shelf(order).unwrap_or_else(|error| self.notices.error(error))
            }
            Command::StopExport => self.export.iter_mut().for_each(Export::stop),
            Command::GoBack(run) => requests.push(Request::GoBack(Some(run))),
            Command::Open(path, is_autosave) => self.open(path, is_autosave),
            Command::LoadMap(request, lattice) => self.load_map(*request, lattice),
            Command::Reload => self.read_again(),
            Command::Ask(purpose) => self.ask_for_path(purpose),
            Command::UsePath(path) => self.use_path(path),
            Command::ToggleTimings => {
                let outcome = self.toggle_timings();
                self.notices.report(outcome);
            }
            Command::Dismiss(text) => self.notices.dismiss(&text),
            Command::GoOn => {
                self.panels.dialogs.fault = None;
                self.pace.set_paused(false);
            }

            Command::BeginTrial => requests.push(Request::Experiment(gesture)),
            Command::SaveTrial => {
                let job = self.lab.save(&self.files.folder);
                self.files.jobs.extend(job.map(|job| (job, None)));
            }
            Command::PutTrialBack => {
                let start =
                    self.lab.trial.as_ref().map(|trial| Source::Saved((*trial.start).clone()));
                start.into_iter().for_each(|start| requests.push(Request::Start(start.into())));
                self.pace.set_paused(true);
            }
            Command::CloseTrial => (self.lab.trial, session.playback.stop_at) = (None, None),
        }
    }

    pub fn act(&mut self, action: Action) {
        let Self { pace, presentation, session, panels, .. } = self;
        match action {
            Action::Pause => {
                pace.set_paused(!pace.paused);
                if session.run_ahead().is_some() {
                    session.playback.until = 0;
                }
            }
            Action::Step => {
                pace.paused = true;
                // A held key must not run ahead of a slow world.
                let begun = session.simulation.steps_begun();
                let next = session.playback.until.max(begun) + 1;
                session.playback.until =
                    next.min(begun + MAX_STEPS_AHEAD).max(session.playback.until);
            }
            Action::StepBack => self.apply(Command::Seek(self.destination().saturating_sub(1))),
            Action::Rewind => self.apply(Command::Seek(self.destination().saturating_sub(SECOND))),
            Action::Skip => self.apply(Command::Seek(self.destination() + SECOND)),
            Action::Slower => pace.slow_down(),
            Action::Faster => pace.speed_up(),
            Action::Restart => self.requests.push(Request::Restart),
            Action::NewSeed => {
                self.draft.scenario.seed = Some(fresh_seed());
                self.requests.push(Request::Restart);
            }
            Action::Undo => self.requests.push(Request::Undo),
            Action::Redo => self.requests.push(Request::Redo),
            Action::Compare => self.compare_next(),
            Action::Explore => self.open_explore(),
            Action::WholeWorld => {
                (session.camera, session.follows) =
                    (Camera::new(session.simulation.view().framing), false);
            }
            Action::Follow | Action::Family if session.probe.selection.is_none() => {
                self.notices.news("Click a creature first");
            }
            Action::Follow => {
                (session.follows, session.approaches) = (!session.follows, !session.follows)
            }
            Action::Family => self.toggle_family(),
            Action::Colour => presentation.colour_by_next_field(session),
            Action::Trails => presentation.look.trails ^= true,
            Action::Glow => presentation.look.glow ^= true,
            Action::Sound if presentation.speaker.take().is_some() => {}
            Action::Sound => {
                presentation.speaker = Speaker::open().map_err(|e| self.notices.error(e)).ok()
            }
            Action::Screenshot => self.recorder.wants_screenshot = true,
            Action::Video if self.recorder.is_recording() => self.recorder.stop_video(),
            Action::Video => {
                let outcome = self.start_video();
                self.notices.report(outcome);
            }
            Action::ExportVideo => self.ask_for_path(Purpose::ExportVideo),
            Action::Worlds => {
                self.explore.close();
                panels.browser.is_open = true;
            }
            Action::Editor => panels.open_editor(),
            Action::Parameters => panels.open_parameters(),
            Action::Graphs => (panels.tab, panels.are_hidden) = (Some(Tab::Graphs), false),
            Action::Widen => panels.toggle_width(),
            Action::Open => self.ask_for_path(Purpose::Open),
            Action::Save => self.ask_for_path(Purpose::SaveSnapshot),
            Action::Share => self.share(),
            Action::Panels => {
                panels.are_hidden ^= true;
                if panels.are_hidden {
                    self.notices.news("Press H to bring the panels back");
                }
            }
            Action::Fullscreen => self.window.toggle_fullscreen = true,
            Action::Help => panels.dialogs.shows_help ^= true,
            Action::Back if panels.dialogs.shows_help => panels.dialogs.shows_help = false,
            Action::Back if panels.shows_welcome => panels.shows_welcome = false,
            Action::Back if panels.pointer.put_down() => {}
            Action::Back if self.comparison.is_some() && session.probe.selection.is_none() => {
                self.end_comparison()
            }
            Action::Back => {
                (session.probe.selection, session.cells.selected_place) = (None, None);
                presentation.light_family(None);
            }
            Action::Quit => self.window.quit = crate::platform::window::CAN_QUIT,
        }
    }

    /// Lights up the selected creature's family, or else its founder's descendants.
    fn toggle_family(&mut self) {
        let (session, lit) = (&self.session, self.presentation.look.colouring.lit);
        let Some(selection) = &session.probe.selection else { return };
        let family = selection.family_in(&session.census).map(|family| family.id);
        let founder = selection.creature.bits(session.agents(), "founder");
        self.apply(match (family, founder) {
            (Some(_), _) if family != self.presentation.lit_family => Command::LightFamily(family),
            (None, Some(id)) if lit != Some(Lit::Founder(id)) => Command::LightFounder(id),
            _ => Command::LightFamily(None),
        });
    }
}
