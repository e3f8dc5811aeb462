//! `--pictures`: which settings get one, and their grid in the report.

use super::Sweep;
use super::grid::{Grid, spread_over};
use crate::lab::short;
use crate::measure::html::Page;

const MAX_PICTURES: usize = 100;
/// More would leave no room for their captions.
const MAX_COLUMNS: usize = 10;
/// Where the axes do not give the grid its shape.
const USUAL_COLUMNS: usize = 5;
const MAX_CAPTION_KEYS: usize = 6;

pub struct Gallery {
    /// Each is the first of its setting.
    pub runs: Vec<usize>,
    columns: usize,
}

impl Gallery {
    /// A grid that is too large is thinned along its longest axes, and so stays a grid.
    pub fn of(grid: &Grid) -> Self {
        let varied = grid.axes[grid.columns()..].iter().map(|axis| axis.values.len());
        let lengths: Vec<_> = grid.rows.into_iter().chain(varied).filter(|&n| n > 1).collect();
        let mut kept: Vec<_> = lengths.iter().map(|length| MAX_PICTURES.min(*length)).collect();
        while kept.iter().product::<usize>() > MAX_PICTURES {
            kept.iter_mut().max().into_iter().for_each(|longest| *longest -= 1);
        }
        let mut settings = vec![0];
        for (&length, &kept) in lengths.iter().zip(&kept) {
            let along = |outer: usize| spread_over(length, kept).map(move |i| outer * length + i);
            settings = settings.into_iter().flat_map(along).collect();
        }
        let columns = match kept[..] {
            [_, .., last] if last <= MAX_COLUMNS => last,
            _ => USUAL_COLUMNS.min(settings.len()),
        };
        Self { runs: settings.into_iter().map(|setting| setting * grid.seeds).collect(), columns }
    }

    /// If a finished run could not be drawn.
    pub fn caution(&self, Sweep { grid, store, .. }: &Sweep) -> Option<String> {
        let records = self.runs.iter().filter_map(|&run| store.records.get(&grid.describe(run)));
        let mut errors = records.filter_map(|record| record.ending.as_ref().ok()?.picture_error());
        let first = errors.next()?;
        Some(format!("{} pictures could not be drawn: {first}", 1 + errors.count()))
    }

    pub fn show(&self, sweep: &Sweep, page: &mut Page) {
        let Sweep { grid, store, .. } = sweep;
        let picture = |&run: &usize| {
            let row = grid.rows.map(|_| format!("row {}", grid.row_of(run) + 1));
            let mut caption: Vec<_> = row.into_iter().collect();
            // A design's values have more digits than anyone reads, and its row tells them.
            let rounded = |value: &str| value.parse::<f64>().ok().map(short);
            let values = grid
                .values(run)
                .enumerate()
                .filter(|(axis, _)| *axis >= grid.columns() || grid.columns() <= MAX_CAPTION_KEYS);
            caption.extend(values.map(|(axis, (key, value))| {
                let rounded = rounded(value).filter(|_| axis < grid.columns());
                format!("{key} = {}", rounded.as_deref().unwrap_or(value))
            }));
            let png = match store.records.get(&grid.describe(run)).map(|record| &record.ending) {
                Some(Ok(run)) => {
                    run.picture(&*store.folder).map_err(|e| format!("no picture: {e}"))
                }
                Some(Err(_)) => Err("the run failed".to_owned()),
                None => Err("not run yet".to_owned()),
            };
            caption.extend(png.as_ref().err().map(|why| format!("({why})")));
            (caption.join("\n"), png.ok())
        };
        let which = match (self.runs.len(), grid.settings()) {
            (shown, all) if shown < all => format!("{shown} of the {all} settings"),
            _ => "each setting".to_owned(),
        };
        page.heading("Pictures").paragraph(&format!("The end of the first run of {which}."));
        page.pictures(self.columns, &self.runs.iter().map(picture).collect::<Vec<_>>());
    }
}
