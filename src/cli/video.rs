//! `teem run --video`

use std::path::PathBuf;

use glam::UVec2;

use super::arguments::parse_interval;
use crate::error::Result;
use crate::files::Claims;
use crate::render::{Camera, Capture, Video};
use crate::simulation::Simulation;

#[derive(clap::Args)]
pub struct VideoArguments {
    /// Write a video through ffmpeg, at 60 frames a second; a folder gets PNG frames
    #[arg(long, value_name = "F.mp4|DIR")]
    pub video: Option<PathBuf>,
    /// Steps between the frames of --video
    #[arg(long, value_name = "N", default_value = "1", requires = "video", value_parser = parse_interval)]
    video_every: u64,
}

impl VideoArguments {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        let Some(path) = &self.video else { return Ok(()) };
        Video::check(path)?;
        if Video::is_folder(path) { claims.folder(path) } else { claims.output(path) }
    }

    pub fn start(
        &self,
        simulation: &Simulation,
        size: UVec2,
        close_up: Option<f32>,
        field: Option<&'static str>,
    ) -> Result<Filming> {
        let view = &simulation.blueprint.view;
        let start = |path: &PathBuf| -> Result<_> {
            let mut capture = Capture::new(&simulation.memory, view, size)?;
            capture.look.colouring.field = field;
            Ok((capture, Video::create(path, size)?))
        };
        let reel = self.video.as_ref().map(start).transpose()?;
        Ok(Filming {
            reel,
            every: self.video_every,
            camera: Camera::showing(view.framing, close_up, size),
            bindings: simulation.bindings,
            written: Ok(()),
        })
    }
}

/// The video of a run, if one was asked for. If it fails, the run goes on without it.
pub struct Filming {
    reel: Option<(Capture, Video)>,
    every: u64,
    camera: Camera,
    /// The simulation's bindings that the capture was made for.
    bindings: u64,
    written: Result<()>,
}

impl Filming {
    /// How many steps may follow `taken` before the next frame.
    pub fn steps_to_frame(&self, taken: u64) -> u64 {
        let is_rolling = self.reel.is_some() && self.written.is_ok();
        if is_rolling { self.every - taken % self.every } else { u64::MAX }
    }

    /// Adds a frame of the idle world, if one is due after `taken` steps.
    pub fn shoot(&mut self, simulation: &mut Simulation, taken: u64) {
        if taken.is_multiple_of(self.every) {
            self.add_frame(simulation);
        }
    }

    fn add_frame(&mut self, simulation: &mut Simulation) {
        if let (Some((capture, video)), Ok(())) = (&mut self.reel, &self.written) {
            self.written = simulation.colouring_by(capture.look.colouring.field).and_then(|now| {
                if std::mem::replace(&mut self.bindings, simulation.bindings) != simulation.bindings
                {
                    capture.rebind(&simulation.memory, &simulation.blueprint.view);
                }
                capture.look.colouring.family_colours = now.family_colours;
                match video.is_empty() {
                    true => capture.look.colouring = now,
                    false => capture.look.colouring.ease_towards(now.range),
                }
                video.write(&capture.take(&self.camera)?)
            });
        }
    }

    /// A run too short for any frame gets one of its last state.
    pub fn finish(mut self, simulation: &mut Simulation) -> Result<()> {
        if self.reel.as_ref().is_some_and(|(_, video)| video.is_empty()) {
            self.add_frame(simulation);
        }
        self.reel.map_or(Ok(()), |(_, video)| video.finish()).and(self.written)
    }
}
