//! The question for a path, and the files that it saves. Each holds the moment at which it was
//! asked for, however long the answer takes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::history::History;
use super::jobs::Outcome;
use super::shell::{Order, Shell};
use crate::error::{Error, Result};
use crate::files;
use crate::job::Job;
use crate::scenario::Scenario;
use crate::simulation::Snapshot;

const NO_CHOOSER: &str =
    "No file chooser answered, so type the path. On Linux it needs a desktop portal or zenity.";

/// Filled as soon as the steps under way are done.
pub type PendingSnapshot = Arc<OnceLock<Snapshot>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveScenario,
    SaveSnapshot,
    ExportGraphs,
}

enum Contents {
    Scenario(Box<Scenario>),
    Snapshot(PendingSnapshot),
    Graphs(Box<History>),
}

/// A question for a path. It can be typed, because not every desktop has a file chooser.
pub struct PathRequest {
    pub purpose: Purpose,
    pub text: String,
    pub chooser: Job<Option<PathBuf>>,
    /// Why the chooser did not show, or the last path was refused.
    pub trouble: Option<String>,
    /// With none, the file is to be opened.
    contents: Option<Contents>,
}

impl PathRequest {
    pub fn browse(&mut self) {
        let (purpose, text) = (self.purpose, self.text.clone());
        self.chooser = Job::start(move |_| {
            let (dialog, opened) = (rfd::AsyncFileDialog::new(), std::time::Instant::now());
            let chosen = if purpose == Purpose::Open {
                let dialog =
                    dialog.add_filter("Worlds, scenarios and snapshots", &["wgsl", "toml", "teem"]);
                pollster::block_on(dialog.pick_file())
            } else {
                let name = Path::new(&text).file_name().unwrap_or_default().to_string_lossy();
                pollster::block_on(dialog.set_file_name(name).save_file())
            };
            // A missing chooser looks like a cancelled one, but nobody cancels so soon.
            if chosen.is_none() && opened.elapsed().as_millis() < 500 {
                return Err(Error::failed(NO_CHOOSER));
            }
            Ok(chosen.map(|file| file.path().to_owned()))
        });
    }

    /// The path that was chosen, once.
    pub fn poll(&mut self) -> Option<PathBuf> {
        let answer = self.chooser.poll()?;
        self.trouble = answer.as_ref().err().map(ToString::to_string);
        answer.ok()?
    }
}

impl Shell {
    pub fn ask_for_path(&mut self, purpose: Purpose) {
        // No step begins while an order waits, so this is the step that a snapshot will hold.
        let step = self.session.simulation.runner.begun();
        let (path, contents) = match purpose {
            Purpose::Open => (PathBuf::new(), None),
            Purpose::SaveScenario => {
                (self.new_file("toml"), Some(Contents::Scenario(self.draft.clone().into())))
            }
            Purpose::SaveSnapshot => {
                let snapshot = PendingSnapshot::default();
                self.order(Order::Snapshot(snapshot.clone()));
                (self.new_file_at(step, "teem"), Some(Contents::Snapshot(snapshot)))
            }
            Purpose::ExportGraphs => {
                let history = Box::new(self.session.history.clone());
                (self.new_file_at(history.latest.step, "csv"), Some(Contents::Graphs(history)))
            }
        };
        let (text, chooser) = (path.display().to_string(), Job::default());
        self.panels.request = Some(PathRequest { purpose, text, chooser, trouble: None, contents });
    }

    /// Answers the question. After a refusal it stays open, so that its moment is not lost.
    pub fn use_path(&mut self, path: PathBuf) {
        let Some(mut request) = self.panels.request.take() else { return };
        let Some(contents) = &request.contents else { return self.open(path, false) };
        let saved =
            self.check_kind(request.purpose, &path).and_then(|()| self.save(contents, path));
        if let Err(error) = saved {
            request.trouble = Some(error.to_string());
            self.panels.request = Some(request);
        }
    }

    /// Fails if the file would destroy one of another kind, or could not be opened by its name.
    fn check_kind(&self, purpose: Purpose, path: &Path) -> Result<()> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let ends_in = |end| real.extension().is_some_and(|found| found.eq_ignore_ascii_case(end));
        let is_open = (self.watched.as_ref())
            .is_some_and(|open| same_file::is_same_file(&open.path, path).unwrap_or(false));
        let why = match purpose {
            _ if ends_in("wgsl") => "is a name for a world file",
            Purpose::SaveScenario if ends_in("teem") => "is a name for a snapshot",
            Purpose::SaveScenario => return Ok(()),
            _ if is_open => "is the open scenario file",
            _ if ends_in("toml") && path.exists() => "is a scenario file",
            Purpose::ExportGraphs if ends_in("teem") && path.exists() => "is a snapshot",
            _ => return Ok(()),
        };
        Err(Error::input(format!("{} {why}. Choose another name.", path.display())))
    }

    fn save(&mut self, contents: &Contents, path: PathBuf) -> Result<()> {
        files::check_outputs([path.as_path()])?;
        match contents {
            Contents::Snapshot(snapshot) => {
                self.order(Order::Save(path, snapshot.clone()));
                return Ok(());
            }
            Contents::Scenario(scenario) => {
                let text = scenario.to_toml_in(
                    std::path::absolute(&path).unwrap_or_default().parent().unwrap_or(&path),
                );
                files::write_whole(&path, |out| out.write_all(text.as_bytes()))?;
                self.watch(&path);
            }
            Contents::Graphs(history) => history.export(&path)?,
        }
        self.notices.news(format!("Saved {}", path.display()));
        Ok(())
    }

    pub fn write_snapshot(&mut self, path: PathBuf, snapshot: PendingSnapshot) {
        self.jobs.start_task(format!("Saving {}", path.display()), move || {
            let missing = || Error::failed(format!("{}: the world was not read", path.display()));
            let saved = snapshot.get().ok_or_else(missing).and_then(|taken| taken.save(&path));
            Outcome::Report(saved.map(|()| format!("Saved {}", path.display())))
        });
    }
}
