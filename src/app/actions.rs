//! What buttons and keys do. One table gives the shortcuts, the tooltips and the help.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::playback::SPEEDS;
use super::saving::Purpose;
use super::shell::{Order, Shell};
use super::sound::Speaker;
use crate::render::{Camera, Colouring};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Pause,
    Step,
    Slower,
    Faster,
    Restart,
    NewSeed,
    GoBack,
    WholeWorld,
    Follow,
    Family,
    Colour,
    Trails,
    Glow,
    Sound,
    Screenshot,
    Video,
    Open,
    Save,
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

pub const SHORTCUTS: [(Action, KeyboardShortcut, &str); 23] = [
    (Action::Pause, key(Key::Space), "Pause or play"),
    (Action::Step, key(Key::Period), "Take one step"),
    (Action::Slower, key(Key::OpenBracket), "Slower"),
    (Action::Faster, key(Key::CloseBracket), "Faster"),
    (Action::Restart, key(Key::R), "Restart with the same seed"),
    (Action::NewSeed, key(Key::N), "Restart with a new seed"),
    (Action::GoBack, command(Key::Z), "Back to the run before"),
    (Action::WholeWorld, key(Key::Home), "Show the whole world"),
    (Action::Follow, key(Key::F), "Follow the selected creature"),
    (Action::Family, key(Key::K), "Highlight its family"),
    (Action::Colour, key(Key::C), "Colour by the next field"),
    (Action::Trails, key(Key::T), "Trails, or a clear picture"),
    (Action::Glow, key(Key::G), "Glow"),
    (Action::Sound, key(Key::M), "Sound"),
    (Action::Screenshot, key(Key::P), "Save a screenshot"),
    (Action::Video, key(Key::V), "Start or stop a video"),
    (Action::Open, command(Key::O), "Open a scenario or a snapshot"),
    (Action::Save, command(Key::S), "Save a snapshot"),
    (Action::Panels, key(Key::H), "Hide or show the panels"),
    (Action::Fullscreen, key(Key::F11), "Full screen"),
    (Action::Help, key(Key::F1), "Help"),
    (Action::Back, key(Key::Escape), "Close, put the tool down, or deselect"),
    (Action::Quit, command(Key::Q), "Quit"),
];

/// A shortcut as it is printed on the keys.
pub fn key_name(context: &egui::Context, keys: &KeyboardShortcut) -> String {
    match keys.logical_key {
        key @ (Key::Period | Key::OpenBracket | Key::CloseBracket) => {
            key.symbol_or_name().to_owned()
        }
        _ => context.format_shortcut(keys),
    }
}

const TOOL_KEYS: [Key; 10] = {
    use Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0]
};

impl Shell {
    pub fn take_keys(&mut self, context: &egui::Context) {
        let (is_typing, is_asking) = (context.egui_wants_keyboard_input(), self.panels.is_asking());
        // A text field or a dialog takes only the keys that could mean something to it.
        let is_free = |action| match action {
            Action::Quit | Action::Fullscreen => true,
            Action::Open | Action::Save | Action::Help => !is_asking,
            _ => !is_typing && !is_asking,
        };
        for (action, shortcut, _) in SHORTCUTS.into_iter().filter(|entry| is_free(entry.0)) {
            let presses = |input: &mut egui::InputState| {
                input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key)
            };
            (0..context.input_mut(presses)).for_each(|_| self.act(action));
        }
        if is_typing || is_asking {
            return;
        }
        if context.input(|input| input.key_pressed(Key::Questionmark)) {
            self.act(Action::Help);
        }
        let tools = self.session.interaction().tools.len();
        let is_pressed = |key: &Key| context.input(|input| input.key_pressed(*key));
        if let Some(number) = TOOL_KEYS.iter().take(tools + 1).position(is_pressed) {
            self.hand.tool = number.checked_sub(1);
        }
    }

    /// Does `action` if `button` was clicked, and gives the button its tooltip.
    pub fn on_click(&mut self, button: egui::Response, action: Action) {
        let Some((_, keys, text)) = SHORTCUTS.iter().find(|entry| entry.0 == action) else {
            return;
        };
        let tooltip = format!("{text} ({})", key_name(&button.ctx, keys));
        if button.on_hover_text(tooltip).clicked() {
            self.act(action);
        }
    }

    pub fn act(&mut self, action: Action) {
        let Self { pace, look, session, panels, .. } = self;
        match action {
            Action::Pause => pace.paused ^= true,
            Action::Step => {
                pace.paused = true;
                // A held key must not run ahead of a slow world.
                let begun = session.simulation.runner.begun();
                let next = session.playback.until.max(begun) + 1;
                session.playback.until = next.min(begun + 8);
            }
            Action::Slower => pace.speed = pace.speed.saturating_sub(1),
            Action::Faster => pace.speed = (pace.speed + 1).min(SPEEDS.len() - 1),
            Action::Restart => self.restart(),
            Action::NewSeed => {
                self.draft.seed = Some(crate::engine::random::fresh_seed());
                self.restart();
            }
            Action::GoBack => self.order(Order::GoBack(None)),
            Action::WholeWorld => {
                session.camera = Camera::new(session.simulation.blueprint.view.framing);
                session.follows = false;
            }
            Action::Follow => self.toggle_follow(),
            Action::Family => {
                let selection = session.probe.selection.as_ref();
                let founder = selection.and_then(|s| s.creature.bits(session.agents(), "founder"));
                look.colouring.family = founder.filter(|_| look.colouring.family != founder);
            }
            Action::Colour => {
                let fields = Colouring::fields(session.agents());
                let now = fields.iter().position(|field| Some(*field) == self.look.colouring.field);
                self.look.colouring.field = fields.get(now.map_or(0, |index| index + 1)).copied();
            }
            Action::Trails => look.trails ^= true,
            Action::Glow => look.glow ^= true,
            Action::Sound if self.speaker.take().is_some() => {}
            Action::Sound => self.speaker = Speaker::open().map_err(|e| self.notices.error(e)).ok(),
            Action::Screenshot => self.recorder.wants_screenshot = true,
            Action::Video if self.recorder.is_recording() => self.stop_video(),
            Action::Video => self.start_video().unwrap_or_else(|error| self.notices.error(error)),
            Action::Open => self.ask_for_path(Purpose::Open),
            Action::Save => self.ask_for_path(Purpose::SaveSnapshot),
            Action::Panels => {
                panels.are_hidden ^= true;
                if panels.are_hidden {
                    self.notices.news("Press H to bring the panels back");
                }
            }
            Action::Fullscreen => self.toggles_fullscreen = true,
            Action::Help => panels.shows_help ^= true,
            Action::Back if panels.shows_help => panels.shows_help = false,
            Action::Back if panels.shows_welcome => panels.shows_welcome = false,
            Action::Back if self.hand.tool.take().is_some() => {}
            Action::Back => {
                session.probe.selection = None;
                look.colouring.family = None;
            }
            Action::Quit => self.wants_to_quit = true,
        }
    }

    fn toggle_follow(&mut self) {
        let session = &mut self.session;
        let Some(selection) = session.probe.selection.as_ref() else {
            return self.notices.news("Click a creature first");
        };
        session.follows ^= true;
        if session.follows {
            let sighting = selection.creature.sighting;
            let height = (7.0 * sighting.sense_radius).max(30.0 * sighting.radius);
            session.camera.approach(height, self.picture.1.as_vec2());
        }
    }
}
