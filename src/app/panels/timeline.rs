//! The timeline under the world, with marks for events and extinctions, and a lane for each other
//! branch.

use egui::{Align, Align2, Button, Color32, Layout, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};

use super::branches::{CHANGE, summary};
use super::style;
use super::text::{Legend, describe, time_at};
use crate::app::branches::{Branches, Lane, name_of};
use crate::app::command::{Action, Command, Commands};
use crate::scenario::{Event, Events};
use crate::simulation::Census;
use crate::units::grouped;

/// The panel's height without lanes.
pub const POINTS: f32 = 36.0;
/// How near a mark the pointer must be to be told of it.
const MARK_POINTS: f32 = 4.0;
const LANE_POINTS: f32 = 22.0;
/// With more, they scroll.
const SHOWN_LANES: f32 = 3.5;
/// The widths of what is left and right of the tracks, so that those line up.
const MARGIN_POINTS: [f32; 2] = [68.0, 150.0];
const LANE: Color32 = Color32::from_rgb(112, 124, 148);

pub struct View<'a> {
    /// The first step that can be reached, and the furthest that has been.
    pub span: [u64; 2],
    pub step: u64,
    pub events: &'a Events,
    pub branches: &'a Branches,
    /// The branch that plays beside the present one.
    pub compared: Option<u32>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub extinctions: &'a [(u64, String)],
    pub census: &'a Census,
    pub species: &'a Legend,
}

impl View<'_> {
    /// The last step on the tracks.
    fn last(&self) -> u64 {
        let ends = self.branches.lanes.iter().map(|lane| lane.span[1]);
        ends.chain(self.events.all().last().map(|event| event.step)).fold(self.span[1], u64::max)
    }

    fn x_of(&self, step: u64, rail: Rect) -> f32 {
        let [done, all] = [step, self.last()].map(|step| step.saturating_sub(self.span[0]) as f64);
        rail.left() + rail.width() * (done / all.max(1.0)) as f32
    }
}

/// The panel's height.
pub fn points(view: &View<'_>) -> f32 {
    match view.branches.lanes.len() {
        0 => POINTS,
        lanes => POINTS + 5.0 + LANE_POINTS * (lanes as f32).min(SHOWN_LANES),
    }
}

pub fn show(ui: &mut Ui, view: &View<'_>, out: &mut Commands) {
    let (whole, has_lanes) = (ui.max_rect(), !view.branches.lanes.is_empty());
    let row = ui.horizontal(|ui| {
        out.on_click(
            ui.add_enabled(view.step > view.span[0], Button::new("Back")),
            Action::StepBack,
        );
        if has_lanes {
            let name = RichText::new(name_of(view.branches.present)).color(style::ACCENT);
            ui.label(name).on_hover_text("The branch that the world is on");
            ui.add_space((whole.left() + MARGIN_POINTS[0] - ui.cursor().left()).max(0.0));
        }
        let rest = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            out.on_click(ui.add_enabled(view.can_redo, Button::new("Redo")), Action::Redo);
            out.on_click(ui.add_enabled(view.can_undo, Button::new("Undo")), Action::Undo);
            if has_lanes {
                ui.add_space((ui.cursor().right() - whole.right() + MARGIN_POINTS[1]).max(0.0));
            }
            track(ui, view, out)
        });
        rest.inner
    });
    if has_lanes {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
        egui::ScrollArea::vertical().min_scrolled_height(0.0).show(ui, |ui| {
            view.branches.lanes.iter().for_each(|it| lane(ui, it, row.inner, view, out));
        });
    }
}

/// Another branch, under the present one's `rail`.
fn lane(ui: &mut Ui, lane: &Lane, rail: Rect, view: &View<'_>, out: &mut Commands) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), LANE_POINTS), Sense::hover());
    let (name, is_compared) = (name_of(lane.number), view.compared == Some(lane.number));
    let (y, colour) = (row.bottom() - 7.0, if is_compared { style::TEXT } else { LANE });
    let [from, to] = lane.span.map(|step| view.x_of(step, rail));
    let painter = ui.painter_at(row);
    let bend = (to - from).clamp(0.0, 8.0);
    let way = vec![pos2(from, row.top()), pos2(from, y - bend), pos2(from + bend, y), pos2(to, y)];
    painter.line(way, Stroke::new(2.0, colour));
    for event in &lane.changes {
        painter.vline(view.x_of(event.step, rail), y - 5.0..=y + 4.0, Stroke::new(1.5, CHANGE));
    }
    let now = view.x_of(view.step, rail);
    if is_compared && now >= from {
        painter.circle_filled(pos2(now, y), 4.0, colour);
    }
    let font = egui::FontId::proportional(11.0);
    painter.text(
        pos2(rail.left() - 19.0, y - 4.0),
        Align2::RIGHT_CENTER,
        &name,
        font.clone(),
        colour,
    );
    // On the side of the fork that has more room.
    let (place, anchor, room) = match from - rail.left() > rail.right() - from {
        true => (pos2(from - 8.0, y + 3.0), Align2::RIGHT_BOTTOM, row.with_min_x(rail.left())),
        false => (pos2(from + 12.0, y - 2.0), Align2::LEFT_BOTTOM, row.with_max_x(rail.right())),
    };
    ui.painter_at(room).text(place, anchor, summary(&lane.changes), font, colour);

    let buttons = egui::UiBuilder::new().max_rect(row).id_salt(lane.number);
    let ui = &mut ui.new_child(buttons.layout(Layout::right_to_left(Align::Center)));
    let switch = ui.small_button("Switch").accessible_name(format!("Switch to {name}"));
    out.on(switch.on_hover_text(format!("Go on in branch {name}")), || {
        Command::Switch(lane.number)
    });
    let compare = ui.add(Button::new("Compare").small().selected(is_compared));
    let compare = compare.accessible_name(format!("Compare with {name}"));
    out.on(compare.on_hover_text("Play both side by side, from where they part (I)"), || {
        Command::Compare((!is_compared).then_some(lane.number))
    });
}

