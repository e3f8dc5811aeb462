//! A graph under its heading, with a button that opens it over the whole window.

use egui::{Align, Color32, Layout, Response, RichText, Ui};

use super::style;

/// `graph` draws it at the height that it is given, which is `height` in the panel.
pub fn graph(ui: &mut Ui, heading: &str, height: f32, graph: impl FnOnce(&mut Ui, f32)) {
    // It is open only for as long as it is shown, so it does not come back with its tab.
    let (id, pass) = (egui::Id::unique(("large graph", heading)), ui.ctx().cumulative_pass_nr());
    let was_open = ui.data(|data| data.get_temp::<u64>(id)).is_some_and(|last| last + 1 >= pass);
    ui.add_space(3.0);
    let is_opened = title(ui, heading, 14.0, |ui| enlarge_button(ui, heading));
    if !(is_opened || was_open) {
        return graph(ui, height);
    }
    ui.add_space(height);
    let modal = egui::Modal::new(egui::Id::unique("large graph"));
    let frame = style::card_frame().fill(ui.visuals().panel_fill).inner_margin(14);
    let shown = modal.frame(frame).show(ui.ctx(), |ui| {
        let size = ui.ctx().content_rect().size() - egui::vec2(80.0, 170.0);
        ui.set_width(size.x);
        if title(ui, heading, 18.0, |ui| ui.button("Close")) {
            ui.close();
        }
        graph(ui, size.y.max(height));
    });
    match shown.should_close() {
        true => ui.data_mut(|data| data.remove::<u64>(id)),
        false => drop(ui.data_mut(|data| data.insert_temp(id, pass))),
    }
}

/// Returns whether the button at its end was clicked.
fn title(ui: &mut Ui, text: &str, size: f32, button: impl FnOnce(&mut Ui) -> Response) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(RichText::new(text).size(size).color(Color32::WHITE));
        ui.with_layout(Layout::right_to_left(Align::Center), button).inner
    });
    row.inner.clicked()
}

/// It shows the four corners of a frame.
fn enlarge_button(ui: &mut Ui, heading: &str) -> Response {
    let blank = egui::Button::new("").small().min_size(egui::vec2(22.0, 17.0));
    let button = ui.add(blank.frame_when_inactive(false));
    let stroke = (1.2, ui.style().interact(&button).fg_stroke.color);
    for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
        let corner = [[2.0, 5.0], [5.0, 5.0], [5.0, 2.0]];
        let points = corner.map(|[a, b]| button.rect.center() + egui::vec2(a * x, b * y));
        ui.painter().line(points.to_vec(), stroke);
    }
    button.accessible_name(format!("Enlarge {heading}")).on_hover_text("Open it large")
}
