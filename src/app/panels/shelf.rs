//! The Shelf tab: the creatures that have been kept.

use egui::{Button, CornerRadius, Sense, Ui};

use super::style;
use super::textures::Textures;
use crate::app::command::{Command, Commands};
use crate::app::shelf::{Order, Shelf, Specimen};
use crate::app::store::Store;

const PICTURE_POINTS: f32 = 84.0;

pub struct View<'a> {
    pub shelf: &'a Shelf,
    pub store: &'a Store,
    pub world: &'a str,
    pub has_selection: bool,
}

pub fn show(ui: &mut Ui, view: &View<'_>, textures: &mut Textures, out: &mut Commands) {
    ui.horizontal_wrapped(|ui| {
        let keep = ui.add_enabled(view.has_selection, Button::new("Keep the selected creature"));
        let keep = keep.on_disabled_hover_text("Click a creature first");
        out.on(keep, || Command::Shelf(Order::Keep));
        if let Some((removed, _)) = &view.shelf.removed {
            let back = ui.button("Put back").on_hover_text(&removed.name);
            out.on(back, || Command::Shelf(Order::PutBack));
        }
    });
    let (own, others): (Vec<_>, Vec<_>) =
        view.shelf.specimens.iter().partition(|(_, specimen)| specimen.world == view.world);
    ui.weak(match own.is_empty() {
        true => "Click a creature and keep it, and you can drop it into any run of its world.",
        false => "Click a picture, and then the places in the world where you want that creature.",
    });
    own.iter().for_each(|(key, specimen)| row(ui, view, key, specimen, textures, out));
    if !others.is_empty() {
        style::heading(ui, "From other worlds");
    }
    others.iter().for_each(|(key, specimen)| row(ui, view, key, specimen, textures, out));
}

fn row(
    ui: &mut Ui,
    view: &View<'_>,
    key: &str,
    specimen: &Specimen,
    textures: &mut Textures,
    out: &mut Commands,
) {
    let size = egui::vec2(ui.available_width(), PICTURE_POINTS);
    let (_, rect) = ui.allocate_space(size);
    // A row beyond the edge is laid out too, so that the keyboard can reach it.
    if !ui.is_rect_visible(rect.expand(2.0 * PICTURE_POINTS)) {
        return;
    }
    let row = egui::UiBuilder::new().id_salt(key).max_rect(rect);
    let ui = &mut ui.new_child(row.layout(egui::Layout::left_to_right(egui::Align::Min)));
    let (place, picture) =
        ui.allocate_exact_size(egui::Vec2::splat(PICTURE_POINTS), Sense::click());
    let name = || format!("Take {}", specimen.name);
    picture.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, name()));
    textures.paint(ui, (place, CornerRadius::same(6)), key, view.store.picture(key));
    let edge = match picture.hovered() || picture.has_focus() {
        true => egui::Stroke::new(2.0, style::ACCENT),
        false => ui.visuals().window_stroke,
    };
    ui.painter().rect_stroke(place, 6, edge, egui::StrokeKind::Inside);
    if picture.gained_focus() {
        ui.scroll_to_rect(rect, None);
    }
    out.on(picture, || Command::Shelf(Order::Take(key.to_owned())));
    ui.vertical(|ui| {
        let mut name = specimen.name.clone();
        let field =
            egui::TextEdit::singleline(&mut name).char_limit(60).desired_width(f32::INFINITY);
        if ui.add(field).accessible_name("Its name").changed() {
            out.push(Command::Shelf(Order::Rename(key.to_owned(), name)));
        }
        ui.add(egui::Label::new(egui::RichText::new(&specimen.origin).weak()).truncate());
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            let buttons: [(_, _, fn(_) -> _); 3] = [
                ("Drop in", "A copy, into the middle of the picture", Order::Drop),
                ("To a file", "As CSV, which any window opens", Order::Save),
                ("Remove", "From the shelf", Order::Remove),
            ];
            for (text, hint, order) in buttons {
                out.on(ui.button(text).on_hover_text(hint), || {
                    Command::Shelf(order(key.to_owned()))
                });
            }
        });
    });
}
