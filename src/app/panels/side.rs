//! The side panel's width. The editor has one of its own, since lines of code are long.

use egui::{Rect, Sense, Ui};

use super::{Tab, style};
use crate::app::preferences::Preferences;

const NARROWEST_POINTS: f32 = 340.0;
/// Of the window's width.
const WIDEST_SHARE: f32 = 0.6;
const HANDLE_POINTS: f32 = 8.0;

fn points_of(preferences: &mut Preferences, tab: Option<Tab>) -> &mut f32 {
    match tab {
        Some(Tab::Editor) => &mut preferences.editor_points,
        _ => &mut preferences.side_points,
    }
}

/// From the narrowest to the widest, or from any other width to the narrowest.
pub fn toggle_width(preferences: &mut Preferences, tab: Option<Tab>) {
    let points = points_of(preferences, tab);
    *points = if *points > NARROWEST_POINTS { NARROWEST_POINTS } else { 900.0 };
}

pub fn show(ui: &mut Ui, tab: Tab, preferences: &mut Preferences, contents: impl FnOnce(&mut Ui)) {
    if style::is_narrow(ui.ctx()) {
        let panel = egui::Panel::bottom("under").resizable(false).frame(style::panel());
        return drop(panel.exact_size((0.55 * ui.available_height()).round()).show(ui, contents));
    }
    let widest = WIDEST_SHARE * ui.available_width();
    let fitted = |points: f32| points.max(NARROWEST_POINTS).min(widest).round();
    let panel = egui::Panel::right("side").resizable(false).frame(style::panel());
    let points = points_of(preferences, Some(tab));
    let rect = panel.exact_size(fitted(*points)).show(ui, contents).response.rect;

    let edge = Rect::with_max_x(rect, rect.left() + HANDLE_POINTS);
    let handle = ui.interact(edge, egui::Id::unique("side's edge"), Sense::CLICK | Sense::DRAG);
    let is_lit = handle.hovered() || handle.dragged();
    let colour = if is_lit { style::ACCENT } else { ui.visuals().widgets.active.bg_fill };
    let grip = Rect::from_center_size(edge.center(), egui::vec2(3.0, 36.0));
    ui.ctx().layer_painter(ui.layer_id()).rect_filled(grip, 2, colour);
    if let Some(at) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
        *points = fitted(rect.right() - at.x + HANDLE_POINTS / 2.0);
        ui.ctx().request_repaint();
    } else if handle.double_clicked() {
        toggle_width(preferences, Some(tab));
    }
    handle.on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal);
}
