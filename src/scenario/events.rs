//! Timed changes to a running world. All that a user does to one in the window is such a change.

use std::sync::Arc;

use glam::Vec2;
use serde_json::Value;

use super::Lattices;
use super::file::{toml_count, toml_key};
use crate::engine::tool::{Brush, Tool};
use crate::error::Result;

/// Fields of an agent, each with its value as a file gives it.
pub type Fields = Vec<(String, String)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// It happens when the world has taken this many steps.
    pub step: u64,
    pub change: Change,
    /// For one made by hand, the stroke or the pull of a slider that it is a part of. Files do not
    /// keep it.
    pub gesture: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Live parameters, or the seed.
    Set(Vec<(String, Value)>),
    Touch(Touch),
    /// The agent with this id, if it is alive.
    Edit(u64, Fields),
    /// A new agent without parents, if there is room. Its other fields are a founder's.
    Add(Fields),
    /// Maps that are loaded.
    Lattices(Lattices),
    /// The new text of the world file, and the settings that go with it.
    Rules(Arc<str>, Vec<(String, Value)>),
}

/// One touch of a tool.
#[derive(Clone, Debug, PartialEq)]
pub struct Touch {
    pub tool: String,
    pub at: Vec2,
    pub radius: f32,
    /// The species, the paint, or what is being dragged.
    pub choice: u32,
    /// What a brush gives the cells, as files write it.
    pub value: Option<String>,
    /// Touches in one step draw other random numbers if this differs.
    pub seed: u32,
}

impl Touch {
    /// Its place and its radius are within this.
    pub const FARTHEST: f32 = 1e8;

    pub fn brush(&self, tool: &Tool) -> Result<Brush> {
        let choice = tool.choice_for(self.value.as_deref())?.unwrap_or(self.choice);
        Ok(Brush { position: self.at, radius: self.radius, choice, seed: self.seed })
    }
}

/// A run's events in their order, and how many have happened. Clones share the list.
#[derive(Clone, Debug, Default)]
pub struct Events {
    all: Arc<Vec<Event>>,
    done: usize,
    /// The next one has failed. It is tried again only when the world is to take another step, so
    /// that the world can be read and saved meanwhile.
    pub is_stalled: bool,
}

/// Where two lists of events part.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    /// How many they have in common before that.
    pub shared: usize,
    /// With none, the lists are the same.
    pub step: Option<u64>,
}

impl Events {
    /// Those of one step keep their order.
    pub fn new(mut events: Vec<Event>) -> Self {
        events.sort_by_key(|event| event.step);
        Self { all: events.into(), done: 0, is_stalled: false }
    }

    pub fn all(&self) -> &[Event] {
        &self.all
    }

    pub fn past(&self) -> &[Event] {
        &self.all[..self.done]
    }

    pub fn coming(&self) -> &[Event] {
        &self.all[self.done..]
    }

    pub fn fork(&self, other: &Self) -> Fork {
        let shared = self.all.iter().zip(other.all()).take_while(|(a, b)| a == b).count();
        let differing = [self, other].into_iter().filter_map(|events| events.all.get(shared));
        Fork { shared, step: differing.map(|event| event.step).min() }
    }

    /// The last one made by hand, past or coming.
    pub fn last_by_hand(&self) -> Option<&Event> {
        self.all.iter().rfind(|event| event.gesture.is_some())
    }

    /// The same list, of which `done` have happened.
    pub fn at(&self, done: usize) -> Self {
        Self { all: self.all.clone(), done: done.min(self.all.len()), is_stalled: false }
    }

    /// With those that a snapshot at `step` still awaits, unless they are listed here too. A first
    /// one at that very step has failed, and this is the way to go on without it.
    pub fn added_to(&self, saved: &Self, step: u64) -> Self {
        let own = self.coming();
        let is_listed = |event: &Event| {
            let of_step = own[own.partition_point(|other| other.step < event.step)..].iter();
            of_step.take_while(|other| other.step == event.step).any(|other| other == event)
        };
        let has_failed = saved.coming().first().is_some_and(|event| event.step == step);
        let awaited =
            saved.coming().iter().skip(has_failed.into()).filter(|event| !is_listed(event));
        Self::new(awaited.chain(own).cloned().collect())
    }

