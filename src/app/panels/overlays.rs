//! The cards over the world: the welcome, the tools, the legend, work under way and the notices.

use std::path::PathBuf;

use egui::{Align2, Rect, RichText, Ui};
use web_time::Instant;

use super::scene::PointerState;
use super::text::{Legend, title, words};
use super::{earlier, style};
use crate::app::command::{Command, Commands};
use crate::app::notices::Notice;
use crate::engine::ancestry::Family;
use crate::engine::tool::Gesture;
use crate::engine::{Scalar, ScalarKind};
use crate::render::{Colouring, Lit, SPECIES_COLOURS};
use crate::units::grouped;
use crate::worlds::Interaction;

const THINGS_TO_TRY: [&str; 5] = [
    "Scroll to zoom, and drag to look around.",
    "Click a creature to inspect it, and double-click to follow it.",
    "Move a slider in World, or change a rule in Editor.",
    "Drag the timeline below to go back in time.",
    "Pick another world at the top left.",
];

const NOTICED_SECONDS: f64 = 0.25;

pub struct View<'a> {
    pub world: &'a str,
    pub interaction: &'a Interaction,
    pub species: &'a Legend,
    pub colouring: &'a Colouring,
    pub lit_family: Option<&'a Family>,
    pub notices: &'a [Notice],
    /// The open file, if it holds an edit that the world lacks.
    pub differing_file: Option<PathBuf>,
    /// What is being done in the background.
    pub tasks: Vec<&'a str>,
    /// The steps of a replay that are done, and all.
    pub replay: Option<(u64, u64)>,
    /// The world's step, and the one that a link or Explore has sent it to.
    pub run_ahead: Option<(u64, u64)>,
    pub earlier: earlier::View<'a>,
}

/// What is being founded, read, written or replayed, once that has taken long enough to notice.
pub fn progress(context: &egui::Context, room: Rect, view: &View<'_>) {
    let (id, now) = (egui::Id::unique("work began"), context.input(|input| input.time));
    if view.tasks.is_empty() && view.replay.or(view.run_ahead).is_none() {
        return context.data_mut(|data| data.remove::<f64>(id));
    }
    context.request_repaint_after_secs(0.1);
    let seconds = now - context.data_mut(|data| *data.get_temp_mut_or(id, now));
    if seconds < NOTICED_SECONDS {
        return;
    }
    style::card(context, "progress", (room, Align2::CENTER_CENTER), 360.0, |ui| {
        for task in &view.tasks {
            ui.horizontal(|ui| {
                ui.spinner();
                ui.label(format!("{task}: {seconds:.0} s"));
            });
        }
        if let Some((done, all)) = view.replay.or(view.run_ahead) {
            let work = if view.replay.is_some() { "Replaying" } else { "Catching up" };
            ui.label(format!("{work}: {} of {} steps", grouped(done), grouped(all)));
            style::gauge(ui, done as f32 / all.max(1) as f32, 220.0, style::ACCENT);
        }
    });
}

/// Returns whether it is still wanted.
pub fn welcome(ui: &mut Ui, view: &View<'_>, has_tips: bool, out: &mut Commands) -> bool {
    ui.label(RichText::new(title(view.world)).size(18.0).color(style::ACCENT));
    ui.label(&view.interaction.guide);
    if has_tips {
        ui.separator();
        let mut tips = THINGS_TO_TRY;
        if view.interaction.agents().is_absent {
            tips[1] = "Point at a cell to inspect it, or pick a brush below and paint.";
        }
        for tip in tips {
            ui.label(RichText::new(tip).size(12.0));
        }
    }
    !ui.horizontal_wrapped(|ui| {
        ui.button("Got it").clicked() | earlier::resume_button(ui, view.earlier, out)
    })
    .inner
}

