//! What takes over the window until it is answered: help, a path, Share, and the GPU's failure.

use std::path::{Path, PathBuf};

use egui::{Context, Id, Modal, Ui};

use super::{clip, earlier, map_dialog, share, style};
use crate::app::command::{Action, Command, Commands, SHORTCUTS, key_name};
use crate::app::saving::{Contents, MapRequest, PathRequest, Purpose};
use crate::app::share::Share;
use crate::files;
use crate::platform::{HAS_PATHS, window};

const GESTURES: [(&str, &str); 9] = [
    ("Drag", "Move a flat world, or orbit a 3D one"),
    ("Right drag", "Move, in any world and with any tool"),
    ("Scroll, pinch", "Zoom"),
    ("Click", "Select a creature"),
    ("Double click", "Follow it"),
    ("Arrows, + and -", "Move and zoom"),
    ("1, 2 to 7", "Inspect, or choose a tool"),
    ("Ctrl+Enter", "Apply the editor's text"),
    ("Drop a file", "Open it, or load a map"),
];

fn table(ui: &mut Ui, name: &str, rows: &[(String, &str)]) {
    egui::Grid::new(name).spacing([14.0, 1.0]).min_row_height(0.0).show(ui, |ui| {
        for (keys, meaning) in rows {
            ui.colored_label(style::ACCENT, keys);
            ui.add(egui::Label::new(*meaning).wrap_mode(egui::TextWrapMode::Extend));
            ui.end_row();
        }
    });
}

fn modal(name: &str) -> Modal {
    Modal::new(Id::unique(name)).frame(style::card_frame().inner_margin(16))
}

#[derive(Default)]
pub struct Dialogs {
    pub shows_help: bool,
    pub request: Option<PathRequest>,
    pub map: Option<MapRequest>,
    pub share: Option<Share>,
    /// How the GPU failed, until the user has chosen how to go on.
    pub fault: Option<String>,
}

impl Dialogs {
    /// Whether one has the keyboard.
    pub fn is_asking(&self) -> bool {
        self.request.is_some() || self.map.is_some() || self.share.is_some() || self.fault.is_some()
    }

    /// `guide` says what the world is.
    pub fn show(
        &mut self,
        context: &Context,
        guide: &str,
        earlier: earlier::View<'_>,
        out: &mut Commands,
    ) {
        if self.shows_help {
            self.shows_help = !modal("help").show(context, |ui| help(ui, guide)).should_close();
        }
        self.path_dialog(context, out);
        map_dialog::show(context, modal("map"), &mut self.map, out);
        share::show(context, modal("share"), &mut self.share, out);
        let Some(fault) = self.fault.clone() else { return };
        modal("fault").show(context, |ui| {
            style::dialog_width(ui, 400.0);
            style::heading(ui, "The GPU failed, and the run with it");
            egui::ScrollArea::vertical().max_height(240.0).show(ui, |ui| ui.label(fault));
            if earlier.autosave.latest.is_none() {
                ui.label("There is no autosave yet.");
            }
            if ui
                .horizontal(|ui| {
                    earlier::resume_button(ui, earlier, out) | ui.button("Start again").clicked()
                })
                .inner
            {
                out.push(Command::GoOn);
            }
        });
    }

