//! The families: their shares over time, their tree, and one of them against its parent.

use std::collections::HashMap;

use egui::{Button, Color32, RichText, Sense, Stroke, Ui, pos2};

use super::muller::{Muller, Shading};
use super::text::{percent, time_at, title, words};
use super::time_axis::TimeAxis;
use super::{large, pedigree, style};
use crate::app::command::{Command, Commands};
use crate::engine::Population;
use crate::engine::ancestry::Family;
use crate::engine::census::range_of;
use crate::render::FAMILY;
use crate::simulation::{Census, History};
use crate::units::grouped;

const ROW_POINTS: f32 = 16.0;
/// Beside the tree, for a name and a share.
const NAME_POINTS: f32 = 128.0;

pub struct View<'a> {
    pub history: &'a History,
    pub census: &'a Census,
    pub agents: &'a Population,
    pub lit: Option<u64>,
    pub has_tree: bool,
    pub colour_field: Option<&'a str>,
}

impl View<'_> {
    /// The living of each family that has any, with those of the families that came from it.
    fn sizes(&self) -> HashMap<u64, u64> {
        let mut sizes = HashMap::new();
        for living in &self.census.families {
            for family in self.history.line_of(living.id) {
                *sizes.entry(family.id).or_default() += u64::from(living.population);
            }
        }
        sizes
    }

    /// The gene means of a family's living, with those of the families that came from it but
    /// `without`. If there are none, they are as it was last seen.
    fn genes(&self, family: &Family, without: Option<u64>) -> Vec<f32> {
        let is_within = |living: &&Family| {
            let mut line = self.history.line_of(living.id).map(|above| above.id);
            line.find(|id| *id == family.id || Some(*id) == without) == Some(family.id)
        };
        let members = || self.census.families.iter().filter(is_within);
        let count: f32 = members().map(|living| living.population as f32).sum();
        let share = |living: &Family, gene| {
            living.genes.get(gene).map(|mean| mean * living.population as f32 / count)
        };
        let mean = |(gene, last): (usize, &f32)| {
            members().filter_map(|living| share(living, gene)).reduce(|a, b| a + b).unwrap_or(*last)
        };
        family.genes.iter().enumerate().map(mean).collect()
    }

    /// The gene that the creatures are coloured by, if they are.
    fn shading(&self) -> Option<Shading> {
        let genes = self.agents.scalars().map(|(_, scalar)| scalar).filter(|scalar| scalar.is_gene);
        let (index, gene) =
            genes.enumerate().find(|(_, gene)| Some(&*gene.name) == self.colour_field)?;
        Some(Shading { index, range: range_of(gene) })
    }

    fn share(&self, size: u64) -> String {
        percent(size as f64 / f64::from(self.census.population.max(1)))
    }
}

#[derive(Default)]
pub struct FamiliesTab {
    muller: Muller,
}

impl FamiliesTab {
    pub fn show(&mut self, ui: &mut Ui, axis: &mut TimeAxis, view: &View<'_>, out: &mut Commands) {
        if !view.has_tree {
            ui.label(match view.agents.scalar("parent") {
                Some(_) => "The GPU has no room for a family tree at this population.",
                None => "Nobody breeds in this world, so it has no families.",
            });
            return;
        }
        ui.horizontal_wrapped(|ui| {
            axis.buttons(ui, view.history, view.census.step, None);
            ui.menu_button("Colour", |ui| {
                let genes = view.agents.scalars().filter(|(_, scalar)| scalar.is_gene);
                for field in [FAMILY].into_iter().chain(genes.map(|(_, gene)| &*gene.name)) {
                    let is_on = view.colour_field == Some(field);
                    let choice =
                        ui.add(Button::new(format!("By {}", words(field))).selected(is_on));
                    out.on(choice, || Command::ColourBy((!is_on).then(|| field.to_owned())));
                }
            });
            pedigree::find_menu(ui, true, out);
        });
        large::graph(ui, "Share of the living", 170.0, |ui, height| {
            self.muller.show(ui, axis, view.history, (view.lit, view.shading()), height, out)
        });
        if let Some((Shading { range: [low, high], .. }, gene)) =
            view.shading().zip(view.colour_field)
        {
            let low = format!("Mean {} {}", words(gene), style::short(low.into()));
            ui.horizontal(|ui| style::ramp_key(ui, &low, &style::short(high.into())));
        }
        let sizes = view.sizes();
        if let Some(family) = view.lit.and_then(|id| view.history.families.get(&id)) {
            details(ui, view, family, sizes.get(&family.id).copied().unwrap_or(0), out);
        }
        style::heading(ui, "Living families, largest first");
        if sizes.is_empty() {
            ui.weak("A family appears when at least 8 of the living share an ancestor.");
        }
        tree(ui, view, &sizes, out);
    }
}

