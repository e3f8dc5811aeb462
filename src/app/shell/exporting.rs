//! Starts the export of a video, and sees it through.

use std::path::PathBuf;

use glam::UVec2;

use super::restarts::needed_bytes;
use super::state::Shell;
use crate::app::branches::Branch;
use crate::app::export::{Clip, Export, News};
use crate::app::session::Session;
use crate::error::{Error, Result};
use crate::render::Image;
use crate::simulation::{Simulation, Timeline};
use crate::units::grouped;

/// What is offered at first: ten seconds.
const USUAL_STEPS: u64 = 600;

impl Shell {
    /// From the step that the window shows, or up to it at the end of the timeline.
    pub(super) fn clip(&self) -> Clip {
        let (timeline, now) = (&self.session.timeline, self.destination());
        let (first, end) = (timeline.origin.step(), timeline.end);
        let from = now.min(end.saturating_sub(USUAL_STEPS)).max(first);
        let size = UVec2::from(self.panels.preferences.video_size);
        let (simulation, trunk) = (&self.session.simulation, self.session.trunk);
        let present = Branch {
            trunk,
            number: self.branches.present,
            events: simulation.scenario().events.at(0),
            end,
            history: simulation.history().clone().into(),
        };
        let others =
            self.branches.lanes.iter().filter_map(|it| self.branches.find(trunk, it.number));
        Clip {
            origin: timeline.origin.clone(),
            branches: [present].into_iter().chain(others.cloned()).collect(),
            chosen: 0,
            viewpoint: self.viewpoint(),
            stretch: [from, end.min(from + USUAL_STEPS)],
            size: size.clamp(UVec2::splat(16), UVec2::splat(Image::LONGEST_SIDE)),
            every: 1,
        }
    }

    pub(super) fn start_export(&mut self, clip: Clip, path: PathBuf) -> Result<()> {
        if self.export.is_some() {
            return Err(Error::input("Another video is still being written."));
        }
        let beside = self.comparison.as_ref().map_or(0, |comparison| comparison.gpu_bytes());
        let Session { simulation, timeline, .. } = &self.session;
        let needed = needed_bytes(&self.gpu, self.scenario())?;
        let all = needed + beside + simulation.gpu_bytes() + timeline.keyframes.bytes();
        if all > self.gpu.room.total && !self.make_room_for(needed) {
            return Err(Error::input(
                "The GPU has no room for a second world of this size. Save the run as a scenario, \
                 and give that to `teem run --video`.",
            ));
        }
        self.panels.preferences.video_size = clip.size.to_array();
        self.export = Some(Export::start(&self.gpu, clip, path));
        Ok(())
    }

    /// Returns whether there is news to show.
    pub(super) async fn advance_export(&mut self) -> Result<bool> {
        let Some((news, mut export)) = self
            .export
            .as_mut()
            .and_then(Export::poll)
            .and_then(|news| Some((news, self.export.take()?)))
        else {
            return Ok(false);
        };
        match news {
            News::Founded(mut world) => {
                self.skip_ahead(&mut world, &export.clip).await?;
                export.film(*world);
                self.export = Some(export);
            }
            News::Ended(frames) => self.notices.news(match frames? {
                0 => "The video was stopped before its first frame".to_owned(),
                frames => format!("Saved {}: {} frames", export.path.display(), grouped(frames)),
            }),
        }
        Ok(true)
    }

    /// Spares the replay the steps up to a keyframe that its branch shares with the window's.
    async fn skip_ahead(&self, world: &mut Simulation, clip: &Clip) -> Result<()> {
        let Session { simulation, timeline, trunk, .. } = &self.session;
        if clip.branch().trunk != *trunk {
            return Ok(());
        }
        let fork = clip.branch().events.fork(&simulation.scenario().events);
        let mut own = Timeline::new(clip.origin.clone());
        own.seek_beside(world, clip.lead_in(), (timeline, timeline.end), fork).await
    }
}
