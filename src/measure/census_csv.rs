//! The census over time, as CSV.

use std::io::Write;

use super::resume::{Lines, Verdict, step_of};
use crate::simulation::{Census, History, Sample, Snapshot};
use crate::units::exact;

pub const OTHER_RUN: Verdict = Verdict::Foreign("its rows disagree with the snapshot");

/// Cells are numbers and plain names, so none needs quotes.
pub struct CensusCsv<W: Write> {
    out: W,
    last_row: Option<String>,
    /// Those of the first row. An edit of the rules may give a later census others.
    columns: Vec<String>,
}

fn header(census: &Census) -> String {
    census.cells().into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(",")
}

fn row_of(values: impl Iterator<Item = Option<f64>>) -> String {
    values.map(|value| value.map_or(String::new(), exact)).collect::<Vec<_>>().join(",")
}

impl<W: Write> CensusCsv<W> {
    pub fn new(out: W) -> Self {
        Self { out, last_row: None, columns: Vec::new() }
    }

    /// Goes on with a file that has these lines.
    pub fn append(out: W, lines: Lines<'_>) -> Self {
        let (header, _) = lines.next().unwrap_or_default();
        let last_row = Some(lines.last().map_or(header.clone(), |(row, _)| row));
        Self { out, last_row, columns: header.split(',').map(str::to_owned).collect() }
    }

    pub fn out(&self) -> &W {
        &self.out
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
        let cells = census.cells();
        if self.columns.is_empty() {
            self.columns = cells.iter().map(|(name, _)| name.clone()).collect();
        }
        let value = |column: &String| cells.iter().find(|(name, _)| name == column)?.1;
        let row = self.last_row.insert(row_of(self.columns.iter().map(value)));
        self.out.write_all(format!("{header}{row}\n").as_bytes())?;
        self.out.flush()
    }
}

/// Writes every sample that is kept.
pub fn write_history(history: &History, out: &mut dyn Write) -> std::io::Result<()> {
    writeln!(out, "{}", history.columns.join(","))?;
    let row =
        |sample: &Sample| row_of((0..history.columns.len()).map(|column| sample.value(column)));
    history.samples.iter().try_for_each(|sample| writeln!(out, "{}", row(sample)))
}

/// Whether a file leads up to the snapshot, from which the run goes on with the census `now`. The
/// proof is a row for that very step, or else the row that the snapshot remembers as the last before it.
/// `has_events` says that events have happened since the snapshot, at its own step.
pub fn judge(
    lines: Lines<'_>,
    saved: &Snapshot,
    now: &Census,
    every: u64,
    has_events: bool,
) -> Verdict {
    let (cells, history) = (now.cells(), &saved.history);
    let (first, _) = lines.next().unwrap_or_default();
    let columns: Vec<_> = first.split(',').collect();
    let cell = |column: &str| cells.iter().find(|(name, _)| name == column);
    // The file may be from an earlier version, or from before an edit of the rules.
    let is_known = |column: &&str| cell(column).is_some() || history.column(column).is_some();
    let last_count = if now.has_agents() { "sampled_agents" } else { "lattice" };
    if columns[0] != "step" || !columns.contains(&last_count) || !columns.iter().all(is_known) {
        return Verdict::OTHER_COLUMNS;
    }
    // A new setting can change a measure at once, so the row may also be as the snapshot had it.
    let sample = history.samples.last().filter(|sample| sample.step == now.step);
    let own_rows = [
        row_of(columns.iter().map(|column| cell(column)?.1)),
        row_of(columns.iter().map(|column| sample?.value(history.column(column)?))),
    ];
    let rows = lines.map_while(|(text, end)| Some(Row { step: step_of(&text)?, text, end }));
    let mut rows = rows.peekable();
    let before = std::iter::from_fn(|| rows.next_if(|row| row.step < now.step)).last();
    let at = rows.next_if(|row| row.step == now.step);
    let after = rows.next();
    let is_last_due = |row: &Row| row.step >= now.step - now.step % every;
    // Version 0.2 rounded its means, so a row that the snapshot vouches for needs only its counts.
    let is_remembered = [&before, &at]
        .into_iter()
        .flatten()
        .any(|row| saved.census_row.as_ref() == Some(&row.text));
    let counts = columns.iter().take_while(|column| **column != last_count).count() + 1;
    let is_rounded = |row: &Row| {
        is_remembered && row.text.split(',').take(counts).eq(own_rows[0].split(',').take(counts))
    };
    match (before, at) {
        (_, Some(at)) if !own_rows.contains(&at.text) && !is_rounded(&at) => OTHER_RUN,
        // A row that is there only because the run stopped. An unbroken run has none.
        (Some(before), Some(_)) if is_last_due(&before) => Verdict::Continues(before.end),
        // A step's row tells of the world after its events.
        (before, Some(_)) if has_events => Verdict::Continues(before.map_or(0, |row| row.end)),
        (_, Some(at)) => Verdict::Continues(at.end),
        (None, None) if after.is_none() => Verdict::Continues(0),
        (None, None) => Verdict::OTHER_STEPS,
        (Some(before), None) => match saved.census_row.as_deref() {
            Some(text) if text == before.text => Verdict::Continues(before.end),
            Some(text) if step_of(text) == Some(before.step) => OTHER_RUN,
            _ if after.is_none() && !is_last_due(&before) => Verdict::OTHER_STEPS,
            _ if totals_fit(&columns, now, &before, after.as_ref()) => {
                Verdict::Unproven(before.end)
            }
            _ => OTHER_RUN,
        },
    }
}

struct Row {
    step: u64,
    text: String,
    /// The offset after it.
    end: u64,
}

/// Totals only grow, so those of `now` lie between those of the rows around it.
fn totals_fit(columns: &[&str], now: &Census, before: &Row, after: Option<&Row>) -> bool {
    now.cells().iter().all(|(name, now)| {
        let Some(column) = columns.iter().position(|column| column == name) else { return true };
        let total = |row: &Row| row.text.split(',').nth(column)?.parse::<f64>().ok();
        let is_total = name == "births" || name.starts_with("deaths_");
        !is_total
            || total(before) <= *now
                && after.and_then(total).is_none_or(|later| *now <= Some(later))
    })
}
