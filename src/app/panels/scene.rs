//! What the pointer does in the world's picture: it steers the camera, picks, and uses tools.

use std::collections::HashMap;

use egui::{Key, PointerButton, Response, Ui};
use glam::{UVec2, Vec2, Vec3};

use super::stroke::Stroke;
use crate::app::command::{Action, Command, Commands};
use crate::app::creature_file::Kept;
use crate::engine::tool::{Gesture, Tool};
use crate::engine::{Population, Scalar, ScalarKind};
use crate::render::Camera;
use crate::scenario::{Change, Fields, Touch};

const RADIANS_PER_POINT: f32 = 0.006;
const ZOOM_PER_POINT: f32 = 0.004;
const KEY_POINTS_PER_SECOND: f32 = 600.0;
/// How far from a creature a click still hits it.
const SLACK_POINTS: f32 = 8.0;

pub struct View<'a> {
    pub camera: Camera,
    pub follows: bool,
    pub has_selection: bool,
    pub tools: &'a [Tool],
    pub agents: &'a Population,
    /// Whether the world gives its agents their height.
    pub stands_on_ground: bool,
}

pub struct PointerState {
    /// An index into the world's tools. With none and no creature, the pointer inspects.
    pub tool: Option<usize>,
    /// One that a click drops in.
    pub creature: Option<Kept>,
    /// The brush's radius on the screen.
    pub brush_points: f32,
    pub species: u32,
    /// An index into the paints of the tool.
    pub paint: u32,
    /// What has been chosen for the brush of each lattice, as files write it.
    pub values: HashMap<String, String>,
    /// Where it inspects, in pixels of the picture, and how far it may miss.
    pub inspected: Option<(Vec2, f32)>,
    /// It stays the same from a press of the button to its release, anywhere in the window.
    pub gesture: u32,
    stroke: Option<Stroke>,
    touches: u32,
}

impl Default for PointerState {
    fn default() -> Self {
        let (tool, creature, species, paint, inspected, gesture, stroke, touches) =
            Default::default();
        Self {
            tool,
            creature,
            brush_points: 40.0,
            species,
            paint,
            values: HashMap::new(),
            inspected,
            gesture,
            stroke,
            touches,
        }
    }
}

fn vector(points: egui::Vec2) -> Vec2 {
    Vec2::new(points.x, points.y)
}

/// The world's picture. The camera works in pixels, and egui in points.
struct Picture {
    response: Response,
    corner: Vec2,
    viewport: Vec2,
    scale: f32,
}

impl Picture {
    fn of(response: Response) -> Self {
        let (rect, scale) = (response.rect, response.ctx.pixels_per_point());
        let [corner, end] = [rect.min, rect.max].map(|at| (vector(at.to_vec2()) * scale).round());
        Self { response, corner, viewport: (end - corner).max(Vec2::ONE), scale }
    }

    fn pixel(&self, at: egui::Pos2) -> Vec2 {
        vector(at.to_vec2()) * self.scale - self.corner
    }
}

impl PointerState {
    pub fn hold(&mut self, creature: Kept) {
        (self.tool, self.creature) = (None, Some(creature));
    }

    /// Returns whether it held anything.
    pub fn put_down(&mut self) -> bool {
        self.tool.take().is_some() | self.creature.take().is_some()
    }

    /// The bits that a brush gives this field: those chosen, or at first 1 or the nearest to it.
    pub fn value_for(&self, field: &Scalar) -> u64 {
        let chosen = self.values.get(&field.name).and_then(|text| field.parse(text));
        let nearest = match &field.kind {
            ScalarKind::Float(range) => 1f32.max(*range.start()).min(*range.end()).to_string(),
            _ => 1.max(*field.whole_range().start()).min(*field.whole_range().end()).to_string(),
        };
        chosen.or(field.parse(&nearest)).unwrap_or(0)
    }

