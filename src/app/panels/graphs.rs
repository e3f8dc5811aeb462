//! The census, over time and now.

use egui::{Color32, Ui};
use egui_plot::{Bar, BarChart, Line};

use super::{stopwatch, style, time_at, title, words};
use crate::app::saving::Purpose;
use crate::app::shell::Shell;
use crate::engine::clock::STEPS_PER_SECOND;
use crate::render::SPECIES_COLOURS;
use crate::simulation::Census;
use crate::units::grouped;

#[derive(Default)]
pub struct Choices {
    only_recent: bool,
    /// The gene whose histogram is shown.
    gene: usize,
}

struct Series {
    name: String,
    /// Its state now, which only the key shows.
    now: Option<String>,
    colour: Color32,
    points: Vec<[f64; 2]>,
}

fn seconds(census: &Census) -> f64 {
    census.step as f64 / STEPS_PER_SECOND
}

fn levels(samples: &[Census], value: impl Fn(&Census) -> Option<f64>) -> Vec<[f64; 2]> {
    samples.iter().filter_map(|census| Some([seconds(census), value(census)?])).collect()
}

/// How fast a total grows, per second, over about two seconds or more.
fn rates(samples: &[Census], total: impl Fn(&Census) -> u64) -> Vec<[f64; 2]> {
    let rate = |index: usize| {
        let (old, new) = (&samples[index.saturating_sub(4)], &samples[index]);
        [seconds(new), (total(new) - total(old)) as f64 / (seconds(new) - seconds(old))]
    };
    (1..samples.len()).map(rate).collect()
}

/// For what is no species.
fn series_colour(index: usize) -> Color32 {
    style::colour(SPECIES_COLOURS[[7, 5, 4, 0, 2, 3, 1, 6][index % 8]])
}

fn lines(ui: &mut Ui, heading: &str, height: f32, from_zero: bool, series: Vec<Series>) {
    if series.is_empty() {
        return;
    }
    style::heading(ui, heading);
    let entry = |series: &Series| match &series.now {
        Some(now) => (series.colour, format!("{}: {now}", series.name)),
        None => (series.colour, series.name.clone()),
    };
    style::key(ui, series.iter().map(entry));
    let time = |mark: egui_plot::GridMark, _: &_| match mark.value {
        seconds if seconds >= 0.0 && seconds.fract() == 0.0 => stopwatch(seconds),
        _ => String::new(),
    };
    // A single sample has no span of time to scale the axis by.
    let start =
        series.iter().find_map(|series| series.points.first()).map_or(0.0, |point| point[0]);
    let plot = style::plot(heading, height).x_grid_spacer(time_marks).label_formatter(tooltip);
    let plot = plot.include_x(start).include_x(start + 1.0);
    let plot = plot.custom_x_axes(vec![
        egui_plot::AxisHints::new_x().formatter(time).label_spacing(30.0..=40.0),
    ]);
    // Without a least range, noise would look like change.
    let first = series[0].points.first().map_or(0.5, |point| point[1]);
    let [low, high] = if from_zero { [0.0, 1.0] } else { [first - 0.05, first + 0.05] };
    let plot = plot.include_y(low).include_y(high);
    plot.show(ui, |plot| {
        for Series { name, colour, points, .. } in series {
            plot.line(Line::new(name, points).color(colour).width(1.5));
        }
    });
}

/// Measures of like size share a graph.
fn measures(ui: &mut Ui, samples: &[Census], now: &Census) {
    let mut graphs: [Vec<Series>; 2] = Default::default();
    for (index, (name, value)) in now.measures.iter().enumerate() {
        let points = levels(samples, |census| census.measures[index].1);
        let is_large = points.iter().any(|point| point[1].abs() > 10.0);
        let now = value
            .map(|value| if value >= 1000.0 { grouped(value as u64) } else { style::short(value) });
        let colour = style::colour(SPECIES_COLOURS[index % SPECIES_COLOURS.len()]);
        graphs[usize::from(!is_large)].push(Series { name: words(name), now, colour, points });
    }
    let [large, small] = graphs;
    let heading = if large.is_empty() { "Measures" } else { "Smaller measures" };
    lines(ui, "Measures", 100.0, true, large);
    lines(ui, heading, 100.0, false, small);
}

fn tooltip(hover: &egui_plot::HoverPosition<'_>) -> Option<String> {
    let egui_plot::HoverPosition::NearDataPoint { plot_name, position, .. } = hover else {
        return None;
    };
    let value = if position.y >= 100.0 {
        grouped(position.y.round() as u64)
    } else {
        style::short(position.y)
    };
    Some(format!("{plot_name}: {value} at {}", stopwatch(position.x)))
}

