//! The keyboard's shortcuts.

use egui::Key;
use egui::output::OutputEvent;

use super::scene::PointerState;
use crate::app::command::{Action, Command, Commands, SHORTCUTS};
use crate::scenario::RunLink;

pub const DIGITS: [Key; 10] = {
    use Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0]
};

/// Whether a widget or a menu has the keyboard.
pub fn are_taken(context: &egui::Context) -> bool {
    context.egui_wants_keyboard_input() || egui::Popup::is_any_open(context)
}

/// Closes a menu whose item has been chosen without the pointer, which egui would leave open, and
/// gives the keys back to the shortcuts. For the end of a frame that began with a menu open.
pub fn finish_menu(context: &egui::Context) {
    let is_click = |event: &OutputEvent| matches!(event, OutputEvent::Clicked(_));
    let is_chosen = context.output(|output| output.events.iter().any(is_click))
        && !context.input(|input| input.pointer.any_click());
    if is_chosen {
        egui::Popup::close_all(context);
    }
    if is_chosen || context.input(|input| input.key_pressed(Key::Escape)) {
        context.memory_mut(egui::Memory::stop_text_input);
        context.request_repaint();
    }
}

fn focus_id() -> egui::Id {
    egui::Id::unique("whether a widget had the focus")
}

/// For the end of a frame. Escape takes the focus away before the next one begins.
pub fn note_focus(context: &egui::Context) {
    let has_focus = context.memory(|memory| memory.focused().is_some());
    context.data_mut(|data| data.insert_temp(focus_id(), has_focus));
}

pub fn take(
    context: &egui::Context,
    is_asking: bool,
    tools: usize,
    pointer: &mut PointerState,
    out: &mut Commands,
) {
    let is_typing = are_taken(context);
    let had_focus = context.data_mut(|data| data.remove_temp(focus_id())).unwrap_or(false);
    // A text field, a menu or a dialog takes only the keys that could mean something to it.
    let is_free = |action| match action {
        Action::Quit | Action::Fullscreen => true,
        Action::Open | Action::Save | Action::Help => !is_asking,
        Action::Back if had_focus => false,
        // Whatever lies over the window closes and scrolls by itself.
        Action::Back | Action::Rewind | Action::Skip | Action::WholeWorld
            if context.memory(|memory| memory.top_modal_layer().is_some()) =>
        {
            false
        }
        _ => !is_typing && !is_asking,
    };
    for (action, shortcut, _) in SHORTCUTS.iter().copied().filter(|entry| is_free(entry.0)) {
        let presses = |input: &mut egui::InputState| {
            input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key)
        };
        (0..context.input_mut(presses)).for_each(|_| out.push(Command::Act(action)));
    }
    if is_typing || is_asking {
        return;
    }
    let pasted = |event: &egui::Event| match event {
        egui::Event::Paste(text) if RunLink::is_meant(text) => {
            Some(Command::Open(text.into(), false))
        }
        _ => None,
    };
    out.0.extend(context.input(|input| input.events.iter().find_map(pasted)));
    let is_pressed = |key: &Key| context.input(|input| input.key_pressed(*key));
    if is_pressed(&Key::Questionmark) {
        out.push(Command::Act(Action::Help));
    }
    if let Some(number) = DIGITS.iter().take(tools + 1).position(is_pressed) {
        (pointer.tool, pointer.creature) = (number.checked_sub(1), None);
    }
}
