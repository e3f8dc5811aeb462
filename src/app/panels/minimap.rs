//! The minimap's frame, with a mark where the camera is. A click or a drag in it moves the camera.

use egui::{Color32, Rect, Stroke};
use glam::{UVec2, Vec2};

use crate::app::command::{Command, Commands};
use crate::render::Camera;

/// It shows once the view is less than this share of the world high.
const SHOWN_BELOW: f32 = 0.5;
/// The side of a square of the same area.
const POINTS: f32 = 150.0;

/// Takes the lower right corner of `room`, if it shows. Returns what it covers, and its corner and
/// size in pixels. `viewport` is the size of the world's picture.
pub fn show(
    context: &egui::Context,
    room: Rect,
    mut camera: Camera,
    viewport: Vec2,
    out: &mut Commands,
) -> Option<(Rect, (UVec2, UVec2))> {
    let shape = camera.overview_shape().clamp(0.4, 2.5).sqrt();
    let size = egui::vec2(POINTS * shape, POINTS / shape);
    if camera.share_in_view() > SHOWN_BELOW
        || room.width() < 2.0 * size.x
        || room.height() < 2.0 * size.y
    {
        return None;
    }
    let (rect, scale) = (Rect::from_min_size(room.max - size, size), context.pixels_per_point());
    let [corner, pixels] =
        [rect.min.to_vec2(), size].map(|points| (Vec2::new(points.x, points.y) * scale).round());

    let area = egui::Area::new(egui::Id::unique("minimap")).fixed_pos(rect.min).constrain(false);
    area.show(context, |ui| {
        let (response, painter) = ui.allocate_painter(size, egui::Sense::CLICK | egui::Sense::DRAG);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, "Minimap")
        });
        let whole = camera.overview();
        if let Some(at) = response.interact_pointer_pos() {
            camera.look_at(whole.point_under(Vec2::new(at.x, at.y) * scale - corner, pixels));
            out.push(Command::Move(camera));
        }
        let middle = (corner + whole.pixel_of(camera.focus, pixels)) / scale;
        let view = viewport * camera.pixel_size(viewport) / whole.pixel_size(pixels) / scale;
        let view = view.max(Vec2::splat(5.0));
        let mark = Rect::from_center_size(middle.to_array().into(), view.to_array().into());
        painter.rect_stroke(mark, 1, Stroke::new(3.0, Color32::BLACK), egui::StrokeKind::Outside);
        painter.rect_stroke(mark, 1, Stroke::new(1.5, Color32::WHITE), egui::StrokeKind::Outside);
        painter.rect_stroke(
            rect,
            0,
            Stroke::new(1.0, Color32::from_gray(110)),
            egui::StrokeKind::Inside,
        );
    });
    Some((rect, (corner.as_uvec2(), pixels.as_uvec2())))
}