/// Returns where its rail is.
fn track(ui: &mut Ui, view: &View<'_>, out: &mut Commands) -> Rect {
    let ([first, reached], last) = (view.span, view.last());
    let size = egui::vec2(ui.available_width().max(20.0), 20.0);
    let (response, painter) = ui.allocate_painter(size, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::slider(true, view.step as f64, "Timeline"));
    let (rail, steps) = (response.rect.shrink2(egui::vec2(8.0, 8.0)), (last - first).max(1) as f64);
    let x_of = |step: u64| view.x_of(step, rail);
    let step_at = |x: f32| {
        (first
            + (f64::from(((x - rail.left()) / rail.width()).clamp(0.0, 1.0)) * steps).round()
                as u64)
            .min(last)
    };

    painter.rect_filled(rail, 2, ui.visuals().extreme_bg_color);
    painter.rect_filled(rail.with_max_x(x_of(reached)), 2, Color32::from_gray(80));
    painter.rect_filled(rail.with_max_x(x_of(view.step)), 2, ui.visuals().selection.bg_fill);
    // A drag is one mark, with a tail for as long as it lasted. A file may have hundreds to a point.
    let mut marked = f32::MIN;
    let is_one_drag = |a: &Event, b: &Event| a.gesture.is_some() && a.gesture == b.gesture;
    for drag in view.events.all().chunk_by(is_one_drag) {
        let [from, to] = [0, drag.len() - 1].map(|place| x_of(drag[place].step));
        if from >= marked + 1.0 {
            painter.vline(from, rail.top() - 7.0..=rail.bottom(), Stroke::new(1.5, CHANGE));
            marked = from;
        }
        if to > from {
            painter.hline(from..=to, rail.top() - 6.0, Stroke::new(2.0, CHANGE));
        }
    }
    let extinctions =
        view.extinctions.iter().filter(|(step, _)| *step >= first).map(|(step, name)| {
            (*step, view.census.species.iter().take_while(|species| species.name != *name).count())
        });
    for (step, species) in extinctions.clone() {
        let cross =
            Rect::from_center_size(pos2(x_of(step), rail.bottom() + 4.0), egui::Vec2::splat(6.0));
        let stroke = Stroke::new(1.8, view.species.colour(species));
        painter.line_segment([cross.left_top(), cross.right_bottom()], stroke);
        painter.line_segment([cross.left_bottom(), cross.right_top()], stroke);
    }
    painter.circle(
        pos2(x_of(view.step), rail.center().y),
        6.0,
        style::ACCENT,
        Stroke::new(1.0, Color32::BLACK),
    );

    let has_moved = response.clicked() || response.drag_started() || response.drag_delta().x != 0.0;
    if let Some(at) = response.interact_pointer_pos().filter(|_| has_moved) {
        out.push(Command::Seek(step_at(at.x)));
    }
    let Some(at) = response.hover_pos() else { return rail };
    let is_near = |step: u64| (x_of(step) - at.x).abs() < MARK_POINTS;
    // Above the track, so that it hides no mark.
    let mut tooltip = egui::Tooltip::for_enabled(&response);
    tooltip.popup =
        tooltip.popup.anchor(pos2(at.x, response.rect.top() - 6.0)).align(egui::RectAlign::TOP);
    tooltip.show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.label(format!("{}, step {}", time_at(step_at(at.x)), grouped(step_at(at.x))));
        if let Some(event) = view.events.all().iter().rfind(|event| is_near(event.step)) {
            ui.colored_label(
                CHANGE,
                format!("At step {}: {}", grouped(event.step), describe(&event.change)),
            );
        }
        for (_, species) in extinctions.filter(|(step, _)| is_near(*step)).take(8) {
            ui.colored_label(
                view.species.colour(species),
                format!("{} died out", view.species.title(species)),
            );
        }
    });
    rail
}
