//! The choices of Export video, in the dialog that asks for its name.

use egui::{DragValue, Slider, Ui};
use glam::UVec2;

use super::text::{describe, seconds, time_at};
use crate::app::branches::{Branch, name_of};
use crate::app::export::Clip;
use crate::engine::clock::STEPS_PER_SECOND;
use crate::render::Image;
use crate::units::grouped;

const SIZES: [(&str, [u32; 2]); 6] = [
    ("360p", [640, 360]),
    ("720p", [1280, 720]),
    ("1080p", [1920, 1080]),
    ("4K", [3840, 2160]),
    ("Square", [1080, 1080]),
    ("Tall", [1080, 1920]),
];

fn clock(step: f64) -> String {
    let tenths = (10.0 * step / STEPS_PER_SECOND).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// The step at `1:05.5`, or at `65.5`.
fn step_at(text: &str) -> Option<f64> {
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.trim().parse::<f64>().ok()?);
    Some(STEPS_PER_SECOND * text.split(':').try_fold(0.0, add)?)
}

pub fn show(ui: &mut Ui, clip: &mut Clip) {
    let width = ui.available_width() - 130.0;
    egui::Grid::new("clip").num_columns(2).show(ui, |ui| {
        ui.spacing_mut().slider_width = width;
        if clip.branches.len() > 1 {
            let label = ui.label("Branch");
            let name = |place: usize| {
                let Branch { number, events, .. } = &clip.branches[place];
                let last = events.last_by_hand().map(|event| describe(&event.change));
                format!("{}: {}", name_of(*number), last.as_deref().unwrap_or("unchanged"))
            };
            let picker = egui::ComboBox::from_id_salt("branch").width(width).truncate();
            picker
                .show_index(ui, &mut clip.chosen, clip.branches.len(), name)
                .labelled_by(label.id);
            ui.end_row();
        }
        let last = clip.branch().end;
        clip.stretch = clip.stretch.map(|step| step.min(last));
        for (end, name) in ["From", "To"].into_iter().enumerate() {
            let label = ui.label(name);
            let slider = Slider::new(&mut clip.stretch[end], clip.origin.step()..=last);
            let slider = slider.custom_formatter(|step, _| clock(step)).custom_parser(step_at);
            ui.add(slider.update_while_editing(false)).labelled_by(label.id);
            // The other end gives way.
            if clip.stretch[0] > clip.stretch[1] {
                clip.stretch = [clip.stretch[end]; 2];
            }
            ui.end_row();
        }
        ui.label("Size");
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            for (side, name) in [(&mut clip.size.x, "Width"), (&mut clip.size.y, "Height")] {
                if name == "Height" {
                    ui.label("×");
                }
                let number = DragValue::new(side).range(16..=Image::LONGEST_SIDE);
                ui.add(number.update_while_editing(false)).accessible_name(name);
            }
        });
        ui.end_row();
        ui.label("");
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            for (name, size) in SIZES {
                ui.selectable_value(&mut clip.size, UVec2::from(size), name);
            }
        });
        ui.end_row();
        let label = ui.label("Speed");
        let every = DragValue::new(&mut clip.every).range(1..=1000).speed(0.1).suffix("×");
        ui.add(every).labelled_by(label.id).on_hover_text("The steps from one frame to the next");
        ui.end_row();
    });
    let length = match clip.frames() {
        frames @ ..3600 => format!("{:.1} s", seconds(frames)),
        frames => time_at(frames),
    };
    ui.weak(format!(
        "{} frames, which play for {length}, with the camera and the colours as they are now. {}",
        grouped(clip.frames()),
        crate::platform::Encoder::ADVICE
    ));
}
