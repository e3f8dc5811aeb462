//! Screenshots and videos of the world's picture, without the interface.

use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, sync_channel};

use super::jobs::Outcome;
use super::shell::Shell;
use crate::error::Result;
use crate::render::{Image, Readback, Video};

/// When this many frames wait for the encoder, so does the window.
const FRAMES_QUEUED: usize = 4;

pub struct Recorder {
    pub wants_screenshot: bool,
    /// Whether this frame's picture differs from the last.
    pub has_new_picture: bool,
    /// A video begins with the picture as it is, even in a paused world.
    wants_first_frame: bool,
    /// The video keeps the size that the picture had at its start.
    video: Option<(Readback, SyncSender<Image>)>,
    format: wgpu::TextureFormat,
}

impl Recorder {
    pub fn new(format: wgpu::TextureFormat) -> Self {
        Self {
            wants_screenshot: false,
            has_new_picture: false,
            wants_first_frame: false,
            video: None,
            format,
        }
    }

    pub fn is_recording(&self) -> bool {
        self.video.is_some()
    }
}

impl Shell {
    fn readback(&self) -> Result<Readback> {
        Readback::new(&self.session.simulation.memory, self.picture.1, self.recorder.format)
    }

    pub fn start_video(&mut self) -> Result<()> {
        let readback = self.readback()?;
        let mut path: PathBuf = self.new_file("mp4");
        if let Err(missing) = Video::check_encoder() {
            path = self.new_file("");
            self.notices.error(format!("{missing}. Recording PNG frames instead."));
        }
        let mut video = Video::create(&path, self.picture.1)?;
        self.notices.news(format!("Recording to {}", path.display()));
        let (frames, queue) = sync_channel(FRAMES_QUEUED);
        self.jobs.start(move || {
            let written = queue.into_iter().try_for_each(|image| video.write(&image));
            Outcome::Report(
                video.finish().and(written).map(|()| format!("Saved {}", path.display())),
            )
        });
        self.recorder.video = Some((readback, frames));
        self.recorder.wants_first_frame = true;
        Ok(())
    }

    /// The job that writes it ends once it has no more frames.
    pub fn stop_video(&mut self) {
        self.recorder.video = None;
    }

    /// Reads back the picture of the frame that was just submitted, if it is wanted.
    pub fn capture(&mut self) -> Result<()> {
        if std::mem::take(&mut self.recorder.wants_screenshot) {
            let image = self.readback()?.take(&self.session.renderer)?;
            let step = self.session.drawn_step().unwrap_or(self.session.step);
            let path = self.new_file_at(step, "png");
            self.jobs.start(move || {
                let written = image.save_png(&path);
                Outcome::Report(written.map(|()| format!("Saved {}", path.display())))
            });
        }
        if let Some((readback, frames)) = &self.recorder.video
            && (std::mem::take(&mut self.recorder.wants_first_frame)
                || self.recorder.has_new_picture)
            && frames.send(readback.take(&self.session.renderer)?).is_err()
        {
            self.stop_video();
        }
        Ok(())
    }
}
