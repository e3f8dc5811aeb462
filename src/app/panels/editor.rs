//! The Editor tab: the world's text, with its mistakes at their lines.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange, CharIndex, LayoutJob};
use egui::text_edit::TextEditOutput;
use egui::{
    Align, Align2, Button, Color32, FontId, Key, KeyboardShortcut, Modifiers, Rect, RichText,
};
use egui::{TextBuffer, TextEdit, Ui, pos2};

use super::highlighting::highlighted;
use super::style;
use crate::app::command::{Action, Command, Commands};
use crate::app::editor::{Editor, Mistake, Order};
use crate::app::library::Choice;
use crate::app::saving::Purpose;

pub const APPLY: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Enter);
const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
const FONT: FontId = FontId::monospace(12.0);
/// For the numbers of the lines.
const GUTTER_POINTS: i8 = 36;
const PAGE_ROWS: usize = 24;
const INDENT: &str = "    ";
const MISTAKE: Color32 = Color32::from_rgb(255, 128, 120);

pub struct View<'a> {
    pub world: &'a str,
    /// A world in Rust has none.
    pub editor: Option<&'a Editor>,
    /// Whether the world runs this very text.
    pub is_applied: bool,
    pub is_applying: bool,
}

/// A text in which Tab gives spaces, and a new line begins under the last.
struct Indenting(String);

impl TextBuffer for Indenting {
    fn is_mutable(&self) -> bool {
        true
    }

    fn as_str(&self) -> &str {
        &self.0
    }

    fn insert_text(&mut self, text: &str, at: CharIndex) -> usize {
        let text = match text {
            "\t" => INDENT.to_owned(),
            "\n" => {
                let line =
                    self.char_range(CharIndex(0)..at).rsplit('\n').next().unwrap_or_default();
                let deeper = if line.ends_with('{') { INDENT } else { "" };
                format!("\n{}{deeper}", &line[..line.len() - line.trim_start().len()])
            }
            _ => text.replace("\r\n", "\n"),
        };
        self.0.insert_text(&text, at)
    }

    fn delete_char_range(&mut self, range: Range<CharIndex>) {
        self.0.delete_char_range(range);
    }

    fn type_id(&self) -> std::any::TypeId {
        std::any::TypeId::of::<Self>()
    }
}

#[derive(Default)]
pub struct EditorTab {
    /// Whether the text takes the keyboard when it next shows.
    pub wants_focus: bool,
    /// The line and the column that the cursor is to go to.
    wanted_place: Option<[usize; 2]>,
    /// What the keys have asked for. It waits for what was typed before them in the same frame.
    keyed: Vec<Order>,
    seen_refusals: u32,
    colours: LayoutJob,
}

impl EditorTab {
    /// Before the other shortcuts, whose Ctrl+S saves a snapshot.
    pub fn take_keys(&mut self, context: &egui::Context, view: &View<'_>) {
        let Some(editor) = view.editor else { return };
        let has_focus = context.memory(|memory| memory.has_focus(text_id(editor)));
        context.input_mut(|input| {
            self.keyed.extend(input.consume_shortcut(&APPLY).then_some(Order::Apply));
            if has_focus {
                self.keyed.extend(input.consume_shortcut(&SAVE).then_some(Order::Save));
                input.events = input.events.drain(..).flat_map(as_arrows).collect();
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View<'_>, out: &mut Commands) {
        let Some(editor) = view.editor else { return in_rust(ui, view.world, out) };
        if std::mem::replace(&mut self.seen_refusals, editor.refusals) < editor.refusals {
            self.wanted_place = editor.mistake.as_ref().and_then(|mistake| mistake.place);
        }
        self.buttons(ui, editor, view.is_applied, out);
        let below =
            egui::Panel::bottom("editor's status").frame(egui::Frame::new().inner_margin(3));
        below.show_separator_line(false).show(ui, |ui| self.status(ui, editor, view));
        egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).show(ui, |ui| {
            let scroll = egui::ScrollArea::vertical().id_salt(text_id(editor));
            scroll.auto_shrink(false).show(ui, |ui| self.text(ui, editor, out));
        });
        out.0.extend(self.keyed.drain(..).map(Command::Editor));
    }

    fn buttons(&mut self, ui: &mut Ui, editor: &Editor, is_applied: bool, out: &mut Commands) {
        let has_file = editor.document.file.is_some();
        let mut order = |button: egui::Response, hint: &str, order: Order| {
            self.keyed.extend(button.on_hover_text(hint).clicked().then_some(order));
        };
        ui.horizontal_wrapped(|ui| {
            let apply = Button::new(if has_file { "Save and apply" } else { "Apply" });
            let keys = ui.ctx().format_shortcut(&APPLY);
            let apply = ui.add_enabled(editor.rival.is_none(), apply.selected(!is_applied));
            order(apply, &format!("Gives the running world these rules ({keys})"), Order::Apply);
            let save = ui.button("Save as").on_hover_text("Keeps this text as a world file");
            out.on(save, || Command::Ask(Purpose::SaveWorld));
            ui.menu_button("Go to", |ui| {
                egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    for (name, line) in outline(&editor.document.text) {
                        if ui.button(name).clicked() {
                            self.wanted_place = Some([line, 1]);
                        }
                    }
                });
            });
            if editor.is_draft && editor.rival.is_none() {
                let hint = match has_file {
                    true => "Goes back to the text in the file",
                    false => "Goes back to the rules that are running, and forgets the draft",
                };
                order(ui.button("Discard edits"), hint, Order::Discard);
            }
            if editor.set_aside.is_some() {
                let hint = "The text that you last discarded or overruled";
                order(ui.button("Bring back"), hint, Order::BringBack);
            }
        });
        if editor.rival.is_some() {
            ui.horizontal_wrapped(|ui| {
                let text = "The file has changed, and so has your text.";
                ui.colored_label(ui.visuals().warn_fg_color, text);
                let hint = "It replaces the file's when you next save";
                order(ui.button("Keep mine"), hint, Order::KeepMine);
                let hint = "Bring back returns to yours";
                order(ui.button("Take the file's"), hint, Order::Discard);
            });
        }
    }

