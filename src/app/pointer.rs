//! What the pointer does in the world's picture: it steers the camera, picks, and uses tools.

use egui::{Key, PointerButton};
use glam::Vec2;

use super::actions::Action;
use super::shell::{Order, Shell};
use crate::engine::tool::{Brush, Gesture};

const RADIANS_PER_POINT: f32 = 0.006;
const ZOOM_PER_POINT: f32 = 0.004;
const KEY_POINTS_PER_SECOND: f32 = 600.0;
/// How far from a creature a click still hits it.
const SLACK_POINTS: f32 = 8.0;
/// A held spray touches this often, whatever the frame rate.
const SPRAY_SECONDS: f64 = 1.0 / 30.0;

pub struct Hand {
    /// An index into the world's tools. With none, the pointer inspects.
    pub tool: Option<usize>,
    /// The brush's radius on the screen.
    pub brush_points: f32,
    pub species: u32,
    /// An index into the paints of the tool.
    pub paint: u32,
    /// Where it inspects, in pixels of the picture, and how far it may miss.
    pub pointer: Option<(Vec2, f32)>,
    /// When the tool last touched, while the button is down.
    touched_at: Option<f64>,
    touches: u32,
}

impl Default for Hand {
    fn default() -> Self {
        Self {
            tool: None,
            brush_points: 40.0,
            species: 0,
            paint: 0,
            pointer: None,
            touched_at: None,
            touches: 0,
        }
    }
}

fn vector(points: egui::Vec2) -> Vec2 {
    Vec2::new(points.x, points.y)
}

impl Shell {
    /// Lays the world's picture into what the panels have left. The camera works in pixels, and
    /// egui in points.
    pub fn scene(&mut self, ui: &mut egui::Ui) -> egui::Rect {
        let rect = ui.available_rect_before_wrap();
        let scene =
            ui.interact(rect, egui::Id::unique("world"), egui::Sense::CLICK | egui::Sense::DRAG);
        let scale = ui.ctx().pixels_per_point();
        let [corner, end] = [rect.min, rect.max].map(|at| (vector(at.to_vec2()) * scale).round());
        let viewport = (end - corner).max(Vec2::ONE);
        self.picture = (corner.as_uvec2(), viewport.as_uvec2());
        let pixel = |at: egui::Pos2| vector(at.to_vec2()) * scale - corner;

        if std::mem::take(&mut self.session.is_unframed) {
            self.session.camera.fill(viewport);
        }
        self.steer(&scene, scene.hover_pos().map(pixel), viewport);
        let seconds = ui.input(|input| input.stable_dt.min(0.25));
        if self.session.follow(seconds, viewport) {
            ui.ctx().request_repaint();
        }

        let inspected = |at| (pixel(at), SLACK_POINTS * scale);
        let inspects = self.hand.tool.is_none();
        self.hand.pointer =
            scene.hover_pos().filter(|_| inspects && !scene.dragged()).map(inspected);
        let click = scene.interact_pointer_pos().filter(|_| inspects && scene.clicked());
        if let Some(at) = click {
            let probe = &mut self.session.probe;
            self.panels.shows_welcome = false;
            if scene.double_clicked() && probe.selection.is_some() && !self.session.follows {
                self.act(Action::Follow);
            } else {
                probe.click(inspected(at));
            }
        }
        self.use_tool(ui, &scene, &pixel, viewport);
        rect
    }

    fn steer(&mut self, scene: &egui::Response, pointer: Option<Vec2>, viewport: Vec2) {
        let (context, session) = (&scene.ctx, &mut self.session);
        let mut pan = Vec2::ZERO;
        let mut zoom = match pointer {
            Some(_) => {
                context.input(|i| i.zoom_delta() * (i.smooth_scroll_delta.y * ZOOM_PER_POINT).exp())
            }
            None => 1.0,
        };
        let is_primary = scene.dragged_by(PointerButton::Primary);
        if is_primary && self.hand.tool.is_some() {
        } else if is_primary && !session.camera.is_flat() && !context.input(|i| i.modifiers.shift) {
            session.camera.orbit(vector(scene.drag_delta()) * RADIANS_PER_POINT);
        } else {
            pan += vector(scene.drag_delta());
        }
        if !context.egui_wants_keyboard_input() {
            context.input(|input| {
                let held = |key| f32::from(input.key_down(key) || input.key_pressed(key));
                let points = KEY_POINTS_PER_SECOND * input.stable_dt.min(0.1);
                pan.x += points * (held(Key::ArrowLeft) - held(Key::ArrowRight));
                pan.y += points * (held(Key::ArrowUp) - held(Key::ArrowDown));
                let closer = held(Key::Plus).max(held(Key::Equals)) - held(Key::Minus);
                zoom *=
                    (closer * f32::from(!input.modifiers.command) * points * ZOOM_PER_POINT).exp();
            });
        }
        if pan != Vec2::ZERO {
            session.camera.pan(pan * context.pixels_per_point(), viewport);
            session.follows = false;
        }
        if zoom != 1.0 {
            let centre = pointer.filter(|_| !session.follows).unwrap_or(viewport / 2.0);
            session.camera.zoom(zoom, centre, viewport);
        }
        if pan != Vec2::ZERO || zoom != 1.0 {
            context.request_repaint();
        }
    }

    fn use_tool(
        &mut self,
        ui: &egui::Ui,
        scene: &egui::Response,
        pixel: &dyn Fn(egui::Pos2) -> Vec2,
        viewport: Vec2,
    ) {
        let tools = &self.session.interaction().tools;
        let Some((index, tool)) = self.hand.tool.and_then(|i| Some((i, tools.get(i)?))) else {
            return;
        };
        let gesture = tool.gesture;
        if let Some(at) = scene.hover_pos() {
            if gesture == Gesture::Drag {
                ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
            } else {
                let outline = egui::Stroke::new(1.5, egui::Color32::from_white_alpha(170));
                ui.painter_at(scene.rect).circle_stroke(at, self.hand.brush_points, outline);
            }
        }
        let (time, is_down, origin) =
            ui.input(|i| (i.time, i.pointer.primary_down(), i.pointer.press_origin()));
        let is_held = scene.is_pointer_button_down_on() && is_down;
        // A quick click begins and ends within one frame.
        let is_used = is_held || scene.clicked() || scene.drag_stopped_by(PointerButton::Primary);
        let last = self.hand.touched_at;
        if let Some(at) = scene.interact_pointer_pos().filter(|_| is_used) {
            let is_due = match gesture {
                Gesture::Stamp => false,
                Gesture::Drag => true,
                Gesture::Spray | Gesture::Sow | Gesture::Paint(_) => {
                    last.is_some_and(|t| time - t >= SPRAY_SECONDS)
                }
            };
            if last.is_none() || is_due {
                let camera = &self.session.camera;
                let at = origin.filter(|_| last.is_none()).unwrap_or(at);
                let pixels = self.hand.brush_points * ui.ctx().pixels_per_point();
                let brush = Brush {
                    position: camera.place_under(pixel(at), viewport),
                    radius: pixels * camera.pixel_size(viewport),
                    species: match gesture {
                        Gesture::Paint(paints) => self.hand.paint % paints.len() as u32,
                        _ => self.hand.species,
                    },
                    begins: last.is_none().into(),
                    serial: self.hand.touches,
                };
                (self.hand.touched_at, self.hand.touches) =
                    (Some(time), brush.serial.wrapping_add(1));
                self.order(Order::Touch(index, brush));
            }
            ui.ctx().request_repaint();
        }
        self.hand.touched_at.take_if(|_| !is_held);
    }
}
