//! One cell of a lattice: its outline in the picture, and its fields.

use egui::{Align2, Button, Color32, Rect, Ui};
use glam::{UVec2, Vec2};

use super::inspector::{self, CARD_POINTS, Inspector};
use super::style;
use super::text::title;
use crate::app::command::{Command, Commands};
use crate::engine::Scalar;
use crate::engine::tool::Tool;
use crate::render::Camera;
use crate::scenario::{Change, Touch};
use crate::simulation::cell_probe::SeenCell;
use crate::worlds::interaction::FlatLattice;

pub struct View<'a> {
    pub lattice: &'a FlatLattice,
    /// Neither is given where a creature is.
    pub pointed_at: Option<&'a SeenCell>,
    pub selected: Option<&'a SeenCell>,
    pub tools: &'a [Tool],
}

impl View<'_> {
    fn headline(&self, ui: &mut Ui, cell: &SeenCell) {
        ui.set_width(CARD_POINTS);
        ui.spacing_mut().interact_size.y = 14.0;
        let UVec2 { x, y } = self.lattice.place_of(cell.index);
        ui.strong(format!("Cell {x}, {y}"));
    }

    fn fields(
        &self,
        ui: &mut Ui,
        cell: &SeenCell,
        rows: usize,
        mut show: impl FnMut(&mut Ui, &Scalar, &[u32]),
    ) {
        let grid = egui::Grid::new("cell fields").num_columns(2).min_col_width(82.0);
        grid.min_row_height(14.0).spacing([6.0, 2.0]).show(ui, |ui| {
            for (column, scalar) in self.lattice.cells.scalars().take(rows) {
                ui.weak(title(&scalar.name));
                show(ui, scalar, &cell.elements[column]);
                ui.end_row();
            }
        });
    }

    fn brush_for(&self, field: &Scalar) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.field.as_ref().is_some_and(|own| own.name == field.name))
    }

    /// `picture` is the corner and the size of the world's picture, in pixels.
    pub fn outline(&self, context: &egui::Context, camera: &Camera, picture: (UVec2, UVec2)) {
        let (corner, size) = (picture.0.as_vec2(), picture.1.as_vec2());
        let point = |pixel: Vec2| ((corner + pixel) / context.pixels_per_point()).to_array().into();
        let whole = Rect::from_min_max(point(Vec2::ZERO), point(size));
        let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(whole);
        for (cell, opacity) in [(self.pointed_at, 130), (self.selected, 255)] {
            let Some(cell) = cell else { continue };
            let ends = [0.0, 1.0].map(|share| self.lattice.point_in(cell.index, share).extend(0.0));
            let laps = camera.nearest_image(ends[0]) - ends[0];
            let [low, high] = ends.map(|end| point(camera.pixel_of(end + laps, size)));
            let stroke = (1.5, Color32::from_white_alpha(opacity));
            painter.rect_stroke(
                Rect::from_two_pos(low, high).expand(1.0),
                0.0,
                stroke,
                egui::StrokeKind::Outside,
            );
        }
    }

    /// On a card that stays within `room`.
    pub fn hover_card(&self, context: &egui::Context, room: Rect) {
        let is_other = |cell: &&SeenCell| self.selected.is_none_or(|own| own.index != cell.index);
        let Some(cell) = self.pointed_at.filter(is_other) else { return };
        inspector::by_the_pointer(context, room, |ui| {
            self.headline(ui, cell);
            self.fields(ui, cell, inspector::HOVER_ROWS, plain_value);
        });
    }
}

fn plain_value(ui: &mut Ui, scalar: &Scalar, element: &[u32]) {
    inspector::value(ui, scalar, element, Color32::WHITE);
}

impl Inspector {
    /// The selected cell's card takes its place out of `room`.
    pub fn show_cell(
        &mut self,
        context: &egui::Context,
        room: &mut Rect,
        view: &View<'_>,
        out: &mut Commands,
    ) {
        let Some(cell) = view.selected else { return };
        let card = style::card(context, "cell", (*room, Align2::RIGHT_TOP), CARD_POINTS, |ui| {
            view.headline(ui, cell);
            ui.horizontal(|ui| {
                out.on(ui.button("Close"), || Command::Select(None));
                if view.tools.iter().any(|tool| tool.field.is_some()) {
                    self.is_editing ^=
                        ui.add(Button::new("Edit").selected(self.is_editing)).clicked();
                }
            });
            view.fields(ui, cell, usize::MAX, |ui, scalar, element| {
                let Some(tool) = view.brush_for(scalar).filter(|_| self.is_editing) else {
                    return plain_value(ui, scalar, element);
                };
                // An edit is a touch of the field's brush, so it is recorded and replayed like one.
                let (at, value) =
                    (view.lattice.point_in(cell.index, 0.5), self.editor(ui, scalar, element));
                let touch = Touch { tool: tool.key(), at, radius: 0.0, choice: 0, value, seed: 0 };
                out.0
                    .extend(touch.value.is_some().then_some(Command::Change(Change::Touch(touch))));
            });
        });
        room.max.x = card.map_or(room.max.x, |card| card.left() - style::CARD_GAP);
    }
}