    fn status(&mut self, ui: &mut Ui, editor: &Editor, view: &View<'_>) {
        if let Some(Mistake { place, message, hints }) = &editor.mistake {
            let line = place.map_or(String::new(), |[line, _]| format!("Line {line}: "));
            let label = egui::Label::new(RichText::new(format!("{line}{message}")).color(MISTAKE));
            let label = ui.add(label.sense(egui::Sense::click()));
            if label.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                self.wanted_place = *place;
            }
            hints.iter().take(3).for_each(|hint| drop(ui.label(hint)));
        }
        let keys = ui.ctx().format_shortcut(&APPLY);
        let state = match (view.is_applied, &editor.mistake) {
            (true, _) if editor.is_draft => "These rules are running.".to_owned(),
            (true, _) => format!("Change anything, and press {keys}."),
            (false, _) if view.is_applying => "Applying.".to_owned(),
            (false, Some(_)) if !editor.is_checking() => {
                "The world keeps its last rules.".to_owned()
            }
            (false, _) => format!("Not applied yet: press {keys}."),
        };
        let place = match &editor.document.file {
            Some(file) if editor.is_draft => format!("Not saved to {}", file.display()),
            Some(file) => file.display().to_string(),
            None if editor.is_draft => "Kept as a draft, until you save it as a file.".to_owned(),
            None => "You edit a copy.".to_owned(),
        };
        ui.add(egui::Label::new(RichText::new(format!("{state} {place}")).weak()).truncate());
    }

    fn text(&mut self, ui: &mut Ui, editor: &Editor, out: &mut Commands) {
        let id = text_id(editor);
        let mut text = Indenting(editor.document.text.clone());
        let cursor = self.wanted_place.take().map(|place| cursor_at(&text.0, place));
        if std::mem::take(&mut self.wants_focus) || cursor.is_some() {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let range = cursor.map(CCursorRange::one).or(state.cursor.char_range());
            state.cursor.set_char_range(Some(range.unwrap_or_default()));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            if self.colours.text != text.as_str() || self.colours.sections.is_empty() {
                self.colours = highlighted(text.as_str(), &FONT);
            }
            self.colours.wrap.max_width = width;
            ui.painter().layout_job(self.colours.clone())
        };
        let under = ui.painter().add(egui::Shape::Noop);
        let margin = egui::Margin { left: GUTTER_POINTS, right: 4, top: 4, bottom: 4 };
        let field = TextEdit::multiline(&mut text).id(id).code_editor().font(FONT);
        let field = field.frame(egui::Frame::new().inner_margin(margin)).layouter(&mut layouter);
        let field = field.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        (*field.response).clone().accessible_name("World text");
        if let Some(cursor) = cursor {
            let place = field.galley.pos_from_cursor(cursor).translate(field.galley_pos.to_vec2());
            ui.scroll_to_rect(place, Some(Align::Center));
        }
        margins(ui, &field, editor.mistake.as_ref(), under);
        if text.0 != editor.document.text {
            out.push(Command::Editor(Order::Type(text.0)));
        }
    }
}