    /// A gesture for a change that is no part of what the pointer does, before it or after.
    pub fn lone_gesture(&mut self) -> u32 {
        self.gesture = self.gesture.wrapping_add(2);
        self.gesture.wrapping_sub(1)
    }

    /// Lays the picture into `rect`, and returns its corner and size in pixels.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        rect: egui::Rect,
        view: &View<'_>,
        out: &mut Commands,
    ) -> (UVec2, UVec2) {
        if ui.input(|i| {
            i.pointer.primary_pressed() || !(i.pointer.any_down() || i.pointer.any_released())
        }) {
            self.gesture = self.gesture.wrapping_add(1);
        }
        let response =
            ui.interact(rect, egui::Id::unique("world"), egui::Sense::CLICK | egui::Sense::DRAG);
        let picture = Picture::of(response);
        let Picture { corner, scale, .. } = picture;
        steer(&picture, (view.camera, view.follows), self.tool.is_some(), true, out);

        let (scene, inspects) = (&picture.response, self.tool.is_none() && self.creature.is_none());
        let hovered = scene.hover_pos().filter(|_| inspects && !scene.dragged());
        self.inspected = hovered.map(|at| (picture.pixel(at), SLACK_POINTS * scale));
        match (
            scene.interact_pointer_pos().filter(|_| scene.clicked()).map(|at| picture.pixel(at)),
            &self.creature,
        ) {
            (Some(pixel), Some(Kept { fields, .. })) => {
                let ground = (view.agents, view.stands_on_ground);
                let place = place_at(&view.camera, ground, pixel, picture.viewport);
                let fields = [place, fields.clone()].concat();
                out.push(Command::Change(Change::Add(fields)));
            }
            (Some(_), None)
                if inspects && scene.double_clicked() && view.has_selection && !view.follows =>
            {
                out.push(Command::Act(Action::Follow));
            }
            (Some(pixel), None) if inspects => out.push(Command::Pick(pixel, SLACK_POINTS * scale)),
            _ => {}
        }
        match self.tool.and_then(|index| view.tools.get(index)) {
            Some(tool) => self.use_tool(ui, &picture, tool, &view.camera, out),
            None => self.stroke = None,
        }
        (corner.as_uvec2(), picture.viewport.as_uvec2())
    }

    fn use_tool(
        &mut self,
        ui: &egui::Ui,
        picture: &Picture,
        tool: &Tool,
        camera: &Camera,
        out: &mut Commands,
    ) {
        let scene = &picture.response;
        if let Some(at) = scene.hover_pos() {
            if tool.gesture == Gesture::Drag {
                ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
            } else {
                let outline = egui::Stroke::new(1.5, egui::Color32::from_white_alpha(170));
                ui.painter_at(scene.rect).circle_stroke(at, self.brush_points, outline);
            }
        }
        let (context, brush) = (ui.ctx(), (tool.gesture, self.brush_points));
        let is_open = |at| {
            scene.rect.contains(at)
                && context.layer_id_at(at).is_none_or(|layer| layer == scene.layer_id)
        };
        // The context cannot be asked while its input is being read.
        let input = context.input(Clone::clone);
        for (at, phase) in Stroke::follow(&mut self.stroke, &input, brush, is_open) {
            let touch = Touch {
                tool: tool.key(),
                at: camera
                    .place_under(picture.pixel(at), picture.viewport)
                    .clamp_length_max(Touch::FARTHEST / 2.0),
                radius: self.brush_points * picture.scale * camera.pixel_size(picture.viewport),
                choice: match tool.gesture {
                    Gesture::Paint(paints) => self.paint % paints.len() as u32,
                    Gesture::Sow => self.species,
                    _ => 0,
                },
                value: tool.field.as_ref().map(|field| field.text_of(self.value_for(field))),
                seed: self.touches,
            };
            self.touches = self.touches.wrapping_add(1);
            out.push(Command::Touch(touch, phase));
        }
        if self.stroke.is_some() {
            context.request_repaint();
        }
    }
}