pub fn tools(ui: &mut Ui, View { interaction, species, .. }: &View<'_>, hand: &mut PointerState) {
    if let Some(kept) = &hand.creature {
        kept.remark
            .iter()
            .for_each(|text| drop(ui.colored_label(ui.visuals().warn_fg_color, text)));
        ui.weak("Click to drop the creature in. Esc puts it away.");
    }
    if let Some(tool) = hand.tool.and_then(|index| interaction.tools.get(index)) {
        ui.weak(tool.hint);
        if tool.gesture != Gesture::Drag {
            ui.horizontal_wrapped(|ui| {
                ui.label("Brush");
                ui.add(egui::Slider::new(&mut hand.brush_points, 5.0..=250.0).show_value(false));
                for ((name, colour), index) in
                    species.0.iter().zip(0..).filter(|_| tool.gesture == Gesture::Sow)
                {
                    ui.selectable_value(
                        &mut hand.species,
                        index,
                        RichText::new(words(name)).color(*colour),
                    );
                }
                tool.field.iter().for_each(|field| brush_value(ui, field, hand));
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
        let names = interaction.tools.iter().map(|tool| tool.name.as_str());
        for (number, name) in ["Inspect"].into_iter().chain(names).enumerate() {
            let button = ui.selectable_value(&mut hand.tool, number.checked_sub(1), name);
            let button = button.on_hover_text(format!("Key {}", (number + 1) % 10));
            hand.creature.take_if(|_| button.clicked());
        }
    });
}

fn brush_value(ui: &mut Ui, field: &Scalar, hand: &mut PointerState) {
    let now = hand.value_for(field);
    let range = match &field.kind {
        ScalarKind::Label(names) => {
            for (name, index) in names.iter().zip(0..) {
                if ui.selectable_label(now == index, words(name)).clicked() {
                    hand.values.insert(field.name.clone(), name.clone());
                }
            }
            return;
        }
        ScalarKind::Float(range) => f64::from(*range.start())..=f64::from(*range.end()),
        _ => *field.whole_range().start() as f64..=*field.whole_range().end() as f64,
    };
    let is_float = matches!(field.kind, ScalarKind::Float(_));
    let mut number: f64 = field.text_of(now).parse().unwrap_or(0.0);
    let speed = ((range.end() - range.start()) / 200.0).min(0.1);
    let drag = egui::DragValue::new(&mut number).range(range).speed(speed);
    let drag = if is_float { drag } else { drag.fixed_decimals(0) };
    let label = ui.label("Value");
    if ui.add(drag).labelled_by(label.id).changed() {
        let number = if is_float { number } else { number.round() };
        hand.values.insert(field.name.clone(), number.to_string());
    }
}

pub fn legend(ui: &mut Ui, view: &View<'_>, out: &mut Commands) {
    let colouring = view.colouring;
    if let Some(field) = &colouring.field {
        ui.horizontal_wrapped(|ui| {
            ui.strong(title(field));
            let Some((_, scalar)) = view.interaction.agents().scalar(field) else {
                return drop(ui.label("related families have like colours, and the rest are grey"));
            };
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
    let lit = match colouring.lit {
        Some(Lit::Founder(id)) => Some(format!("The descendants of #{id}")),
        _ => view.lit_family.map(|family| format!("The family {}", family.name())),
    };
    if let Some(text) = lit {
        ui.horizontal_wrapped(|ui| {
            ui.label(text);
            out.on(ui.small_button("Show all"), || Command::LightFamily(None));
        });
    }
}

pub fn notices(
    context: &egui::Context,
    room: Rect,
    View { notices, differing_file, .. }: &View<'_>,
    out: &mut Commands,
) -> Option<Rect> {
    if notices.is_empty() && differing_file.is_none() {
        return None;
    }
    if let Some(at) = notices.iter().filter_map(|notice| notice.expires).min() {
        context.request_repaint_after(at.saturating_duration_since(Instant::now()));
    }
    // Text that is already set in lines, such as a listing, needs even letters and room.
    let is_listing = |text: &str| text.contains('\n');
    let width = if notices.iter().any(|notice| is_listing(&notice.text)) { 720.0 } else { 340.0 };
    style::card(context, "notices", (room, Align2::RIGHT_BOTTOM), width, |ui| {
        if let Some(path) = differing_file {
            let text = format!("This world differs from {} as it is now.", path.display());
            ui.colored_label(ui.visuals().warn_fg_color, text);
            let hint = "Takes the file in, as saving it does. A restart uses it too.";
            out.on(ui.small_button("Reload").on_hover_text(hint), || Command::Reload);
        }
        for notice in *notices {
            if notice.expires.is_some() {
                ui.label(&notice.text);
                continue;
            }
            let text = RichText::new(&notice.text).color(ui.visuals().warn_fg_color);
            ui.label(if is_listing(&notice.text) { text.monospace().size(11.0) } else { text });
            out.on(ui.small_button("Dismiss"), || Command::Dismiss(notice.text.clone()));
        }
    })
}
