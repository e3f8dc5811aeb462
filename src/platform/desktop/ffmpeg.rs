//! A video, whose frames are piped to `ffmpeg`.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use glam::UVec2;

use super::files;
use crate::error::{Error, Result};
use crate::platform::{FRAMES_PER_SECOND, GIF_STRIDE};

/// Players want even sides.
const PAD: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2";
/// Older versions of ffmpeg take the tags from the flags, and newer ones from the filter.
const BT709_FILTERS: &str = "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
    setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709";
const BT709_FLAGS: &str =
    "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";
/// Formats in which ffmpeg writes no colour tags, and which players therefore take for BT.601.
const UNTAGGED: &[&str] = &["asf", "avi", "flv", "gif", "mpeg", "mpg", "ogv", "webp", "wmv", "y4m"];

pub struct Encoder {
    ffmpeg: Child,
    /// Takes the path's place once it is complete. Stdout has none.
    partial: Option<tempfile::TempPath>,
    messages: std::fs::File,
    /// It takes one frame in so many.
    stride: u64,
}

impl Encoder {
    pub const USUAL_ENDING: &str = "mp4";
    pub const USUAL_SIZE: [u32; 2] = [1920, 1080];
    pub const ADVICE: &str = "Name it .mp4, .webm or .gif, or name a folder for PNG frames.";

    pub fn check() -> Result<()> {
        let ran = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output();
        ran.map(drop)
            .map_err(|_| Error::input("a video file needs ffmpeg, which is not on the PATH"))
    }

    /// Fails unless ffmpeg can write a video of this size in the format that `path` names.
    pub fn check_format(path: &Path, size: UVec2) -> Result<()> {
        let Some(ending) = path.extension() else { return Ok(()) };
        let folder = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
        let trial = folder.path().join("trial").with_extension(ending);
        let black = vec![0; 4 * size.element_product() as usize];
        let written = Self::start(&trial, size).and_then(|mut encoder| {
            // A format for still pictures takes one.
            let written = (0..2).try_for_each(|frame| encoder.write(frame, &black));
            encoder.finish(&trial, 2).and(written)
        });
        written.map_err(|cause| {
            Error::input(format!(
                "cannot write {} as a video; name it .mp4, .webm or .gif, or name a folder. In a \
                 trial, {cause}",
                path.display()
            ))
        })
    }

    pub fn start(path: &Path, size: UVec2) -> std::io::Result<Self> {
        let format = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let partial = || files::partial_file(&files::destination(path), &format!(".{format}"));
        let partial = (!files::is_stdout(path)).then(partial).transpose()?;
        let partial = partial.map(tempfile::NamedTempFile::into_temp_path);
        let messages = tempfile::tempfile()?;
        let stride = if format == "gif" { GIF_STRIDE } else { 1 };
        let mut command = Command::new("ffmpeg");
        command
            .args(["-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgba"])
            .args(["-video_size", &format!("{}x{}", size.x, size.y)])
            .args(["-framerate", &(FRAMES_PER_SECOND / stride).to_string(), "-i", "-"])
            .args(["-pix_fmt", "yuv420p", "-crf", "18"]);
        if UNTAGGED.contains(&format.as_str()) {
            command.args(["-vf", PAD]);
        } else {
            command.args(["-vf", &format!("{PAD},{BT709_FILTERS}")]).args(BT709_FLAGS.split(' '));
        }
        match &partial {
            // Its path is absolute, so it cannot be taken for an option or a protocol.
            Some(partial) => command.arg(partial).stdout(Stdio::null()),
            // In fragments, as a pipe cannot be rewound to write the index.
            None => command.args(["-f", "mp4", "-movflags", "frag_keyframe+empty_moov", "pipe:1"]),
        };
        command.stdin(Stdio::piped()).stderr(messages.try_clone()?);
        // Ctrl-C must reach only teem, which then ends the video in good order.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            // A console of its own, so that it also outlasts the closing of teem's.
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        Ok(Self { ffmpeg: command.spawn()?, partial, messages, stride })
    }

    /// Frames count from 0.
    pub fn write(&mut self, frame: u64, rgba: &[u8]) -> std::io::Result<()> {
        let pipe = self.ffmpeg.stdin.as_mut().filter(|_| frame.is_multiple_of(self.stride));
        pipe.map_or(Ok(()), |pipe| pipe.write_all(rgba))
    }

    pub fn finish(mut self, path: &Path, frames: u64) -> std::io::Result<()> {
        let status = self.ffmpeg.wait()?;
        if frames == 0 {
            return Err(std::io::Error::other("there was no frame to write"));
        }
        if status.success() {
            let persist = |partial: tempfile::TempPath| partial.persist(files::destination(path));
            return self.partial.map_or(Ok(()), persist).map_err(|failure| failure.error);
        }
        let mut said = Vec::new();
        self.messages.rewind()?;
        self.messages.take(2000).read_to_end(&mut said)?;
        let said = String::from_utf8_lossy(&said);
        Err(std::io::Error::other(format!("ffmpeg failed: {}", said.trim())))
    }
}
