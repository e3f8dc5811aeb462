//! A run from its beginning, with the means to go back to any step of it.
//!
//! A rewind puts back the last keyframe before that step, and the steps from there are taken again
//! with the same events. So the state is the one that it was, bit for bit.

use std::time::Duration;

use web_time::Instant;

use super::keyframes::{Keyframe, Keyframes};
use super::origin::Origin;
use super::played_run::PlayedRun;
use super::{History, Simulation};
use crate::error::Result;
use crate::scenario::{Change, Event, Events, Fork, Scenario};

/// A keyframe costs about as much as a step, so they are at least this far apart.
const KEYFRAME_STEPS: u64 = 120;

pub struct Timeline {
    pub origin: Origin,
    /// The furthest step of the present future.
    pub end: u64,
    pub keyframes: Keyframes,
    /// The least time between them, since a small world's steps cost less than the launch of a copy.
    pub keyframe_interval: Duration,
    last_keyframe: Instant,
}

impl Timeline {
    pub fn new(origin: Origin) -> Self {
        Self {
            end: origin.step(),
            origin,
            keyframes: Keyframes::default(),
            keyframe_interval: Duration::from_millis(250),
            last_keyframe: Instant::now(),
        }
    }

    /// Notes how far the world has got, and takes a keyframe if one is due. It waits for nothing.
    pub fn follow(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.forget_setbacks(simulation);
        let step = simulation.runner.begun();
        // A step under way may yet halt or fail.
        if simulation.runner.is_idle() && simulation.fault().is_none() {
            self.end = self.end.max(step);
        }
        self.keyframes.keep_to_budget(simulation, self.origin.step());
        let last = self.keyframes.before(step).map_or(self.origin.step(), |keyframe| keyframe.step);
        let is_due =
            step >= last + KEYFRAME_STEPS && self.last_keyframe.elapsed() >= self.keyframe_interval;
        if !is_due || !simulation.runner.is_between_steps() {
            return Ok(());
        }
        self.last_keyframe = Instant::now();
        self.keyframes.take(simulation, self.origin.step())
    }

    /// Takes a keyframe of an idle world that is about to branch, which both ways can start from.
    pub fn mark_fork(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.forget_setbacks(simulation);
        let step = simulation.runner.begun();
        let last = self.keyframes.before(step).map_or(self.origin.step(), |keyframe| keyframe.step);
        if last < step { self.keyframes.take(simulation, self.origin.step()) } else { Ok(()) }
    }

    /// A keyframe is taken without waiting, so the world may have halted or failed before it.
    fn forget_setbacks(&mut self, simulation: &mut Simulation) {
        let fault = simulation.runner.fault.as_ref().map(|fault| fault.step);
        if let Some(step) = simulation.runner.take_setback().into_iter().chain(fault).min() {
            self.keyframes.0.retain(|keyframe| keyframe.step < step);
        }
    }

    /// Makes a change by hand, which starts a new future. Only a file's events are still to come.
    pub async fn change(
        &mut self,
        simulation: &mut Simulation,
        change: Change,
        gesture: u32,
        successor: Option<Simulation>,
    ) -> Result<()> {
        simulation.change(change, Some(gesture), successor).await?;
        let done = simulation.scenario.events.past().len();
        simulation.scenario.events.retain(|place, event| place < done || event.gesture.is_none());
        let step = simulation.runner.begun();
        self.branch(simulation, step, done - 1);
        Ok(())
    }

    /// Forgets what followed the first `events` events at `step`.
    fn branch(&mut self, simulation: &mut Simulation, step: u64, events: usize) {
        self.keyframes.0.retain(|keyframe| keyframe.step <= step && keyframe.events <= events);
        simulation.history.end_at(step);
        self.end = step;
    }

    /// Takes back the last gesture, even one that a rewind has put in the future. Gives the change
    /// that it ended on, and the step that the world must then be stepped up to.
    pub async fn undo(&mut self, simulation: &mut Simulation) -> Result<Option<(Change, u64)>> {
        simulation.come_to_rest().await?;
        self.forget_setbacks(simulation);
        let mut events = simulation.scenario.events.clone();
        let Some(last) = events.last_by_hand().cloned() else { return Ok(None) };
        let is_of_another =
            |event: &Event| event.gesture.is_some() && event.gesture != last.gesture;
        let first = events.all().iter().rposition(is_of_another).map_or(0, |place| place + 1);
        events.retain(|place, event| place < first || event.gesture.is_none());
        self.switch_to(simulation, &events).await.map(|step| Some((last.change, step)))
    }

    /// Gives an idle world other events, and forgets all from the first one that differs. Gives the
    /// last step up to now that the two runs share, which the world must then be stepped up to.
    pub async fn switch_to(&mut self, simulation: &mut Simulation, events: &Events) -> Result<u64> {
        let (own, now) = (simulation.scenario.events.clone(), simulation.runner.begun());
        let Fork { shared, step } = own.fork(events);
        let fork = step.map_or(self.end, |step| step.min(self.end));
        self.branch(simulation, fork, shared);
        simulation.scenario.events = events.at(own.past().len());
        if own.past().len() > shared || now > fork {
            self.restore(simulation, fork).await?;
        }
        Ok(fork.min(now))
    }

