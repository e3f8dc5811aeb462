//! A sweep's page.

use std::collections::{BTreeMap, BTreeSet};

use super::grid::Grid;
use super::history::Histories;
use super::scatter::{self, Key, Rows};
use super::{Filed, Sweep, finished, overrides};
use crate::lab::figures::{MEAN, Names};
use crate::lab::{short, texts};
use crate::measure::chart::Axis;
use crate::measure::estimate::{self, Curve, Estimate};
use crate::measure::heat_map::HeatMap;
use crate::measure::html::Page;

/// A chart has this many colours.
pub const MAX_CURVES: usize = 8;
const MAX_ROWS: usize = 500;
/// Of a design's keys. The metrics that were asked for have all of theirs.
const MAX_SCATTER_PLOTS: usize = 60;

pub fn page(
    sweep: &Sweep,
    records: &Filed<'_>,
    cautions: &[String],
    metrics: &[&str],
    histories: &Histories<'_>,
) -> Page {
    let (grid, scenario) = (&sweep.grid, sweep.source.scenario());
    let mut page = Page::new(&format!("A sweep of {}", scenario.preset));
    let done = finished(records).count();
    page.paragraph(&format!(
        "{done} of {} runs have finished, and {} failed. Each takes {} steps. {}",
        grid.runs(),
        records.len() - done,
        sweep.steps,
        seeds_text(grid)
    ));
    page.paragraph(&crate::measure::settings_text(&scenario.changes()));
    page.warnings(&sweep.warnings).warnings(cautions);
    let courses = sweep.courses();
    if !courses.is_empty() {
        page.heading("What events make of the varied values");
        limited_table(&mut page, overrides::table(&courses));
    }
    if done < records.len() {
        let failures = records.iter().filter_map(|(run, record)| {
            let error = record.ending.as_ref().err()?;
            Some(texts([&(run + 1).to_string(), &grid.describe(*run), error]))
        });
        let header = texts(["run", "settings", "error"]);
        limited_table(page.heading("Failed runs"), [header].into_iter().chain(failures));
    }
    sweep.gallery.iter().for_each(|gallery| gallery.show(sweep, &mut page));
    if done > 0 {
        plots(&mut page, sweep, records, metrics, histories);
    }
    let adapters: BTreeSet<_> = records.iter().map(|(_, record)| &*record.adapter).collect();
    page.heading("Provenance").paragraph(&format!("teem {}", env!("CARGO_PKG_VERSION")));
    for adapter in &adapters {
        page.paragraph(adapter);
    }
    if adapters.len() > 1 {
        page.paragraph("Caution: a run replays exactly only on the adapter that its row names.");
    }
    page.listing("Scenario", &scenario.to_whole_toml());
    page
}

fn seeds_text(grid: &Grid) -> String {
    let (seeds, first) = (grid.seeds, grid.first_seed);
    let Some(rows) = grid.rows else {
        return format!(
            "Each setting has {seeds} seeds, which count up from {first}. Intervals are Student's \
             95% over the seeds."
        );
    };
    let own = match grid.row_seeds {
        Some(_) => "gives their seeds".to_owned(),
        None => format!("their seeds count up from {first}"),
    };
    let stride = Grid::SEED_STRIDE;
    let more = (seeds > 1).then(|| format!(" Each row has {seeds} seeds, {stride} apart."));
    format!("The design has {rows} rows, and {own}.{}", more.unwrap_or_default())
}

