//! The count, the frame rate and the pause button, over the world.

use super::playback::Playback;
use crate::gpu::Adapter;
use crate::units::grouped;

pub fn show(
    context: &egui::Context,
    playback: &mut Playback,
    frames_per_second: f64,
    adapter: &Adapter,
) {
    let window = egui::Window::new("teem").title_bar(false).resizable(false).fixed_pos([8.0, 8.0]);
    window.show(context, |ui| {
        ui.horizontal(|ui| {
            // Space is the shortcut, so the button must not also take it as a click.
            let button = egui::Button::new(if playback.paused { "Play" } else { "Pause" });
            playback.paused ^= ui.add(button.sense(egui::Sense::CLICK)).clicked();
            ui.strong(format!("{} alive", grouped(playback.population)));
            ui.label(format!("step {}", grouped(playback.step)));
            ui.label(format!("{frames_per_second:.0} fps"));
        });
        ui.weak("Drag to move, scroll to zoom, Space to pause, Home for the whole world");
        if adapter.is_software() {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "No GPU: this is a software driver on the CPU",
            );
        }
    });
}
