//! The small pictures as textures, each decoded when it first shows.

use std::collections::HashMap;

use egui::{Color32, CornerRadius, Rect, TextureHandle, Ui};

use crate::app::pictures;

/// More would make a frame late.
const DECODED_PER_FRAME: u32 = 3;

#[derive(Default)]
pub struct Textures {
    /// By name, with the length of the file, which tells a new picture from the old.
    known: HashMap<String, (usize, Option<TextureHandle>)>,
    /// The last pass in which any was decoded, and how many were.
    decoded: (u64, u32),
}

impl Textures {
    /// Fills `rect` with the picture, or with a pattern from its name while there is none.
    pub fn paint(
        &mut self,
        ui: &Ui,
        (rect, corners): (Rect, CornerRadius),
        name: &str,
        file: Option<&[u8]>,
    ) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        match file.and_then(|file| self.texture(ui.ctx(), name, file)) {
            Some(texture) => egui::Image::new(texture).corner_radius(corners).paint_at(ui, rect),
            None => pattern(ui, rect, corners, name),
        }
    }

    fn texture(
        &mut self,
        context: &egui::Context,
        name: &str,
        file: &[u8],
    ) -> Option<&TextureHandle> {
        if self.known.get(name).is_none_or(|(length, _)| *length != file.len()) {
            let pass = context.cumulative_pass_nr();
            self.decoded = (pass, if self.decoded.0 == pass { self.decoded.1 + 1 } else { 1 });
            if self.decoded.1 > DECODED_PER_FRAME {
                context.request_repaint();
                return None;
            }
            let load = |image| context.load_texture(name, image, egui::TextureOptions::LINEAR);
            self.known.insert(name.to_owned(), (file.len(), pictures::decode(file).map(load)));
        }
        self.known.get(name)?.1.as_ref()
    }
}

/// A spiral of dots.
fn pattern(ui: &Ui, rect: Rect, corners: CornerRadius, name: &str) {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let hue = name.bytes().map(|byte| f32::from(byte) * 0.618).sum::<f32>().fract();
    let tint = |value| Color32::from(egui::ecolor::Hsva::new(hue, 0.7, value, 1.0));
    ui.painter().rect_filled(rect, corners, tint(0.015));
    for dot in (1..40u8).map(f32::from) {
        let offset = egui::Vec2::angled(dot * GOLDEN_ANGLE) * dot.sqrt() * 0.06 * rect.height();
        ui.painter().circle_filled(rect.center() + offset, 0.02 * rect.height(), tint(0.25));
    }
}
