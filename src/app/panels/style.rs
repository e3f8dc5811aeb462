//! Colours, frames and the small widgets that the panels share.

use egui::{Align2, Color32, CornerRadius, Frame, Margin, Rect, RichText, Stroke, Ui};

use crate::render::RAMP;

pub const ACCENT: Color32 = Color32::from_rgb(86, 180, 233);
pub const TEXT: Color32 = Color32::from_rgb(205, 213, 226);
const PANEL: Color32 = Color32::from_rgb(15, 19, 29);
const WELL: Color32 = Color32::from_rgb(8, 11, 18);
const EDGE: Color32 = Color32::from_rgb(38, 46, 64);
/// Between two cards, and between a card and the picture's edge.
pub const CARD_GAP: f32 = 10.0;
/// egui_plot asks for marks in units of this many points.
const GRID_POINTS: f32 = 4.0;
/// egui_plot drops all of an axis's labels when they are closer than their height.
const LABEL_GAP_POINTS: f64 = 14.0;

pub fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut_of(egui::Theme::Dark, |style| {
        style.spacing.button_padding = egui::vec2(8.0, 3.0);
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.window_stroke = Stroke::new(1.0, EDGE);
        visuals.selection.bg_fill = Color32::from_rgb(28, 84, 124);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = EDGE;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.inactive.fg_stroke.color = TEXT;
        let states =
            [&mut widgets.inactive, &mut widgets.open, &mut widgets.hovered, &mut widgets.active];
        for (state, lift) in states.into_iter().zip([0, 8, 18, 28]) {
            let fill = Color32::from_rgb(33 + lift, 41 + lift, 59 + lift);
            (state.bg_fill, state.weak_bg_fill) = (fill, fill);
            state.corner_radius = CornerRadius::same(4);
        }
    });
}

/// Whether the window is like a phone's, in which the side panel lies under the world.
pub fn is_narrow(context: &egui::Context) -> bool {
    context.content_rect().width() < 600.0
}

/// So many points, or as many as the window has.
pub fn dialog_width(ui: &mut Ui, points: f32) {
    ui.set_width(points.min(ui.ctx().content_rect().width() - 50.0).max(0.0));
}

pub fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 7))
}

pub fn card_frame() -> Frame {
    let frame = Frame::new().fill(PANEL.gamma_multiply(0.96)).stroke(Stroke::new(1.0, EDGE));
    frame.corner_radius(8).inner_margin(Margin::symmetric(11, 8))
}

/// A card in a corner of `room`, which it never leaves: it is at most `width` wide inside, and
/// scrolls when it is too tall. Returns what it covers, unless there is no room for it.
pub fn card(
    context: &egui::Context,
    name: &str,
    (room, corner): (Rect, Align2),
    width: f32,
    contents: impl FnOnce(&mut Ui),
) -> Option<Rect> {
    let inside = room.size() - card_frame().total_margin().sum();
    if inside.x < 80.0 || inside.y < 20.0 {
        return None;
    }
    let area = egui::Area::new(egui::Id::unique(name)).constrain(false);
    let shown = area.pivot(corner).fixed_pos(corner.pos_in_rect(&room)).show(context, |ui| {
        card_frame().show(ui, |ui| {
            ui.set_max_size(egui::vec2(width.min(inside.x), inside.y));
            // A solid bar would add to the width.
            ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
            egui::ScrollArea::vertical().min_scrolled_height(0.0).show(ui, contents);
        })
    });
    // An area is placed by its size in the last frame, and a paused window would leave it there.
    let place = corner.align_size_within_rect(shown.response.rect.size(), room);
    if place.min.distance(shown.response.rect.min) > 2.0 {
        context.request_repaint();
    }
    Some(place)
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(text).size(14.0).color(Color32::WHITE));
}

/// From linear light.
pub fn colour([red, green, blue]: [f32; 3]) -> Color32 {
    egui::Rgba::from_rgb(red, green, blue).into()
}

/// The twin of `ramp_colour` in `render/palette.wgsl`.
pub fn ramp(share: f32) -> Color32 {
    let place = (RAMP.len() as f32 - 1.001) * share.clamp(0.0, 1.0);
    let [low, high] = [0, 1].map(|next| glam::Vec3::from(RAMP[place as usize + next]));
    colour(low.lerp(high, place.fract()).to_array())
}

