//! Share: the run's link, or the files to send in its place.

use egui::{Context, Modal, TextEdit, Ui};

use super::style;
use crate::app::command::{Command, Commands};
use crate::app::saving::Purpose;
use crate::app::share::Share;
use crate::units::grouped;

/// Past this, some mail and chat programs cut a link short.
const SAFE_CHARACTERS: usize = 2000;

pub fn show(context: &Context, modal: Modal, open: &mut Option<Share>, out: &mut Commands) {
    let Some(share) = open else { return };
    let dialog = modal.show(context, |ui| {
        style::dialog_width(ui, 420.0);
        style::heading(ui, "Share this run");
        match (share.link(), &share.fragment) {
            (Some(text), _) => link(ui, share, text),
            (None, why) => {
                let why = why.as_ref().err().map_or("", String::as_str);
                ui.label(format!("{why} So it cannot be a link, but you can send it as a file."));
            }
        }
        ui.horizontal_wrapped(|ui| {
            if share.fragment.is_ok() && ui.button("Copy link").clicked() {
                share.copied.clear();
                ui.ctx().request_repaint();
            }
            let files = [
                ("Save snapshot", Purpose::SaveSnapshot),
                ("Save as scenario", Purpose::SaveScenario),
            ];
            for (name, purpose) in files {
                if out.on(ui.button(name), || Command::Ask(purpose)) {
                    ui.close();
                }
            }
            if ui.button("Close").clicked() {
                ui.close();
            }
        });
    });
    open.take_if(|_| dialog.should_close());
}

fn link(ui: &mut Ui, share: &mut Share, text: String) {
    ui.label("The link is copied. It holds the world, your changes and your view.");
    let field = ui.add(TextEdit::singleline(&mut text.as_str()).desired_width(f32::INFINITY));
    field.accessible_name("Link");
    let pauses =
        ui.checkbox(&mut share.pauses, format!("Open at step {}, paused", grouped(share.step)));
    if (pauses | ui.checkbox(&mut share.is_embedded, "Hide the panels, for a lesson or a paper"))
        .changed()
    {
        ui.ctx().request_repaint();
    }
    if text.starts_with('#') {
        ui.weak("Paste it into teem, give it in quotes to `teem play` or `teem run`, or put it after the address of any site that has teem.");
    }
    if text.len() > SAFE_CHARACTERS {
        let length = grouped(text.len() as u64);
        ui.weak(format!("It has {length} characters, and some mail and chat programs cut it."));
    }
    let hash = share.hash_text().unwrap_or_default();
    ui.weak(format!("On another GPU the run agrees in statistics, and not in bits. {hash}"));
    if share.copied != text {
        ui.ctx().copy_text(text.clone());
        share.copied = text;
    }
}
