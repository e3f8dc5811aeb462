//! A small picture of the whole world, with a mark where the camera is.

use std::time::{Duration, Instant};

use egui::{Color32, Rect, Stroke};
use glam::{UVec2, Vec2};

use crate::error::Result;
use crate::render::{Camera, Colouring, Look, Passes, Renderer, Showing};
use crate::simulation::Simulation;

/// It shows once the view is less than this share of the world high.
const SHOWN_BELOW: f32 = 0.5;
/// The side of a square of the same area.
const POINTS: f32 = 150.0;
/// It reads every agent, so it is drawn far less often than the world.
const REDRAW_EVERY: Duration = Duration::from_millis(500);

/// The step and the edits, the colours, and the size.
type Content = ((u64, u64), Colouring, UVec2);

pub struct Minimap {
    renderer: Renderer,
    /// Its corner and size in the window's pixels, while it shows.
    pub place: Option<(UVec2, UVec2)>,
    drawn: Option<(Content, Instant)>,
    is_stale: bool,
}

impl Minimap {
    pub fn new(simulation: &Simulation, format: wgpu::TextureFormat) -> Self {
        let renderer = Renderer::new(&simulation.memory, &simulation.blueprint.view, format);
        Self { renderer, place: None, drawn: None, is_stale: false }
    }

    pub fn rebind(&mut self, Simulation { memory, blueprint, .. }: &Simulation) -> Result<()> {
        self.drawn = None;
        self.renderer.rebind(memory, &blueprint.view, &blueprint.interaction.markers())
    }

    /// Takes the lower right corner of `room`, if it shows, and returns what it covers. A click or a
    /// drag in it moves the camera. `viewport` is the size of the world's picture.
    pub fn interface(
        &mut self,
        context: &egui::Context,
        room: Rect,
        camera: &mut Camera,
        viewport: Vec2,
    ) -> Option<egui::Response> {
        let shape = camera.overview_shape().clamp(0.4, 2.5).sqrt();
        let size = egui::vec2(POINTS * shape, POINTS / shape);
        self.place = None;
        if camera.share_in_view() > SHOWN_BELOW
            || room.width() < 2.0 * size.x
            || room.height() < 2.0 * size.y
        {
            return None;
        }
        if self.is_stale {
            context.request_repaint_after(REDRAW_EVERY);
        }
        let (rect, scale) =
            (Rect::from_min_size(room.max - size, size), context.pixels_per_point());
        let [corner, pixels] = [rect.min.to_vec2(), size]
            .map(|points| (Vec2::new(points.x, points.y) * scale).round());
        self.place = Some((corner.as_uvec2(), pixels.as_uvec2()));

        let area =
            egui::Area::new(egui::Id::unique("minimap")).fixed_pos(rect.min).constrain(false);
        let shown = area.show(context, |ui| {
            let (response, painter) =
                ui.allocate_painter(size, egui::Sense::CLICK | egui::Sense::DRAG);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, "Minimap")
            });
            let whole = camera.overview();
            if let Some(at) = response.interact_pointer_pos() {
                camera.look_at(whole.point_under(Vec2::new(at.x, at.y) * scale - corner, pixels));
            }
            let middle = (corner + whole.pixel_of(camera.focus, pixels)) / scale;
            let view = viewport * camera.pixel_size(viewport) / whole.pixel_size(pixels) / scale;
            let view = view.max(Vec2::splat(5.0));
            let mark = Rect::from_center_size(middle.to_array().into(), view.to_array().into());
            painter.rect_stroke(
                mark,
                1,
                Stroke::new(3.0, Color32::BLACK),
                egui::StrokeKind::Outside,
            );
            painter.rect_stroke(
                mark,
                1,
                Stroke::new(1.5, Color32::WHITE),
                egui::StrokeKind::Outside,
            );
            painter.rect_stroke(
                rect,
                0,
                Stroke::new(1.0, Color32::from_gray(110)),
                egui::StrokeKind::Inside,
            );
            response
        });
        Some(shown.inner)
    }

    /// Draws it in a submit of its own if that is due, and returns whether it did.
    pub fn draw(
        &mut self,
        simulation: &Simulation,
        camera: &Camera,
        colouring: Colouring,
        progress: (u64, u64),
    ) -> Result<bool> {
        let Some((_, size)) = self.place else { return Ok(false) };
        let content = (progress, colouring, size);
        self.is_stale = self.drawn.is_none_or(|(drawn, _)| drawn != content);
        if !self.is_stale || self.drawn.is_some_and(|(_, at)| at.elapsed() < REDRAW_EVERY) {
            return Ok(false);
        }
        let gpu = simulation.memory.gpu();
        let mut passes = Passes::new(gpu, None);
        let look = Look { colouring, glow: false, trails: false };
        self.renderer.draw(&mut passes, &camera.overview(), &look, size, 0)?;
        gpu.queue.submit([passes.encoder.finish()]);
        (self.drawn, self.is_stale) = (Some((content, Instant::now())), false);
        Ok(true)
    }

    pub fn show(&self, passes: &mut Passes<'_>, target: &wgpu::Texture) -> Result<()> {
        let show =
            |(corner, size)| self.renderer.show(passes, target, corner, size, Showing::Inset);
        self.place.map_or(Ok(()), show)
    }
}
