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
        self.progress_card(context, room);
        if self.panels.are_hidden {
            self.session.minimap.place = None;
            self.notices_card(context, room);
            return;
        }
        let (session, viewport) = (&mut self.session, self.picture.1.as_vec2());
        let minimap = session.minimap.interface(context, room, &mut session.camera, viewport);
        session.follows &= minimap.as_ref().is_none_or(|map| map.interact_pointer_pos().is_none());
        let beside =
            minimap.as_ref().map_or(room, |map| room.with_max_x(map.rect.left() - CARD_GAP));
        room.max.y = minimap.map_or(room.max.y, |map| map.rect.top() - CARD_GAP);
        if !self.session.interaction().tools.is_empty() {
            let place = (beside, Align2::LEFT_BOTTOM);
            let tools = style::card(context, "tools", place, 900.0, |ui| self.tools(ui));
            room.max.y = tools.map_or(room.max.y, |card| room.max.y.min(card.top() - CARD_GAP));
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

    /// What is being founded, read or written, once that has taken long enough to notice.
    fn progress_card(&mut self, context: &egui::Context, room: Rect) {
        let tasks: Vec<_> = self.groundwork.task().into_iter().chain(self.jobs.tasks()).collect();
        if !tasks.is_empty() {
            context.request_repaint_after_secs(0.1);
        }
        if tasks.iter().all(|task| task.seconds() < 0.2) {
            return;
        }
        style::card(context, "progress", (room, Align2::CENTER_CENTER), 360.0, |ui| {
            for task in tasks {
                ui.horizontal(|ui| {
                    ui.spinner();
                    ui.label(format!("{}: {:.0} s", task.name(), task.seconds()));
                });
            }
        });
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
                    let species = 0..session.history.latest.species.len();
                    for index in species.filter(|_| tool.gesture == Gesture::Sow) {
                        let colour = style::colour(session.species_colour(index));
                        let name =
                            RichText::new(super::words(session.species_name(index))).color(colour);
                        ui.selectable_value(&mut hand.species, index as u32, name);
                    }
                    if let Gesture::Paint(paints) = tool.gesture {
                        hand.paint %= paints.len() as u32;
                        for (paint, index) in paints.iter().zip(0..) {
                            ui.selectable_value(&mut hand.paint, index, *paint);
                        }
                    }
                });
            }
        }
        ui.horizontal_wrapped(|ui| {
            let names = interaction.tools.iter().map(|tool| tool.name);
            for (number, name) in ["Inspect"].into_iter().chain(names).enumerate() {
                let button = ui.selectable_value(&mut hand.tool, number.checked_sub(1), name);
                button.on_hover_text(format!("Key {}", (number + 1) % 10));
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
