//! The census over time, as CSV.

use std::io::Write;

use super::resume::{Verdict, step_of};
use crate::error::Result;
use crate::files::Log;
use crate::simulation::Census;

pub const OTHER_RUN: Verdict = Verdict::Foreign("its rows disagree with the snapshot");

/// Cells are numbers and plain names, so none needs quotes.
pub struct CensusCsv<W: Write> {
    out: W,
    last_row: Option<String>,
}

fn header(census: &Census) -> String {
    cells(census).into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(",")
}

fn row(census: &Census) -> String {
    let text = |(_, value): (String, Option<f64>)| value.map_or(String::new(), |v| v.to_string());
    cells(census).into_iter().map(text).collect::<Vec<_>>().join(",")
}

impl CensusCsv<Log> {
    /// Goes on with a file that has rows.
    pub fn append(log: Log) -> Result<Self> {
        let last_row = log.lines()?.last().map(|(row, _)| row);
        Ok(Self { out: log, last_row })
    }
}

impl<W: Write> CensusCsv<W> {
    pub fn new(out: W) -> Self {
        Self { out, last_row: None }
    }

    pub fn last_row(&self) -> Option<&str> {
        self.last_row.as_deref()
    }

    /// Adds a row, unless the last one was for the same step. The file can be read at any time.
    pub fn write(&mut self, census: &Census) -> std::io::Result<()> {
        let header = match self.last_row() {
            Some(last) if step_of(last) == Some(census.step) => return Ok(()),
            Some(_) => String::new(),
            None => header(census) + "\n",
        };
        let row = self.last_row.insert(row(census));
        self.out.write_all(format!("{header}{row}\n").as_bytes())?;
        self.out.flush()
    }
}

/// Whether a file leads up to the snapshot whose census is `now`. The proof is a row for that very
/// step, or else the row that the snapshot `remembers` as the last before it.
pub fn judge(log: &Log, now: &Census, every: u64, remembers: Option<&str>) -> Result<Verdict> {
    let mut lines = log.lines()?;
    if lines.next().is_none_or(|(first, _)| first != header(now)) {
        return Ok(Verdict::OTHER_COLUMNS);
    }
    let rows = lines.map_while(|(text, end)| Some(Row { step: step_of(&text)?, text, end }));
    let mut rows = rows.peekable();
    let before = std::iter::from_fn(|| rows.next_if(|row| row.step < now.step)).last();
    let at = rows.next_if(|row| row.step == now.step);
    let after = rows.next();
    let is_last_due = |row: &Row| row.step >= now.step - now.step % every;
    Ok(match (before, at) {
        (_, Some(at)) if at.text != row(now) => OTHER_RUN,
        // A row that is there only because the run stopped. An unbroken run has none.
        (Some(before), Some(_)) if is_last_due(&before) => Verdict::Continues(before.end),
        (_, Some(at)) => Verdict::Continues(at.end),
        (None, None) if after.is_none() => Verdict::Continues(0),
        (None, None) => Verdict::OTHER_STEPS,
        (Some(before), None) => match remembers {
            Some(text) if text == before.text => Verdict::Continues(before.end),
            Some(text) if step_of(text) == Some(before.step) => OTHER_RUN,
            _ if after.is_none() && !is_last_due(&before) => Verdict::OTHER_STEPS,
            _ if totals_fit(now, &before, after.as_ref()) => Verdict::Unproven(before.end),
            _ => OTHER_RUN,
        },
    })
}

struct Row {
    step: u64,
    text: String,
    /// The offset after it.
    end: u64,
}

/// Totals only grow, so those of `now` lie between those of the rows around it.
fn totals_fit(now: &Census, before: &Row, after: Option<&Row>) -> bool {
    cells(now).iter().enumerate().all(|(column, (name, now))| {
        let total = |row: &Row| row.text.split(',').nth(column)?.parse::<f64>().ok();
        let is_total = name == "births" || name.starts_with("deaths_");
        !is_total || total(before) <= *now && after.is_none_or(|after| *now <= total(after))
    })
}

/// Every figure of a census by its column name. The mean gene of nobody is `None`.
pub fn cells(census: &Census) -> Vec<(String, Option<f64>)> {
    let mut counts =
        vec![("step".to_owned(), census.step), ("population".into(), census.population.into())];
    counts.extend(
        census.species.iter().map(|s| (format!("population_{}", s.name), s.population.into())),
    );
    counts.extend(census.resources.iter().map(|&(name, count)| (name.to_owned(), count.into())));
    counts.push(("births".into(), census.births));
    counts.extend(census.deaths.iter().map(|&(cause, count)| (format!("deaths_{cause}"), count)));
    counts.push(("refused_births".into(), census.refused_births));
    counts.push(("sampled_agents".into(), census.sampled_agents));
    let mut cells: Vec<_> =
        counts.into_iter().map(|(name, count)| (name, Some(count as f64))).collect();

    // The census sums genes to about six decimals.
    let rounded = |mean: Option<f64>| mean.map(|mean| (mean * 1e6).round() / 1e6);
    for gene in census.species.iter().take(1).flat_map(|species| &species.genes) {
        cells.push((format!("mean_{}", gene.name), rounded(census.gene_mean(gene.name))));
    }
    for species in &census.species {
        let genes = species.genes.iter();
        cells.extend(
            genes.map(|gene| (format!("mean_{}_{}", gene.name, species.name), rounded(gene.mean))),
        );
    }
    cells.extend(census.measures.iter().map(|&(name, value)| (name.to_owned(), value)));
    cells
}