/// The ramp between its two end labels.
pub fn ramp_key(ui: &mut Ui, low: &str, high: &str) {
    const SLICES: u8 = 32;
    ui.label(low);
    let (rect, _) = ui.allocate_exact_size(egui::vec2(128.0, 10.0), egui::Sense::hover());
    for slice in 0..SLICES {
        let [from, to] = [slice, slice + 1].map(|edge| f32::from(edge) / f32::from(SLICES));
        let part = Rect::from_min_max(rect.lerp_inside([from, 0.0]), rect.lerp_inside([to, 1.0]));
        ui.painter().rect_filled(part, 0, ramp(from.midpoint(to)));
    }
    ui.label(high);
}

pub fn dot(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(10.0), egui::Sense::hover());
    ui.painter().circle_filled(rect.center(), 4.5, colour);
}

/// A row of coloured names, which wraps between them.
pub fn key(ui: &mut Ui, entries: impl IntoIterator<Item = (Color32, String)>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(10.0, 0.0);
        for (colour, name) in entries {
            let text = RichText::new(name).size(12.0).color(colour);
            ui.add(egui::Label::new(text).wrap_mode(egui::TextWrapMode::Extend));
        }
    });
}

/// A thin bar, filled to `share`.
pub fn gauge(ui: &mut Ui, share: f32, width: f32, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(width, 6.0), egui::Sense::hover());
    ui.painter().rect_filled(rect, 3, EDGE);
    let filled = rect.with_max_x(rect.left() + width * share.clamp(0.0, 1.0));
    ui.painter().rect_filled(filled, 3, colour);
}

/// A number in few characters, for an axis: 0.25, 12.5, 980, 1.2k, 35M, 2e-7.
pub fn short(value: f64) -> String {
    let (scaled, suffix) = match value.abs() {
        1e6..1e12 => (value / 1e6, "M"),
        1e3..1e6 => (value / 1e3, "k"),
        _ => (value, ""),
    };
    figure(scaled) + suffix
}

/// A field, a mean or a measure, with five digits at any size.
pub fn figure(value: impl Into<f64>) -> String {
    crate::units::significant(value.into(), 5)
}

/// A difference between two of those, with its sign.
pub fn change(value: impl Into<f64>) -> String {
    let value = value.into();
    format!("{}{}", if value < 0.0 { "" } else { "+" }, crate::units::significant(value, 2))
}

/// The multiples of `step_size` between `from` and `to`, of which there are few.
pub fn marks((from, to): (f64, f64), step_size: f64) -> Vec<egui_plot::GridMark> {
    let values = (0..8).map(|index| ((from / step_size).ceil() + f64::from(index)) * step_size);
    let mark = |value| egui_plot::GridMark { value, step_size };
    values.filter(|value| *value <= to).map(mark).collect()
}

/// At most five round marks, with room for their labels.
fn round_marks(input: egui_plot::GridInput) -> Vec<egui_plot::GridMark> {
    let per_point = input.base_step_size / f64::from(GRID_POINTS);
    let span = input.bounds.1 - input.bounds.0;
    let least = (span / 5.0).max(LABEL_GAP_POINTS * per_point);
    let unit = 10f64.powf(least.log10().floor());
    // Fours are for where fives could leave a single mark.
    let steps = [1.0, 2.0, if 10.0 * unit > span { 4.0 } else { 5.0 }, 5.0];
    let step = steps.into_iter().find(|step| step * unit >= least).unwrap_or(10.0);
    marks(input.bounds, step * unit)
}

/// A plot that only shows, so that the wheel goes on scrolling its panel.
pub fn plot<'a>(name: &str, height: f32) -> egui_plot::Plot<'a> {
    let plot = egui_plot::Plot::new(name).height(height).allow_zoom(false).allow_scroll(false);
    (plot.allow_drag(false).allow_boxed_zoom(false).allow_axis_zoom_drag(false))
        .grid_color(EDGE)
        .grid_spacing(GRID_POINTS..=40.0)
        .x_grid_spacer(round_marks)
        .y_grid_spacer(round_marks)
        .custom_y_axes(vec![
            (egui_plot::AxisHints::new_y().formatter(|mark, _| short(mark.value)))
                .label_spacing(8.0..=10.0)
                .tick_label_font(egui::FontId::proportional(11.0))
                .min_thickness(34.0),
        ])
        .label_formatter(|hover| match hover {
            egui_plot::HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}: {}", short(position.y)))
            }
            _ => None,
        })
}
