//! The census, over time and now.

use std::collections::HashSet;

use egui::{Color32, RichText, Ui};
use egui_plot::{Bar, BarChart, Line};

use super::branches::Compared;
use super::text::{Legend, seconds, stopwatch, time_at, title, words};
use super::time_axis::TimeAxis;
use super::{large, style};
use crate::app::command::{Command, Commands};
use crate::app::saving::Purpose;
use crate::engine::{Population, ScalarKind};
use crate::render::SPECIES_COLOURS;
use crate::simulation::{Census, History};
use crate::units::grouped;

pub struct View<'a> {
    pub history: &'a History,
    pub census: &'a Census,
    /// The fields of the world's own state.
    pub globals: Option<&'a Population>,
    pub species: &'a Legend,
    pub compared: Option<&'a Compared<'a>>,
    pub measure_colours: &'a [(String, [f32; 3])],
}

/// A line in the present branch, and in the one beside it.
type Points = [Vec<[f64; 2]>; 2];

impl View<'_> {
    fn levels(&self, column: &str) -> Points {
        [Some(self.history), self.compared.map(|compared| compared.history)].map(|history| {
            let series = history.map_or(Vec::new(), |history| history.series(column));
            series.into_iter().map(|(step, value)| [seconds(step), value]).collect()
        })
    }

    /// How fast a total grows, per second, over about two seconds or more.
    fn rates(&self, column: &str) -> Points {
        self.levels(column).map(|mut totals| {
            // A reload or a single step adds a census just after another, which would make a spike.
            totals.dedup_by(|later, earlier| later[0] - earlier[0] < 0.25);
            let rate = |index: usize| {
                let (old, new) = (totals[index.saturating_sub(4)], totals[index]);
                [new[0], (new[1] - old[1]).max(0.0) / (new[0] - old[0])]
            };
            (1..totals.len()).map(rate).collect()
        })
    }
}

#[derive(Default)]
pub struct Graphs {
    /// The one whose histogram is shown, and its mean by species.
    gene: usize,
    /// The lines that are switched off, by graph and name.
    hidden: HashSet<(String, String)>,
}

struct Series {
    name: String,
    /// Its state now, which only the key shows.
    now: Option<String>,
    colour: Color32,
    points: Points,
}

/// For what is no species.
fn plain((index, (name, points)): (usize, (String, Points))) -> Series {
    let colour = style::colour(SPECIES_COLOURS[[7, 5, 4, 0, 2, 3, 1, 6][index % 8]]);
    Series { name, now: None, colour, points }
}

/// The graphs of one frame.
struct Sheet<'a> {
    axis: &'a mut TimeAxis,
    hidden: &'a mut HashSet<(String, String)>,
    compared: Option<&'a Compared<'a>>,
    out: &'a mut Commands,
}

