//! The ways that a run has taken from its beginning.
//!
//! A replay is exact, so a branch is only a list of events, and needs no state of its own.

use std::sync::Arc;

use super::autosave::RunId;
use crate::scenario::{Event, Events};
use crate::simulation::History;

/// Each holds its graphs. One that is dropped still has its autosave.
const MAX_BRANCHES: usize = 40;

#[derive(Clone)]
pub struct Branch {
    /// The same for all the branches of one beginning.
    pub trunk: RunId,
    /// Among those, from 0.
    pub number: u32,
    pub events: Events,
    /// The furthest step that it has reached.
    pub end: u64,
    pub history: Arc<History>,
}

impl Branch {
    /// Whether a way with these `events` passes through all of it, if it goes on long enough.
    fn leads_to(&self, events: &Events) -> bool {
        let fork = self.events.fork(events);
        let own = &self.events.all()[fork.shared..];
        fork.step.is_none_or(|step| self.end <= step && own.iter().all(|it| it.gesture.is_none()))
    }

    fn is_within(&self, other: &Self) -> bool {
        self.trunk == other.trunk && self.end <= other.end && self.leads_to(&other.events)
    }
}

/// Another branch, as seen from the present one.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub number: u32,
    /// The step at which the two part, and its own last.
    pub span: [u64; 2],
    /// The last event of each gesture since then, in this branch.
    pub changes: Vec<Event>,
    /// The same in the present one.
    pub present_changes: Vec<Event>,
}

fn gestures(events: &[Event]) -> Vec<Event> {
    let is_one_drag = |a: &Event, b: &Event| a.gesture.is_some() && a.gesture == b.gesture;
    let outcome = |drag: &[Event]| Some(Event { step: drag.first()?.step, ..drag.last()?.clone() });
    let by_hand = events.chunk_by(is_one_drag).filter(|drag| drag[0].gesture.is_some());
    by_hand.filter_map(outcome).collect()
}

/// A letter, as for the columns of a spreadsheet.
pub fn name_of(number: u32) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    (number / 26).checked_sub(1).map_or(String::new(), name_of) + letter.encode_utf8(&mut [0; 4])
}

#[derive(Default)]
pub struct Branches {
    /// Those that have been left, oldest first.
    all: Vec<Branch>,
    /// The number of the one that the world is on.
    pub present: u32,
    /// The others of its trunk, the one that was left last first.
    pub lanes: Vec<Lane>,
}

impl Branches {
    pub fn find(&self, trunk: RunId, number: u32) -> Option<&Branch> {
        self.all.iter().find(|branch| (branch.trunk, branch.number) == (trunk, number))
    }

    pub fn lane(&self, number: u32) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.number == number)
    }

    /// Holds on to a way that is about to be left, unless another branch has all of it. Returns
    /// the number of the one that does.
    pub fn keep(&mut self, way: Branch) -> u32 {
        let longer = self.all.iter().position(|branch| way.is_within(branch));
        let way = longer.map_or(way, |place| self.all.remove(place));
        self.all.retain(|branch| !branch.is_within(&way));
        self.all.drain(..self.all.len().saturating_sub(MAX_BRANCHES - 1));
        self.all.push_mut(way).number
    }

    /// Notes how far a branch has been played beside the present one.
    pub fn extend(&mut self, trunk: RunId, number: u32, end: u64, history: Option<&History>) {
        let is_it = |branch: &&mut Branch| (branch.trunk, branch.number) == (trunk, number);
        for branch in self.all.iter_mut().filter(is_it) {
            branch.end = branch.end.max(end);
            history.into_iter().for_each(|history| branch.history = history.clone().into());
        }
        for lane in self.lanes.iter_mut().filter(|lane| lane.number == number) {
            lane.span[1] = lane.span[1].max(end);
        }
    }

    /// Works out the present branch and the lanes, for a world with these `events`.
    pub fn look_from(&mut self, trunk: RunId, events: &Events) {
        let ours = self.all.iter().rev().filter(|branch| branch.trunk == trunk);
        let (behind, others): (Vec<_>, Vec<_>) = ours.partition(|branch| branch.leads_to(events));
        let unused = others.iter().map(|branch| branch.number + 1).max().unwrap_or(0);
        self.present = behind.first().map_or(unused, |branch| branch.number);
        let lane = |branch: &Branch| {
            let fork = branch.events.fork(events);
            Lane {
                number: branch.number,
                span: [fork.step.unwrap_or(branch.end), branch.end],
                changes: gestures(&branch.events.all()[fork.shared..]),
                present_changes: gestures(&events.all()[fork.shared..]),
            }
        };
        self.lanes = others.into_iter().map(lane).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Change;

    fn events(steps: &[u64]) -> Events {
        let event =
            |step: &u64| Event { step: *step, change: Change::Set(Vec::new()), gesture: Some(1) };
        Events::new(steps.iter().map(event).collect())
    }

    #[test]
    fn a_way_keeps_its_name_as_it_grows_and_one_that_parts_gets_the_next() {
        let (mut branches, trunk) = (Branches::default(), RunId::fresh());
        let mut go = |from: &[u64], end, to: &[u64]| {
            let (number, history) = (branches.present, Arc::default());
            branches.keep(Branch { trunk, number, events: events(from), end, history });
            branches.look_from(trunk, &events(to));
            let lanes = branches.lanes.iter().map(|lane| (lane.number, lane.span));
            (branches.present, lanes.collect::<Vec<_>>())
        };
        assert_eq!(go(&[], 100, &[40]), (1, vec![(0, [40, 100])]));
        assert_eq!(go(&[40], 60, &[]), (0, vec![(1, [40, 60])]));
        assert_eq!(go(&[], 100, &[100]), (0, vec![(1, [40, 60])]));
        assert_eq!(go(&[100], 150, &[10]), (2, vec![(0, [10, 150]), (1, [10, 60])]));
        assert_eq!([0, 25, 26, 27].map(name_of), ["A", "Z", "AA", "AB"]);
    }
}
