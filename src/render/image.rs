//! A picture on the CPU.

use std::io::Write;

use crate::error::{Error, Result};

/// A picture of a world.
#[derive(Clone, PartialEq, Eq)]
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

    pub(crate) fn check_size(width: impl Into<i64>, height: impl Into<i64>) -> Result<()> {
        let (sides, width, height) =
            (1..=i64::from(Self::LONGEST_SIDE), width.into(), height.into());
        if sides.contains(&width) && sides.contains(&height) {
            return Ok(());
        }
        Err(Error::input(format!(
            "a picture of {width}x{height} is out of range; each side is 1 to {} pixels",
            Self::LONGEST_SIDE
        )))
    }

    pub(crate) fn to_png(&self) -> Result<Vec<u8>> {
        let mut png = Vec::new();
        self.write_png(&mut png).map_err(|cause| Error::failed(cause.to_string()))?;
        Ok(png)
    }

    /// Writes it as PNG.
    pub fn write_png(&self, out: impl Write) -> std::io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgba)?;
        Ok(writer.finish()?)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}
