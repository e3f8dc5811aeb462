//! Draws a world straight from its storage buffers.
//!
//! A world's [`View`] is a list of layers. The [`Renderer`] draws them in linear light into a
//! texture of its own, and encodes that once into the window or an [`Image`].

mod camera;
mod capture;
mod pipeline;
mod renderer;
mod view;

pub use camera::{Camera, Framing};
pub use capture::{Capture, Image};
pub use renderer::Renderer;
pub use view::{Depth, Layer, View};
