//! The Muller plot: each family's share of the living over time, with those that came from it
//! inside its band.

use std::collections::HashMap;

use egui::{Color32, Mesh, Ui};
use egui_plot::{PlotPoint, PlotTransform};

use super::style;
use super::text::{percent, seconds, stopwatch};
use super::time_axis::TimeAxis;
use crate::app::command::{Command, Commands};
use crate::engine::ancestry::Family;
use crate::simulation::{History, Sample};

/// The most samples that are drawn.
const COLUMNS: usize = 150;

/// A family's own members lie half below its offspring and half above, so it has two bands. Gives
/// each family the places of those, from the bottom.
fn band_order(history: &History) -> HashMap<u64, [u32; 2]> {
    let mut children: HashMap<Option<u64>, Vec<_>> = HashMap::new();
    for family in history.families.values() {
        children.entry(family.parent).or_default().push((family.founded, family.id));
    }
    let mut below = |parent| {
        let mut below = children.remove(&parent).unwrap_or_default();
        below.sort_unstable();
        below.into_iter().rev().map(|(_, id)| (id, 0))
    };
    let (mut order, mut stack, mut place) =
        (HashMap::<u64, [u32; 2]>::new(), Vec::from_iter(below(None)), 0);
    while let Some((id, side)) = stack.pop() {
        order.entry(id).or_default()[side] = place;
        place += 1;
        if side == 0 {
            stack.push((id, 1));
            stack.extend(below(Some(id)));
        }
    }
    order
}

struct Band {
    place: u32,
    family: u64,
    share: f64,
}

/// The bands at one time, from the bottom.
struct Stack {
    seconds: f64,
    bands: Vec<Band>,
}

/// Colours each family by its mean of one gene, which shows where that arose.
#[derive(Clone, Copy, PartialEq)]
pub struct Shading {
    pub index: usize,
    pub range: [f32; 2],
}

impl Shading {
    pub fn colour(shading: Option<Self>, family: &Family) -> Color32 {
        let share = |Self { index, range: [low, high] }| {
            Some((family.genes.get(index)? - low) / (high - low))
        };
        shading.and_then(share).map_or_else(|| style::colour(family.colour()), style::ramp)
    }
}

/// The lit family, and the gene that colours all.
type Look = (Option<u64>, Option<Shading>);
/// The last sample, how many there are, and the stretch of time.
type Content = (Option<Sample>, usize, [f64; 2], Look);

#[derive(Default)]
pub struct Muller {
    content: Content,
    columns: Vec<Stack>,
    colours: HashMap<u64, Color32>,
}

impl Muller {
    fn update(&mut self, axis: &TimeAxis, history: &History, (lit, shading): Look) {
        let content =
            (history.samples.last().cloned(), history.samples.len(), axis.shown, (lit, shading));
        if content == self.content {
            return;
        }
        let (order, population) = (band_order(history), history.column("population"));
        let column = |sample: &Sample| {
            let living = population.and_then(|column| sample.value(column)).unwrap_or(0.0).max(1.0);
            let halves = |&(family, count): &(u64, u32)| {
                let share = (f64::from(count) / living).min(1.0) / 2.0;
                order.get(&family).into_iter().flatten().map(move |&place| Band {
                    place,
                    family,
                    share,
                })
            };
            let mut bands: Vec<_> = sample.families.iter().flat_map(halves).collect();
            bands.sort_unstable_by_key(|band| band.place);
            Stack { seconds: seconds(sample.step), bands }
        };
        let samples = axis.within(&history.samples, |sample| seconds(sample.step));
        // By time and not by count, so that the same ones stay chosen as the run goes on.
        let stretch = (((axis.shown[1] - axis.shown[0]) / seconds(1)) as u64 / COLUMNS as u64)
            .next_power_of_two();
        let chosen =
            samples.chunk_by(|a, b| a.step / stretch == b.step / stretch).map(|run| &run[0]);
        self.columns = chosen.chain(samples.last()).map(column).collect();
        self.colours.clear();
        for band in self.columns.iter().flat_map(|column| &column.bands) {
            self.colours.entry(band.family).or_insert_with(|| {
                let is_lit =
                    lit.is_none_or(|lit| history.line_of(band.family).any(|above| above.id == lit));
                let family = history.families.get(&band.family);
                let own = egui::Rgba::from(
                    family.map_or(Color32::BLACK, |f| Shading::colour(shading, f)),
                );
                style::colour(
                    [own.r(), own.g(), own.b()]
                        .map(|light| if is_lit { light } else { 0.1 * light + 0.008 }),
                )
            });
        }
        self.content = content;
    }

