//! What a scenario's events will do to its settings, worked out before the run and without a GPU.

use serde_json::Value;

use super::{Change, Event, Scenario, field_value};
use crate::error::{Error, Result};
use crate::worlds::Blueprint;

/// The events of one step give a key another value.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    pub step: u64,
    /// Null if new rules have no such key.
    pub value: Value,
}

/// A value as reports write it.
pub fn value_text(value: &Value) -> String {
    match value.as_f64().filter(|_| value.is_f64()) {
        Some(number) => number.to_string(),
        None if value.is_null() => "none".to_owned(),
        None => value.to_string(),
    }
}

impl Event {
    pub fn blame(&self, error: Error) -> Error {
        error.at(format_args!("the event at step {}", self.step))
    }
}

impl Scenario {
    /// This scenario after `change`, unless that leaves the settings alone.
    fn after(&self, change: &Change) -> Result<Option<Self>> {
        match change {
            Change::Set(settings) => self.with_live(settings).map(Some),
            Change::Rules(text, settings) => self.with_rules_and(text, settings).map(Some),
            Change::Touch(_) | Change::Edit(..) | Change::Add(_) | Change::Lattices(_) => Ok(None),
        }
    }

    /// This scenario, and what it becomes with each set of new rules up to step `until`.
    pub(crate) fn rules_until(&self, until: u64) -> Result<Vec<Self>> {
        let (mut all, mut running) = (vec![self.clone()], self.clone());
        let events = self.events.coming();
        let is_due =
            |event: &Event| event.step <= until && matches!(event.change, Change::Rules(..));
        for event in &events[..events.iter().rposition(is_due).map_or(0, |last| last + 1)] {
            running =
                running.after(&event.change).map_err(|it| event.blame(it))?.unwrap_or(running);
            all.extend(is_due(event).then(|| running.clone()));
        }
        Ok(all)
    }

    /// Fails if an event up to step `until` is sure to, in a world that has `live` agents at step
    /// `now`. `fits` has a say on each set of new rules.
    pub(crate) fn check_events(
        &self,
        (now, until): (u64, u64),
        live: u32,
        fits: impl Fn(&Self, &Blueprint) -> Result<()>,
    ) -> Result<()> {
        let mut events = self.events.coming().iter().take_while(|e| e.step <= until).peekable();
        if events.peek().is_none() {
            return Ok(());
        }
        let (mut running, mut blueprint) = (self.clone(), self.blueprint()?);
        let (mut step, mut fewest_alive) = (now, live);
        let mut check = |event: &Event| {
            let has_deaths = blueprint.causes.iter().any(|cause| *cause != "erased");
            if (has_deaths && event.step > step) || matches!(event.change, Change::Touch(_)) {
                fewest_alive = 0;
            }
            step = event.step;
            if let Change::Add(fields) | Change::Edit(_, fields) = &event.change {
                for (name, text) in fields {
                    field_value(blueprint.agents(), name, text)?;
                }
            }
            if let Change::Lattices(maps) = &event.change {
                maps.fillings(&blueprint, &self.inputs)?;
            }
            let Some(changed) = running.after(&event.change)? else { return Ok(()) };
            blueprint = changed.blueprint()?;
            if matches!(event.change, Change::Rules(..)) {
                changed.check_succession(&running, fewest_alive)?;
                fits(&changed, &blueprint)?;
            }
            running = changed;
            Ok(())
        };
        events.try_for_each(|event| check(event).map_err(|error| event.blame(error)))
    }

    /// That of a parameter or of `seed`, or null.
    pub(crate) fn value_of(&self, key: &str) -> Value {
        let place = self.settings().position(|(parameter, _)| parameter.key == key);
        match key {
            "seed" => self.seed.into(),
            _ => place.and_then(|place| self.drawn_values().nth(place)).unwrap_or_default(),
        }
    }

    /// What becomes of a key before step `until`. The list ends at an event that cannot happen.
    pub(crate) fn overrides(&self, key: &str, until: u64) -> Vec<Override> {
        let (mut running, mut overrides) = (self.clone(), Vec::new());
        let steps = self.events.coming().chunk_by(|a, b| a.step == b.step);
        let mut value = self.value_of(key);
        let sets = |event: &Event| matches!(event.change, Change::Set(_) | Change::Rules(..));
        let steps = steps.take_while(|events| events[0].step < until);
        for events in steps.filter(|events| events.iter().any(sets)) {
            for event in events {
                let Ok(changed) = running.after(&event.change) else { return overrides };
                running = changed.unwrap_or(running);
            }
            if std::mem::replace(&mut value, running.value_of(key)) != value {
                overrides.push(Override { step: events[0].step, value: value.clone() });
            }
        }
        overrides
    }
}
