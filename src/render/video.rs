//! A sequence of pictures, piped to `ffmpeg` or written as PNG files.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use glam::UVec2;

use super::Image;
use crate::error::{Error, Result};
use crate::files;

const FRAMES_PER_SECOND: &str = "60";

pub struct Video {
    path: PathBuf,
    frames: u64,
    /// With none, the path is a folder of frames.
    encoder: Option<Encoder>,
}

struct Encoder {
    ffmpeg: Child,
    /// Takes the path's place once it is complete.
    partial: tempfile::TempPath,
    messages: std::fs::File,
}

fn frame_path(folder: &Path, frame: u64) -> PathBuf {
    folder.join(format!("frame-{frame:06}.png"))
}

impl Video {
    pub fn is_folder(path: &Path) -> bool {
        path.is_dir() || path.extension().is_none()
    }

    pub fn check_encoder() -> Result<()> {
        let ran = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output();
        ran.map(drop)
            .map_err(|_| Error::input("a video file needs ffmpeg, which is not on the PATH"))
    }

    /// Fails unless a video can be written at `path`. It changes no file.
    pub fn check(path: &Path) -> Result<()> {
        if !Self::is_folder(path) {
            files::check_outputs([path])?;
            return Self::check_encoder().map_err(|missing| {
                Error::input(format!("{missing}. Install it, or name a folder to get PNG frames."))
            });
        }
        let first = frame_path(path, 1);
        if first.exists() {
            return Err(Error::input(format!(
                "{} already holds frames; empty it, or name another folder",
                path.display()
            )));
        }
        files::check_outputs([if path.exists() { &first } else { path }])
    }

    /// A path with an extension is a video in that format, and any other a folder of frames.
    pub fn create(path: &Path, size: UVec2) -> Result<Self> {
        Self::check(path)?;
        let encoder = if Self::is_folder(path) {
            std::fs::create_dir_all(path).map(|()| None)
        } else {
            Encoder::start(path, size).map(Some)
        };
        Ok(Self { path: path.to_owned(), frames: 0, encoder: encoder.map_err(Error::file(path))? })
    }

    pub fn write(&mut self, image: &Image) -> Result<()> {
        self.frames += 1;
        match self.encoder.as_mut().and_then(|encoder| encoder.ffmpeg.stdin.as_mut()) {
            Some(pipe) => pipe.write_all(&image.rgba).map_err(Error::file(&self.path)),
            None => image.save_png(frame_path(&self.path, self.frames)),
        }
    }

    /// After a failed write, this has ffmpeg's own account of it.
    pub fn finish(self) -> Result<()> {
        self.encoder.map_or(Ok(()), |e| e.finish(&self.path)).map_err(Error::file(&self.path))
    }
}

impl Encoder {
    fn start(path: &Path, size: UVec2) -> std::io::Result<Self> {
        let suffix = format!(".{}", path.extension().unwrap_or_default().to_string_lossy());
        // Its path is absolute, so it cannot be taken for an option or a protocol.
        let partial = files::partial_file(path, &suffix)?.into_temp_path();
        let messages = tempfile::tempfile()?;
        let mut command = Command::new("ffmpeg");
        command
            .args(["-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgba"])
            .args(["-video_size", &format!("{}x{}", size.x, size.y)])
            .args(["-framerate", FRAMES_PER_SECOND, "-i", "-"])
            // Players want even sides and this pixel format.
            .args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-crf", "18"])
            .arg(&partial)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(messages.try_clone()?);
        // Ctrl-C must reach only teem, which then ends the video in good order.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(
                &mut command,
                CREATE_NEW_PROCESS_GROUP,
            );
        }
        Ok(Self { ffmpeg: command.spawn()?, partial, messages })
    }

    fn finish(mut self, path: &Path) -> std::io::Result<()> {
        if self.ffmpeg.wait()?.success() {
            return self.partial.persist(path).map_err(|failure| failure.error);
        }
        let mut said = Vec::new();
        self.messages.rewind()?;
        self.messages.take(2000).read_to_end(&mut said)?;
        let said = String::from_utf8_lossy(&said);
        Err(std::io::Error::other(format!("ffmpeg failed: {}", said.trim())))
    }
}
