//! Changing a run, and going to its other steps and branches.

use super::{Progress, Session};

use crate::app::playback::Playback;
use crate::error::Result;
use crate::scenario::{Change, Events};
use crate::simulation::Simulation;

impl Session {
    /// That at the end of the timeline, which a rewind leaves as it is.
    pub fn furthest(&self) -> Progress {
        self.end.as_ref().map_or(self.progress(), |end| end.progress)
    }

    pub fn is_rewound(&self) -> bool {
        self.simulation.steps_begun() < self.timeline.end
    }

    /// Whether an earlier run holds all that this one does.
    pub fn is_shared(&self) -> bool {
        self.shared_until.is_some_and(|step| self.timeline.end <= step)
    }

    /// Whether there is no copy of the end of the timeline, so that leaving it could lose it.
    pub fn is_end_unkept(&self) -> bool {
        self.end.is_none() && !self.is_shared()
    }

    /// Changes an idle world, and records that. One that makes a fault is taken back.
    pub async fn change(
        &mut self,
        change: Change,
        gesture: u32,
        successor: Option<Simulation>,
    ) -> Result<()> {
        let changes_rules = matches!(change, Change::Rules(..));
        let changed = self.timeline.change(&mut self.simulation, change, gesture, successor).await;
        if let Err(error) = changed {
            if self.simulation.fault().is_some() {
                self.seek(self.simulation.steps_begun()).await?;
            }
            return Err(error);
        }
        self.abandoned = self.end.take().filter(|end| end.snapshot.step > self.timeline.end);
        self.shared_until = None;
        if changes_rules { self.recount().await } else { self.sync() }
    }

    /// Sets a world with a fault at `step` on its way back to the last sound one, and gives that.
    pub async fn recover(&mut self, step: u64) -> Result<u64> {
        self.end.take_if(|_| self.timeline.end <= step);
        let sound = self.timeline.recover(&mut self.simulation, step).await?;
        self.replay_to(sound).await.map(|()| sound)
    }

    /// Whether only the replay that is under way leads to the end of the timeline.
    pub fn must_replay(&self) -> bool {
        self.seeking.is_some() && self.is_rewound() && self.is_end_unkept()
    }

    /// Waits for the steps under way and for a replay that must end, and leaves no fault.
    pub async fn come_to_rest(&mut self) -> Result<()> {
        self.simulation.come_to_rest().await?;
        if let Some(fault) = self.simulation.fault() {
            self.recover(fault.step).await?;
        }
        if self.must_replay() {
            self.simulation.step_async(self.timeline.end - self.simulation.steps_begun()).await?;
        }
        self.recount().await
    }

    /// Sets an idle world on its way to `step`.
    pub async fn seek(&mut self, step: u64) -> Result<()> {
        let step = step.max(self.timeline.origin.step());
        self.timeline.seek(&mut self.simulation, step).await?;
        self.replay_to(step).await
    }

    /// The same for a branch that plays beside `leader`, whose keyframes may shorten the way.
    pub async fn seek_beside(&mut self, step: u64, leader: &Self) -> Result<()> {
        let fork = self.simulation.scenario().events.fork(&leader.simulation.scenario().events);
        let other = (&leader.timeline, leader.step);
        self.timeline.seek_beside(&mut self.simulation, step, other, fork).await?;
        self.replay_to(step).await
    }

    /// Takes back the last gesture. Gives the change that it ended on, and the step gone back to.
    pub async fn undo(&mut self) -> Result<Option<(Change, u64)>> {
        let Some((change, step)) = self.timeline.undo(&mut self.simulation).await? else {
            return Ok(None);
        };
        (self.abandoned, self.shared_until) = (self.end.take(), Some(self.timeline.end));
        self.replay_to(step).await.map(|()| Some((change, step)))
    }

    /// Sets an idle world on its way to `step`, with `events` that have been played up to `end`.
    pub async fn switch_to(&mut self, events: &Events, step: u64, end: u64) -> Result<()> {
        self.timeline.switch_to(&mut self.simulation, events).await?;
        (self.abandoned, self.shared_until) = (self.end.take(), Some(end));
        self.timeline.end = end;
        self.replay_to(step).await
    }

    async fn replay_to(&mut self, step: u64) -> Result<()> {
        self.recount().await?;
        self.playback = Playback::new(self.step);
        (self.playback.until, self.seeking) = (step, Some([self.step, step]));
        Ok(())
    }
}