impl Sheet<'_> {
    fn lines(
        &mut self,
        ui: &mut Ui,
        heading: &str,
        height: f32,
        from_zero: bool,
        series: Vec<Series>,
    ) {
        if !series.is_empty() {
            large::graph(ui, heading, height, |ui, height| {
                self.plot(ui, heading, height, from_zero, series)
            });
        }
    }

    fn plot(
        &mut self,
        ui: &mut Ui,
        name: &str,
        height: f32,
        from_zero: bool,
        mut series: Vec<Series>,
    ) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(10.0, 0.0);
            series.retain(|series| self.key(ui, name, series));
        });
        for points in series.iter_mut().flat_map(|series| &mut series.points) {
            *points = self.axis.within(points, |point| point[0]).to_vec();
        }
        let values = || series.iter().flat_map(|it| &it.points).flatten().map(|point| point[1]);
        // Without a least range, noise would look like change.
        let first = values().next().unwrap_or(0.5);
        let least = if from_zero { [0.0, 1.0] } else { [first - 0.05, first + 0.05] };
        let [low, high] =
            values().fold(least, |[low, high], value| [value.min(low), value.max(high)]);
        let margin = 0.05 * (high - low);
        let shown = self.axis.plot(name, height).label_formatter(tooltip).show(ui, |plot| {
            self.axis.frame(plot, [low - margin, high + margin]);
            self.compared.inspect(|compared| compared.mark_changes(plot));
            for Series { name, colour, points: [points, beside], .. } in series {
                if let Some(compared) = self.compared {
                    plot.line(compared.line(&name, colour, beside));
                }
                plot.line(Line::new(name, points).color(colour).width(1.5));
            }
        });
        let place = self.axis.steer(&shown.response, &shown.transform);
        place
            .filter(|_| shown.response.clicked())
            .into_iter()
            .for_each(|at| self.axis.seek(at.x, self.out));
    }

    /// A line's name, which switches it off and on. Returns whether it is on.
    fn key(&mut self, ui: &mut Ui, graph: &str, series: &Series) -> bool {
        let line = (graph.to_owned(), series.name.clone());
        let text = series
            .now
            .as_ref()
            .map_or(series.name.clone(), |now| format!("{}: {now}", series.name));
        let (text, is_on) = (RichText::new(text).size(12.0), !self.hidden.contains(&line));
        let text = if is_on { text.color(series.colour) } else { text.weak().strikethrough() };
        let label =
            egui::Label::new(text).wrap_mode(egui::TextWrapMode::Extend).sense(egui::Sense::CLICK);
        if ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
            && !self.hidden.remove(&line)
        {
            self.hidden.insert(line);
        }
        is_on
    }

    /// Each has its name, and its value now as text. Those of like size share a graph.
    fn figures<'a>(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        heading: &str,
        figures: impl Iterator<Item = (&'a String, Option<String>)>,
    ) {
        let mut graphs: [Vec<Series>; 2] = Default::default();
        let is_free = |colour: &[f32; 3]| view.measure_colours.iter().all(|own| own.1 != *colour);
        let mut free = SPECIES_COLOURS.into_iter().filter(is_free).cycle();
        for (name, now) in figures {
            let points = view.levels(name);
            let is_large = points.iter().flatten().any(|point| point[1].abs() > 10.0);
            let own = view.measure_colours.iter().find(|own| own.0 == *name).map(|own| own.1);
            let colour = own.or_else(|| free.next()).map_or(style::TEXT, style::colour);
            graphs[usize::from(!is_large)].push(Series { name: words(name), now, colour, points });
        }
        let [large, small] = graphs;
        let smaller = format!("Smaller {}", heading.to_lowercase());
        let second = if large.is_empty() { heading } else { &smaller };
        self.lines(ui, heading, 100.0, true, large);
        self.lines(ui, second, 100.0, false, small);
    }

    fn measures(&mut self, ui: &mut Ui, view: &View<'_>) {
        let Census { measures, globals, histograms, .. } = view.census;
        let measures = measures.iter().map(|(name, value)| (name, value.map(figure)));
        self.figures(ui, view, "Measures", measures);
        let text = |name: &str, value: f64| {
            let (_, scalar) = view.globals?.scalar(name)?;
            Some(match (&scalar.kind, &scalar.unit) {
                (ScalarKind::Label(_), _) => words(&scalar.text_of(value as u64)),
                (_, Some(unit)) => format!("{} {unit}", figure(value)),
                (_, None) => figure(value),
            })
        };
        let globals = globals.iter().map(|(name, value)| (name, text(name, *value)));
        self.figures(ui, view, "Globals", globals);
        histograms.iter().for_each(|(name, counts)| measured_histogram(ui, name, counts));
    }

    fn turnover(&mut self, ui: &mut Ui, view: &View<'_>) {
        let has_any = |column: &str| {
            view.levels(column).iter().any(|totals| totals.last().is_some_and(|last| last[1] > 0.0))
        };
        let deaths =
            view.census.deaths.iter().map(|(cause, _)| (words(cause), format!("deaths_{cause}")));
        let totals =
            [("births".to_owned(), "births".to_owned())].into_iter().chain(deaths).enumerate();
        let rates = totals.filter(|(_, (_, column))| has_any(column));
        let rates =
            rates.map(|(index, (name, column))| plain((index, (name, view.rates(&column)))));
        self.lines(ui, "Births and deaths per second", 76.0, true, rates.collect());
    }
}

