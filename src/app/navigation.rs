//! Moves the camera by pointer: drag, wheel and pinch.

use egui::PointerButton;
use glam::Vec2;

use crate::render::Camera;

const RADIANS_PER_POINT: f32 = 0.006;
const ZOOM_PER_POINT: f32 = 0.004;

/// `scene` is the widget that the world lies under. The camera works in pixels, egui in points.
pub fn steer(camera: &mut Camera, scene: &egui::Response) {
    let context = &scene.ctx;
    let pixels = |points: egui::Vec2| Vec2::new(points.x, points.y) * context.pixels_per_point();
    let viewport = pixels(context.viewport_rect().size());
    let (drag, shift) = (scene.drag_delta(), context.input(|input| input.modifiers.shift));
    if scene.dragged_by(PointerButton::Primary) && !camera.is_flat() && !shift {
        camera.orbit(Vec2::new(drag.x, drag.y) * RADIANS_PER_POINT);
    } else if scene.dragged() {
        camera.pan(pixels(drag), viewport);
    }
    if let Some(pointer) = scene.hover_pos() {
        let factor =
            context.input(|i| i.zoom_delta() * (i.smooth_scroll_delta.y * ZOOM_PER_POINT).exp());
        if factor != 1.0 {
            camera.zoom(factor, pixels(pointer.to_vec2()), viewport);
        }
    }
}
