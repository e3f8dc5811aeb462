//! Draws offscreen and brings the picture back.

use glam::UVec2;

use super::post_process::texture;
use super::{Camera, Image, Look, Passes, Renderer, Showing, View};
use crate::error::Result;
use crate::gpu::{Memory, PassTimer, Staging, unmapped_buffer};

/// A texture that a renderer's picture comes back through.
pub struct Readback {
    memory: Memory,
    target: wgpu::Texture,
    pixels: wgpu::Buffer,
}

impl Readback {
    /// `format` is the renderer's: RGBA or BGRA, eight bits each.
    pub fn new(memory: &Memory, size: UVec2, format: wgpu::TextureFormat) -> Result<Self> {
        Image::check_size(size.x, size.y)?;
        memory.gpu().create("the picture", |device| {
            let bytes = u64::from(row_bytes(size.x)) * u64::from(size.y);
            let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC;
            let pixels = unmapped_buffer(device, "pixels", bytes, usage);
            let target = texture(device, size, format, wgpu::TextureUsages::COPY_SRC);
            Self { memory: memory.clone(), target, pixels }
        })
    }

    fn size(&self) -> UVec2 {
        UVec2::new(self.target.width(), self.target.height())
    }

    /// Reads what `renderer` last drew.
    pub async fn take(&self, renderer: &Renderer) -> Result<Image> {
        self.copy(renderer)?;
        self.read().await
    }

    /// The first half of [`Self::take`], which waits for nothing.
    pub fn copy(&self, renderer: &Renderer) -> Result<()> {
        let mut passes = Passes::new(self.memory.gpu(), None);
        renderer.show(&mut passes, &self.target, UVec2::ZERO, self.size(), Showing::Alone)?;
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(row_bytes(self.size().x)),
            ..Default::default()
        };
        passes.encoder.copy_texture_to_buffer(
            self.target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &self.pixels, layout },
            self.target.size(),
        );
        self.memory.gpu().queue.submit([passes.encoder.finish()]);
        Ok(())
    }

    pub async fn read(&self) -> Result<Image> {
        let [width, height] = self.size().to_array();
        let mut padded = vec![0; self.pixels.size() as usize];
        self.memory.read_into(&self.pixels, 0, &mut padded).await?;
        let rows = padded.chunks(row_bytes(width) as usize).map(|row| &row[..4 * width as usize]);
        let mut rgba = rows.collect::<Vec<_>>().concat();
        if self.target.format() == wgpu::TextureFormat::Bgra8Unorm {
            rgba.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
        }
        Ok(Image { width, height, rgba })
    }
}

/// A renderer with a target of its own.
pub struct Capture {
    pub look: Look,
    /// That of the world, by which trails fade.
    pub step: u64,
    renderer: Renderer,
    readback: Readback,
}

impl Capture {
    pub fn new(memory: &Memory, view: &View, size: UVec2) -> Result<Self> {
        Self::in_format(memory, view, size, wgpu::TextureFormat::Rgba8Unorm)
    }

    pub fn rebind(&mut self, memory: &Memory, view: &View) {
        self.renderer.adopt(memory, view);
    }

    pub fn in_format(
        memory: &Memory,
        view: &View,
        size: UVec2,
        format: wgpu::TextureFormat,
    ) -> Result<Self> {
        let readback = Readback::new(memory, size, format)?;
        let look = Look { glow: view.wants_glow, ..Look::default() };
        Ok(Self { look, step: 0, renderer: Renderer::new(memory, view, format), readback })
    }

    fn scene<'a>(&mut self, camera: &Camera, timer: Option<&'a PassTimer>) -> Result<Passes<'a>> {
        let mut passes = Passes::new(self.readback.memory.gpu(), timer);
        self.renderer.draw(&mut passes, camera, &self.look, self.readback.size(), self.step)?;
        Ok(passes)
    }

    /// Draws a frame to its end, without reading it back. With a `timer`, it returns the
    /// milliseconds of each pass that has good timestamps.
    pub async fn draw(
        &mut self,
        camera: &Camera,
        timer: Option<&PassTimer>,
    ) -> Result<Vec<(&'static str, f64)>> {
        let mut passes = self.scene(camera, timer)?;
        let Readback { memory, target, .. } = &self.readback;
        self.renderer.show(
            &mut passes,
            target,
            UVec2::ZERO,
            self.readback.size(),
            Showing::Alone,
        )?;
        let Some(timer) = timer else {
            memory.gpu().finish(Some(passes.encoder.finish())).await?;
            return Ok(Vec::new());
        };
        let count = passes.names.len() as u32;
        let mut staging = Staging::new(memory.gpu(), u64::from(count) * PassTimer::BYTES_PER_PASS)?;
        timer.resolve(&mut passes.encoder, count, &mut staging);
        staging.submit(passes.encoder);
        let spans = passes.names.into_iter().zip(timer.take_spans(&mut staging).await?);
        Ok(spans.filter_map(|(name, span)| Some((name, span?.ms))).collect())
    }

    pub async fn take(&mut self, camera: &Camera) -> Result<Image> {
        let passes = self.scene(camera, None)?;
        self.readback.memory.gpu().queue.submit([passes.encoder.finish()]);
        self.readback.take(&self.renderer).await
    }
}

fn row_bytes(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