fn plots(
    page: &mut Page,
    sweep: &Sweep,
    records: &Filed<'_>,
    metrics: &[&str],
    histories: &Histories<'_>,
) {
    let (grid, mut keys) = (&sweep.grid, Key::all(&sweep.grid));
    let correlations =
        (!keys.is_empty()).then(|| scatter::correlations(grid, records, &keys, metrics));
    if let Some(table) = correlations.filter(|table| table[0].len() > 1) {
        page.heading("Rank correlations").paragraph(
            "Spearman's, over the design's rows. Near 0, a key has no steady effect in one direction.",
        );
        page.table(&table);
    }
    keys.retain(|key| key.can_be_plotted(grid));
    let scattered = (MAX_SCATTER_PLOTS / keys.len().max(1)).max(sweep.metrics.len()).max(1);
    if !keys.is_empty() {
        page.paragraph(&scatter::legend(grid.rows.unwrap_or(0)));
    }
    if !keys.is_empty() && scattered < metrics.len() {
        page.paragraph(&format!(
            "The first {scattered} metrics are plotted against its keys; --metrics chooses them."
        ));
    }
    if histories.shown() < histories.settings {
        page.paragraph(&format!(
            "The plots over time show {} of the {} settings; series.csv has all.",
            histories.shown(),
            histories.settings
        ));
    }
    let varied = varied_axes(grid);
    for (place, &name) in metrics.iter().enumerate() {
        // With one run for each row, it would only repeat runs.csv.
        let has_summary = grid.rows.is_none() || grid.seeds > 1;
        if has_summary && (name == "population" || place < sweep.metrics.len()) {
            let period = if name.contains('.') { "over the run" } else { "at the end" };
            summary(page.heading(&format!("{name} {period}")), grid, records, name);
        }
        let figure = name.trim_end_matches(MEAN);
        page.heading(&format!("{figure} over time")).chart(&histories.chart(place));
        if place < scattered && !keys.is_empty() {
            let rows = Rows::of(grid, records, name);
            for key in &keys {
                page.heading(&format!("{name} by {}", grid.axes[key.axis].key));
                note_pooling(page, grid, varied.iter().copied(), false);
                page.chart(&key.chart(grid, &rows, name));
            }
        }
        if let [across, up, ..] = varied[..] {
            page.heading(&format!("{name} by {} and {}", grid.axes[across].key, grid.axes[up].key));
            note_pooling(page, grid, varied[2..].iter().copied(), true);
            page.heat_map(&heat_map(grid, records, name, [across, up]));
        }
        for &axis in &varied {
            page.heading(&format!("{name} by {}", grid.axes[axis].key));
            response(page, grid, records, name, axis);
        }
    }
}

/// Those of `--vary` that have more than one value.
fn varied_axes(grid: &Grid) -> Vec<usize> {
    (grid.columns()..grid.axes.len()).filter(|&axis| grid.axes[axis].values.len() > 1).collect()
}

/// The first row is the header.
fn limited_table(page: &mut Page, rows: impl IntoIterator<Item = Vec<String>>) {
    let mut rows = rows.into_iter();
    page.table(&rows.by_ref().take(MAX_ROWS + 1).collect::<Vec<_>>());
    if rows.next().is_some() {
        page.paragraph(&format!("These are the first {MAX_ROWS} rows; runs.csv has every run."));
    }
}

fn note_pooling(page: &mut Page, grid: &Grid, axes: impl Iterator<Item = usize>, over_rows: bool) {
    let rows = (over_rows && grid.rows > Some(1)).then_some("the design's rows");
    let keys: Vec<_> = rows.into_iter().chain(axes.map(|axis| &*grid.axes[axis].key)).collect();
    if !keys.is_empty() {
        page.paragraph(&format!("Averaged over {}.", keys.join(" and ")));
    }
}

fn heat_map(grid: &Grid, records: &Filed<'_>, name: &str, axes: [usize; 2]) -> HeatMap {
    let mut cells: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    for (run, own) in finished(records) {
        cells.entry(axes.map(|axis| grid.level(run, axis))).or_default().extend(own.end.get(name));
    }
    let cell = |([column, row], values): ([usize; 2], _)| {
        Estimate::of(values).map(|all| (column, row, all.mean, short(all.mean)))
    };
    HeatMap {
        axes: axes.map(|axis| (grid.axes[axis].key.clone(), grid.axes[axis].values.clone())),
        cells: cells.into_iter().filter_map(cell).collect(),
    }
}

