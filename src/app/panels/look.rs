//! Colours, effects, sound and capture.

use egui::Ui;

use std::path::Path;

use super::style;
use super::text::title;
use crate::app::command::{Action, Command, Commands};
use crate::render::Look;

pub struct View<'a> {
    pub look: &'a Look,
    /// What agents can be coloured by.
    pub fields: Vec<String>,
    pub has_species: bool,
    pub is_luminous: bool,
    pub has_kills: bool,
    pub has_sound: bool,
    pub is_recording: bool,
    pub folder: &'a Path,
}

pub fn show(ui: &mut Ui, view: &View<'_>, out: &mut Commands) {
    style::heading(ui, "Colour by");
    ui.horizontal_wrapped(|ui| {
        let own = if view.has_species { "Species" } else { "Natural" };
        let fields = view.fields.iter().map(|field| (Some(field), title(field)));
        for (field, name) in [(None, own.to_owned())].into_iter().chain(fields) {
            let button =
                egui::Button::new(name).selected(view.look.colouring.field.as_ref() == field);
            out.on(ui.add(button), || Command::ColourBy(field.cloned()));
        }
    });
    style::heading(ui, "Effects");
    let View { is_luminous, has_kills, .. } = *view;
    let switches = [
        ("Glow", view.look.glow, is_luminous, Action::Glow),
        ("Trails", view.look.trails, is_luminous, Action::Trails),
        ("A thud for each kill in view", view.has_sound, has_kills, Action::Sound),
    ];
    for (name, mut is_on, applies, action) in switches {
        out.on_click(ui.add_enabled(applies, egui::Checkbox::new(&mut is_on, name)), action);
    }
    style::heading(ui, "View");
    ui.horizontal_wrapped(|ui| {
        out.on_click(ui.button("Whole world"), Action::WholeWorld);
        out.on_click(ui.button("Hide panels"), Action::Panels);
        out.on_click(ui.button("Full screen"), Action::Fullscreen);
    });
    style::heading(ui, "Capture");
    ui.horizontal_wrapped(|ui| {
        out.on_click(ui.button("Screenshot"), Action::Screenshot);
        let video = egui::Button::new("Record video").selected(view.is_recording);
        out.on_click(ui.add(video), Action::Video);
        out.on_click(ui.button("Export video"), Action::ExportVideo);
    });
    ui.weak(format!("Files go to {}", crate::files::describe_folder(view.folder)));
}
