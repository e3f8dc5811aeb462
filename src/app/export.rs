//! A video of a stretch of the timeline. A second world replays it in the background, so it has
//! every frame at any size, and the first world is free to go on.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::UVec2;

use super::branches::Branch;
use super::playback::SUBMIT_MS;
use super::session::with_tree;
use crate::cancel::{Cancel, stop_if};
use crate::disk::Video;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::job::Job;
use crate::render::{TRAIL_STEPS, Viewpoint};
use crate::simulation::{Origin, Simulation, Viewfinder};

/// What is to be filmed.
#[derive(Clone)]
pub struct Clip {
    pub origin: Origin,
    /// The run's branches, with the present one first.
    pub branches: Vec<Branch>,
    /// The place of the one that is filmed.
    pub chosen: usize,
    pub viewpoint: Viewpoint,
    /// The steps of the first and the last frame.
    pub stretch: [u64; 2],
    pub size: UVec2,
    /// The steps from one frame to the next.
    pub every: u64,
}

impl Clip {
    pub fn branch(&self) -> &Branch {
        &self.branches[self.chosen]
    }

    pub fn frames(&self) -> u64 {
        1 + self.stretch[1].saturating_sub(self.stretch[0]) / self.every
    }

    /// The step from which it is drawn, so that the first frame has its trails.
    pub fn lead_in(&self) -> u64 {
        let steps = if self.viewpoint.trails == Some(true) { TRAIL_STEPS } else { 0 };
        self.stretch[0].saturating_sub(steps).max(self.origin.step())
    }

    /// Returns how many frames it wrote, which are fewer after a request to stop.
    async fn film(
        &self,
        world: &mut Simulation,
        video: &mut Video,
        reached: &AtomicU64,
        cancel: &Cancel,
    ) -> Result<u64> {
        let mut viewfinder = Viewfinder::for_video(world, &self.viewpoint, self.size)?;
        let lead_in = (self.lead_in()..self.stretch[0]).step_by(self.every as usize);
        let shown = (0..self.frames()).map(|frame| self.stretch[0] + frame * self.every);
        let mut frames = 0;
        for step in lead_in.chain(shown) {
            let steps = step.saturating_sub(world.steps_begun());
            let watch = |report: crate::simulation::Report| {
                reached.fetch_add(report.steps.len() as u64, Ordering::Relaxed);
                Ok(stop_if(cancel.is_requested()))
            };
            world.advance(steps, None, watch).await?;
            if cancel.is_requested() {
                break;
            } else if step < self.stretch[0] {
                viewfinder.expose(world).await?;
            } else {
                video.write(&viewfinder.take(world).await?)?;
                frames += 1;
            }
        }
        Ok(frames)
    }
}

enum Stage {
    Founding(Job<Simulation>),
    /// With the steps that it has to take.
    Filming(Job<u64>, u64),
}

/// How an export has got on.
pub enum News {
    /// Its world stands at the origin. The caller may bring it nearer, and then has it filmed.
    Founded(Box<Simulation>),
    /// With so many frames.
    Ended(Result<u64>),
}

pub struct Export {
    pub clip: Clip,
    pub path: PathBuf,
    stage: Stage,
    steps_taken: Arc<AtomicU64>,
    is_stopped: bool,
}

impl Export {
    pub fn start(gpu: &Gpu, clip: Clip, path: PathBuf) -> Self {
        let (gpu, origin, size, file) = (gpu.clone(), clip.origin.clone(), clip.size, path.clone());
        let Branch { events, history, .. } = clip.branch().clone();
        let founding = Job::start(async move |_| {
            Video::check(&file)?;
            Video::check_format(&file, size)?;
            let mut world = with_tree(origin.start(&gpu).await?).await?;
            // The history has the families' colours.
            world.recall(Some(&events), &history);
            Ok(world)
        });
        let stage = Stage::Founding(founding);
        Self { clip, path, stage, steps_taken: Arc::default(), is_stopped: false }
    }

    pub fn film(&mut self, mut world: Simulation) {
        let (clip, path, taken) = (self.clip.clone(), self.path.clone(), self.steps_taken.clone());
        let steps = clip.stretch[1].saturating_sub(world.steps_begun());
        let filming = Job::start(async move |cancel| {
            world.aim_submits_at(SUBMIT_MS);
            let mut video = Video::create(&path, clip.size)?;
            let frames = clip.film(&mut world, &mut video, &taken, cancel).await;
            // After a failed write, the encoder's own account says more.
            let finished = video.finish();
            match frames {
                Ok(0) => Ok(0),
                Ok(_) | Err(crate::Error::File { .. }) => finished.and(frames),
                Err(_) => frames,
            }
        });
        self.stage = Stage::Filming(filming, steps);
    }

    /// The share of it that is done.
    pub fn progress(&self) -> f32 {
        let Stage::Filming(_, steps) = self.stage else { return 0.0 };
        self.steps_taken.load(Ordering::Relaxed) as f32 / steps.max(1) as f32
    }

    /// The frames so far are kept.
    pub fn stop(&mut self) {
        self.is_stopped = true;
        if let Stage::Filming(job, _) = &self.stage {
            job.cancel();
        }
    }

    pub fn poll(&mut self) -> Option<News> {
        Some(match &mut self.stage {
            Stage::Founding(job) => match job.poll()? {
                Ok(world) if !self.is_stopped => News::Founded(world.into()),
                founded => News::Ended(founded.map(|_| 0)),
            },
            Stage::Filming(job, _) => News::Ended(job.poll()?),
        })
    }

    /// Stops it, and waits until its file is whole.
    pub async fn finish(mut self) -> Result<()> {
        self.stop();
        let ended = match &mut self.stage {
            Stage::Founding(job) => job.finish().await.map(|founded| founded.map(drop)),
            Stage::Filming(job, _) => job.finish().await.map(|filmed| filmed.map(drop)),
        };
        ended.unwrap_or(Ok(()))
    }
}
