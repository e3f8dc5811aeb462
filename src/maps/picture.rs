//! Reads PNG pictures of any depth and kind of colour, and keeps their samples as they are.

use std::io::Cursor;

use glam::{UVec2, UVec3};
use png::ColorType;

use super::SizeCheck;
use super::raster::{Encoding, Kind};
use crate::error::{Error, Result};

/// The keywords of the texts in which a picture says what black and white stand for.
pub(super) const SHADE_KEYWORDS: [&str; 2] = ["teem black", "teem white"];

pub struct Picture {
    pub size: UVec2,
    /// The values of black and white, if it states them.
    pub(super) shades: Option<[f64; 2]>,
    kind: ColorType,
    encoding: Encoding,
    row_bits: u64,
    data: Vec<u8>,
    palette: Vec<u8>,
    /// The alpha of each entry of the palette, or else the samples of the transparent colour.
    transparency: Vec<u16>,
}

pub(super) struct Pixel {
    /// Red, green, blue and alpha, up to the picture's [white](Picture::white).
    pub rgba: [u16; 4],
    /// Its place in the palette or its level of grey, unless it has a colour of its own.
    pub number: Option<u16>,
}

impl Picture {
    pub fn read(bytes: &[u8], check: SizeCheck<'_>) -> Result<Self> {
        let unreadable =
            |cause| Error::input(format!("this is not a PNG picture that can be read: {cause}"));
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(unreadable)?.size();
        let size = check([width.into(), height.into(), 1])?.truncate();
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let mut data = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut data).map_err(unreadable)?;
        let (info, bits) = (reader.info(), frame.bit_depth as u32);
        let palette = info.palette.as_deref().unwrap_or_default().to_vec();
        if (frame.width, frame.height) != (width, height) {
            return Err(Error::input("the first frame of this animation does not fill it"));
        }
        if frame.color_type == ColorType::Indexed && palette.is_empty() {
            return Err(Error::input("this PNG picture has lost its palette"));
        }
        let marks = info.trns.as_deref().unwrap_or_default().chunks(if bits == 16 { 2 } else { 1 });
        let [black, white] = SHADE_KEYWORDS.map(|keyword| {
            let found = info.uncompressed_latin1_text.iter().find(|text| text.keyword == keyword);
            found?.text.parse().ok().filter(|value: &f64| value.is_finite())
        });
        Ok(Self {
            size,
            shades: black.zip(white).map(Into::into),
            kind: frame.color_type,
            encoding: Encoding { kind: Kind::Unsigned, bits, is_big_endian: true },
            row_bits: 8 * frame.line_size as u64,
            transparency: marks.map(|b| b.iter().fold(0, |n, b| n << 8 | u16::from(*b))).collect(),
            data,
            palette,
        })
    }

    pub(super) fn has_palette(&self) -> bool {
        self.kind == ColorType::Indexed
    }

    pub(super) fn white(&self) -> u16 {
        if self.has_palette() { 255 } else { u16::MAX >> (16 - self.encoding.bits) }
    }

    pub(super) fn pixel(&self, place: UVec3) -> Pixel {
        let (bits, white) = (u64::from(self.encoding.bits), self.white());
        let first = u64::from(place.y) * self.row_bits
            + u64::from(place.x) * bits * self.kind.samples() as u64;
        let sample = |index: u64| self.encoding.raw(&self.data, first + index * bits) as u16;
        let alpha_of = |samples: &[u16]| if self.transparency == samples { 0 } else { white };
        let level = sample(0);
        let rgba = match self.kind {
            ColorType::Grayscale => [level, level, level, alpha_of(&[level])],
            ColorType::GrayscaleAlpha => [level, level, level, sample(1)],
            ColorType::Rgb => {
                let colour = [level, sample(1), sample(2)];
                [level, colour[1], colour[2], alpha_of(&colour)]
            }
            ColorType::Rgba => [level, sample(1), sample(2), sample(3)],
            ColorType::Indexed => {
                // An index past the palette is black, as in other programs.
                let entry = self.palette.get(3 * usize::from(level)..).unwrap_or_default();
                let part = |index: usize| entry.get(index).map_or(0, |part| u16::from(*part));
                let alpha = self.transparency.get(usize::from(level)).copied();
                [part(0), part(1), part(2), alpha.unwrap_or(white)]
            }
        };
        let is_grey = rgba[0] == rgba[1] && rgba[1] == rgba[2];
        Pixel { rgba, number: (is_grey || self.has_palette()).then_some(level) }
    }

    /// Red, green, blue and alpha in eight bits each.
    pub fn rgba(&self, place: UVec2) -> [u8; 4] {
        self.pixel(place.extend(0)).rgba.map(|part| match self.white() {
            u16::MAX => (part >> 8) as u8,
            white => (part * (255 / white)) as u8,
        })
    }
}
