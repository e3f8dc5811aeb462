//! Turns what a simulation reports into figures and files.

pub mod bench;
pub mod census_csv;
pub mod chart;
pub mod doctor;
pub mod estimate;
pub mod fitting;
pub mod heat_map;
pub mod html;
pub mod lineage;
mod resume;
mod self_check;
mod step_times;
pub mod stress;
pub mod survey;
mod timings_csv;
mod trace;

pub use census_csv::CensusCsv;
pub use resume::{Lines, Verdict};
pub use step_times::{Percentiles, StepTimes};
pub use timings_csv::TimingsCsv;
pub use trace::Trace;

use crate::error::Result;

/// Where the lines of a growing file go.
pub trait Sink: Send {
    fn line(&mut self, text: &str) -> Result<()>;

    fn flush(&mut self) -> Result<()>;

    /// Flushes, and waits until the lines would outlast a crash.
    fn sync(&mut self) -> Result<()>;
}

/// How files name the clock that a time comes from.
fn timing_source(has_timestamps: bool) -> &'static str {
    if has_timestamps { "gpu_timestamps" } else { "wall_clock" }
}

/// The clock that a `timing_source` names, in a sentence.
pub fn clock_name(timing_source: &str) -> &'static str {
    if timing_source == self::timing_source(true) { "GPU timestamps" } else { "the wall clock" }
}

/// A sentence about a scenario's [changes](crate::Scenario::changes).
pub fn settings_text(settings: &serde_json::Map<String, serde_json::Value>) -> String {
    let all: Vec<_> = settings.iter().map(|(key, value)| format!("{key} = {value}")).collect();
    format!(
        "Settings: {}.",
        if all.is_empty() { "those of the preset".to_owned() } else { all.join(", ") }
    )
}

/// Rows as aligned text. The first column is on the left and the rest on the right.
pub fn text_table(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let cell = |(column, text): (usize, &String)| match (column, width(column).unwrap_or(0)) {
        (0, width) => format!("{text:<width$}"),
        (_, width) => format!("  {text:>width$}"),
    };
    let line = |row: &Vec<String>| {
        row.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
