//! Worlds that are written in one WGSL file, as docs/world-files.md describes.
//!
//! The file is first checked by itself, against stubs of the helpers, so that every error is about
//! the user's own text. Its functions then go into the templates in `wgsl/world_file`, with generated
//! code that loads and stores agents. The result is a blueprint like that of a world in Rust.

// Reading the text.
mod annotations;
mod formula;
mod limits;
mod outline;
mod problem;
mod tokens;

// Checking what it declares.
mod functions;
mod header;
mod helpers;
mod measures;
mod network;
mod parameters;
mod parsed;
mod shape;
mod state;
mod usage;
mod world;

// Building its shaders and its blueprint.
mod glue;
mod inspecting;
mod library;
mod measuring;
mod picture;
mod shaders;
mod step;
mod wide;

#[cfg(test)]
mod tests;

pub use limits::MAX_FILE_BYTES;
pub use world::World;
