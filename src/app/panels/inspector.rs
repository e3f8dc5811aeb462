//! One creature's fields, read from its world's columns.

use egui::{Align2, Button, RichText, Ui};

use super::look::field_name;
use super::{style, title, words};
use crate::app::actions::Action;
use crate::app::probe::Creature;
use crate::app::shell::Shell;
use crate::engine::ScalarKind;
use crate::engine::census::range_of;

const CARD_POINTS: f32 = 196.0;

impl Shell {
    /// Returns what the selected creature's card covers.
    pub(super) fn inspector(
        &mut self,
        context: &egui::Context,
        room: egui::Rect,
    ) -> Option<egui::Rect> {
        let probe = &self.session.probe;
        let selected = probe.selection.as_ref();
        let hovered = probe.pointed_at.as_ref().filter(|_| self.hand.pointer.is_some());
        let is_other =
            |c: &&Creature| c.bits(self.session.agents(), "id") != selected.map(|s| s.id);
        if let Some((creature, at)) = hovered.filter(is_other).zip(context.pointer_hover_pos()) {
            let area = egui::Area::new(egui::Id::unique("hovered")).order(egui::Order::Tooltip);
            let (pivot, gap) = if at.x > room.center().x {
                (Align2::RIGHT_TOP, -22.0)
            } else {
                (Align2::LEFT_TOP, 22.0)
            };
            let area = area.interactable(false).pivot(pivot).fixed_pos(at + egui::vec2(gap, 14.0));
            area.show(context, |ui| {
                style::card_frame().show(ui, |ui| {
                    self.describe(ui, creature, "hovered fields");
                    ui.weak("Click to select");
                })
            });
        }
        let selection = selected?;
        let creature = selection.creature.clone();
        let death = selection.is_dead.then(|| match selection.cause_of_death {
            Some(cause) => format!("Died: {}", words(cause)),
            None => "Died".to_owned(),
        });
        style::card(context, "selected", (room, Align2::RIGHT_TOP), CARD_POINTS, |ui| {
            self.describe(ui, &creature, "selected fields");
            if let Some(death) = &death {
                ui.label(RichText::new(death).size(14.0).color(ui.visuals().warn_fg_color));
            }
            ui.horizontal(|ui| {
                let follow = Button::new("Follow").selected(self.session.follows);
                self.on_click(ui.add_enabled(death.is_none(), follow), Action::Follow);
                if let Some(founder) = creature.bits(self.session.agents(), "founder") {
                    let is_lit = self.look.colouring.family == Some(founder);
                    self.on_click(ui.add(Button::new("Family").selected(is_lit)), Action::Family);
                }
                if ui.button("Close").clicked() {
                    self.session.probe.selection = None;
                }
            });
        })
    }

    fn describe(&self, ui: &mut Ui, creature: &Creature, name: &str) {
        ui.set_width(CARD_POINTS);
        ui.spacing_mut().interact_size.y = 14.0;
        let agents = self.session.agents();
        let species = creature.bits(agents, "species").unwrap_or(0) as usize;
        let colour = style::colour(self.session.species_colour(species));
        ui.horizontal(|ui| {
            style::dot(ui, colour);
            ui.strong(title(self.session.species_name(species)));
            ui.weak(format!("#{}", creature.bits(agents, "id").unwrap_or(0)));
        });
        let grid = egui::Grid::new(name).num_columns(2).min_col_width(82.0).min_row_height(14.0);
        grid.spacing([6.0, 2.0]).show(ui, |ui| {
            let mut fields: Vec<_> = agents.scalars().collect();
            fields.retain(|(_, s)| s.is_shown && !["id", "species"].contains(&s.name));
            fields.sort_by_key(|(_, scalar)| scalar.is_gene);
            for (column, scalar) in fields {
                let element = &creature.elements[column];
                let (number, unit) = (scalar.number(element), scalar.unit.unwrap_or_default());
                ui.weak(field_name(scalar.name));
                match &scalar.kind {
                    _ if scalar.is_gene => drop(ui.horizontal(|ui| {
                        let [low, high] = range_of(scalar);
                        style::gauge(ui, (number as f32 - low) / (high - low), 68.0, colour);
                        ui.label(format!("{number:.2}"));
                    })),
                    ScalarKind::Float(_) => {
                        drop(ui.label(format!("{number:.2} {unit}").trim_end()))
                    }
                    ScalarKind::Count | ScalarKind::Integer => {
                        drop(ui.label(format!("{number} {unit}").trim_end()))
                    }
                    ScalarKind::Id if number < 0.0 => drop(ui.label("none")),
                    ScalarKind::Id => drop(ui.label(format!("#{}", scalar.text(element)))),
                    _ => drop(ui.label(words(&scalar.text(element)))),
                }
                ui.end_row();
            }
            ui.weak("Sense radius");
            ui.label(format!("{:.1}", creature.sighting.sense_radius));
        });
    }
}
