//! Pictures of a simulation, and the renderers that draw them from its buffers.

use glam::UVec2;

use super::Simulation;
use crate::error::Result;
use crate::render::{Camera, Capture, Colouring, FAMILY, Image, Renderer, View};
use crate::worlds::probe;

impl Simulation {
    /// How the world is framed and drawn.
    pub(crate) fn view(&self) -> &View {
        &self.blueprint.view
    }

    /// A renderer of this world with a target of its own.
    pub(crate) fn capture(&self, size: UVec2) -> Result<Capture> {
        Capture::new(&self.memory, self.view(), size)
    }

    /// See [`Self::rebinding_count`].
    pub(crate) fn rebind_capture(&self, capture: &mut Capture) {
        capture.rebind(&self.memory, self.view());
    }

    /// See [`Camera::showing`] and [`Self::colouring_by`].
    pub(crate) async fn render_close_up(
        &mut self,
        size: UVec2,
        height: Option<f32>,
        field: Option<&str>,
    ) -> Result<Image> {
        self.come_to_rest().await?;
        let (colouring, mut capture) = (self.colouring_by(field).await?, self.capture(size)?);
        capture.look.colouring = colouring;
        capture.take(&Camera::showing(self.view().framing, height, size)).await
    }

    /// Colours an idle world by `field`, with the ramp stretched over the values that are alive.
    pub(crate) async fn colouring_by(&mut self, field: Option<&str>) -> Result<Colouring> {
        let mut colouring = Colouring { field: field.map(str::to_owned), ..Colouring::default() };
        if field == Some(FAMILY) && colouring.needs_tree(self.blueprint.agents()) {
            self.track_lineage_async().await?;
            colouring.adopt(&self.census_async().await?.families);
        } else if field.is_some() {
            self.memory.update(&colouring.uniform(self.blueprint.agents()))?;
            self.memory.write(&probe::SEARCH, &[[0; 4]])?;
            self.memory.run(&self.blueprint.interaction.pick(&colouring))?;
            colouring.range = probe::range_in(self.memory.read_one(&probe::SEARCH).await?);
        }
        Ok(colouring)
    }

    /// A renderer of this world, for textures in `format`.
    pub(crate) fn renderer(&self, format: wgpu::TextureFormat) -> Renderer {
        Renderer::new(&self.memory, self.view(), format)
    }

    /// See [`Self::rebinding_count`]. From then on it also draws the probe's markers.
    pub(crate) fn rebind_renderer(&self, renderer: &mut Renderer) -> Result<()> {
        renderer.rebind(&self.memory, self.view(), &self.blueprint.interaction.markers())
    }

    /// Draws a tiny picture, so that the pipelines for `format` are compiled.
    pub(crate) async fn warm_up_picture(&self, format: wgpu::TextureFormat) -> Result<()> {
        let mut capture = Capture::in_format(&self.memory, self.view(), UVec2::splat(16), format)?;
        capture.draw(&Camera::new(self.view().framing), None).await.map(drop)
    }
}
