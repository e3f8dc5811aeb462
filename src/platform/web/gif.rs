//! A video as a GIF, which is downloaded once it is whole.

use std::io;
use std::path::Path;

use glam::UVec2;

use super::files;
use crate::error::{Error, Result};
use crate::platform::{FRAMES_PER_SECOND, GIF_STRIDE};
use crate::units::byte_size;

/// It is held in memory, of which a page has little.
const MAX_BYTES: u64 = 400_000_000;
/// From 1 to 30. It is one in so many pixels from which a frame's colours are chosen.
const COLOUR_SAMPLING: i32 = 30;

pub struct Encoder {
    gif: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
}

impl Encoder {
    pub const USUAL_ENDING: &str = "gif";
    pub const USUAL_SIZE: [u32; 2] = [640, 360];
    pub const ADVICE: &str = "A page makes a GIF, of every third frame.";

    pub fn check() -> Result<()> {
        Ok(())
    }

    pub fn check_format(path: &Path, _: UVec2) -> Result<()> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gif")) {
            return Ok(());
        }
        Err(Error::input(format!(
            "a page makes only GIFs, so name it {}. For other formats, give the link to `teem run \
             --video`.",
            path.with_extension("gif").display()
        )))
    }

    pub fn start(_: &Path, size: UVec2) -> io::Result<Self> {
        let size = size.to_array().map(|side| side as u16);
        let mut gif =
            gif::Encoder::new(Vec::new(), size[0], size[1], &[]).map_err(io::Error::other)?;
        gif.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { gif, size })
    }

    pub fn write(&mut self, frame: u64, rgba: &[u8]) -> io::Result<()> {
        if self.gif.get_ref().len() as u64 > MAX_BYTES {
            let most = byte_size(MAX_BYTES);
            return Err(io::Error::other(format!("the GIF ends at the {most} that a page holds")));
        }
        if !frame.is_multiple_of(GIF_STRIDE) {
            return Ok(());
        }
        let ([width, height], mut rgba) = (self.size, rgba.to_vec());
        let mut frame = gif::Frame::from_rgba_speed(width, height, &mut rgba, COLOUR_SAMPLING);
        frame.delay = (100 * GIF_STRIDE / FRAMES_PER_SECOND) as u16;
        self.gif.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self, path: &Path, frames: u64) -> io::Result<()> {
        if frames == 0 {
            return Err(io::Error::other("there was no frame to write"));
        }
        files::put(path, self.gif.into_inner().map_err(io::Error::other)?);
        Ok(())
    }
}
