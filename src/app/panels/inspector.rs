//! One creature's fields, read from its world's columns.

use egui::scroll_area::ScrollBarVisibility;
use egui::{Align2, Button, Color32, Rect, RichText, Ui};

use super::text::{Legend, time_at, title, words};
use super::{links, network, pedigree, style};
use crate::app::command::{Action, Command, Commands};
use crate::app::shelf;
use crate::engine::ancestry::Family;
use crate::engine::census::range_of;
use crate::engine::{Population, Scalar, ScalarKind};
use crate::scenario::Change;
use crate::simulation::Census;
use crate::simulation::probe::{Creature, Selection};
use crate::units::{grouped, significant};
use crate::worlds::interaction::Network;

pub(super) const CARD_POINTS: f32 = 204.0;
/// The most on a hover card.
pub(super) const HOVER_ROWS: usize = 5;
/// What the network's card leaves beside it, if it can.
const BETWEEN_POINTS: f32 = 160.0;

pub struct View<'a> {
    pub agents: &'a Population,
    pub species: &'a Legend,
    pub census: &'a Census,
    pub colour_field: Option<&'a str>,
    pub network: Option<&'a Network>,
    pub selection: Option<&'a Selection>,
    pub pointed_at: Option<&'a Creature>,
    /// That of the selected creature.
    pub family: Option<&'a Family>,
    pub is_lit: bool,
    pub follows: bool,
    pub has_tree: bool,
}

#[derive(Default)]
pub struct Inspector {
    pub(super) is_editing: bool,
    hides_network: bool,
    /// The field that is being dragged, and its value so far.
    dragged: Option<(String, f64)>,
    opened_ancestor: Option<u64>,
}

impl Inspector {
    /// The selected creature's card takes its place out of `room`.
    pub fn show(
        &mut self,
        context: &egui::Context,
        room: &mut Rect,
        view: &View<'_>,
        out: &mut Commands,
    ) {
        let Some(selection) = view.selection else { return };
        let own = style::card(context, "selected", (*room, Align2::RIGHT_TOP), CARD_POINTS, |ui| {
            self.card(ui, view, selection, out)
        });
        room.max.x = own.map_or(room.max.x, |card| card.left() - style::CARD_GAP);
    }

    /// On the other side, and narrower where a followed creature could not show between the two.
    pub fn show_network(&self, context: &egui::Context, room: &mut Rect, view: &View<'_>) {
        let [least, most] = network::CARD_POINTS;
        let is_shown = room.width() > least + BETWEEN_POINTS / 2.0 && !self.hides_network;
        let Some((shape, selection)) = view.network.zip(view.selection).filter(|_| is_shown) else {
            return;
        };
        let width = (room.width() - BETWEEN_POINTS).clamp(least, most);
        let card = style::card(context, "network", (*room, Align2::LEFT_TOP), width, |ui| {
            network::show(ui, shape, view.agents, &selection.creature, &selection.neurons)
        });
        room.min.y = card.map_or(room.min.y, |card| card.bottom() + style::CARD_GAP);
    }