/// At most five round times.
fn time_marks(input: egui_plot::GridInput) -> Vec<egui_plot::GridMark> {
    let (from, to) = input.bounds;
    let least = (to - from) / 5.0;
    let round = [1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0];
    let step_size = round.into_iter().find(|step| *step >= least);
    let step_size = step_size.unwrap_or((least / 3600.0).ceil() * 3600.0);
    style::marks(input.bounds, step_size)
}

impl Shell {
    pub(super) fn graphs(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.panels.graphs.only_recent, false, "Whole run");
            ui.selectable_value(&mut self.panels.graphs.only_recent, true, "Last 2 min");
            if ui.button("Export CSV").clicked() {
                self.ask_for_path(Purpose::ExportGraphs);
            }
        });
        let history = &self.session.history;
        let samples = if self.panels.graphs.only_recent { &history.recent } else { &history.whole };
        let now = &history.latest;

        let species = now.species.iter().enumerate().map(|(index, species)| Series {
            name: title(self.session.species_name(index)),
            now: Some(match history.extinct_at[index] {
                Some(step) => format!("died out at {}", time_at(step)),
                None => grouped(species.population),
            }),
            colour: style::colour(self.session.species_colour(index)),
            points: levels(samples, |census| Some(census.species[index].population.into())),
        });
        lines(ui, "Population", 100.0, true, species.collect());

        measures(ui, samples, now);

        let births = ("births".to_owned(), rates(samples, |census| census.births));
        let deaths = now.deaths.iter().enumerate().filter(|(_, (_, total))| *total > 0);
        let deaths = deaths
            .map(|(i, (cause, _))| (i + 1, (words(cause), rates(samples, |c| c.deaths[i].1))));
        let turnover = [(0, births)]
            .into_iter()
            .filter(|_| {
                now.births > 0
                    || now.deaths.iter().any(|(cause, total)| *cause != "erased" || *total > 0)
            })
            .chain(deaths);
        let series = |(index, (name, points))| Series {
            name,
            now: None,
            colour: series_colour(index),
            points,
        };
        lines(ui, "Births and deaths per second", 76.0, true, turnover.map(series).collect());

        let genes = now.species.iter().take(1).flat_map(|species| &species.genes);
        let means =
            genes.map(|gene| (words(gene.name), levels(samples, |c| c.gene_mean(gene.name))));
        lines(ui, "Gene means", 76.0, false, means.enumerate().map(series).collect());

        // What never changes, such as the ground, is not worth a line.
        let changes = |index: &usize| {
            history.whole.iter().any(|c| c.resources[*index] != now.resources[*index])
        };
        let resources: Vec<_> = ((0..now.resources.len()).filter(changes))
            .map(|index| Series {
                name: words(now.resources[index].0),
                now: Some(grouped(now.resources[index].1)),
                colour: series_colour(index + 5),
                points: levels(samples, |census| Some(census.resources[index].1.into())),
            })
            .collect();
        self.histogram(ui);
        lines(ui, "Resources", 76.0, true, resources);
    }

    fn histogram(&mut self, ui: &mut Ui) {
        let (now, chosen) = (&self.session.history.latest, &mut self.panels.graphs.gene);
        let Some(genes) = now.species.first().map(|s| &s.genes).filter(|g| !g.is_empty()) else {
            return;
        };
        *chosen %= genes.len();
        ui.add_space(5.0);
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new("Spread of").size(14.0).color(Color32::WHITE));
            let picker = egui::ComboBox::from_id_salt("gene");
            picker.show_index(ui, chosen, genes.len(), |index| words(genes[index].name));
        });
        let [low, high] = genes[*chosen].range.map(f64::from);
        let mut charts: Vec<BarChart> = Vec::new();
        for (index, species) in now.species.iter().enumerate() {
            let counts = &species.genes[*chosen].histogram;
            let (width, colour) =
                ((high - low) / counts.len() as f64, self.session.species_colour(index));
            let bar = |(bin, count): (usize, &u32)| {
                let bar = Bar::new(low + (bin as f64 + 0.5) * width, f64::from(*count));
                bar.width(0.86 * width).fill(style::colour(colour))
            };
            let bars = counts.iter().enumerate().map(bar).collect();
            let below: Vec<_> = charts.iter().collect();
            let name = title(self.session.species_name(index));
            let chart = BarChart::new(&name, bars).stack_on(&below);
            let tooltip =
                move |bar: &Bar, _: &BarChart| format!("{name}: {}", grouped(bar.value as u64));
            charts.push(chart.element_formatter(Box::new(tooltip)));
        }
        let plot = style::plot("histogram", 76.0).include_x(low).include_x(high);
        let plot = plot.x_axis_formatter(|mark, _| style::short(mark.value));
        plot.show(ui, |plot| charts.into_iter().for_each(|chart| plot.bar_chart(chart)));
    }
}
