//! What can be done only between two steps. No step begins while a request waits.

use std::collections::VecDeque;
use std::path::PathBuf;

use crate::app::autosave::RunId;
use crate::app::command::Phase;
use crate::app::saving::PendingSnapshot;
use crate::engine::ancestry::Wanted;
use crate::error::Result;
use crate::job::Job;
use crate::measure::fitting::Fitting;
use crate::render::Viewpoint;
use crate::scenario::{Change, Opening, Scenario, Touch};
use crate::simulation::{Origin, Simulation, Snapshot, Source};
use crate::worlds::Model;

/// A world with room for fewer agents, or with fewer cells and no agents, is founded or read within a few frames.
const LARGE: u32 = 100_000;

pub fn is_large(scenario: &Scenario) -> bool {
    scenario.blueprint().is_ok_and(|it| it.populations[it.counted()].capacity >= LARGE)
}

/// What an edit means for the running world.
pub enum Effect {
    Nothing,
    Change(Change),
    Restart(Box<Scenario>),
}

pub struct Edit {
    /// With none, it comes from the editor.
    pub file_name: Option<String>,
    /// What the file holds now.
    pub version: Scenario,
    pub effect: Effect,
}

pub enum Request {
    /// Replaces the run, unless the new one is refused.
    Start(Box<Source>),
    /// The same, from the draft as it is when this request's turn comes.
    Restart,
    /// A restart whose turn has come, with the version of the open file that it begins with.
    StartOver(Box<Source>, Option<Box<Scenario>>),
    /// The same, from a preset or a link, which leaves the open file behind.
    Preset(Box<Scenario>, Option<Opening>),
    /// The same, from a file, which may be an autosave.
    Open(PathBuf, Box<Source>, bool),
    /// Takes an edited file: its name, and what it holds now.
    Reload(String, Box<Scenario>),
    /// Takes the editor's rules, for a world that has no file.
    Rewrite(Box<Scenario>),
    /// A reload whose turn has come, and whose effect is known.
    TakeIn(Box<Edit>),
    /// Returns to this earlier run, or to the next in line.
    GoBack(Option<RunId>),
    /// With its gesture.
    Change(Change, u32),
    Touch(Touch, Phase, u32),
    /// Reads the world back, before the next request leaves the end of the timeline.
    HoldEnd,
    Seek(u64),
    /// Has the world run up to this step in plain view, unless the user has other plans.
    RunTo(u64),
    Undo,
    Redo,
    /// To the branch with this number.
    Switch(u32),
    Find(Wanted),
    FollowFamily(u64),
    Successor,
    /// Draws the picture of this record of the shelf.
    Portrait(String, Box<Viewpoint>),
    /// Starts the lab's protocol, as a gesture.
    Experiment(u32),
    /// Reads the world back, for a `Save` that may follow.
    Snapshot(PendingSnapshot),
    Save(PathBuf, PendingSnapshot),
    Autosave,
    /// For Share to show.
    Hash,
    /// Restarts with the population that this GPU shows at 60 frames a second.
    Fit,
}

impl Request {
    /// The scenario of the run that it starts.
    pub fn scenario(&self) -> Option<&Scenario> {
        match self {
            Self::Start(source) | Self::StartOver(source, _) | Self::Open(_, source, _) => {
                Some(source.scenario())
            }
            Self::Preset(scenario, _) | Self::Reload(_, scenario) | Self::Rewrite(scenario) => {
                Some(scenario)
            }
            Self::TakeIn(edit) if let Effect::Restart(scenario) = &edit.effect => Some(scenario),
            _ => None,
        }
    }

    /// What `running` becomes, if this gives it new rules.
    pub fn new_rules(&self, running: &Scenario) -> Option<Scenario> {
        let Self::TakeIn(edit) = self else { return None };
        let Effect::Change(Change::Rules(text, settings)) = &edit.effect else { return None };
        running.with_rules_and(text, settings).ok()
    }

