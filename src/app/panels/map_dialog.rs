//! Asks where a map goes that was dropped on the window, unless that is plain and it fits.

use egui::{Context, Modal};

use super::style;
use super::text::words;
use crate::app::command::{Command, Commands};
use crate::app::saving::MapRequest;

pub fn show(context: &Context, modal: Modal, open: &mut Option<MapRequest>, out: &mut Commands) {
    let Some(request) = open else { return };
    let mut chosen = None;
    let dialog = modal.show(context, |ui| {
        style::dialog_width(ui, 420.0);
        let name = request.map.path.file_name().unwrap_or_default().to_string_lossy();
        style::heading(ui, &format!("Load {name} into a lattice"));
        request
            .trouble
            .iter()
            .for_each(|why| drop(ui.colored_label(ui.visuals().warn_fg_color, why)));
        ui.checkbox(&mut request.resamples, "Resample it to the lattice's size");
        ui.horizontal_wrapped(|ui| {
            for lattice in &request.lattices {
                if ui.button(format!("Load into {}", words(lattice))).clicked() {
                    chosen = Some(lattice.clone());
                }
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    });
    let closed = open.take_if(|_| chosen.is_some() || dialog.should_close());
    if let Some((request, lattice)) = closed.zip(chosen) {
        out.push(Command::LoadMap(request.into(), lattice));
    }
}
