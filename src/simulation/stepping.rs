//! Steps a world up to each of its events, and lets them happen.

use std::ops::ControlFlow;

use super::{Fault, Report, Simulation};
use crate::error::Result;

impl Simulation {
    /// Takes `steps` steps with the GPU kept busy, and shows `observe` each report as it comes
    /// back. Those for multiples of `census_every` hold a census, as do those for surveys of the
    /// families. After a `Break`, only the steps under way are finished. It fails if the world has
    /// a fault, now or from before.
    pub(crate) async fn advance(
        &mut self,
        steps: u64,
        census_every: Option<u64>,
        observe: impl FnMut(Report) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        // Boxed, since an event may itself bring the world to rest.
        Box::pin(self.advance_to_fault(steps, census_every, observe)).await?;
        self.runner.check()
    }

    /// As `step(0)`, for what may also be done to a world with a fault.
    pub(crate) async fn come_to_rest(&mut self) -> Result<()> {
        Box::pin(self.advance_to_fault(0, None, |_| Ok(ControlFlow::Continue(())))).await
    }

    /// What has stopped the world for good, once the steps under way are back.
    pub(crate) fn fault(&self) -> Option<&Fault> {
        self.runner.fault.as_ref().filter(|_| self.runner.is_idle())
    }

    async fn advance_to_fault(
        &mut self,
        steps: u64,
        census_every: Option<u64>,
        mut observe: impl FnMut(Report) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        // A submit that failed never returns its submission, so this must not pass for having no work.
        self.memory.gpu().check()?;
        let mut end = self.runner.begun().saturating_add(steps);
        loop {
            while self.submit(end, census_every).await? {}
            let report = self.runner.next_report().await?;
            let Some(report) = self.receive(report).await? else { return Ok(()) };
            if observe(report)?.is_break() {
                end = self.runner.begun();
            }
        }
    }

    /// Finishes the steps under way. Unlike `step(0)`, it lets no event happen that was due before.
    pub(super) async fn finish_steps(&mut self) -> Result<()> {
        if self.runner.is_idle() { self.memory.gpu().check() } else { self.come_to_rest().await }
    }

    /// As [`super::Runner::submit`], but never past an event, or the room in the logs.
    pub(crate) async fn submit(&mut self, end: u64, census_every: Option<u64>) -> Result<bool> {
        self.relieve_shortage().await?;
        self.scenario.events.is_stalled &= end <= self.runner.begun();
        self.catch_up().await?;
        self.runner.submit(end.min(self.next_interruption()), census_every)
    }

    /// The step of the next event, or the last that the logs have room for.
    pub(super) fn next_interruption(&self) -> u64 {
        let event = self.scenario.events.coming().first().map_or(u64::MAX, |event| event.step);
        event.min(self.log_limit())
    }

    /// The oldest submit's report, if it has come back.
    pub(crate) async fn poll(&mut self) -> Result<Option<Report>> {
        let report = self.runner.poll().await?;
        self.receive(report).await
    }

    /// A report for a step with events tells of the world after them.
    async fn receive(&mut self, report: Option<Report>) -> Result<Option<Report>> {
        let Some(mut report) = report else { return Ok(None) };
        // These steps are reported even if an event fails. The next submit meets that again.
        let is_stalled = self.scenario.events.is_stalled;
        let has_events = self.catch_up().await.or_else(|error| {
            std::mem::replace(&mut self.scenario.events.is_stalled, is_stalled)
                .then_some(true)
                .ok_or(error)
        });
        if has_events? {
            let (counts, census) = self.runner.census().await?;
            (report.counts, report.census) = (counts, report.census.and(Some(census)));
        }
        if let Some(census) = &mut report.census {
            self.history.record(census);
            self.history.colour_families(census);
        }
        Ok(Some(report))
    }

    /// In an idle world, empties the logs and lets the events happen that are due. Returns whether
    /// there were any. One that fails is still to come.
    async fn catch_up(&mut self) -> Result<bool> {
        if !self.runner.is_idle() || self.scenario.events.is_stalled {
            return Ok(false);
        }
        let now = self.runner.begun();
        if self.observers.log.as_ref().is_some_and(|log| log.drained != now) {
            self.drain_log().await?;
        }
        if self.runner.fault.is_some() {
            return Ok(false);
        }
        let before = self.scenario.events.past().len();
        while let Some(event) =
            self.scenario.events.coming().first().filter(|e| e.step <= now).cloned()
        {
            // Held back meanwhile, since a change may wait for the world, and so come here again.
            let events = std::mem::take(&mut self.scenario.events);
            let outcome = Box::pin(self.make_change(&event.change, None)).await;
            self.scenario.events = events.at(events.past().len() + usize::from(outcome.is_ok()));
            self.scenario.events.is_stalled = outcome.is_err();
            outcome.map_err(|error| event.blame(error))?;
        }
        Ok(self.scenario.events.past().len() > before)
    }
}