    /// Adds to every seed that an event sets.
    pub fn shift_seeds(&mut self, by: u64) {
        for event in Arc::make_mut(&mut self.all) {
            let (Change::Set(settings) | Change::Rules(_, settings)) = &mut event.change else {
                continue;
            };
            for (_, seed) in settings.iter_mut().filter(|(key, _)| key == "seed") {
                *seed = seed.as_u64().unwrap_or_default().wrapping_add(by).into();
            }
        }
    }

    pub fn change_each(&mut self, change: impl Fn(&mut Change)) {
        Arc::make_mut(&mut self.all).iter_mut().for_each(|event| change(&mut event.change));
    }

    /// Adds one that has just happened.
    pub fn push_past(&mut self, event: Event) {
        Arc::make_mut(&mut self.all).insert(self.done, event);
        self.done += 1;
    }

    /// Keeps those that `keeps` accepts, given their places.
    pub fn retain(&mut self, keeps: impl Fn(usize, &Event) -> bool) {
        let kept =
            |events: &[Event]| events.iter().enumerate().filter(|(i, e)| keeps(*i, e)).count();
        if kept(&self.all) < self.all.len() {
            self.done = kept(self.past());
            let events = self.all.iter().enumerate().filter(|(i, event)| keeps(*i, event));
            self.all = Arc::new(events.map(|(_, event)| event.clone()).collect());
        }
    }
}

fn table<'a>(entries: impl Iterator<Item = (&'a String, String)>) -> String {
    let entry = |(key, value): (&String, String)| format!("{} = {value}", toml_key(key));
    format!("{{ {} }}", entries.map(entry).collect::<Vec<_>>().join(", "))
}

fn settings(settings: &[(String, Value)]) -> String {
    let text = |value: &Value| value.as_u64().map_or_else(|| value.to_string(), toml_count);
    format!("set = {}\n", table(settings.iter().map(|(key, value)| (key, text(value)))))
}

fn literal(text: &str) -> String {
    match text.parse() {
        Ok(toml::Value::Integer(_) | toml::Value::Float(_)) => text.to_owned(),
        _ => toml::Value::from(text).to_string(),
    }
}

fn fields<'a>(fields: impl Iterator<Item = &'a (String, String)>) -> String {
    table(fields.map(|(name, text)| (name, literal(text))))
}

impl Event {
    /// As a scenario file holds it.
    pub fn to_toml(&self) -> String {
        let change = match &self.change {
            Change::Set(set) => settings(set),
            Change::Touch(Touch { tool, at: Vec2 { x, y }, radius, choice, value, seed }) => {
                let tool = toml::Value::from(tool.as_str());
                let optional =
                    [("choice", choice), ("seed", seed)].into_iter().filter(|o| *o.1 > 0);
                let optional = optional.map(|(key, n)| format!("{key} = {n}\n"));
                let value = value.iter().map(|text| format!("value = {}\n", literal(text)));
                let optional: String = value.chain(optional).collect();
                format!("tool = {tool}\nat = [{x:?}, {y:?}]\nradius = {radius:?}\n{optional}")
            }
            Change::Edit(id, edits) => {
                let id = ("id".to_owned(), id.to_string());
                format!("edit = {}\n", fields([&id].into_iter().chain(edits)))
            }
            Change::Add(given) => format!("add = {}\n", fields(given.iter())),
            Change::Lattices(maps) => format!("lattices = {{ {} }}\n", maps.lines().join(", ")),
            Change::Rules(text, set) => {
                let set = if set.is_empty() { String::new() } else { settings(set) };
                format!("world_source = {}\n{set}", toml::Value::from(&**text))
            }
        };
        format!("\n[[events]]\nstep = {}\n{change}", self.step)
    }
}