fn details(ui: &mut Ui, view: &View<'_>, family: &Family, size: u64, out: &mut Commands) {
    let (colour, parent) = (style::colour(family.colour()), view.history.line_of(family.id).nth(1));
    let inherited = parent.map(|parent| view.genes(parent, Some(family.id)));
    ui.add_space(5.0);
    ui.horizontal_wrapped(|ui| {
        style::dot(ui, colour);
        ui.label(RichText::new(family.name()).size(14.0).color(Color32::WHITE));
        ui.label(match size {
            0 => "has nobody alive".to_owned(),
            _ => format!("{} alive, {}", grouped(size), view.share(size)),
        });
    });
    ui.horizontal_wrapped(|ui| {
        ui.weak("Arose at");
        out.on(ui.link(time_at(family.founded)).on_hover_text("Go to that time"), || {
            Command::Seek(family.founded)
        });
        ui.weak(if parent.is_some() { "within" } else { "among the descendants of one founder" });
        if let Some(parent) = parent {
            out.on(ui.link(parent.name()), || Command::LightFamily(Some(parent.id)));
        }
    });
    let genes = view.agents.scalars().map(|(_, scalar)| scalar).filter(|scalar| scalar.is_gene);
    egui::Grid::new("family genes").min_row_height(14.0).spacing([8.0, 2.0]).show(ui, |ui| {
        for (index, (gene, mean)) in genes.zip(view.genes(family, None)).enumerate() {
            let [low, high] = range_of(gene);
            ui.weak(title(&gene.name));
            style::gauge(ui, (mean - low) / (high - low), 70.0, colour);
            ui.label(style::figure(mean));
            let (other, whose) = match &inherited {
                Some(genes) => (genes.get(index).copied(), "its parent"),
                None => (view.census.gene_mean(&gene.name).map(|mean| mean as f32), "all"),
            };
            other.iter().for_each(|other| {
                drop(ui.label(format!("{} vs {whose}", style::change(mean - other))))
            });
            ui.end_row();
        }
    });
    let follow = ui.add_enabled(size > 0, Button::new("Follow a member"));
    out.on(follow, || Command::FollowFamily(family.id));
}

/// Each family with members of its own or with a fork, and the row of the nearest such above it.
fn rows<'a>(view: &View<'a>, sizes: &HashMap<u64, u64>) -> Vec<(&'a Family, Option<usize>)> {
    let mut children: HashMap<Option<u64>, Vec<&Family>> = HashMap::new();
    for family in sizes.keys().filter_map(|id| view.history.families.get(id)) {
        children.entry(family.parent).or_default().push(family);
    }
    children
        .values_mut()
        .for_each(|below| below.sort_by_key(|family| (sizes[&family.id], family.id)));
    let mut stack: Vec<_> =
        children.remove(&None).into_iter().flatten().map(|root| (root, None)).collect();
    let mut rows = Vec::new();
    while let Some((family, mut above)) = stack.pop() {
        let below = children.remove(&Some(family.id)).unwrap_or_default();
        if !matches!(below[..], [only] if sizes[&only.id] == sizes[&family.id]) {
            rows.push((family, above));
            above = Some(rows.len() - 1);
        }
        stack.extend(below.into_iter().map(|child| (child, above)));
    }
    rows
}

/// A line runs from a family's founding to now, and hangs from that of its parent.
fn tree(ui: &mut Ui, view: &View<'_>, sizes: &HashMap<u64, u64>, out: &mut Commands) {
    let rows = rows(view, sizes);
    let first = rows.iter().map(|(family, _)| family.founded).min().unwrap_or(0);
    let span = view.census.step.saturating_sub(first).max(1) as f32;
    let mut heights = Vec::new();
    ui.spacing_mut().item_spacing.y = 0.0;
    for (family, above) in rows {
        let (rect, row) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), ROW_POINTS), Sense::CLICK);
        let (size, is_lit) = (sizes[&family.id], view.lit == Some(family.id));
        let text = format!("{} {}", family.name(), view.share(size));
        row.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &text));
        if is_lit || row.hovered() {
            let visuals = ui.visuals();
            ui.painter().rect_filled(
                rect,
                3,
                if is_lit { visuals.selection.bg_fill } else { visuals.widgets.inactive.bg_fill },
            );
        }
        let (y, end) = (rect.center().y, rect.right() - NAME_POINTS);
        let start = egui::lerp(
            rect.left() + 3.0..=end - 6.0,
            ((family.founded - first) as f32 / span).min(1.0),
        );
        let (colour, share) = (
            Shading::colour(view.shading(), family),
            size as f32 / view.census.population.max(1) as f32,
        );
        if let Some(above) = above {
            ui.painter().vline(
                start,
                heights[above]..=y,
                Stroke::new(1.0, colour.gamma_multiply(0.7)),
            );
        }
        ui.painter().hline(start..=end, y, Stroke::new(1.5 + 9.0 * share.sqrt(), colour));
        ui.painter().text(
            pos2(end + 6.0, y),
            egui::Align2::LEFT_CENTER,
            text,
            egui::FontId::proportional(12.0),
            style::TEXT,
        );
        heights.push(y);
        let hint = format!(
            "{} alive, with the families that came from it. It arose at {}.",
            grouped(size),
            time_at(family.founded)
        );
        out.on(row.on_hover_text(hint), || Command::LightFamily((!is_lit).then_some(family.id)));
    }
}
