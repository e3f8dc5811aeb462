//! Screenshots and videos of the world's picture, without the interface.

use std::path::PathBuf;

use async_channel::Sender;
use glam::UVec2;

use super::files::FileOutcome;
use crate::disk::Video;
use crate::error::Result;
use crate::job::Job;
use crate::render::{Image, Readback, Renderer};

/// When this many frames wait for the encoder, so does the window.
const FRAMES_QUEUED: usize = 4;

#[derive(Default)]
pub struct Recorder {
    pub wants_screenshot: bool,
    /// Whether this frame's picture differs from the last.
    pub has_new_picture: bool,
    /// A video begins with the picture as it is, even in a paused world.
    wants_first_frame: bool,
    /// The video keeps the size that the picture had at its start.
    video: Option<(Readback, Sender<Image>)>,
}

impl Recorder {
    pub fn is_recording(&self) -> bool {
        self.video.is_some()
    }

    pub fn start_video(
        &mut self,
        path: PathBuf,
        renderer: &Renderer,
        size: UVec2,
    ) -> Result<Job<FileOutcome>> {
        let readback = renderer.readback(size)?;
        let mut video = Video::create(&path, size)?;
        let (frames, queue) = async_channel::bounded(FRAMES_QUEUED);
        (self.video, self.wants_first_frame) = (Some((readback, frames)), true);
        Ok(Job::start(async move |_| {
            let mut written = Ok(());
            while written.is_ok()
                && let Ok(image) = queue.recv().await
            {
                written = video.write(&image);
            }
            video.finish().and(written).map(|()| FileOutcome::Saved(path))
        }))
    }

    /// The job that writes it ends once it has no more frames.
    pub fn stop_video(&mut self) {
        self.video = None;
    }

    /// Adds what `renderer` last drew to the video, if that is new.
    pub async fn film(&mut self, renderer: &Renderer) -> Result<()> {
        if let Some((readback, frames)) = &self.video
            && (std::mem::take(&mut self.wants_first_frame) || self.has_new_picture)
            && frames.send(readback.take(renderer).await?).await.is_err()
        {
            self.stop_video();
        }
        Ok(())
    }
}
