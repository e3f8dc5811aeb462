//! What happens between two frames, and in one.

use std::time::Duration;

use glam::UVec2;
use web_time::Instant;

use super::request::Request;
use super::state::Shell;
use crate::app::comparison::Comparison;
use crate::app::editor::Editor;
use crate::app::frames::Meter;
use crate::app::lab::trial::Trial;
use crate::app::notices::Subject;
use crate::app::presentation::Presentation;
use crate::error::{Error, Result};
use crate::render::{Passes, Showing};
use crate::simulation::probe::Question;
use crate::units::grouped;

impl Shell {
    /// Takes in what is done, and starts what is due. Returns whether there is news to show.
    pub async fn advance(&mut self) -> Result<bool> {
        let polled = self.session.poll(Some(&mut self.frames)).await;
        let mut has_news = polled.or_else(|error| self.halt(error))? | self.follow_edits();
        has_news |= self.recover().await.or_else(|error| self.halt(error))?;
        self.earlier.fallback.take_if(|_| self.session.has_got_going());
        self.frames.poll(false).await.or_else(|error| self.excuse(error))?;
        while let Some(outcome) = self.files.poll() {
            match outcome {
                Ok(outcome) => self.take(outcome),
                Err(error) => self.notices.error(error),
            }
            has_news = true;
        }
        has_news |= self.editor.as_mut().is_some_and(Editor::poll);
        self.store.poll().unwrap_or_else(|error| self.notices.error(error));
        has_news |=
            self.advance_export().await.or_else(|error| self.excuse(error).map(|()| true))?;
        has_news |= self.advance_lab().await.or_else(|error| self.halt(error))?;
        let kills = std::mem::take(&mut self.session.probe.kills);
        self.presentation.speaker.iter().for_each(|speaker| speaker.play(&kills));
        self.await_creature();
        // A successor that has died meanwhile is simply passed over.
        if let Some(id) =
            self.session.probe.missed.take().filter(|_| !self.session.needs_successor())
        {
            self.notices.news(format!("#{id} is not alive"));
        }
        if self.session.needs_successor() {
            self.requests.push(Request::Successor);
        }
        // With one still being written, another snapshot would only fill the memory.
        if self.files.jobs.len() <= usize::from(self.recorder.is_recording())
            && self.requests.in_hand.is_none()
            && self.session.seeking.is_none()
            && !self.session.is_shared()
            && self.files.autosave.is_due(self.session.furthest())
        {
            self.requests.push(Request::Autosave);
        }
        if self.session.simulation.is_idle() {
            has_news |= self.work_off_requests().await?;
            let is_free = self.requests.in_hand.is_none() && self.session.seeking.is_none();
            if self.pace.paused && is_free && !self.session.is_counted() {
                self.session.recount().await.or_else(|error| self.excuse(error))?;
                has_news = true;
            }
        }
        self.announce_extinctions();
        self.session.simulation.time_in_detail(self.frames.detail(self.panels.shows_performance()));
        let submitted = self.session.submit(self.pace, self.holds_steps()).await;
        has_news |= submitted.map(|()| false).or_else(|error| self.halt(error))?;
        has_news |= self.advance_comparison().await?;
        let taken = self.session.simulation.gpu_bytes() + self.session.timeline.keyframes.bytes();
        let explored = match self.window.is_away {
            true => Ok(false),
            false => self.explore.advance(&self.gpu, taken).await,
        };
        has_news |= explored.or_else(|error| {
            self.explore.close();
            self.excuse(error).map(|()| true)
        })?;
        Ok(self.pause_at_end() || has_news)
    }

    /// Pauses a world that has a fault, and takes it back to before that. Returns whether it had one.
    async fn recover(&mut self) -> Result<bool> {
        let Some(fault) = self.session.simulation.fault().cloned() else { return Ok(false) };
        self.halt((&fault).into())?;
        let (cause, step) =
            (fault.message.trim_end_matches('.'), self.session.recover(fault.step).await?);
        let text = format!("{cause}. The world is back at step {}, paused.", grouped(step));
        self.notices.error_on(Subject::Fault, text);
        self.survey_branches();
        Ok(true)
    }

    /// Pauses after a fault in the rules, or an event that failed. It gives true, as that is news to show.
    fn halt(&mut self, error: Error) -> Result<bool> {
        self.pace.halt();
        (self.session.playback.until, self.session.seeking) = (0, None);
        self.session.step = self.session.simulation.steps_begun();
        self.gpu.check()?;
        self.notices.error_on(Subject::Fault, error);
        Ok(true)
    }

    /// Moves the experiment and the assistant on. Returns whether there is news to show.
    async fn advance_lab(&mut self) -> Result<bool> {
        let Self { lab, session, .. } = self;
        // A world that was rewound or replaced has no end to reach.
        let is_orphan = |trial: &mut Trial| trial.is_live() && session.playback.stop_at.is_none();
        let has_news = lab.poll() | lab.trial.take_if(is_orphan).is_some();
        let has_stopped = session.simulation.stopped_at().is_some();
        let has_ended = |trial: &&mut Trial| {
            trial.is_live() && (has_stopped || session.step >= trial.end_step())
        };
        let Some(trial) = lab.trial.as_mut().filter(has_ended) else { return Ok(has_news) };
        session.playback.stop_at = None;
        self.pace.set_paused(true);
        session.recount().await?;
        let control_bytes = self.comparison.as_ref().map_or(0, Comparison::gpu_bytes);
        trial.conclude(&mut session.simulation, &self.gpu, control_bytes).await?;
        self.notices.news("The experiment has ended, and the world is paused");
        Ok(true)
    }

    /// Records the world's picture, into its place in `target`.
    pub fn draw(&mut self, passes: &mut Passes<'_>, target: &wgpu::Texture) -> Result<()> {
        let (corner, size) = self.panels.picture;
        let size = size.min(UVec2::new(target.width(), target.height())).max(UVec2::ONE);
        if self.explore.is_open() {
            self.recorder.has_new_picture = false;
            return self.draw_wall(target);
        }
        if self.session.is_vacated {
            self.recorder.has_new_picture = false;
            return self.session.renderer.show(passes, target, corner, size, Showing::Alone);
        }
        let question = Question {
            pointer: self.panels.pointer.inspected,
            colour_field: self.presentation.look.colouring.field.clone(),
            listens: self.presentation.speaker.is_some(),
        };
        if let Some(comparison) = &mut self.comparison {
            let Presentation { look, lit_family, .. } = &self.presentation;
            comparison.draw(&mut self.session, look, *lit_family, size)?;
        }
        self.recorder.has_new_picture =
            self.session.draw(passes, &self.presentation.look, size, question)?;
        if self.panels.shows_performance() {
            self.session.map_occupancy()?;
        }
        self.session.renderer.show(passes, target, corner, size, Showing::WithOverlay)?;
        let other = self.comparison.as_ref().and_then(|comparison| comparison.other.as_ref());
        if let Some((other, corner)) = other.zip(self.panels.second_picture) {
            other.renderer.show(passes, target, corner, size, Showing::Inset)?;
        }
        self.session.minimap.show(passes, target)
    }

    /// Follows a frame that began at `started`, once it has been submitted.
    pub async fn end_frame(
        &mut self,
        meter: Meter,
        started: Instant,
        waited: Duration,
    ) -> Result<()> {
        let is_running = !self.pace.paused;
        self.frames.record_frame(meter, started, waited, self.session.population, is_running);
        self.capture().await.or_else(|error| self.excuse(error))
    }
}
