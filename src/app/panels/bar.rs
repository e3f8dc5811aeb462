//! The bar along the top: time, the counts, and the tabs.

use egui::{Align, Button, Layout, RichText};

use super::{TABS, style, time_at};
use crate::app::actions::Action;
use crate::app::playback::SPEEDS;
use crate::app::shell::{Order, Shell};
use crate::scenario::Scenario;
use crate::units::grouped;

fn speed_name(speed: f64) -> String {
    if speed.is_finite() { format!("{speed}×") } else { "Max".to_owned() }
}

impl Shell {
    pub(super) fn bar(&mut self, ui: &mut egui::Ui) {
        // In a narrow window the tabs and the counts take a second row.
        let is_wide = ui.available_width() > 1150.0;
        ui.horizontal_wrapped(|ui| {
            self.preset_picker(ui);
            self.transport(ui);
            if is_wide {
                self.tabs_and_counts(ui);
            }
        });
        if !is_wide {
            ui.horizontal(|ui| self.tabs_and_counts(ui));
        }
    }

    fn preset_picker(&mut self, ui: &mut egui::Ui) {
        let running = self.session.simulation.scenario.preset;
        let picker = egui::ComboBox::from_id_salt("preset").selected_text(running);
        let height = ui.ctx().content_rect().height() - 60.0;
        let picker = picker.width(170.0).height(height).show_ui(ui, |ui| {
            for name in Scenario::preset_names() {
                let text = match name.split_once('/') {
                    Some((_, variant)) => RichText::new(format!("    {variant}")),
                    None => RichText::new(name).color(style::ACCENT),
                };
                let entry = ui.selectable_label(name == running, text).on_hover_ui(|ui| {
                    ui.label(Scenario::preset(name).map(|s| s.description).unwrap_or_default());
                });
                if let Some(Ok(scenario)) = entry.clicked().then(|| Scenario::preset(name)) {
                    self.order(Order::Preset(Box::new(scenario)));
                }
            }
        });
        picker.response.on_hover_text("Choose a world or a preset");
    }

    fn transport(&mut self, ui: &mut egui::Ui) {
        let pause = Button::new(if self.pace.paused { "Play" } else { "Pause" });
        self.on_click(ui.add(pause.min_size(egui::vec2(54.0, 0.0))), Action::Pause);
        self.on_click(ui.button("Step"), Action::Step);
        let speed = speed_name(SPEEDS[self.pace.speed]);
        let picker = egui::ComboBox::from_id_salt("speed").selected_text(speed);
        let picker = picker.width(56.0).height(400.0).show_ui(ui, |ui| {
            for (index, speed) in SPEEDS.into_iter().enumerate() {
                ui.selectable_value(&mut self.pace.speed, index, speed_name(speed));
            }
        });
        picker.response.on_hover_text("Speed ([ and ])");
        self.on_click(ui.button("Restart"), Action::Restart);
        if self.recorder.is_recording() {
            let stop = RichText::new("Stop video").color(ui.visuals().error_fg_color);
            self.on_click(ui.button(stop), Action::Video);
        }
    }

    fn tabs_and_counts(&mut self, ui: &mut egui::Ui) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.on_click(ui.selectable_label(self.panels.shows_help, "Help"), Action::Help);
            for tab in TABS.into_iter().rev() {
                let is_open = self.panels.tab == Some(tab);
                if ui.selectable_label(is_open, format!("{tab:?}")).clicked() {
                    self.panels.tab = (!is_open).then_some(tab);
                }
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.shrink_clip_rect(ui.max_rect());
                self.counts(ui);
            });
        });
    }

    fn counts(&self, ui: &mut egui::Ui) {
        let session = &self.session;
        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.x = 14.0;
        ui.strong(format!("{} alive", grouped(session.population)));
        let time = match session.interaction().day {
            Some(day) => {
                let (number, share) = day.at(session.step);
                let minutes = (share * 24.0 * 60.0) as u32;
                format!("day {number}, {:02}:{:02}", minutes / 60, minutes % 60)
            }
            None => time_at(session.step),
        };
        ui.label(time).on_hover_text(format!("Simulated time, at step {}", grouped(session.step)));
        if let generation @ 1.. = session.history.latest.generation {
            let label = ui.label(format!("gen {}", grouped(generation)));
            label.on_hover_text("The highest generation alive");
        }
        if let Some(rate) = self.frames.frames_per_second().filter(|_| !self.pace.paused) {
            ui.weak(format!("{rate:.0} fps"));
            let speed = session.playback.speed;
            if speed > 0.0 && speed < 0.9 * SPEEDS[self.pace.speed] {
                let reached = ui.weak(format!("at {}×", style::short(speed)));
                reached.on_hover_text("The speed that this GPU reaches, against real time");
            }
        }
        if self.gpu.adapter().is_software() {
            ui.colored_label(ui.visuals().warn_fg_color, "No GPU").on_hover_text(format!(
                "{} is a software driver on the CPU. A GPU is many times faster.",
                self.gpu.adapter().name
            ));
        }
    }
}
