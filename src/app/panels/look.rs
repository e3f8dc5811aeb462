//! Colours, effects, sound and capture.

use egui::Ui;

use super::{style, title};
use crate::app::actions::Action;
use crate::app::shell::Shell;
use crate::render::Colouring;

/// What the inspector and the legend call a field.
pub fn field_name(field: &str) -> String {
    title(if field == "founder" { "family" } else { field })
}

impl Shell {
    pub(super) fn look_tab(&mut self, ui: &mut Ui) {
        style::heading(ui, "Colour by");
        ui.horizontal_wrapped(|ui| {
            let own =
                if self.session.history.latest.species.len() > 1 { "Species" } else { "Natural" };
            let fields = Colouring::fields(self.session.agents())
                .into_iter()
                .map(|f| (Some(f), field_name(f)));
            for (field, name) in [(None, own.to_owned())].into_iter().chain(fields) {
                let button = egui::Button::new(name).selected(self.look.colouring.field == field);
                if ui.add(button).clicked() {
                    self.look.colouring.field = field;
                }
            }
        });
        style::heading(ui, "Effects");
        let is_luminous = self.session.simulation.blueprint.view.is_luminous();
        let has_kills = self.session.interaction().kills.is_some();
        let switches = [
            ("Glow", self.look.glow, is_luminous, Action::Glow),
            ("Trails", self.look.trails, is_luminous, Action::Trails),
            ("A thud for each kill in view", self.speaker.is_some(), has_kills, Action::Sound),
        ];
        for (name, mut is_on, applies, action) in switches {
            self.on_click(ui.add_enabled(applies, egui::Checkbox::new(&mut is_on, name)), action);
        }
        style::heading(ui, "View");
        ui.horizontal_wrapped(|ui| {
            self.on_click(ui.button("Whole world"), Action::WholeWorld);
            self.on_click(ui.button("Hide panels"), Action::Panels);
            self.on_click(ui.button("Full screen"), Action::Fullscreen);
        });
        style::heading(ui, "Capture");
        ui.horizontal_wrapped(|ui| {
            self.on_click(ui.button("Screenshot"), Action::Screenshot);
            let video = egui::Button::new("Record video").selected(self.recorder.is_recording());
            self.on_click(ui.add(video), Action::Video);
        });
        let folder = std::path::absolute(self.folder.join(".")).unwrap_or_default();
        ui.weak(format!("Files go to {}", folder.display()));
    }

    /// Stretches the ramp over the values that are alive.
    pub(super) fn fit_colour_range(&mut self, context: &egui::Context) {
        let Some((field, found)) = self.session.probe.range else {
            return;
        };
        let (id, colouring) = (egui::Id::unique("ramp"), &mut self.look.colouring);
        if colouring.field != Some(field) {
            return;
        }
        let fitted =
            context.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, ""), field));
        if fitted != field || self.pace.paused || self.session.is_slow() {
            colouring.range = found;
        } else {
            colouring.ease_towards(found);
        }
    }
}