    /// Whether it is meant for the step that a replay is on its way to.
    pub fn awaits_replay(&self) -> bool {
        !matches!(
            self,
            Self::Seek(_)
                | Self::Start(_)
                | Self::Restart
                | Self::StartOver(..)
                | Self::Preset(..)
                | Self::Open(..)
        )
    }

    fn replaces(&self, last: &Self) -> bool {
        match (last, self) {
            (Self::Change(Change::Set(old), _), Self::Change(Change::Set(new), _)) => {
                old.iter().map(|setting| &setting.0).eq(new.iter().map(|setting| &setting.0))
            }
            (Self::Touch(_, Phase::Held, _), Self::Touch(_, Phase::Held | Phase::Along, _))
            | (Self::Seek(_), Self::Seek(_))
            | (Self::Successor, Self::Successor)
            | (Self::Autosave, Self::Autosave)
            | (Self::Restart, Self::Restart) => true,
            _ => false,
        }
    }
}

/// The slow parts of a request, done ahead in the background. It does for itself whatever is missing.
#[derive(Default)]
pub struct Prepared {
    pub snapshot: Option<Result<Snapshot>>,
    pub founded: Option<Result<(Simulation, Origin)>>,
    /// The running world under its new rules.
    pub successor: Option<Result<Simulation>>,
    pub fitting: Option<Result<Fitting>>,
}

/// A request goes with its job and comes back with it. If only its shaders have been compiled,
/// nothing is prepared yet, and it begins again.
pub type Returned = (Request, Option<Prepared>);

#[derive(Default)]
pub struct Requests {
    pub waiting: VecDeque<Request>,
    /// The one that the others wait for, with what the user is told meanwhile.
    pub in_hand: Option<(Job<Returned>, String)>,
    /// For the one that is being carried out.
    pub prepared: Prepared,
    /// Pipelines stay in the device's cache, so each world is compiled once.
    compiled: Vec<Model>,
    /// Whether the first run is yet to come, behind a tiny stand-in. Its failure is the window's.
    pub owes_first_run: bool,
}

impl Requests {
    pub fn prepare(&mut self, task: String, work: impl AsyncFnOnce() -> Returned + Send + 'static) {
        self.in_hand = Some((Job::start(async move |_| Ok(work().await)), task));
    }

    pub fn task(&self) -> Option<&str> {
        self.in_hand.as_ref().map(|(_, task)| task.as_str())
    }

    pub fn poll(&mut self) -> Option<Result<Returned>> {
        let returned = self.in_hand.as_mut()?.0.poll()?;
        self.in_hand = None;
        Some(returned)
    }

    /// Counts a world as compiled, and returns whether it was not until now.
    pub fn note_compiled(&mut self, model: &Model) -> bool {
        let is_new = !self.compiled.contains(model);
        if is_new {
            self.compiled.retain(|earlier| earlier.users_file().is_none());
            self.compiled.push(model.clone());
        }
        is_new
    }

    /// Of a held slider, tool or timeline, only the newest waits.
    pub fn push(&mut self, request: Request) {
        self.waiting.pop_back_if(|last| request.replaces(last));
        self.waiting.push_back(request);
    }

    /// The settings that wait, oldest first.
    pub fn settings(&self) -> impl Iterator<Item = &(String, serde_json::Value)> {
        self.waiting.iter().flat_map(|request| match request {
            Request::Change(Change::Set(settings), _) => &settings[..],
            _ => &[],
        })
    }

    pub fn has_reload(&self) -> bool {
        self.waiting.iter().any(|request| {
            matches!(request, Request::Reload(..) | Request::TakeIn(_) | Request::StartOver(..))
        })
    }

    /// The step of the last seek that waits.
    pub fn sought(&self) -> Option<u64> {
        self.waiting
            .iter()
            .rev()
            .find_map(|request| if let Request::Seek(step) = request { Some(*step) } else { None })
    }
}
