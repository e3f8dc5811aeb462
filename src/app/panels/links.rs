//! The selected creature's links.

use egui::{CollapsingHeader, Color32, Ui};

use super::text::title;
use super::{inspector, pedigree};
use crate::app::command::Commands;
use crate::units::grouped;
use crate::worlds::link_list::LinkList;

pub fn show(ui: &mut Ui, list: &LinkList, out: &mut Commands) {
    let heading = match list.degree {
        0 => return drop(ui.weak("No links")),
        1 => "1 link".to_owned(),
        degree => format!("{} links", grouped(degree)),
    };
    CollapsingHeader::new(heading).id_salt("links").default_open(true).show(ui, |ui| {
        egui::Grid::new("listed links").min_row_height(14.0).spacing([6.0, 2.0]).show(ui, |ui| {
            for link in &list.links {
                let (word, maker) = match link.is_source {
                    true => ("To", "This creature made the link"),
                    false => ("From", "The other made the link"),
                };
                ui.label(word).on_hover_text(maker);
                pedigree::link(ui, link.other, out);
                ui.end_row();
                for field in &list.fields {
                    ui.weak(title(&field.name));
                    inspector::value(ui, field, &link.element, Color32::GRAY);
                    ui.end_row();
                }
            }
        });
        let more = list.degree - list.links.len() as u32;
        if more > 0 {
            ui.weak(format!("and {} more", grouped(more)));
        }
    });
}