    fn card(&mut self, ui: &mut Ui, view: &View<'_>, selection: &Selection, out: &mut Commands) {
        let (creature, is_alive) = (&selection.creature, !selection.is_dead);
        let colour = headline(ui, view, creature);
        if selection.is_dead {
            let death = selection
                .cause_of_death
                .as_ref()
                .map_or("Not alive".to_owned(), |cause| format!("Died: {}", words(cause)));
            ui.label(RichText::new(death).size(14.0).color(ui.visuals().warn_fg_color));
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            out.on_click(
                ui.add_enabled(is_alive, Button::new("Follow").selected(view.follows)),
                Action::Follow,
            );
            if view.agents.scalar("founder").is_some() {
                out.on_click(ui.add(Button::new("Family").selected(view.is_lit)), Action::Family);
            }
            pedigree::find_menu(ui, view.has_tree, out);
            out.on(ui.button("Close"), || Command::Select(None));
            self.is_editing ^=
                ui.add_enabled(is_alive, Button::new("Edit").selected(self.is_editing)).clicked();
            let clone =
                ui.button("Clone").on_hover_text("Add a copy of it, without parents, where it is");
            out.on(clone, || Command::Change(Change::Add(creature.fields(view.agents))));
            let hint = "Put it on the shelf, to drop into any run of this world";
            out.on(ui.button("Keep").on_hover_text(hint), || Command::Shelf(shelf::Order::Keep));
            if view.network.is_some() {
                self.hides_network ^=
                    ui.add(Button::new("Network").selected(!self.hides_network)).clicked();
            }
        });
        let unit = view.agents.scalar("x").map(|(_, x)| x.unit.as_deref().unwrap_or_default());
        let all = shown_fields(view);
        fields(ui, "selected fields", creature, &all, unit, |ui, scalar, element| {
            match scalar.kind {
                ScalarKind::Id if scalar.number(element) >= 0.0 => {
                    pedigree::link(ui, scalar.get(element), out)
                }
                ScalarKind::Id => value(ui, scalar, element, colour),
                _ if self.is_editing && is_alive && !scalar.is_derived => {
                    let edit = self
                        .editor(ui, scalar, element)
                        .map(|text| vec![(scalar.name.clone(), text)]);
                    out.0.extend(
                        edit.map(|fields| Command::Change(Change::Edit(selection.id, fields))),
                    );
                }
                _ => value(ui, scalar, element, colour),
            }
        });
        if let Some(list) = selection.links.as_ref().filter(|_| is_alive) {
            links::show(ui, list, out);
        }
        if let Some(known) = &selection.pedigree {
            ui.horizontal_wrapped(|ui| {
                let children = if known.children == 1 { "child" } else { "children" };
                ui.weak(format!(
                    "Born at {}, had {} {children}",
                    time_at(known.birth),
                    grouped(known.children)
                ));
            });
        }
        if let Some(family) = view.family {
            ui.horizontal(|ui| {
                style::dot(ui, style::colour(family.colour()));
                out.on(ui.link(format!("Of the family {}", family.name())), || {
                    Command::LightFamily(Some(family.id))
                });
            });
        }
        pedigree::show(ui, view.agents, selection, &mut self.opened_ancestor, out);
    }

    /// The new value, once the user has let go of it.
    pub(super) fn editor(
        &mut self,
        ui: &mut Ui,
        scalar: &Scalar,
        element: &[u32],
    ) -> Option<String> {
        let range = match &scalar.kind {
            ScalarKind::Label(names) => {
                let mut index = scalar.get(element) as usize;
                let picker = egui::ComboBox::from_id_salt(&scalar.name).show_index(
                    ui,
                    &mut index,
                    names.len(),
                    |i| words(&names[i]),
                );
                return names.get(index).filter(|_| picker.changed()).cloned();
            }
            ScalarKind::Float(range) => f64::from(*range.start())..=f64::from(*range.end()),
            _ => *scalar.whole_range().start() as f64..=*scalar.whole_range().end() as f64,
        };
        let (is_float, now) = (matches!(scalar.kind, ScalarKind::Float(_)), scalar.number(element));
        let mut number = self
            .dragged
            .take_if(|(name, _)| *name == scalar.name)
            .map_or(now, |(_, so_far)| so_far);
        let speed = ((range.end() - range.start()) / 200.0).min(now.abs().max(10.0) / 100.0);
        let drag =
            egui::DragValue::new(&mut number).range(range).speed(speed).update_while_editing(false);
        let drag = ui
            .add(drag.max_decimals(if is_float { 3 } else { 0 }))
            .accessible_name(title(&scalar.name));
        if drag.dragged() {
            self.dragged = Some((scalar.name.clone(), number));
            return None;
        }
        let text = if is_float { (number as f32).to_string() } else { number.round().to_string() };
        (drag.drag_stopped() || drag.changed()).then_some(text)
    }
}

/// The fields of the creature under the pointer, on a card that stays within `room`.
pub fn hover_card(context: &egui::Context, room: Rect, view: &View<'_>) {
    let is_other = |c: &&Creature| c.bits(view.agents, "id") != view.selection.map(|s| s.id);
    let Some(creature) = view.pointed_at.filter(is_other) else { return };
    by_the_pointer(context, room, |ui| {
        let colour = headline(ui, view, creature);
        fields(
            ui,
            "hovered fields",
            creature,
            &telling_fields(view, creature),
            None,
            |ui, scalar, element| value(ui, scalar, element, colour),
        );
    });
}

pub(super) fn by_the_pointer(context: &egui::Context, room: Rect, contents: impl FnOnce(&mut Ui)) {
    let Some(at) = context.pointer_hover_pos() else { return };
    let (pivot, gap) =
        if at.x > room.center().x { (Align2::RIGHT_TOP, -22.0) } else { (Align2::LEFT_TOP, 22.0) };
    // Under the other cards, so that it never hides an error.
    let area = egui::Area::new(egui::Id::unique("hovered")).order(egui::Order::Background);
    let area = area.interactable(false).pivot(pivot).fixed_pos(at + egui::vec2(gap, 14.0));
    area.constrain_to(room).show(context, |ui| {
        let height = room.height() - style::card_frame().total_margin().sum().y;
        let scroll = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        style::card_frame().show(ui, |ui| {
            scroll.scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
                contents(ui);
                ui.weak("Click to select");
            })
        })
    });
}

