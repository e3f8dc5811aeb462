//! Turns what a simulation reports into figures and files.

mod census_csv;
mod step_times;

pub use census_csv::CensusCsv;
pub use step_times::{Percentiles, StepTimes};
