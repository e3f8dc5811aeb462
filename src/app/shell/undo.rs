//! Undo and redo. What an undo, or a change after a rewind, leaves behind becomes an earlier run.

use std::sync::Arc;

use super::request::Request;
use super::restarts::REDO_KEYS;
use super::state::Shell;
use crate::app::branches::name_of;
use crate::app::earlier::{EarlierRun, Undone};
use crate::app::notices::Subject;
use crate::app::panels::text::{describe, time_at};
use crate::app::session::End;
use crate::error::Result;
use crate::scenario::Change;

impl Shell {
    /// Whether `request` would leave the end of the timeline with no copy of it.
    pub(super) fn would_lose_end(&self, request: &Request) -> bool {
        let timeline = &self.session.timeline;
        self.session.is_end_unkept()
            && !self.session.is_rewound()
            && match request {
                Request::Seek(step) => timeline.origin.step().max(*step) < timeline.end,
                Request::Undo => self.scenario().events.last_by_hand().is_some(),
                Request::Redo => !self.earlier.undone.is_empty() && self.run_to_redo().is_none(),
                Request::Switch(_) => true,
                _ => false,
            }
    }

    pub(super) async fn hold_end(&mut self) -> Result<()> {
        // The request that needs it is refused too.
        let snapshot =
            self.snapshot().await.inspect_err(|_| drop(self.requests.waiting.pop_front()))?;
        self.session.end =
            Some(End { progress: self.session.progress(), snapshot: Arc::new(snapshot) });
        Ok(())
    }

    /// Changes an idle world by hand.
    pub(super) async fn change(&mut self, change: Change, gesture: u32) -> Result<()> {
        let successor = self.requests.prepared.successor.take().transpose()?;
        let left = self.session.is_rewound().then(|| self.keep_way());
        if left.is_some() {
            self.session.timeline.mark_fork(&mut self.session.simulation)?;
        }
        let changed = self.session.change(change, gesture, successor).await;
        if changed.is_ok() || self.session.abandoned.is_some() {
            self.earlier.undone.clear();
            self.notices.withdraw(Subject::Fault);
        }
        self.keep_abandoned(false);
        if let Some(name) = left.filter(|_| changed.is_ok()).map(name_of) {
            let news = format!(
                "What came after is kept as branch {name}. Compare, below, plays the two side by side."
            );
            self.notices.news_on(Subject::Undo, news);
        }
        changed
    }

    /// Makes another branch the present one, at the same time. If that played beside it, they swap.
    pub(super) async fn switch(&mut self, number: u32) -> Result<()> {
        let swaps = self.comparison.as_ref().is_some_and(|it| it.number == number);
        if swaps {
            self.end_comparison();
        }
        let Some(branch) = self.branches.find(self.session.trunk, number).cloned() else {
            return Ok(());
        };
        let (left, step) = (self.keep_way(), self.session.step.min(branch.end));
        self.session.switch_to(&branch.events, step, branch.end).await?;
        self.session.simulation.recall(None, &branch.history);
        self.notices.extinctions.clone_from(&branch.history.extinctions);
        self.keep_abandoned(false);
        self.earlier.undone.clear();
        self.survey_branches();
        if swaps {
            self.compare(left, false);
        }
        Ok(())
    }

    /// Makes the way that the world has left an earlier run, if there is one. The world goes on as a
    /// new run, so that its autosaves never replace those of the old one.
    fn keep_abandoned(&mut self, is_undone: bool) -> Option<()> {
        let end = self.session.abandoned.take()?;
        let run = self.as_earlier_run(&end);
        self.write_autosave(&end);
        self.earlier.push(EarlierRun { is_undone, ..run });
        self.files.autosave.restart(None);
        Some(())
    }

    /// Takes back the last gesture.
    pub(super) async fn undo(&mut self) -> Result<()> {
        let replay = Some((self.scenario().events.clone(), self.session.timeline.end));
        let last = self.scenario().events.last_by_hand().map(|event| event.step);
        if last < Some(self.session.timeline.end) {
            self.keep_way();
        }
        let Some((change, step)) = self.session.undo().await? else { return Ok(()) };
        self.earlier.undone.push(Undone { run: self.files.autosave.run, replay });
        let kept = match self.keep_abandoned(true) {
            Some(_) => ", and Earlier runs keeps what came after",
            None => {
                self.files.autosave.restart(None);
                ""
            }
        };
        let (change, time) = (describe(&change), time_at(step));
        let news = format!("Undid {change}. Paused at {time}. {REDO_KEYS} redoes it{kept}");
        self.pause_with(news);
        Ok(())
    }

    /// The earlier run that a redo returns to, unless it has to be replayed.
    pub(super) fn run_to_redo(&self) -> Option<&EarlierRun> {
        self.earlier.find(self.earlier.undone.last()?.run)
    }

    pub(super) async fn redo(&mut self) -> Result<()> {
        if let Some(run) = self.run_to_redo().cloned() {
            // What has not been played on since the undo is a part of the run that comes back.
            let keeps = !(run.is_undone && self.session.is_shared());
            self.return_to(run, keeps).await?;
            self.earlier.undone.pop();
        } else if let Some((events, end)) =
            self.earlier.undone.pop().and_then(|undone| undone.replay)
        {
            self.keep_way();
            self.session.switch_to(&events, end, end).await?;
            self.keep_abandoned(true);
            let redone = events.last_by_hand().map(|event| describe(&event.change));
            self.pause_with(format!(
                "Redid {}. Paused at {}",
                redone.unwrap_or_default(),
                time_at(end)
            ));
        } else {
            self.earlier.undone.clear();
            self.notices.news_on(Subject::Undo, "There is nothing to redo".to_owned());
        }
        Ok(())
    }

    fn pause_with(&mut self, news: String) {
        self.pace.set_paused(true);
        self.notices.withdraw(Subject::Fault);
        self.notices.withdraw(Subject::Rules);
        self.notices.news_on(Subject::Undo, news);
    }
}
