//! Draws offscreen and brings the picture back.

use std::io::Write;

use glam::UVec2;

use super::renderer::texture;
use super::{Camera, Renderer, View};
use crate::error::{Error, Result};
use crate::gpu::Memory;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A picture of a world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// sRGB red, green, blue and alpha for each pixel, in rows from the top.
    pub rgba: Vec<u8>,
}

impl Image {
    /// The longest side that WebGPU guarantees.
    pub(crate) const LONGEST_SIDE: u32 = 8192;

    pub(crate) fn check_size(width: u32, height: u32) -> Result<()> {
        let sides = 1..=Self::LONGEST_SIDE;
        if sides.contains(&width) && sides.contains(&height) {
            return Ok(());
        }
        Err(Error::input(format!(
            "a picture of {width}x{height} is out of range; each side is 1 to {} pixels",
            Self::LONGEST_SIDE
        )))
    }

    /// Writes the picture as a PNG file's bytes.
    pub fn write_png(&self, out: impl Write) -> std::io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgba)?;
        Ok(writer.finish()?)
    }
}

/// A renderer with a target of its own.
pub struct Capture {
    memory: Memory,
    renderer: Renderer,
    target: wgpu::Texture,
    pixels: wgpu::Buffer,
}

impl Capture {
    pub fn new(memory: &Memory, view: &View, size: UVec2) -> Result<Self> {
        Image::check_size(size.x, size.y)?;
        let (target, pixels) = memory.gpu().create("the picture", |device| {
            let pixels = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("pixels"),
                size: u64::from(row_bytes(size.x)) * u64::from(size.y),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            });
            (texture(device, size, FORMAT, wgpu::TextureUsages::COPY_SRC), pixels)
        })?;
        let renderer = Renderer::new(memory, view, FORMAT)?;
        Ok(Self { memory: memory.clone(), renderer, target, pixels })
    }

    /// Draws a frame and waits for it, without reading it back.
    pub fn draw(&mut self, camera: &Camera) -> Result<()> {
        let gpu = self.memory.gpu();
        let mut encoder = gpu.encoder();
        self.renderer.draw(&mut encoder, camera, &self.target)?;
        gpu.wait(Some(gpu.queue.submit([encoder.finish()])))
    }

    pub fn take(&mut self, camera: &Camera) -> Result<Image> {
        let (width, height) = (self.target.width(), self.target.height());
        let mut encoder = self.memory.gpu().encoder();
        self.renderer.draw(&mut encoder, camera, &self.target)?;
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(row_bytes(width)),
            ..Default::default()
        };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &self.pixels, layout };
        encoder.copy_texture_to_buffer(
            self.target.as_image_copy(),
            destination,
            self.target.size(),
        );
        self.memory.gpu().queue.submit([encoder.finish()]);

        let mut padded = vec![0; self.pixels.size() as usize];
        self.memory.read_into(&self.pixels, 0, &mut padded)?;
        let rows = padded.chunks(row_bytes(width) as usize).map(|row| &row[..4 * width as usize]);
        Ok(Image { width, height, rgba: rows.collect::<Vec<_>>().concat() })
    }
}

fn row_bytes(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