/// The metrics that were `named`, then the figures that differ between runs. Each species' own
/// means, and the means over the run, are too many, and are plotted only if asked for.
pub fn plotted<'a>(named: &'a [String], names: &'a Names, records: &Filed<'_>) -> Vec<&'a str> {
    let species: Vec<_> = names
        .iter()
        .filter_map(|name| name.strip_prefix("population"))
        .filter(|suffix| !suffix.ends_with(MEAN))
        .collect();
    let is_of_species = |name: &str| {
        let total = |suffix: &&str| name.strip_suffix(*suffix).filter(|_| !suffix.is_empty());
        // A lone species only repeats the total.
        (name.starts_with("mean_") || name.starts_with("sd_") || species.len() <= 2)
            && species.iter().filter_map(total).any(|total| names.place(total).is_some())
    };
    let differs = |name| {
        let mut values = finished(records).map(|(_, run)| run.end.get(name));
        values.next().is_some_and(|first| values.any(|value| value != first))
    };
    let is_plotted = |name: &&'a str| {
        *name == "population" || !name.ends_with(MEAN) && !is_of_species(name) && differs(name)
    };
    let others = names.iter().filter(is_plotted).filter(|name| !named.iter().any(|n| n == name));
    named.iter().map(String::as_str).chain(others).collect()
}

fn summary(page: &mut Page, grid: &Grid, records: &Filed<'_>, name: &str) {
    let keys = grid.axes.iter().map(|axis| axis.key.clone());
    let header = keys.chain(texts(["runs", "mean", "95% interval", "extinct"])).collect();
    let row = |setting: &Filed<'_>| {
        let runs = finished(setting).map(|(_, run)| &run.end);
        runs.clone().next()?;
        let ends = runs.clone().filter_map(|end| end.get("population"));
        let estimate = Estimate::of(runs.clone().filter_map(|end| end.get(name)));
        let values = grid.values(setting[0].0).map(|(_, value)| value.to_owned());
        let cells = [
            runs.count().to_string(),
            short(estimate.map(|estimate| estimate.mean)),
            estimate.map_or(short(None), |estimate| estimate.interval_text()),
            ends.filter(|alive| *alive == 0.0).count().to_string(),
        ];
        Some(values.chain(cells).collect())
    };
    let settings = records.chunk_by(|a, b| a.0 / grid.seeds == b.0 / grid.seeds);
    limited_table(page, [header].into_iter().chain(settings.filter_map(row)));
}

/// One figure against one axis, with a curve for each value of another axis that has few.
fn response(page: &mut Page, grid: &Grid, records: &Filed<'_>, name: &str, axis: usize) {
    let others = varied_axes(grid).into_iter().filter(|&other| other != axis);
    let split = others.clone().find(|&other| grid.axes[other].values.len() <= MAX_CURVES);
    note_pooling(page, grid, others.filter(|&other| Some(other) != split), true);

    // By curve, level and seed. Runs that share a seed are not independent, so they count once.
    let mut cells: BTreeMap<_, BTreeMap<_, BTreeMap<_, Vec<f64>>>> = BTreeMap::new();
    for (run, own) in finished(records) {
        let curve = cells.entry(split.map(|split| grid.level(run, split))).or_default();
        let seeds = curve.entry(grid.level(run, axis)).or_default();
        seeds.entry(grid.seed_of(run)).or_default().extend(own.end.get(name));
    }
    let (varied, numbers) = (&grid.axes[axis], grid.axes[axis].numbers());
    let mut curves: Vec<Curve> = Vec::new();
    for (curve, levels) in cells {
        let point = |(level, seeds): (usize, BTreeMap<_, Vec<f64>>)| {
            let means = seeds.into_values().filter_map(|values| Some(Estimate::of(values)?.mean));
            Some((numbers.as_ref().map_or(level as f64, |n| n[level]), Estimate::of(means)?))
        };
        let mut points: Vec<_> = levels.into_iter().filter_map(point).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let label = split.zip(curve).map(|(split, level)| {
            format!("{} = {}", grid.axes[split].key, grid.axes[split].values[level])
        });
        curves.push((label.unwrap_or_else(|| "mean".to_owned()), points));
    }
    let x = match numbers {
        Some(_) => Axis::linear(&varied.key),
        None => Axis::categories(&varied.key, varied.values.clone()),
    };
    page.chart(&estimate::chart(x, name, curves));
}