impl Graphs {
    pub fn show(&mut self, ui: &mut Ui, axis: &mut TimeAxis, view: &View<'_>, out: &mut Commands) {
        let View { history, census: now, .. } = *view;
        ui.horizontal(|ui| {
            axis.buttons(ui, history, now.step, view.compared.map(|compared| compared.history));
            out.on(ui.button("Export CSV"), || Command::Ask(Purpose::ExportGraphs));
        });
        view.compared.inspect(|compared| compared.key(ui));
        let mut sheet = Sheet { axis, hidden: &mut self.hidden, compared: view.compared, out };
        let by_species = |column: &str, tells_now: bool| {
            let series = |(index, species): (usize, &crate::Species)| {
                let is_its =
                    |(step, name): &&(u64, String)| *name == species.name && *step <= now.step;
                let extinction =
                    history.extinctions.iter().rfind(is_its).filter(|_| species.population == 0);
                let state = extinction.map_or(grouped(species.population), |(step, _)| {
                    format!("died out at {}", time_at(*step))
                });
                Series {
                    name: view.species.title(index),
                    now: tells_now.then_some(state),
                    colour: view.species.colour(index),
                    points: view.levels(&format!("{column}_{}", species.name)),
                }
            };
            now.species.iter().enumerate().map(series).collect::<Vec<_>>()
        };
        sheet.lines(ui, "Population", 100.0, true, by_species("population", true));
        sheet.measures(ui, view);
        sheet.turnover(ui, view);

        let genes = now.species.first().map_or(&[][..], |species| &species.genes);
        let means = genes
            .iter()
            .map(|gene| (words(&gene.name), view.levels(&format!("mean_{}", gene.name))));
        sheet.lines(ui, "Gene means", 76.0, false, means.enumerate().map(plain).collect());
        if !genes.is_empty() {
            self.gene %= genes.len();
            ui.add_space(5.0);
            ui.horizontal(|ui| {
                ui.label(RichText::new("A closer look at").size(14.0).color(Color32::WHITE));
                let picker = egui::ComboBox::from_id_salt("gene");
                picker
                    .show_index(ui, &mut self.gene, genes.len(), |index| words(&genes[index].name));
            });
            if now.species.len() > 1 {
                let means = by_species(&format!("mean_{}", genes[self.gene].name), false);
                sheet.lines(ui, "Its mean by species", 76.0, false, means);
            }
            large::graph(ui, "Its spread now", 76.0, |ui, height| {
                histogram(ui, view, self.gene, height)
            });
        }

        let resource = |(index, (name, count)): (usize, &(String, u32))| Series {
            now: Some(grouped(*count)),
            ..plain((index + 5, (words(name), view.levels(name))))
        };
        // What never changes, such as the ground, is not worth a line.
        let changes = |series: &Series| {
            series.points.iter().flat_map(|it| it.windows(2)).any(|pair| pair[0][1] != pair[1][1])
        };
        let resources = now.resources.iter().enumerate().map(resource).filter(changes);
        sheet.lines(ui, "Resources", 76.0, true, resources.collect());
    }
}

fn figure(value: f64) -> String {
    let is_long = (1e4..1e15).contains(&value);
    if is_long { grouped(value.round() as u64) } else { style::figure(value) }
}

/// Up to its last bin that is not empty.
fn measured_histogram(ui: &mut Ui, name: &str, counts: &[u32]) {
    let used = counts.iter().rposition(|count| *count > 0).map_or(1, |last| last + 1);
    let colour = style::colour(SPECIES_COLOURS[0]);
    let bar = |(bin, count): (usize, &u32)| Bar::new(bin as f64, f64::from(*count)).width(0.86);
    let bars = counts.iter().take(used).enumerate().map(|it| bar(it).fill(colour)).collect();
    let tooltip =
        |bar: &Bar, _: &BarChart| format!("{}: {}", bar.argument, grouped(bar.value as u64));
    let chart = BarChart::new(name, bars).color(colour).element_formatter(Box::new(tooltip));
    large::graph(ui, &title(name), 76.0, |ui, height| {
        style::plot(&format!("histogram of {name}"), height).show(ui, |plot| plot.bar_chart(chart));
    });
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

fn histogram(ui: &mut Ui, view: &View<'_>, chosen: usize, height: f32) {
    let now = view.census;
    let [low, high] = now.species[0].genes[chosen].range.map(f64::from);
    let mut charts: Vec<BarChart> = Vec::new();
    for (index, species) in now.species.iter().enumerate() {
        let counts = &species.genes[chosen].histogram;
        let (width, colour) = ((high - low) / counts.len() as f64, view.species.colour(index));
        let bar = |(bin, count): (usize, &u32)| {
            let bar = Bar::new(low + (bin as f64 + 0.5) * width, f64::from(*count));
            bar.width(0.86 * width).fill(colour)
        };
        let bars = counts.iter().enumerate().map(bar).collect();
        let below: Vec<_> = charts.iter().collect();
        let name = view.species.title(index);
        let chart = BarChart::new(&name, bars).stack_on(&below);
        let tooltip =
            move |bar: &Bar, _: &BarChart| format!("{name}: {}", grouped(bar.value as u64));
        charts.push(chart.element_formatter(Box::new(tooltip)));
    }
    let plot = style::plot("histogram", height).include_x(low).include_x(high);
    let plot = plot.set_margin_fraction(egui::vec2(0.07, 0.05));
    let plot = plot.x_axis_formatter(|mark, _| style::short(mark.value));
    plot.show(ui, |plot| charts.into_iter().for_each(|chart| plot.bar_chart(chart)));
}