/// Lays a picture into `rect` in which the pointer only steers the camera. Returns the response to
/// it, and its corner and size in pixels.
pub fn show_beside(
    ui: &Ui,
    (id, rect): (egui::Id, egui::Rect),
    (camera, follows): (Camera, bool),
    out: &mut Commands,
) -> (Response, (UVec2, UVec2)) {
    let picture = Picture::of(ui.interact(rect, id, egui::Sense::CLICK | egui::Sense::DRAG));
    steer(&picture, (camera, follows), false, false, out);
    (picture.response, (picture.corner.as_uvec2(), picture.viewport.as_uvec2()))
}

/// With a tool in hand, the first button does not steer.
fn steer(
    picture: &Picture,
    (before, follows): (Camera, bool),
    has_tool: bool,
    has_keys: bool,
    out: &mut Commands,
) {
    let (scene, context, viewport) = (&picture.response, &picture.response.ctx, picture.viewport);
    let fingers = context.multi_touch().filter(|fingers| scene.rect.contains(fingers.start_pos));
    let pointer = fingers.map(|fingers| fingers.center_pos).or(scene.hover_pos());
    let (mut camera, mut pan, pointer) = (before, Vec2::ZERO, pointer.map(|at| picture.pixel(at)));
    let mut zoom = match pointer {
        Some(_) => {
            context.input(|i| i.zoom_delta() * (i.smooth_scroll_delta.y * ZOOM_PER_POINT).exp())
        }
        None => 1.0,
    };
    let is_primary = scene.dragged_by(PointerButton::Primary);
    if let Some(fingers) = fingers {
        pan += vector(fingers.translation_delta);
    } else if is_primary && has_tool {
    } else if is_primary && !camera.is_flat() && !context.input(|i| i.modifiers.shift) {
        camera.orbit(vector(scene.drag_delta()) * RADIANS_PER_POINT);
    } else {
        pan += vector(scene.drag_delta());
    }
    if has_keys && !super::keys::are_taken(context) {
        context.input(|input| {
            let held = |key| f32::from(input.key_down(key) || input.key_pressed(key));
            let points = KEY_POINTS_PER_SECOND * input.stable_dt.min(0.1);
            pan.x += points * (held(Key::ArrowLeft) - held(Key::ArrowRight));
            pan.y += points * (held(Key::ArrowUp) - held(Key::ArrowDown));
            let closer = held(Key::Plus).max(held(Key::Equals)) - held(Key::Minus);
            zoom *= (closer * f32::from(!input.modifiers.command) * points * ZOOM_PER_POINT).exp();
        });
    }
    let pans = pan != Vec2::ZERO;
    if pans {
        camera.pan(pan * picture.scale, viewport);
    }
    if zoom != 1.0 {
        let centre = pointer.filter(|_| pans || !follows).unwrap_or(viewport / 2.0);
        camera.zoom(zoom, centre, viewport);
    }
    if camera != before {
        out.push(if pans { Command::Move(camera) } else { Command::Turn(camera) });
    }
}

/// The position under a pixel, or the nearest in the world.
pub fn place_at(
    camera: &Camera,
    (agents, stands_on_ground): (&Population, bool),
    pixel: Vec2,
    viewport: Vec2,
) -> Fields {
    let on_map = camera.place_under(pixel, viewport);
    let point = match stands_on_ground {
        true => Vec3::new(on_map.x, 0.0, on_map.y),
        false if camera.is_flat() => on_map.extend(0.0),
        false => camera.point_under(pixel, viewport),
    };
    let field = |(axis, along): (&str, f32)| match &agents.scalar(axis)?.1.kind {
        ScalarKind::Float(range) if axis != "y" || !stands_on_ground => {
            Some((axis.to_owned(), along.max(*range.start()).min(*range.end()).to_string()))
        }
        _ => None,
    };
    ["x", "y", "z"].into_iter().zip(point.to_array()).filter_map(field).collect()
}