    fn mesh(&self, transform: &PlotTransform) -> Mesh {
        let mut mesh = Mesh::default();
        for pair in self.columns.windows(2) {
            let mut rests = [0, 1].map(|side| pair[side].bands.iter().peekable());
            let mut floors = [0.0; 2];
            while let Some((place, family)) =
                rests.iter_mut().filter_map(|rest| rest.peek().map(|b| (b.place, b.family))).min()
            {
                let first = mesh.vertices.len() as u32;
                for side in [0, 1] {
                    let share = rests[side]
                        .next_if(|band| band.place == place)
                        .map_or(0.0, |band| band.share);
                    for height in [floors[side], floors[side] + share] {
                        let at = transform
                            .position_from_point(&PlotPoint::new(pair[side].seconds, height));
                        mesh.colored_vertex(at, self.colours[&family]);
                    }
                    floors[side] += share;
                }
                mesh.indices.extend([0, 1, 2, 1, 3, 2].map(|corner| first + corner));
            }
        }
        mesh
    }

    /// The family whose band is at `place`, and its share of the living at that time.
    fn family_at(&self, place: PlotPoint) -> Option<(u64, f64)> {
        let distance = |column: &&Stack| (column.seconds - place.x).abs();
        let column = self.columns.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let mut ceiling = 0.0;
        let band = column.bands.iter().find(|band| {
            ceiling += band.share;
            place.y < ceiling
        });
        band.map(|band| (band.family, 2.0 * band.share))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        axis: &mut TimeAxis,
        history: &History,
        look: Look,
        points: f32,
        out: &mut Commands,
    ) {
        self.update(axis, history, look);
        // In a large world, the families may hold only a little of it.
        let height = |column: &Stack| column.bands.iter().map(|band| band.share).sum();
        let top = self
            .columns
            .iter()
            .map(height)
            .reduce(f64::max)
            .filter(|top| *top > 0.0)
            .unwrap_or(1.0);
        let shares = egui_plot::AxisHints::new_y().formatter(|mark, _| {
            let decimals = (-(100.0 * mark.step_size).log10().floor()).clamp(0.0, 6.0) as usize;
            format!("{:.decimals$}%", 100.0 * mark.value + 0.0)
        });
        let shares = shares
            .label_spacing(8.0..=10.0)
            .tick_label_font(egui::FontId::proportional(11.0))
            .min_thickness(34.0);
        let plot =
            axis.plot("muller", points).custom_y_axes(vec![shares]).show_x(false).show_y(false);
        // The bands go under the mark for the present, so their place is kept until the plot has its size.
        let [ground, bands] = [(); 2].map(|()| ui.painter().add(egui::Shape::Noop));
        let shown = plot
            .show_background(false)
            .show_grid(false)
            .show(ui, |plot| axis.frame(plot, [0.0, top * 1.001]));
        let frame = *shown.transform.frame();
        ui.painter().set(ground, egui::Shape::rect_filled(frame, 2, ui.visuals().extreme_bg_color));
        ui.painter_at(frame).set(bands, self.mesh(&shown.transform));
        shown.response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, "Muller plot")
        });

        let Some(place) = axis.steer(&shown.response, &shown.transform) else { return };
        let hit = self.family_at(place);
        if shown.response.double_clicked() {
            axis.seek(place.x, out);
        } else if shown.response.clicked() {
            out.push(Command::LightFamily(hit.map(|(family, _)| family)));
        }
        if let Some((family, share)) =
            hit.and_then(|(id, share)| Some((history.families.get(&id)?, share)))
        {
            let (name, time) = (family.name(), stopwatch(place.x.max(0.0)));
            let text = format!(
                "{name}: {} at {time}\nClick to light it up. Double-click to go there.",
                percent(share)
            );
            shown.response.on_hover_text_at_pointer(text);
        }
    }
}
