//! Opening and saving.

use std::path::{Path, PathBuf};

use super::request::Request;
use super::state::Shell;
use crate::app::files::FileOutcome;
use crate::app::saving::{
    Contents, MAP_ENDINGS, PathRequest, PendingSnapshot, Purpose, unused_name,
};
use crate::app::watched::Watched;
use crate::app::{creature_file, library};
use crate::error::{Error, Result};
use crate::files;
use crate::job::Job;
use crate::measure::census_csv;
use crate::platform::{Encoder, HAS_PATHS};
use crate::scenario::{Change, RunLink, Scenario};
use crate::simulation::Source;

fn saved(path: &Path) -> String {
    format!("Saved {}", path.display())
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

impl Shell {
    /// A name for something that is made at `step`, such as `teem-primordial-600.png`.
    fn new_file(&self, step: u64, extension: &str) -> PathBuf {
        unused_name(
            &self.files.folder,
            &format!("teem-{}-{step}", self.scenario().world()),
            extension,
        )
    }

    /// `scenario` is what the file holds now.
    pub(super) fn watch(&mut self, path: &Path, scenario: &Scenario) {
        let file = path.to_owned();
        let watched = || Watched::new(path, scenario, move || Source::open(&file));
        self.files.watched = HAS_PATHS.then(watched);
    }

    pub fn open(&mut self, path: PathBuf, is_autosave: bool) {
        if let Some(link) = RunLink::named_by(&path) {
            return self.open_link(link.to_owned());
        }
        if MAP_ENDINGS.iter().any(|ending| has_ending(&path, ending)) {
            return self.open_map(path);
        }
        let home = has_ending(&path, "csv").then(|| self.scenario().clone());
        let task = format!("Opening {}", path.display());
        let job = Job::start(async move |_| {
            files::fetch(&path).await?;
            Ok(match home {
                Some(home) => FileOutcome::Creature(
                    home.blueprint()
                        .and_then(|blueprint| creature_file::read(&path, home.world(), &blueprint)),
                ),
                None => {
                    let source = Source::open(&path).map(Box::new);
                    FileOutcome::Opened(path, source, is_autosave)
                }
            })
        });
        self.files.jobs.push((job, Some(task)));
    }

    /// Takes in what a job has done.
    pub(super) fn take(&mut self, outcome: FileOutcome) {
        match outcome {
            FileOutcome::Saved(path) => self.notices.news(saved(&path)),
            FileOutcome::Starred(path, command) => self.notices.news(format!(
                "Kept as {}. Click Kept to copy the command for this picture: {command}",
                path.display()
            )),
            FileOutcome::Opened(path, Ok(source), auto) => {
                self.requests.push(Request::Open(path, source, auto))
            }
            FileOutcome::Opened(path, Err(error), true) => self.refuse_autosave(&path, &error),
            FileOutcome::Opened(path, Err(error), false) => {
                if !files::exists(&path) {
                    library::forget(&mut self.store, &path);
                }
                self.notices.error(error);
            }
            FileOutcome::Creature(Err(error)) | FileOutcome::Refused(error) => {
                self.notices.error(error)
            }
            FileOutcome::Chosen(scenario) => self.requests.push(Request::Preset(scenario, None)),
            FileOutcome::Linked(link) => {
                self.requests.push(Request::Preset(link.scenario.into(), Some(link.opening)))
            }
            FileOutcome::Dropped(kept) => {
                kept.remark.iter().for_each(|remark| self.notices.news(remark));
                self.drop_in_the_middle(kept.fields);
            }
            FileOutcome::Picture(record, png) => self.store.put_picture(&record, png),
            FileOutcome::Edited => self.read_again(),
            FileOutcome::Written(key, written) => self.take_written(&key, written),
            FileOutcome::Map(maps) => {
                let gesture = self.panels.pointer.lone_gesture();
                self.requests.push(Request::Change(Change::Lattices(maps), gesture))
            }
            FileOutcome::MapQuestion(request) => self.panels.dialogs.map = Some(request),
            FileOutcome::Creature(Ok(kept)) => self.panels.pointer.hold(kept),
            FileOutcome::Autosaved(Ok(path)) => self.files.autosave.latest = Some(path),
            FileOutcome::Autosaved(Err(error)) => {
                self.files.autosave.saved = None;
                self.notices.error(format!("No autosave: {error}"));
            }
        }
    }

    pub(super) fn refuse_autosave(&mut self, path: &Path, error: &Error) {
        let kept = self.files.autosave.set_aside(path).unwrap_or_else(|_| path.to_owned());
        self.notices.error(format!("{error}\nThe autosave is kept as {}", kept.display()));
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        let (session, simulation) = (&self.session, &self.session.simulation);
        let step = self.next_idle_step();
        let (path, contents) = match purpose {
            Purpose::Open => (PathBuf::new(), None),
            Purpose::SaveScenario => {
                let recording =
                    session.timeline.recording(simulation, step).with_view(self.viewpoint());
                (self.new_file(step, "toml"), Some(Contents::Scenario(recording.into())))
            }
            Purpose::SaveSettings => {
                let settings = self.with_view(self.next_scenario());
                (self.new_file(step, "toml"), Some(Contents::Settings(settings.into())))
            }
            // The shelf asks for that itself.
            Purpose::SaveCreature => return,
            Purpose::SaveWorld => {
                let path = unused_name(&self.files.folder, self.scenario().world(), "wgsl");
                (path, Some(Contents::World))
            }
            Purpose::ExportVideo => {
                let clip = self.clip();
                (
                    self.new_file(clip.stretch[0], Encoder::USUAL_ENDING),
                    Some(Contents::Video(clip.into())),
                )
            }
            Purpose::SaveSnapshot => {
                let snapshot = PendingSnapshot::default();
                self.requests.push(Request::Snapshot(snapshot.clone()));
                (self.new_file(step, "teem"), Some(Contents::Snapshot(snapshot)))
            }
            Purpose::ExportGraphs => {
                let mut history = Box::new(simulation.history().clone());
                history.end_at(session.step);
                let last = history.samples.last().map_or(0, |sample| sample.step);
                (self.new_file(last, "csv"), Some(Contents::Graphs(history)))
            }
        };
        self.ask(purpose, &path, contents);
    }

    pub(super) fn ask(&mut self, purpose: Purpose, path: &Path, contents: Option<Contents>) {
        let text = path.display().to_string();
        let request = PathRequest { purpose, text, chooser: None, trouble: None, contents };
        let request = self.panels.dialogs.request.insert(request);
        if purpose == Purpose::Open && !HAS_PATHS {
            request.browse();
        }
    }

    /// Answers the question. After a refusal it stays open, so that its moment is not lost.
    pub(super) fn use_path(&mut self, path: PathBuf) {
        let Some(mut request) = self.panels.dialogs.request.take() else { return };
        let Some(contents) = &request.contents else { return self.open(path, false) };
        let saved =
            self.check_kind(request.purpose, &path).and_then(|()| self.save(contents, path));
        if let Err(error) = saved {
            request.trouble = Some(error.to_string());
            self.panels.dialogs.request = Some(request);
        }
    }

    /// Fails if the file would destroy one of another kind, or could not be opened by its name.
    fn check_kind(&self, purpose: Purpose, path: &Path) -> Result<()> {
        let real = files::real_path(path).unwrap_or_else(|| path.to_owned());
        let ends_in = |end| has_ending(&real, end);
        let is_open =
            (self.files.watched.as_ref()).is_some_and(|open| files::is_same_file(&open.path, path));
        let is_scenario = matches!(purpose, Purpose::SaveScenario | Purpose::SaveSettings);
        let why = match purpose {
            Purpose::SaveWorld if ends_in("wgsl") => return Ok(()),
            Purpose::SaveWorld => "does not end in .wgsl",
            _ if ends_in("wgsl") => "is a name for a world file",
            _ if is_scenario && ends_in("teem") => "is a name for a snapshot",
            _ if is_scenario && ends_in("csv") => "is a name for a table",
            _ if is_scenario => return Ok(()),
            _ if is_open => "is the open scenario file",
            _ if ends_in("toml") && files::exists(path) => "is a scenario file",
            Purpose::ExportGraphs if ends_in("teem") && files::exists(path) => "is a snapshot",
            Purpose::SaveCreature if !ends_in("csv") => "does not end in .csv",
            _ => return Ok(()),
        };
        Err(Error::input(format!("{} {why}. Choose another name.", path.display())))
    }

    fn save(&mut self, contents: &Contents, path: PathBuf) -> Result<()> {
        // A video may be a folder, and checks its own name.
        if !matches!(contents, Contents::Video(_)) {
            files::check_outputs([path.as_path()])?;
        }
        if matches!(contents, Contents::Snapshot(_) | Contents::Scenario(_) | Contents::Settings(_))
        {
            self.note_recent(&path, &self.scenario().description.clone());
        }
        match contents {
            Contents::Video(clip) => return self.start_export((**clip).clone(), path),
            Contents::World => {
                self.save_world(path);
                return Ok(());
            }
            Contents::Snapshot(snapshot) => {
                self.requests.push(Request::Save(path, snapshot.clone()));
                return Ok(());
            }
            Contents::Scenario(recording) => {
                recording.save(&path)?;
                // It replaces no open file, unless it is that file.
                let is_it = |open: &Watched| files::is_same_file(&open.path, &path);
                if HAS_PATHS && self.files.watched.as_ref().is_none_or(is_it) {
                    self.watch(&path, &Scenario::from_file(&path)?);
                }
            }
            Contents::Settings(scenario) => {
                scenario.save(&path)?;
                if HAS_PATHS {
                    self.watch(&path, &Scenario::from_file(&path)?);
                }
            }
            Contents::Creature(table) => {
                files::write_whole(&path, |out| out.write_all(table.as_bytes()))?
            }
            Contents::Graphs(history) => {
                files::write_whole(&path, |out| census_csv::write_history(history, out))?
            }
        }
        self.notices.news(saved(&path));
        Ok(())
    }

    pub(super) fn write_snapshot(&mut self, path: PathBuf, snapshot: PendingSnapshot) {
        let task = format!("Saving {}", path.display());
        let job = Job::start(async move |_| {
            let missing = || Error::failed(format!("{}: the world was not read", path.display()));
            snapshot.get().ok_or_else(missing)?.save(&path)?;
            Ok(FileOutcome::Saved(path))
        });
        self.files.jobs.push((job, Some(task)));
    }

    pub(super) fn toggle_timings(&mut self) -> Result<String> {
        if let Some(path) = self.frames.stop_timings()? {
            return Ok(saved(&path));
        }
        let path = self.new_file(self.session.step, "csv");
        self.frames.start_timings(&path, &self.session.simulation.stage_names())?;
        Ok(format!("Writing timings to {}", path.display()))
    }

    pub(super) fn start_video(&mut self) -> Result<String> {
        let mut path = self.new_file(self.session.step, Encoder::USUAL_ENDING);
        if let Err(missing) = Encoder::check() {
            path = self.new_file(self.session.step, "");
            self.notices.error(format!("{missing}. Recording PNG frames instead."));
        }
        let news = format!("Recording to {}", path.display());
        let job = self.recorder.start_video(path, &self.session.renderer, self.panels.picture.1)?;
        self.files.jobs.push((job, None));
        Ok(news)
    }

    /// Reads back the picture of the frame that was just submitted, if it is wanted.
    pub(super) async fn capture(&mut self) -> Result<()> {
        self.take_wanted_picture()?;
        let session = &self.session;
        if std::mem::take(&mut self.recorder.wants_screenshot) {
            let size = self.panels.picture.1;
            let image = session.renderer.readback(size)?.take(&session.renderer).await?;
            let path = self.new_file(session.drawn_step().unwrap_or(session.step), "png");
            let job =
                Job::start(async move |_| image.save_png(&path).map(|()| FileOutcome::Saved(path)));
            self.files.jobs.push((job, None));
        }
        self.recorder.film(&session.renderer).await
    }
}
