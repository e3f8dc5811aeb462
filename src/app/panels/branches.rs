//! Two branches side by side: their halves of the picture, their captions, and their lines in graphs.
//!
//! A species keeps its colour in both. So the present branch is told by solid lines, and the other by
//! dashed ones.

use egui::{Align2, Color32, Context, Rect, RichText, Shape, Stroke, Ui, vec2};
use egui_plot::{Line, LineStyle, PlotUi, VLine};

use super::style::{self, CARD_GAP};
use super::text::{describe, seconds, time_at};
use crate::app::command::{Command, Commands};
use crate::scenario::Event;
use crate::simulation::History;
use crate::units::grouped;

/// The colour of a change, wherever one is marked.
pub const CHANGE: Color32 = Color32::from_rgb(240, 200, 80);
const DASH_POINTS: f32 = 4.0;
const DASHED: LineStyle = LineStyle::Dashed { length: DASH_POINTS };
/// Between the two pictures.
const SEAM_POINTS: f32 = 2.0;
/// In each graph, of each branch.
const MAX_MARKS: usize = 20;

pub struct Side<'a> {
    pub name: String,
    /// Since the two parted.
    pub changes: &'a [Event],
    pub population: Option<u32>,
    /// Why it takes no more steps.
    pub ending: Option<String>,
}

pub struct Compared<'a> {
    /// That of the other branch.
    pub number: u32,
    /// The present branch, and the other.
    pub sides: [Side<'a>; 2],
    /// The other's.
    pub history: &'a History,
    /// Whether the other is the control of the Lab's experiment.
    pub is_control: bool,
}

/// In a few words.
pub fn summary(changes: &[Event]) -> String {
    let Some(first) = changes.first() else { return "no change".to_owned() };
    let more =
        if changes.len() > 1 { format!(", and {} more", changes.len() - 1) } else { "".into() };
    format!("{} at {}{more}", describe(&first.change), time_at(first.step))
}

/// The places of the two pictures, which have one size in whole pixels.
pub fn halves(scene: Rect, pixels_per_point: f32) -> [Rect; 2] {
    let whole = |points: f32| (points * pixels_per_point).floor() / pixels_per_point;
    let is_tall = scene.height() > 1.2 * scene.width();
    let along = if is_tall { egui::Vec2::DOWN } else { egui::Vec2::RIGHT };
    let length = whole((scene.size().dot(along) - SEAM_POINTS).max(2.0) / 2.0);
    let first =
        Rect::from_min_size(scene.min, scene.size() + along * (length - scene.size().dot(along)));
    [first, first.translate(along * (length + whole(SEAM_POINTS)))]
}

/// A short piece of a branch's line, and its name.
fn name(ui: &mut Ui, name: &str, is_other: bool) {
    let (rect, _) = ui.allocate_exact_size(vec2(20.0, 10.0), egui::Sense::hover());
    let (ends, stroke) = ([rect.left_center(), rect.right_center()], Stroke::new(2.0, style::TEXT));
    match is_other {
        true => ui.painter().extend(Shape::dashed_line(&ends, stroke, DASH_POINTS, DASH_POINTS)),
        false => drop(ui.painter().line_segment(ends, stroke)),
    }
    ui.label(RichText::new(name).color(Color32::WHITE));
}

impl Compared<'_> {
    /// A card at the top of each picture. Returns how far down those at the top of `room` reach.
    pub fn captions(&self, context: &Context, halves: [Rect; 2], out: &mut Commands) -> f32 {
        let mut bottom = halves[0].top();
        for ((side, half), is_other) in self.sides.iter().zip(halves).zip([false, true]) {
            let place = (half.shrink(CARD_GAP), Align2::LEFT_TOP);
            let id = if is_other { "other branch" } else { "present branch" };
            let card = style::card(context, id, place, 420.0, |ui| {
                ui.horizontal_wrapped(|ui| {
                    name(ui, &side.name, is_other);
                    side.population.iter().for_each(|it| drop(ui.label(grouped(*it) + " alive")));
                    if is_other {
                        let swap = ui.small_button("Swap");
                        let hint = "Tools, sliders, saving and video act on the first picture";
                        out.on(swap.on_hover_text(hint), || Command::Switch(self.number));
                        let close = ui.small_button("Close").on_hover_text("Show one branch");
                        out.on(close, || Command::Compare(None));
                    }
                });
                let colour = if side.changes.is_empty() { style::TEXT } else { CHANGE };
                ui.label(RichText::new(summary(side.changes)).size(12.0).color(colour));
                if let Some(ending) = &side.ending {
                    ui.colored_label(ui.visuals().warn_fg_color, ending);
                }
            });
            let at_top = card.filter(|_| half.top() == halves[0].top());
            bottom = at_top.map_or(bottom, |card| bottom.max(card.bottom()));
        }
        bottom
    }

    /// Says which line is whose.
    pub fn key(&self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            name(ui, &self.sides[0].name, false);
            ui.add_space(6.0);
            name(ui, &self.sides[1].name, true);
            ui.add_space(6.0);
            ui.colored_label(CHANGE, "| a change");
            ui.weak(format!("Figures are of {}", self.sides[0].name));
        });
    }

    /// Marks the changes of both in a graph over time.
    pub fn mark_changes(&self, plot: &mut PlotUi<'_>) {
        for (side, style) in self.sides.iter().zip([LineStyle::Solid, DASHED]) {
            for event in side.changes.iter().take(MAX_MARKS) {
                let mark = VLine::new("", seconds(event.step)).color(CHANGE.gamma_multiply(0.7));
                plot.vline(mark.style(style).allow_hover(false));
            }
        }
    }

    /// The other branch's line for what has this `name` and `colour`.
    pub fn line<'a>(&self, name: &str, colour: Color32, points: Vec<[f64; 2]>) -> Line<'a> {
        let name = format!("{name} in {}", self.sides[1].name);
        Line::new(name, points).color(colour.gamma_multiply(0.8)).width(1.3).style(DASHED)
    }
}
