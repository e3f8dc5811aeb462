//! Turns what a simulation reports into figures and files.

mod census_csv;
pub mod chart;
pub mod html;
mod step_times;
mod timings_csv;
mod trace;

pub use census_csv::CensusCsv;
pub use step_times::{Percentiles, StepTimes};
pub use timings_csv::TimingsCsv;
pub use trace::Trace;

/// How files name the clock that a time comes from.
fn timing_source(has_timestamps: bool) -> &'static str {
    if has_timestamps { "gpu_timestamps" } else { "wall_clock" }
}
