//! The cards over the world: the welcome, the tools, the legend and the notices.

use std::time::Instant;

use egui::{Align2, Rect, RichText, Ui};

use super::look::field_name;
use super::style::{self, CARD_GAP};
use super::title;
use crate::app::shell::Shell;
use crate::engine::ScalarKind;
use crate::engine::tool::Gesture;
use crate::render::SPECIES_COLOURS;

const THINGS_TO_TRY: [&str; 4] = [
    "Scroll to zoom, and drag to look around.",
    "Click a creature to inspect it, and double-click to follow it.",
    "Open World and change a rule while it runs.",
    "Pick another world at the top left.",
];

impl Shell {
    /// Each card takes its place out of the room that is left, so none covers another.
    pub(super) fn cards(&mut self, context: &egui::Context, scene: Rect) {
        let mut room = scene.shrink(CARD_GAP);
        if self.panels.are_hidden {
            self.notices_card(context, room);
            return;
        }
        if !self.session.interaction().tools.is_empty() {
            let place = (room, Align2::LEFT_BOTTOM);
            let tools = style::card(context, "tools", place, 600.0, |ui| self.tools(ui));
            room.max.y = tools.map_or(room.max.y, |card| card.top() - CARD_GAP);
        }
        if let Some(card) = self.inspector(context, room) {
            room.max.x = card.left() - CARD_GAP;
        }
        let colouring = self.look.colouring;
        if colouring.field.is_some() || colouring.family.is_some() {
            self.panels.shows_welcome = false;
            let place = (room, Align2::LEFT_TOP);
            let legend = style::card(context, "legend", place, 600.0, |ui| self.legend(ui));
            room.min.y = legend.map_or(room.min.y, |card| card.bottom() + CARD_GAP);
        }
        if let Some(card) = self.notices_card(context, room) {
            room.max.y = card.top() - CARD_GAP;
        }
        if self.panels.shows_welcome {
            // In a small picture the tips would hide the world that they are about.
            let has_tips = scene.width() > 700.0 && scene.height() > 480.0;
            let place = (room, Align2::LEFT_TOP);
            style::card(context, "welcome", place, 290.0, |ui| self.welcome(ui, has_tips));
        }
    }

    fn welcome(&mut self, ui: &mut Ui, has_tips: bool) {
        let world = title(self.session.simulation.scenario.world());
        ui.label(RichText::new(world).size(18.0).color(style::ACCENT));
        ui.label(self.session.interaction().guide);
        if has_tips {
            ui.separator();
            for tip in THINGS_TO_TRY {
                ui.label(RichText::new(tip).size(12.0));
            }
        }
        ui.horizontal_wrapped(|ui| {
            self.panels.shows_welcome = !(ui.button("Got it").clicked() | self.resume_button(ui));
        });
    }

    fn tools(&mut self, ui: &mut Ui) {
        let interaction = self.session.interaction();
        let (hand, session) = (&mut self.hand, &self.session);
        if let Some(tool) = hand.tool.and_then(|index| interaction.tools.get(index)) {
            ui.weak(tool.hint);
            if tool.gesture != Gesture::Drag {
                ui.horizontal_wrapped(|ui| {
                    ui.label("Brush");
                    ui.add(
                        egui::Slider::new(&mut hand.brush_points, 5.0..=250.0).show_value(false),
                    );
                    let species = session.history.latest.species.iter().zip(0..);
                    for (species, index) in species.filter(|_| tool.gesture == Gesture::Sow) {
                        let colour = style::colour(session.species_colour(index as usize));
                        let name = RichText::new(super::words(&species.name)).color(colour);
                        ui.selectable_value(&mut hand.species, index, name);
                    }
                });
            }
        }
        ui.horizontal_wrapped(|ui| {
            let names = interaction.tools.iter().map(|tool| tool.name);
            for (number, name) in ["Inspect"].into_iter().chain(names).enumerate() {
                let button = ui.selectable_value(&mut hand.tool, number.checked_sub(1), name);
                button.on_hover_text(format!("Key {}", number + 1));
            }
        });
    }

    fn legend(&mut self, ui: &mut Ui) {
        let colouring = &mut self.look.colouring;
        let field = colouring.field.and_then(|name| self.session.agents().scalar(name));
        if let Some((_, scalar)) = field {
            ui.horizontal_wrapped(|ui| {
                ui.strong(field_name(scalar.name));
                match &scalar.kind {
                    ScalarKind::Id => drop(ui.label("a colour for each founder's descendants")),
                    ScalarKind::Label(names) => {
                        for (name, colour) in names.iter().zip(SPECIES_COLOURS) {
                            ui.colored_label(style::colour(colour), title(name));
                        }
                    }
                    _ => {
                        let [low, high] = colouring.range.map(|end| style::short(end.into()));
                        style::ramp_key(ui, &low, &high);
                    }
                }
            });
        }
        if let Some(founder) = colouring.family {
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("The family of #{founder}"));
                colouring.family.take_if(|_| ui.small_button("Show all").clicked());
            });
        }
    }

    fn notices_card(&mut self, context: &egui::Context, room: Rect) -> Option<Rect> {
        let (notices, now) = (&mut self.notices.0, Instant::now());
        notices.retain(|notice| notice.expires.is_none_or(|at| at > now));
        if notices.is_empty() {
            return None;
        }
        if let Some(at) = notices.iter().filter_map(|notice| notice.expires).min() {
            context.request_repaint_after(at - now);
        }
        // A listing from a world file needs even letters and long lines.
        let is_listing = |text: &str| text.contains(" | ");
        let width =
            if notices.iter().any(|notice| is_listing(&notice.text)) { 720.0 } else { 340.0 };
        style::card(context, "notices", (room, Align2::RIGHT_BOTTOM), width, |ui| {
            notices.retain(|notice| {
                if notice.expires.is_some() {
                    ui.label(&notice.text);
                    return true;
                }
                let text = RichText::new(&notice.text).color(ui.visuals().warn_fg_color);
                ui.label(if is_listing(&notice.text) { text.monospace().size(11.0) } else { text });
                !ui.small_button("Dismiss").clicked()
            });
        })
    }
}