    /// Takes a world out of the fault that it has at `step`. Gives the last sound step, which it must
    /// then be stepped up to.
    pub async fn recover(&mut self, simulation: &mut Simulation, step: u64) -> Result<u64> {
        self.forget_setbacks(simulation);
        let (mut events, is_at_end) = (simulation.scenario.events.clone(), self.end <= step);
        // A change by hand shows that the step itself was sound, so the change is at fault.
        let is_culprit = |event: &Event| is_at_end && event.gesture.is_some() && event.step == step;
        if let Some(culprit) = events.past().iter().rposition(is_culprit) {
            events.retain(|place, _| place != culprit);
            return self.switch_to(simulation, &events).await;
        }
        let sound = step.saturating_sub(1).max(self.origin.step());
        if is_at_end {
            self.branch(simulation, sound, events.past().len());
        }
        self.restore(simulation, sound).await.map(|()| sound)
    }

    /// Brings the world as near to `step` as it gets without stepping. The rest is the caller's.
    pub async fn seek(&mut self, simulation: &mut Simulation, step: u64) -> Result<()> {
        simulation.come_to_rest().await?;
        self.forget_setbacks(simulation);
        let now = simulation.runner.begun();
        let is_nearer = self.keyframes.before(step).is_some_and(|keyframe| keyframe.step > now);
        let is_spoiled = simulation.fault().is_some();
        if step < now || is_nearer || is_spoiled {
            self.restore(simulation, step).await
        } else {
            Ok(())
        }
    }

    /// As [`Self::seek`], but it may start from a keyframe of another branch, from before the `fork`.
    /// Those of `other` are known to be sound up to the step `sound`.
    pub async fn seek_beside(
        &mut self,
        simulation: &mut Simulation,
        step: u64,
        (other, sound): (&Self, u64),
        fork: Fork,
    ) -> Result<()> {
        simulation.come_to_rest().await?;
        self.forget_setbacks(simulation);
        let last = fork.step.map_or(step, |fork| fork.min(step)).min(sound);
        let now = Some(simulation.runner.begun()).filter(|now| *now <= step);
        let own = now.max(self.keyframes.before(step).map(|keyframe| keyframe.step));
        let theirs = other.keyframes.0.iter().rfind(|keyframe| {
            let suits = keyframe.has_tree == simulation.ancestry().is_some();
            suits && keyframe.step <= last && keyframe.events <= fork.shared
        });
        match theirs.filter(|keyframe| Some(keyframe.step) > own) {
            Some(keyframe) => self.put_back(simulation, Some(keyframe)).await,
            None => self.seek(simulation, step).await,
        }
    }

    async fn restore(&self, simulation: &mut Simulation, step: u64) -> Result<()> {
        self.put_back(simulation, self.keyframes.before(step)).await
    }

    /// With no keyframe, to the beginning.
    async fn put_back(
        &self,
        simulation: &mut Simulation,
        keyframe: Option<&Keyframe>,
    ) -> Result<()> {
        let events = std::mem::take(&mut simulation.scenario.events);
        let restored = match keyframe {
            Some(keyframe) => simulation.go_to(keyframe).await.map(|()| keyframe.events),
            None => self.begin_again(simulation).await.map(|()| 0),
        };
        simulation.scenario.events = events.at(*restored.as_ref().unwrap_or(&events.past().len()));
        simulation.edits += 1;
        restored.map(drop)
    }

    async fn begin_again(&self, simulation: &mut Simulation) -> Result<()> {
        if self.origin.scenario.model == simulation.scenario.model {
            return self.origin.restart(simulation).await;
        }
        let mut other = self.origin.start(simulation.memory.gpu()).await?;
        if simulation.ancestry().is_some() {
            other.track_lineage_async().await?;
        }
        simulation.replace_with(other)
    }

    /// The scenario for a restart: the run's own, with the settings, rules and maps given by hand.
    pub fn as_tuned(&self, simulation: &Simulation) -> Scenario {
        let (origin, running) = (&self.origin.scenario, &simulation.scenario);
        let by_hand = || running.events.past().iter().filter(|event| event.gesture.is_some());
        let has_new_rules = by_hand().any(|event| matches!(event.change, Change::Rules(..)));
        let mut tuned = match has_new_rules {
            true => Scenario { events: Events::default(), ..running.clone() },
            false => origin.clone(),
        };
        for event in by_hand() {
            if let Change::Lattices(maps) = &event.change {
                maps.0.iter().for_each(|(name, map)| tuned.lattices.insert(name, map.clone()));
            }
        }
        for event in by_hand().filter(|_| !has_new_rules) {
            let Change::Set(settings) = &event.change else { continue };
            for (key, value) in settings {
                let index = tuned.declaration.index_of(key);
                index.into_iter().for_each(|index| tuned.values[index] = value.clone());
            }
        }
        tuned
    }

    /// The run up to the step `now`, for a scenario file.
    pub fn recording(&self, simulation: &Simulation, now: u64) -> PlayedRun {
        let mut kept = simulation.scenario.events.at(0);
        kept.retain(|_, event| event.step <= now || event.gesture.is_none());
        let run_steps =
            Some(now - self.origin.step()).filter(|steps| *steps > 0 || !kept.all().is_empty());
        let scenario = Scenario { events: kept, run_steps, ..self.origin.scenario.clone() };
        PlayedRun(Origin { scenario, ..self.origin.clone() })
    }
}

impl Simulation {
    /// Takes on the graphs of a branch that it is to replay. One that has only just been started
    /// may take on its `events` too.
    pub(crate) fn recall(&mut self, events: Option<&Events>, history: &History) {
        events.into_iter().for_each(|events| self.scenario.events = events.at(0));
        self.history = history.clone();
    }
}
