//! Opening and saving files, and following the edits to an open scenario.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use super::jobs::Outcome;
use super::shell::{Order, Shell};
use crate::error::Result;
use crate::files;
use crate::job::Job;
use crate::simulation::Source;

const LOOK_EVERY: Duration = Duration::from_millis(200);

/// A scenario file that is read again when it changes.
#[derive(Clone)]
pub struct Watched {
    pub path: PathBuf,
    /// Reads it, with whatever the command line added.
    load: Rc<dyn Fn() -> Result<Source>>,
    /// Its time and length when it was last read, and when it was last looked at.
    stamps: [Option<(SystemTime, u64)>; 2],
    looked: Instant,
}

impl Watched {
    pub fn new(path: &Path, load: impl Fn() -> Result<Source> + 'static) -> Self {
        let (stamps, load) = ([stamp(path); 2], Rc::new(load));
        Self { path: path.to_owned(), load, stamps, looked: Instant::now() }
    }

    /// Reads the file once it has changed and then stayed the same for a moment, since editors
    /// save in several steps.
    fn poll(&mut self) -> Option<Result<Source>> {
        if self.looked.elapsed() < LOOK_EVERY {
            return None;
        }
        let ([read, seen], now) = (self.stamps, stamp(&self.path));
        let is_ready = now != read && now == seen;
        (self.stamps, self.looked) = ([if is_ready { now } else { read }, now], Instant::now());
        is_ready.then(|| (self.load)())
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// A name in `folder` that nothing has yet.
pub fn unused_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let dot = if extension.is_empty() { "" } else { "." };
    let named = |copy: u32| match copy {
        1 => folder.join(format!("{stem}{dot}{extension}")),
        _ => folder.join(format!("{stem}-{copy}{dot}{extension}")),
    };
    (1..u32::MAX).map(named).find(|path| !path.exists()).unwrap_or_default()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveScenario,
    SaveSnapshot,
    ExportGraphs,
}

const NO_CHOOSER: &str =
    "No file chooser answered, so type the path. On Linux it needs a desktop portal or zenity.";

/// A question for a path. It can be typed, because not every desktop has a file chooser.
pub struct PathRequest {
    pub purpose: Purpose,
    pub text: String,
    pub chooser: Job<Option<PathBuf>>,
    /// Why the chooser did not show.
    pub trouble: Option<String>,
}

impl PathRequest {
    pub fn browse(&mut self) {
        let (purpose, text) = (self.purpose, self.text.clone());
        self.chooser = Job::start(move |_| {
            let (dialog, opened) = (rfd::AsyncFileDialog::new(), std::time::Instant::now());
            let chosen = if purpose == Purpose::Open {
                let dialog = dialog.add_filter("Scenarios and snapshots", &["toml", "teem"]);
                pollster::block_on(dialog.pick_file())
            } else {
                let name = Path::new(&text).file_name().unwrap_or_default().to_string_lossy();
                pollster::block_on(dialog.set_file_name(name).save_file())
            };
            // A missing chooser looks like a cancelled one, but nobody cancels so soon.
            if chosen.is_none() && opened.elapsed().as_millis() < 500 {
                return Err(crate::Error::failed(NO_CHOOSER));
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
    /// A name for something that is made now, such as `teem-primordial-600.png`.
    pub fn new_file(&self, extension: &str) -> PathBuf {
        let world = self.session.simulation.scenario.world();
        unused_name(&self.folder, &format!("teem-{world}-{}", self.session.step), extension)
    }

    pub fn ask_for_path(&mut self, purpose: Purpose) {
        let path = match purpose {
            Purpose::Open => PathBuf::new(),
            Purpose::SaveScenario => self.new_file("toml"),
            Purpose::SaveSnapshot => self.new_file("teem"),
            Purpose::ExportGraphs => self.new_file("csv"),
        };
        let text = path.display().to_string();
        self.panels.request =
            Some(PathRequest { purpose, text, chooser: Job::default(), trouble: None });
    }

    pub fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        if purpose == Purpose::Open {
            return self.open(path, false);
        }
        let written = files::check_outputs([path.as_path()]).and_then(|()| match purpose {
            Purpose::SaveScenario => {
                files::write_whole(&path, |out| out.write_all(self.draft.to_toml().as_bytes()))
            }
            Purpose::ExportGraphs => self.session.history.export(&path),
            Purpose::Open | Purpose::SaveSnapshot => Ok(()),
        });
        match (written, purpose) {
            (Err(error), _) => self.notices.error(error),
            (Ok(()), Purpose::SaveSnapshot) => self.order(Order::Save(path)),
            (Ok(()), _) => {
                self.notices.news(format!("Saved {}", path.display()));
                if purpose == Purpose::SaveScenario {
                    self.watch(&path);
                }
            }
        }
    }

    pub fn watch(&mut self, path: &Path) {
        let file = path.to_owned();
        self.watched = Some(Watched::new(path, move || Source::open(&file)));
    }

    pub fn open(&mut self, path: PathBuf, is_autosave: bool) {
        self.jobs.start(move || {
            let source = Source::open(&path).map(Box::new);
            Outcome::Opened(path, source, is_autosave)
        });
    }

    /// Takes in an edit to the open file, and returns whether there was one. A change to live
    /// parameters goes into the running world, and any other restarts it.
    pub fn follow_edits(&mut self) -> bool {
        let Some(watched) = &mut self.watched else { return false };
        let Some(loaded) = watched.poll() else { return false };
        let name = watched.path.display().to_string();
        self.notices.withdraw(&name);
        match loaded {
            Ok(source) => self.order(Order::Reload(name, Box::new(source.scenario().clone()))),
            Err(error) => self.notices.error(error),
        }
        true
    }
}
