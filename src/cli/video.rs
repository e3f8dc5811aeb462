//! `teem run --video`

use std::path::PathBuf;

use glam::UVec2;

use super::arguments::parse_interval;
use crate::error::Result;
use crate::render::{Camera, Capture, Video};
use crate::simulation::Simulation;

#[derive(clap::Args)]
pub struct VideoArguments {
    /// Write a video through ffmpeg, at 60 frames a second; a folder gets PNG frames
    #[arg(long, value_name = "F.mp4|DIR")]
    video: Option<PathBuf>,
    /// Steps between the frames of --video
    #[arg(long, value_name = "N", default_value = "1", requires = "video", value_parser = parse_interval)]
    video_every: u64,
}

impl VideoArguments {
    /// The file, unless the frames go into a folder.
    pub fn file(&self) -> Option<&PathBuf> {
        self.video.as_ref().filter(|path| !Video::is_folder(path))
    }

    pub fn check(&self) -> Result<()> {
        self.video.iter().try_for_each(|path| Video::check(path))
    }

    pub fn start(
        &self,
        simulation: &Simulation,
        size: UVec2,
        close_up: Option<f32>,
    ) -> Result<Filming> {
        let view = &simulation.blueprint.view;
        let start = |path: &PathBuf| -> Result<_> {
            Ok((Capture::new(&simulation.memory, view, size)?, Video::create(path, size)?))
        };
        let reel = self.video.as_ref().map(start).transpose()?;
        Ok(Filming {
            reel,
            every: self.video_every,
            camera: Camera::showing(view.framing, close_up, size),
            written: Ok(()),
        })
    }
}

/// The video of a run, if one was asked for. If it fails, the run goes on without it.
pub struct Filming {
    reel: Option<(Capture, Video)>,
    every: u64,
    camera: Camera,
    written: Result<()>,
}

impl Filming {
    /// How many steps may follow `taken` before the next frame.
    pub fn steps_to_frame(&self, taken: u64) -> u64 {
        let is_rolling = self.reel.is_some() && self.written.is_ok();
        if is_rolling { self.every - taken % self.every } else { u64::MAX }
    }

    /// Adds a frame of the idle world, if one is due after `taken` steps.
    pub fn shoot(&mut self, taken: u64) {
        if let (Some((capture, video)), Ok(())) = (&mut self.reel, &self.written)
            && taken.is_multiple_of(self.every)
        {
            self.written = capture.take(&self.camera).and_then(|image| video.write(&image));
        }
    }

    pub fn finish(self) -> Result<()> {
        self.reel.map_or(Ok(()), |(_, video)| video.finish()).and(self.written)
    }
}
