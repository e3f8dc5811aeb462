//! A small picture of the whole world.

use std::time::Duration;

use glam::UVec2;
use web_time::Instant;

use crate::error::Result;
use crate::render::{Camera, Colouring, Look, Passes, Renderer, Showing};
use crate::simulation::Simulation;

/// It reads every agent, so it is drawn far less often than the world.
pub const REDRAW_EVERY: Duration = Duration::from_millis(500);

/// The step and the edits, the colours, and the size.
type Content = ((u64, u64), Colouring, UVec2);

pub struct Minimap {
    renderer: Renderer,
    /// Its corner and size in the window's pixels, while it shows.
    pub place: Option<(UVec2, UVec2)>,
    drawn: Option<(Content, Instant)>,
    pub is_stale: bool,
}

impl Minimap {
    pub fn new(simulation: &Simulation, format: wgpu::TextureFormat) -> Self {
        let renderer = simulation.renderer(format);
        Self { renderer, place: None, drawn: None, is_stale: false }
    }

    pub fn rebind(&mut self, simulation: &Simulation) -> Result<()> {
        self.drawn = None;
        simulation.rebind_renderer(&mut self.renderer)
    }

    /// Draws it in a submit of its own if that is due, and returns whether it did.
    pub fn draw(
        &mut self,
        simulation: &Simulation,
        camera: &Camera,
        colouring: &Colouring,
        progress: (u64, u64),
    ) -> Result<bool> {
        let Some((_, size)) = self.place else { return Ok(false) };
        let content = (progress, colouring.clone(), size);
        self.is_stale = self.drawn.as_ref().is_none_or(|(drawn, _)| *drawn != content);
        if !self.is_stale || self.drawn.as_ref().is_some_and(|(_, at)| at.elapsed() < REDRAW_EVERY)
        {
            return Ok(false);
        }
        let gpu = simulation.gpu();
        let mut passes = Passes::new(gpu, None);
        let look = Look { colouring: colouring.clone(), glow: false, trails: false };
        self.renderer.draw(&mut passes, &camera.overview(), &look, size, 0)?;
        gpu.queue.submit([passes.encoder.finish()]);
        (self.drawn, self.is_stale) = (Some((content, Instant::now())), false);
        Ok(true)
    }

    pub fn show(&self, passes: &mut Passes<'_>, target: &wgpu::Texture) -> Result<()> {
        let show =
            |(corner, size)| self.renderer.show(passes, target, corner, size, Showing::Inset);
        self.place.map_or(Ok(()), show)
    }
}
