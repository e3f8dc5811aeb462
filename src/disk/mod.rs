//! Joins the core, which takes and gives bytes, to the platform's files.

#[cfg(not(target_family = "wasm"))]
#[allow(clippy::disallowed_methods)]
mod commands;
mod folder;
mod loading;
mod logs;
mod saving;
mod video;

#[cfg(not(target_family = "wasm"))]
pub use commands::{TableFile, sweep_folder};
pub use video::Video;