/// Returns the colour of its species.
fn headline(ui: &mut Ui, view: &View<'_>, creature: &Creature) -> Color32 {
    ui.set_width(CARD_POINTS);
    ui.spacing_mut().interact_size.y = 14.0;
    let species = creature.bits(view.agents, "species").unwrap_or(0) as usize;
    ui.horizontal(|ui| {
        style::dot(ui, view.species.colour(species));
        ui.strong(view.species.title(species));
        ui.weak(format!("#{}", creature.bits(view.agents, "id").unwrap_or(0)));
    });
    view.species.colour(species)
}

/// Each with its column, and the genes last.
fn shown_fields<'a>(view: &View<'a>) -> Vec<(usize, &'a Scalar)> {
    let mut fields: Vec<_> = view.agents.scalars().collect();
    fields.retain(|(_, s)| s.is_shown && !["id", "species"].contains(&s.name.as_str()));
    fields.sort_by_key(|(_, scalar)| scalar.is_gene);
    fields
}

/// The few that say most: what colours it, its energy and its age, then the genes in which it is
/// least like its species, then the world's other fields.
fn telling_fields<'a>(view: &View<'a>, creature: &Creature) -> Vec<(usize, &'a Scalar)> {
    let species =
        view.census.species.get(creature.bits(view.agents, "species").unwrap_or(0) as usize);
    let weight = |&(column, scalar): &(usize, &Scalar)| {
        let gene = species.and_then(|it| it.genes.iter().find(|gene| gene.name == scalar.name));
        match gene.and_then(|gene| gene.mean.zip(gene.standard_deviation)) {
            _ if Some(&*scalar.name) == view.colour_field => f64::INFINITY,
            _ if ["energy", "age"].contains(&&*scalar.name) => f64::MAX,
            Some((mean, spread)) => {
                (scalar.number(&creature.elements[column]) - mean).abs() / spread.max(1e-30)
            }
            None if matches!(scalar.kind, ScalarKind::Id) => -2.0,
            None => -1.0,
        }
    };
    let mut fields: Vec<_> = shown_fields(view).into_iter().enumerate().collect();
    fields.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
    fields.truncate(HOVER_ROWS);
    fields.sort_by_key(|(place, _)| *place);
    fields.into_iter().map(|(_, field)| field).collect()
}

fn fields(
    ui: &mut Ui,
    name: &str,
    creature: &Creature,
    fields: &[(usize, &Scalar)],
    sense_unit: Option<&str>,
    mut cell: impl FnMut(&mut Ui, &Scalar, &[u32]),
) {
    let grid = egui::Grid::new(name).num_columns(2).min_col_width(82.0).min_row_height(14.0);
    grid.spacing([6.0, 2.0]).show(ui, |ui| {
        for &(column, scalar) in fields {
            ui.weak(title(&scalar.name));
            cell(ui, scalar, &creature.elements[column]);
            ui.end_row();
        }
        if let Some(unit) = sense_unit {
            ui.weak("Sense radius");
            ui.label(format!("{:.1} {unit}", creature.sighting.sense_radius).trim_end());
        }
    });
}

pub(super) fn value(ui: &mut Ui, scalar: &Scalar, element: &[u32], colour: Color32) {
    let (number, unit) = (scalar.number(element), scalar.unit.as_deref().unwrap_or_default());
    let text = match &scalar.kind {
        // Fixed decimals keep the card still while a number changes.
        ScalarKind::Float(_) if number == 0.0 || (0.1..1e9).contains(&number.abs()) => {
            format!("{number:.2} {unit}")
        }
        ScalarKind::Float(_) => format!("{} {unit}", significant(number, 2)),
        ScalarKind::Count | ScalarKind::Integer => format!("{number} {unit}"),
        ScalarKind::Id if number < 0.0 => "none".to_owned(),
        ScalarKind::Id => format!("#{}", scalar.text(element)),
        ScalarKind::Label(_) => words(&scalar.text(element)),
    };
    ui.horizontal(|ui| {
        if scalar.is_gene {
            let [low, high] = range_of(scalar);
            style::gauge(ui, (number as f32 - low) / (high - low), 68.0, colour);
        }
        ui.label(text.trim_end());
    });
}