    fn path_dialog(&mut self, context: &Context, out: &mut Commands) {
        let Some(request) = &mut self.request else { return };
        let purpose = request.purpose;
        let mut chosen = request.poll();
        // A page's picker is the whole question.
        if purpose == Purpose::Open && !HAS_PATHS {
            context.request_repaint_after_secs(0.2);
            out.0.extend(chosen.map(|path| Command::Open(path, false)));
            return drop(self.request.take_if(|request| request.chooser.is_none()));
        }
        let dialog = modal("path").show(context, |ui| {
            style::dialog_width(ui, 420.0);
            let (heading, verb) = match purpose {
                Purpose::Open => ("Open a world, scenario, snapshot, creature or map", "Open file"),
                Purpose::SaveScenario => {
                    ("Save this run as a scenario, with all that you did", "Save")
                }
                Purpose::SaveCreature => ("Save this creature, to drop into another run", "Save"),
                Purpose::SaveSettings => ("Save the settings as a scenario file", "Save"),
                Purpose::SaveSnapshot => ("Save the whole world as a snapshot", "Save"),
                Purpose::SaveWorld => ("Save these rules as a world file", "Save"),
                Purpose::ExportVideo => ("Export a stretch of the timeline as a video", "Export"),
                Purpose::ExportGraphs => ("Export the census as CSV", "Export"),
            };
            style::heading(ui, heading);
            if let Some(Contents::Video(choices)) = &mut request.contents {
                clip::show(ui, choices);
            }
            let hint = if purpose == Purpose::Open { "A path, or a link" } else { "Path" };
            let field = egui::TextEdit::singleline(&mut request.text).hint_text(hint);
            let field = ui.add(field.desired_width(f32::INFINITY));
            let is_entered = field.lost_focus() && ui.input(|i| i.key_pressed(egui::Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            let path = PathBuf::from(request.text.trim());
            if HAS_PATHS && purpose != Purpose::Open && path.is_relative() {
                ui.weak(format!("In {}", files::describe_folder(Path::new(""))));
            }
            let replaces = HAS_PATHS && purpose != Purpose::Open && files::length(&path).is_some();
            ui.horizontal(|ui| {
                let is_clicked = ui.button(if replaces { "Replace" } else { verb }).clicked();
                // Enter alone never overwrites a file.
                if (is_clicked || (is_entered && !replaces)) && path != Path::new("") {
                    chosen = Some(path);
                }
                let is_browsing = request.chooser.is_some();
                if HAS_PATHS && ui.add_enabled(!is_browsing, egui::Button::new("Browse")).clicked()
                {
                    request.browse();
                }
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
                if replaces {
                    ui.colored_label(ui.visuals().warn_fg_color, "That file exists.");
                }
            });
            request
                .trouble
                .iter()
                .for_each(|why| drop(ui.colored_label(ui.visuals().warn_fg_color, why)));
        });
        if request.chooser.is_some() {
            context.request_repaint_after_secs(0.2);
        }
        match chosen {
            Some(path) => out.push(Command::UsePath(path)),
            None if dialog.should_close() => self.request = None,
            None => {}
        }
    }
}

fn help(ui: &mut Ui, guide: &str) {
    let room = ui.ctx().content_rect().size() - egui::vec2(50.0, 90.0);
    ui.set_width(room.x.clamp(100.0, 680.0));
    let scroll = egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y);
    scroll.show(ui, |ui| {
        use egui::Key::{ArrowDown, ArrowUp, End, Home, PageDown, PageUp};
        for (up, down, points) in
            [(ArrowUp, ArrowDown, 40.0), (PageUp, PageDown, room.y), (Home, End, 1e4)]
        {
            let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
            ui.scroll_with_delta(egui::vec2(0.0, points * (presses(up) - presses(down))));
        }
        help_text(ui, guide);
    });
    if ui.button("Close").clicked() {
        ui.close();
    }
}

fn help_text(ui: &mut Ui, guide: &str) {
    ui.label(guide);
    ui.separator();
    let gestures = GESTURES.map(|(gesture, meaning)| (gesture.to_owned(), meaning));
    let keys = SHORTCUTS.iter().filter(|(action, ..)| window::CAN_QUIT || *action != Action::Quit);
    let keys = keys.map(|(_, keys, meaning)| (key_name(ui.ctx(), keys), *meaning));
    let rows: Vec<_> = gestures.into_iter().chain(keys).collect();
    if style::is_narrow(ui.ctx()) {
        return table(ui, "keys", &rows);
    }
    let (left, right) = rows.split_at(rows.len().div_ceil(2));
    ui.columns_const(|[first, second]| {
        table(first, "left", left);
        table(second, "right", right);
    });
}
