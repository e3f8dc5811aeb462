//! What the panels ask for. The shell carries out their commands; only the Lab tab works its own part
//! directly.
//!
//! One table gives the shortcuts, the tooltips and the help.

use std::path::PathBuf;

use egui::{Key, KeyboardShortcut, Modifiers};
use glam::Vec2;
use serde_json::Value;

use super::autosave::RunId;
use super::library::Choice;
use super::saving::{MapRequest, Purpose};
use super::{editor, shelf};
use crate::engine::ancestry::Wanted;
use crate::render::Camera;
use crate::scenario::{Change, Touch};

pub enum Command {
    Act(Action),
    /// An index into [`super::playback::SPEEDS`].
    Speed(usize),
    Seek(u64),
    /// Plays the branch with this number beside the present one.
    Compare(Option<u32>),
    /// Makes it the present one.
    Switch(u32),
    Explore(Exploring),

    /// Changes the world, and is recorded as an event.
    Change(Change),
    /// A touch that its tool has yet to aim.
    Touch(Touch, Phase),

    /// Turns the camera, which goes on following.
    Turn(Camera),
    /// Moves the camera, which stops following.
    Move(Camera),
    /// A place in the picture in pixels, and how far it may miss.
    Pick(Vec2, f32),
    Select(Option<u64>),
    /// Selects and follows.
    Find(Wanted),
    FollowFamily(u64),
    ColourBy(Option<String>),
    LightFamily(Option<u64>),
    LightFounder(u64),

    /// A setting that waits for a restart.
    Draft(String, Value),
    Fit,
    /// A world to open, and whether the editor opens beside it.
    Choose(Choice, bool),
    Editor(editor::Order),
    Shelf(shelf::Order),
    StopExport,
    GoBack(RunId),
    /// A file to open, and whether it is an autosave.
    Open(PathBuf, bool),
    /// Into the lattice of this name.
    LoadMap(Box<MapRequest>, String),
    /// Reads the open file again.
    Reload,
    Ask(Purpose),
    UsePath(PathBuf),
    ToggleTimings,
    /// The notice with this text.
    Dismiss(String),
    /// After the GPU has failed.
    GoOn,

    BeginTrial,
    SaveTrial,
    PutTrialBack,
    CloseTrial,
}

/// What Explore asks for. A number is a variation's place on the wall.
pub enum Exploring {
    /// Makes it the parent of the next nine.
    Choose(usize),
    /// Keeps it as a preset.
    Star(usize),
    /// Makes it the window's run.
    Open(usize),
    Back,
    Stray(f64),
    /// Whether the parameter with this key varies.
    Vary(String, bool),
}

/// A touch's part in its stroke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    First,
    /// The stroke would have a gap without it.
    Along,
    /// It gives way to the next, if the world is too slow to take both.
    Held,
}

/// Those of one frame.
#[derive(Default)]
pub struct Commands(pub Vec<Command>);

impl Commands {
    pub fn push(&mut self, command: Command) {
        self.0.push(command);
    }

    /// Returns whether `button` was clicked.
    pub fn on(&mut self, button: egui::Response, command: impl FnOnce() -> Command) -> bool {
        self.0.extend(button.clicked().then(command));
        button.clicked()
    }

    /// The same for an action, whose tooltip the button gets.
    pub fn on_click(&mut self, button: egui::Response, action: Action) {
        if let Some((_, keys, text)) = SHORTCUTS.iter().find(|entry| entry.0 == action) {
            let tooltip = format!("{text} ({})", key_name(&button.ctx, keys));
            self.on(button.on_hover_text(tooltip), || Command::Act(action));
        }
    }
}

/// What has a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Pause,
    Step,
    StepBack,
    Rewind,
    Skip,
    Slower,
    Faster,
    Restart,
    NewSeed,
    Undo,
    Redo,
    Compare,
    Explore,
    WholeWorld,
    Follow,
    Family,
    Colour,
    Trails,
    Glow,
    Sound,
    Screenshot,
    Video,
    ExportVideo,
    Worlds,
    Editor,
    Parameters,
    Graphs,
    Widen,
    Open,
    Save,
    Share,
    Panels,
    Fullscreen,
    Help,
    Back,
    Quit,
}

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// egui lets a shortcut match with Shift held, so one that needs Shift comes before one that does not.
pub const SHORTCUTS: &[(Action, KeyboardShortcut, &str)] = &[
    (Action::Pause, key(Key::Space), "Pause or play"),
    (Action::Step, key(Key::Period), "Take one step"),
    (Action::StepBack, key(Key::Comma), "Go one step back"),
    (Action::Rewind, key(Key::PageUp), "Go a second back"),
    (Action::Skip, key(Key::PageDown), "Go a second on"),
    (Action::Slower, key(Key::OpenBracket), "Slower"),
    (Action::Faster, key(Key::CloseBracket), "Faster"),
    (Action::Restart, key(Key::R), "Restart with the same seed"),
    (Action::NewSeed, key(Key::N), "Restart with a new seed"),
    (Action::Redo, KeyboardShortcut::new(COMMAND_SHIFT, Key::Z), "Redo"),
    (Action::Redo, command(Key::Y), "Redo"),
    (Action::Undo, command(Key::Z), "Undo a change, or a restart"),
    (Action::Compare, key(Key::I), "What if: play two branches side by side"),
    (Action::Explore, key(Key::X), "Explore variations of this world"),
    (Action::WholeWorld, key(Key::Home), "Show the whole world"),
    (Action::Follow, key(Key::F), "Follow the selected creature"),
    (Action::Family, key(Key::K), "Light up its family"),
    (Action::Colour, key(Key::C), "Colour by the next field"),
    (Action::Trails, key(Key::T), "Trails, or a clear picture"),
    (Action::Glow, key(Key::G), "Glow"),
    (Action::Sound, key(Key::M), "Sound"),
    (Action::Screenshot, key(Key::P), "Save a screenshot"),
    (Action::ExportVideo, KeyboardShortcut::new(Modifiers::SHIFT, Key::V), "Export a video"),
    (Action::Video, key(Key::V), "Start or stop recording"),
    (Action::Worlds, key(Key::W), "Choose a world"),
    (Action::Editor, key(Key::E), "Edit its rules"),
    (Action::Parameters, key(Key::A), "Adjust a parameter"),
    (Action::Graphs, key(Key::D), "Show the graphs"),
    (Action::Widen, key(Key::B), "A broad side panel, or a narrow one"),
    (Action::Open, command(Key::O), "Open a scenario or a snapshot"),
    (Action::Save, command(Key::S), "Save a snapshot"),
    (Action::Share, key(Key::L), "Share this run as a link"),
    (Action::Panels, key(Key::H), "Hide or show the panels"),
    (Action::Fullscreen, key(Key::F11), "Full screen"),
    (Action::Help, key(Key::F1), "Help"),
    (Action::Back, key(Key::Escape), "Close, put the tool down, or deselect"),
    (Action::Quit, command(Key::Q), "Quit"),
];

/// A shortcut as it is printed on the keys.
pub fn key_name(context: &egui::Context, keys: &KeyboardShortcut) -> String {
    match keys.logical_key {
        key @ (Key::Period | Key::Comma | Key::OpenBracket | Key::CloseBracket) => {
            key.symbol_or_name().to_owned()
        }
        _ => context.format_shortcut(keys),
    }
}
