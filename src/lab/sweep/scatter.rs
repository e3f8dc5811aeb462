//! What the report says of a design, whose values need lie on no grid.

use super::grid::{Grid, scattered_over};
use super::{Filed, finished};
use crate::measure::chart::{Axis, Chart};
use crate::measure::estimate::{self, Estimate, Moments, rank_correlation, ranks};

const MAX_DOTS: usize = 400;
/// A key with more values than this is cut into stretches.
const MAX_LEVELS: usize = 12;
/// In one stretch, so that its interval says something.
const LEAST_ROWS: usize = 8;

/// One of a design's columns.
pub struct Key {
    pub axis: usize,
    /// Its values, if all are numbers.
    numbers: Option<Vec<f64>>,
}

/// Each row that has a metric: its first finished run, and the mean over its runs.
pub struct Rows(Vec<(usize, f64)>);

impl Rows {
    pub fn of(grid: &Grid, records: &Filed<'_>, metric: &str) -> Self {
        let values = finished(records).filter_map(|(run, own)| Some((run, own.end.get(metric)?)));
        let values: Vec<_> = values.collect();
        let mean = |row: &[(usize, f64)]| {
            let mut moments = Moments::default();
            row.iter().for_each(|(_, value)| moments.add(*value));
            Some((row[0].0, moments.mean()?))
        };
        let rows = values.chunk_by(|a, b| grid.row_of(a.0) == grid.row_of(b.0));
        Self(rows.filter_map(mean).collect())
    }
}

impl Key {
    /// Those that differ between rows.
    pub fn all(grid: &Grid) -> Vec<Self> {
        let key = |axis: usize| Self { axis, numbers: grid.axes[axis].numbers() };
        (0..grid.columns()).filter(|&axis| grid.axes[axis].values.len() > 1).map(key).collect()
    }

    fn place(&self, grid: &Grid, run: usize) -> f64 {
        let level = grid.level(run, self.axis);
        self.numbers.as_ref().map_or(level as f64, |numbers| numbers[level])
    }

    /// Lists and paths that differ from row to row have no place on an axis.
    pub fn can_be_plotted(&self, grid: &Grid) -> bool {
        self.numbers.is_some() || grid.axes[self.axis].values.len() <= MAX_LEVELS
    }

    /// The rows as dots, and a line through their means.
    pub fn chart(&self, grid: &Grid, rows: &Rows, metric: &str) -> Chart {
        let varied = &grid.axes[self.axis];
        let mut dots: Vec<_> = rows.0.iter().map(|&(run, y)| (self.place(grid, run), y)).collect();
        dots.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_cut = varied.values.len() > MAX_LEVELS;
        let least = if is_cut { LEAST_ROWS.max(dots.len() / MAX_LEVELS) } else { 1 };
        let (mut means, mut rest) = (Vec::new(), &dots[..]);
        while let Some(&(edge, _)) = rest.get(least - 1).or(rest.last()) {
            let length = rest.partition_point(|dot| dot.0 <= edge);
            let stretch;
            (stretch, rest) =
                rest.split_at(if rest.len() < length + least { rest.len() } else { length });
            let [x, y] = [|d: &(f64, f64)| d.0, |d: &(f64, f64)| d.1]
                .map(|part: fn(&(f64, f64)) -> f64| Estimate::of(stretch.iter().map(part)));
            means.extend(x.map(|x| x.mean).zip(y));
        }
        let x = match self.numbers {
            Some(_) => Axis::linear(&varied.key),
            None => Axis::categories(&varied.key, varied.values.clone()),
        };
        let cloud = scattered_over(dots.len(), MAX_DOTS).map(|place| dots[place]).collect();
        estimate::chart(x, metric, vec![("mean".to_owned(), means)]).with_cloud(cloud)
    }
}

/// What the plots of [`Key::chart`] show.
pub fn legend(rows: usize) -> String {
    let some =
        if rows > MAX_DOTS { format!(", {MAX_DOTS} of them in a plot") } else { String::new() };
    format!(
        "A dot is a row of the design{some}. The line joins the means of neighbouring rows, with \
         95% intervals over those rows. The other keys vary too."
    )
}

/// A header, then each metric's rank correlation with each key that is a number.
pub fn correlations(
    grid: &Grid,
    records: &Filed<'_>,
    keys: &[Key],
    metrics: &[&str],
) -> Vec<Vec<String>> {
    let keys: Vec<_> = keys.iter().filter(|key| key.numbers.is_some()).collect();
    let names = keys.iter().map(|key| grid.axes[key.axis].key.clone());
    let mut table = vec![["metric".to_owned()].into_iter().chain(names).collect()];
    // Most metrics have the same rows, and with them the same ranks of the keys.
    let (mut ranked_runs, mut key_ranks) = (Vec::new(), vec![Vec::new(); keys.len()]);
    for metric in metrics {
        let (runs, values): (Vec<_>, Vec<_>) =
            Rows::of(grid, records, metric).0.into_iter().unzip();
        if runs != ranked_runs {
            let places =
                |key: &Key| runs.iter().map(|&run| key.place(grid, run)).collect::<Vec<_>>();
            key_ranks = keys.iter().map(|key| ranks(&places(key))).collect();
            ranked_runs = runs;
        }
        let own = ranks(&values);
        let cells = key_ranks.iter().map(|key| rank_correlation(key, &own));
        let cells = cells.map(|r| r.map_or("n/a".to_owned(), |r| format!("{r:+.2}")));
        table.push([(*metric).to_owned()].into_iter().chain(cells).collect());
    }
    table
}
