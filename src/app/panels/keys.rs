//! The keyboard's shortcuts.

use egui::Key;

use super::scene::PointerState;
use crate::app::command::{Action, Command, Commands, SHORTCUTS};

const TOOL_KEYS: [Key; 10] = {
    use Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0]
};

pub fn take(
    context: &egui::Context,
    is_asking: bool,
    tools: usize,
    pointer: &mut PointerState,
    out: &mut Commands,
) {
    let is_typing = context.egui_wants_keyboard_input();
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
        (0..context.input_mut(presses)).for_each(|_| out.push(Command::Act(action)));
    }
    if is_typing || is_asking {
        return;
    }
    let is_pressed = |key: &Key| context.input(|input| input.key_pressed(*key));
    if is_pressed(&Key::Questionmark) {
        out.push(Command::Act(Action::Help));
    }
    if let Some(number) = TOOL_KEYS.iter().take(tools + 1).position(is_pressed) {
        (pointer.tool, pointer.creature) = (number.checked_sub(1), None);
    }
}
