//! Keeping the ways that a run has taken, and playing two of them side by side.

use glam::Vec2;

use super::request::Request;
use super::state::Shell;
use crate::app::branches::{Branch, Branches, name_of};
use crate::app::comparison::Comparison;
use crate::app::notices::Subject;
use crate::app::panels::branches::{Compared, Side};
use crate::app::session::Session;
use crate::error::Result;

impl Shell {
    /// Notes the way that the world is on, before it takes another. It counts as reaching `end`.
    /// Returns the number of the branch that has it.
    pub(super) fn keep_way_to(&mut self, end: u64) -> u32 {
        let simulation = &self.session.simulation;
        self.branches.keep(Branch {
            trunk: self.session.trunk,
            number: self.branches.present,
            events: simulation.scenario().events.at(0),
            end: end.max(self.session.timeline.end),
            history: simulation.history().clone().into(),
        })
    }

    pub(super) fn keep_way(&mut self) -> u32 {
        self.keep_way_to(0)
    }

    /// After whatever may have changed the world's events.
    pub(super) fn survey_branches(&mut self) {
        self.branches.look_from(self.session.trunk, &self.session.simulation.scenario().events);
        if self.comparison.as_ref().is_some_and(|it| self.branches.lane(it.number).is_none()) {
            self.end_comparison();
        }
    }

    /// Plays a branch beside the present one, from where they part.
    pub(super) fn compare_from_fork(&mut self, number: u32) {
        let Some(fork) = self.branches.lane(number).map(|lane| lane.span[0]) else { return };
        if self.compare(number, false) {
            if self.destination() > fork {
                self.requests.push(Request::Seek(fork));
            }
            self.pace.set_paused(false);
        }
    }

    /// Compares with each of the other branches in turn, and then with none.
    pub(super) fn compare_next(&mut self) {
        let mut lanes = self.branches.lanes.iter().map(|lane| lane.number);
        let next = match &self.comparison {
            Some(now) => lanes.skip_while(|number| *number != now.number).nth(1),
            None => lanes.next(),
        };
        match next {
            Some(number) => self.compare_from_fork(number),
            None if self.comparison.is_some() => self.end_comparison(),
            None => self
                .notices
                .news("First go back, with Page Up or the timeline, and change something"),
        }
    }

    /// Returns whether the GPU has room for it.
    pub(super) fn compare(&mut self, number: u32, is_control: bool) -> bool {
        self.end_comparison();
        let Some(branch) = self.branches.find(self.session.trunk, number) else { return false };
        if 2 * self.session.simulation.gpu_bytes() > self.gpu.room.total {
            self.notices.error("This GPU has no room for two such worlds side by side");
            return false;
        }
        let origin = &self.session.timeline.origin;
        self.comparison = Some(Comparison::begin(&self.gpu, origin, branch, is_control));
        self.notices.withdraw(Subject::Undo);
        self.panels.shows_welcome = false;
        true
    }

    pub(super) fn end_comparison(&mut self) {
        let Some(comparison) = self.comparison.take() else { return };
        if let Some(other) = &comparison.other {
            let (end, history) = (other.timeline.end, Some(other.simulation.history()));
            self.branches.extend(self.session.trunk, comparison.number, end, history);
        }
        self.session.keeps_picture = false;
        self.unwanted.extend(comparison.into_job());
    }

    /// Returns whether there is news to show.
    pub(super) async fn advance_comparison(&mut self) -> Result<bool> {
        self.unwanted.retain_mut(|job| job.poll().is_none());
        let Some(comparison) = &mut self.comparison else { return Ok(false) };
        let followed = comparison.follow(&mut self.session, self.pace.paused, self.format).await;
        let (number, end) =
            (comparison.number, comparison.other.as_ref().map(|it| it.timeline.end));
        self.branches.extend(self.session.trunk, number, end.unwrap_or(0), None);
        followed.or_else(|error| {
            self.end_comparison();
            self.excuse(error.at(format_args!("branch {}", name_of(number)))).map(|()| true)
        })
    }

    /// After the picture has been split or joined, the world keeps the size that it had `before`.
    pub(super) fn keep_scale(&mut self, before: Vec2) {
        let (camera, viewport) = (&mut self.session.camera, self.panels.picture.1.as_vec2());
        camera.span(camera.pixel_size(before) * viewport.y, viewport);
    }
}

/// The branch that plays beside the present one.
pub fn compared<'a>(
    comparison: Option<&'a Comparison>,
    branches: &'a Branches,
    session: &'a Session,
) -> Option<Compared<'a>> {
    let comparison = comparison?;
    let (lane, other) = (branches.lane(comparison.number)?, comparison.other.as_deref());
    let name = |number, role| match comparison.is_control {
        true => format!("{} ({role})", name_of(number)),
        false => name_of(number),
    };
    let kept = branches.find(session.trunk, lane.number)?;
    let ending = other.and_then(|other| match other.simulation.fault() {
        Some(fault) => Some(fault.message.clone()),
        None => other.simulation.stopped_at().map(|_| "Its rules have ended the run".into()),
    });
    let present = Side {
        name: name(branches.present, "treatment"),
        changes: &lane.present_changes,
        population: session.census.has_agents().then_some(session.population),
        ending: None,
    };
    let beside = Side {
        name: name(lane.number, "control"),
        changes: &lane.changes,
        population: other.filter(|it| it.census.has_agents()).map(|it| it.population),
        ending,
    };
    Some(Compared {
        number: lane.number,
        sides: [present, beside],
        history: other.map_or(&*kept.history, |other| other.simulation.history()),
        is_control: comparison.is_control,
    })
}