/// It outlasts Save as, and so do the cursor and the place in the text.
fn text_id(editor: &Editor) -> egui::Id {
    egui::Id::unique((&editor.document.name, editor.document.copy))
}

/// egui's text fields know no pages, and go to their ends with Ctrl and an arrow.
fn as_arrows(mut event: egui::Event) -> impl Iterator<Item = egui::Event> {
    let mut count = 1;
    if let egui::Event::Key { key, modifiers, .. } = &mut event {
        (*key, count) = match *key {
            Key::Home if modifiers.command => (Key::ArrowUp, 1),
            Key::End if modifiers.command => (Key::ArrowDown, 1),
            Key::PageUp => (Key::ArrowUp, PAGE_ROWS),
            Key::PageDown => (Key::ArrowDown, PAGE_ROWS),
            other => (other, 1),
        };
    }
    std::iter::repeat_n(event, count)
}

/// Numbers the lines in view, and marks that of the mistake with a shape in the place `under`.
fn margins(
    ui: &Ui,
    field: &TextEditOutput,
    mistake: Option<&Mistake>,
    under: egui::layers::ShapeIdx,
) {
    let (painter, across) = (ui.painter(), ui.max_rect().x_range());
    let wrong = mistake.and_then(|mistake| Some((mistake.place?, &mistake.message)));
    let lines = field.galley.rows.split_inclusive(|row| row.ends_with_newline);
    for (rows, number) in lines.zip(1..) {
        let [first, last] = [&rows[0], &rows[rows.len() - 1]]
            .map(|row| row.rect().translate(field.galley_pos.to_vec2()));
        let band = Rect::from_x_y_ranges(across, first.top()..=last.bottom());
        if !ui.is_rect_visible(band) {
            continue;
        }
        let wrong = wrong.filter(|([line, _], _)| *line == number);
        let colour = if wrong.is_some() { MISTAKE } else { Color32::from_rgb(76, 86, 108) };
        let corner = pos2(field.galley_pos.x - 8.0, first.top());
        painter.text(corner, Align2::RIGHT_TOP, number, FONT, colour);
        let Some(([_, column], message)) = wrong else { continue };
        painter.set(under, egui::Shape::rect_filled(band, 0, MISTAKE.gamma_multiply(0.16)));
        let letters = rows.iter().flat_map(|row| row.glyphs.iter().map(move |glyph| (row, glyph)));
        let word = letters.skip(column.saturating_sub(1)).enumerate();
        for (_, (row, glyph)) in
            word.take_while(|(at, (_, it))| *at == 0 || it.chr.is_alphanumeric() || it.chr == '_')
        {
            let corner = field.galley_pos + row.pos.to_vec2() + egui::vec2(glyph.pos.x, row.size.y);
            painter.hline(
                corner.x..=corner.x + glyph.advance_width,
                corner.y - 1.0,
                (1.5, MISTAKE),
            );
        }
        let (start, font) = (last.right_top() + egui::vec2(14.0, 0.0), FontId::proportional(12.0));
        let mut job = LayoutJob::simple_singleline(message.clone(), font, MISTAKE);
        job.wrap = egui::text::TextWrapping::truncate_at_width(across.max - start.x - 4.0);
        if job.wrap.max_width > 60.0 {
            painter.galley(start, painter.layout_job(job), MISTAKE);
        }
    }
}

fn cursor_at(text: &str, [line, column]: [usize; 2]) -> CCursor {
    let lines = text.split_inclusive('\n').take(line.saturating_sub(1));
    let letters = lines.map(|line| line.chars().count()).sum::<usize>() + column.saturating_sub(1);
    CCursor::new(letters.min(text.chars().count()))
}

/// Each function and struct, with its line.
fn outline(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines = text.lines().map(str::trim_start).zip(1..);
    let heads = lines.filter(|(line, _)| line.starts_with("fn ") || line.starts_with("struct "));
    heads.map(|(line, number)| (line.split(['(', '{']).next().unwrap_or(line).trim_end(), number))
}

fn in_rust(ui: &mut Ui, world: &str, out: &mut Commands) {
    style::heading(ui, &format!("{world} has no text to edit"));
    ui.label(
        "It is written in Rust, and its parameters are in the World tab. Most other worlds are one \
         short file, which you can change while it runs.",
    );
    ui.horizontal_wrapped(|ui| {
        out.on_click(ui.button("Choose another world"), Action::Worlds);
        out.on(ui.button("New world"), || Command::Choose(Choice::Starter, true));
    });
}
