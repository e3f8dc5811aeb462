//! `teem run --video`

use std::path::{Path, PathBuf};

use glam::UVec2;

use super::arguments::parse_interval;
use super::destinations::Destinations;
use super::screenshot::Shot;
use crate::disk::Video;
use crate::error::Result;
use crate::files;
use crate::platform::Wait;
use crate::simulation::{Simulation, Viewfinder};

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
    /// Returns where the video goes.
    pub fn claim(&self, destinations: &mut Destinations, size: UVec2) -> Result<Option<PathBuf>> {
        let Some(path) = &self.video else { return Ok(None) };
        let (path, claims) =
            (files::numbered(path, destinations.first_step), &mut destinations.claims);
        if Video::is_folder(&path) { claims.folder(&path) } else { claims.output(&path) }?;
        Video::check(&path)?;
        Video::check_format(&path, size).map(|()| Some(path))
    }

    pub fn start(
        &self,
        path: Option<&Path>,
        simulation: &Simulation,
        shot: &Shot,
    ) -> Result<Filming> {
        let start = |path: &Path| -> Result<_> {
            let viewfinder = Viewfinder::for_video(simulation, &shot.viewpoint, shot.size)?;
            Ok((viewfinder.close_up(simulation, shot.close_up), Video::create(path, shot.size)?))
        };
        Ok(Filming { reel: path.map(start).transpose()?, every: self.video_every })
    }
}

/// The video of a run, if one was asked for.
pub struct Filming {
    reel: Option<(Viewfinder, Video)>,
    every: u64,
}

impl Filming {
    /// How many steps may follow `taken` before the next frame.
    pub fn steps_to_frame(&self, taken: u64) -> u64 {
        if self.reel.is_some() { self.every - taken % self.every } else { u64::MAX }
    }

    /// Adds a frame of the idle world, if one is due after `taken` steps or the rules have ended the
    /// run. A failure ends the video.
    pub fn shoot(&mut self, simulation: &mut Simulation, taken: u64) -> Result<()> {
        if !taken.is_multiple_of(self.every) && simulation.stopped_at().is_none() {
            return Ok(());
        }
        self.add_frame(simulation).or_else(|error| self.end().and(Err(error)))
    }

    fn add_frame(&mut self, simulation: &mut Simulation) -> Result<()> {
        let Some((viewfinder, video)) = &mut self.reel else { return Ok(()) };
        video.write(&viewfinder.take(simulation).wait()?)
    }

    fn end(&mut self) -> Result<()> {
        self.reel.take().map_or(Ok(()), |(_, video)| video.finish())
    }

    /// A run too short for any frame gets one of its last state, unless that has a fault.
    pub fn finish(&mut self, simulation: &mut Simulation) -> Result<()> {
        let is_empty = self.reel.as_ref().is_some_and(|(_, video)| video.is_empty());
        if is_empty && simulation.fault().is_some() {
            self.reel = None;
            return Ok(());
        }
        let added = if is_empty { self.add_frame(simulation) } else { Ok(()) };
        self.end().and(added)
    }
}
