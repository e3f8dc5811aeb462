//! Draws a world straight from its storage buffers.
//!
//! A world's [`View`] is a list of layers. The [`Renderer`] draws them in linear light into a
//! texture of its own, adds trails and glow, and encodes that once into the window or an [`Image`].

mod camera;
mod capture;
mod colouring;
mod culling;
mod density_map;
mod image;
mod passes;
mod pipeline;
mod post_process;
mod renderer;
#[cfg(test)]
mod tests;
mod view;
mod viewpoint;

pub use camera::{Camera, Framing};
pub use capture::{Capture, Readback};
pub use colouring::{COLOUR_NAMES, Colouring, FAMILY, Lit, RAMP, SPECIES_COLOURS};
pub use density_map::DensityMap;
pub use image::Image;
pub use passes::Passes;
pub use pipeline::Depth;
pub use renderer::{Look, Renderer, Showing, TRAIL_STEPS};
pub use view::{Layer, View};
pub use viewpoint::Viewpoint;
