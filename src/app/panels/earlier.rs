//! The ways back to an earlier run: those that this window holds, and the autosaves on disk.

use std::time::Duration;

use egui::Ui;

use super::{run_name, time_at};
use crate::app::shell::{Order, Shell};

fn ago(age: Duration) -> String {
    match age.as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

impl Shell {
    /// Returns whether it was clicked. There is none without an autosave.
    pub(super) fn resume_button(&mut self, ui: &mut Ui) -> bool {
        let Some(path) = self.autosave.latest.clone() else { return false };
        let button = ui.button("Go on from the last autosave");
        let is_clicked = button.on_hover_text(path.display().to_string()).clicked();
        if is_clicked {
            self.open(path, true);
        }
        is_clicked
    }

    pub(super) fn earlier_runs_menu(&mut self, ui: &mut Ui) {
        if self.earlier.0.is_empty() && self.autosave.latest.is_none() {
            return;
        }
        ui.menu_button("Earlier runs", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            egui::ScrollArea::vertical().max_height(260.0).show(ui, |ui| self.earlier_runs(ui));
        });
    }

    fn earlier_runs(&mut self, ui: &mut Ui) {
        let held: Vec<_> = self.earlier.0.iter().map(|r| (r.id, run_name(&r.snapshot))).collect();
        let mut saves = self.autosave.saved_runs();
        saves.retain(|save| save.run.is_none_or(|id| self.earlier.find(id).is_none()));
        for (id, name) in held {
            if ui.button(name).clicked() {
                self.order(Order::GoBack(Some(id)));
            }
        }
        if !saves.is_empty() {
            ui.weak("Autosaves");
        }
        for save in saves {
            let (time, age) = (time_at(save.step), ago(save.age));
            let button =
                ui.button(format!("{}, seed {}, at {time} ({age})", save.preset, save.seed));
            if button.on_hover_text(save.path.display().to_string()).clicked() {
                self.open(save.path, true);
            }
        }
    }
}
