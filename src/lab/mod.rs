//! Experiments, sweeps, and a language model that helps with them.

pub mod assistant;
mod batches;
pub mod experiment;
mod figures;
mod folder;
mod protocol;
mod samples;
mod series;
pub mod sweep;

pub use figures::{Figures, Watch, short};
#[cfg(feature = "window")]
pub use figures::{MEAN, RATE};
pub use folder::{Fill, Folder};
pub use protocol::Protocol;
#[cfg(feature = "python")]
pub use {
    figures::Names,
    samples::{Sample, Sampler},
};

fn texts<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(str::to_owned).into()
}

/// Without the control characters by which a stranger's text could drive a terminal.
fn printable(text: &str) -> String {
    text.chars().filter(|&c| !c.is_control() || c == '\n' || c == '\t').collect()
}
