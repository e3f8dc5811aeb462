//! A sequence of pictures, as a video or as PNG files.

use std::path::{Path, PathBuf};

use glam::UVec2;

use crate::error::{Error, Result};
use crate::files;
use crate::platform::{self, Encoder};
use crate::render::Image;

pub struct Video {
    path: PathBuf,
    frames: u64,
    /// With none, the path is a folder of frames.
    encoder: Option<Encoder>,
}

fn frame_path(folder: &Path, frame: u64) -> PathBuf {
    folder.join(format!("frame-{frame:06}.png"))
}

fn holds_frames(folder: &Path) -> bool {
    let is_frame = |name: &str| {
        let number = name.strip_prefix("frame-").and_then(|rest| rest.strip_suffix(".png"));
        number.is_some_and(|number| number.len() >= 6 && matches!(number.parse::<u64>(), Ok(1..)))
    };
    let mut names = files::list(folder).into_iter().flatten().map(|(path, _)| path);
    names.any(|path| is_frame(&path.file_name().unwrap_or_default().to_string_lossy()))
}

impl Video {
    pub fn is_folder(path: &Path) -> bool {
        let may_be_one = platform::HAS_PATHS && !files::is_stdout(path);
        may_be_one && (files::is_folder(path) || path.extension().is_none())
    }

    /// Fails unless a video can be written at `path`. It changes no file.
    pub fn check(path: &Path) -> Result<()> {
        if !Self::is_folder(path) {
            files::check_outputs([path])?;
            return Encoder::check().map_err(|missing| {
                Error::input(format!("{missing}. Install it, or name a folder to get PNG frames."))
            });
        }
        let first = frame_path(path, 1);
        if holds_frames(path) {
            return Err(Error::input(format!(
                "{} already holds frames; empty it, or name another folder",
                path.display()
            )));
        }
        files::check_outputs([if files::exists(path) { &first } else { path }])
    }

    /// Fails unless a video of this size can be written in the format that `path` names.
    pub fn check_format(path: &Path, size: UVec2) -> Result<()> {
        if Self::is_folder(path) { Ok(()) } else { Encoder::check_format(path, size) }
    }

    /// A path with an extension is a video in that format, and any other a folder of frames.
    pub fn create(path: &Path, size: UVec2) -> Result<Self> {
        Self::check(path)?;
        let encoder = match Self::is_folder(path) {
            true => files::create_folder(path).map(|()| None)?,
            false => Some(Encoder::start(path, size).map_err(Error::file(path))?),
        };
        Ok(Self { path: path.to_owned(), frames: 0, encoder })
    }

    pub fn is_empty(&self) -> bool {
        self.frames == 0
    }

    pub fn write(&mut self, image: &Image) -> Result<()> {
        self.frames += 1;
        let Some(encoder) = &mut self.encoder else {
            return image.save_png(frame_path(&self.path, self.frames));
        };
        encoder.write(self.frames - 1, &image.rgba).map_err(Error::file(&self.path))
    }

    /// After a failed write, this has the encoder's own account of it.
    pub fn finish(self) -> Result<()> {
        let finish = |encoder: Encoder| encoder.finish(&self.path, self.frames);
        self.encoder.map_or(Ok(()), finish).map_err(Error::file(&self.path))
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_colour_plays_as_it_was_drawn() {
        let (folder, green) = (tempfile::tempdir().unwrap(), [40, 220, 60, 255]);
        for name in ["tagged.mp4", "untagged.avi"] {
            let path = folder.path().join(name);
            let mut video = Video::create(&path, UVec2::splat(32)).unwrap();
            video.write(&Image { width: 32, height: 32, rgba: green.repeat(32 * 32) }).unwrap();
            video.finish().unwrap();
            let mut player = Command::new("ffmpeg");
            player.arg("-i").arg(&path).args(["-f", "rawvideo", "-pix_fmt", "rgba", "-"]);
            let played = &player.output().unwrap().stdout[..4];
            assert!(
                played.iter().zip(green).all(|(a, b)| a.abs_diff(b) <= 4),
                "{name}: {played:?}"
            );
        }
    }
}
