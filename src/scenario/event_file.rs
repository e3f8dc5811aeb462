//! Reads a scenario's `[[events]]`, and checks each against the world as it will then be.

use std::path::Path;

use glam::Vec2;

use super::Scenario;
use super::events::{Change, Event, Events, Fields, Touch};
use super::file::{Entry, TomlTable};
use crate::engine::tool::Gesture;
use crate::engine::{Population, Scalar, ScalarKind};
use crate::error::{Error, Result};
use crate::units::{parse_count, parse_number};
use crate::worlds::Blueprint;

/// Each kind of event, with the other keys that it takes.
pub(super) const KINDS: [(&str, &[&str]); 6] = [
    ("world_source", &["set"]),
    ("set", &[]),
    ("tool", &["at", "radius", "choice", "value", "seed"]),
    ("edit", &[]),
    ("add", &[]),
    ("lattices", &[]),
];

impl Scenario {
    /// With the `folder` of a scenario file, it also fails where the settings or the rules of an
    /// event cannot follow those before it. A snapshot opens whatever is to become of its run.
    pub(super) fn read_events(
        &mut self,
        tables: &[TomlTable<'_>],
        folder: Option<&Path>,
    ) -> Result<()> {
        let timed = |table: &TomlTable<'_>| {
            let step = table.get("step").ok_or_else(|| Error::input("an event needs a `step`"));
            let step = step.map_err(|error| table.blame(error))?;
            let valid = parse_count(step.text()).and_then(|n| match i64::try_from(n) {
                Ok(_) => Ok(n),
                Err(_) => Err(Error::input("no run is that long")),
            });
            valid.map_err(|error| step.blame(error.at("step")))
        };
        let mut timed: Vec<_> = tables.iter().map(|t| Ok((timed(t)?, t))).collect::<Result<_>>()?;
        timed.sort_by_key(|(step, _)| *step);
        let (mut running, mut blueprint, mut events) = (self.clone(), None, Vec::new());
        for (step, table) in timed {
            let before = table.get("world_source").map(|_| running.clone());
            let change = running.read_change(table, folder, &mut blueprint)?;
            if folder.is_some() && matches!(change, Change::Set(_) | Change::Rules(..)) {
                let follows = before.map_or(Ok(()), |before| running.check_succession(&before, 0));
                let built = follows.and_then(|()| running.blueprint());
                blueprint = Some(built.map_err(|error| table.blame(error))?);
            }
            events.push(Event { step, change, gesture: None });
        }
        self.events = Events::new(events);
        Ok(())
    }

    /// Also takes on the settings that it changes.
    fn read_change(
        &mut self,
        table: &TomlTable<'_>,
        folder: Option<&Path>,
        known: &mut Option<Blueprint>,
    ) -> Result<Change> {
        let head = |entry: &Entry<'_>| entry.key.split('.').next().unwrap_or_default().to_owned();
        let heads: Vec<_> = table.entries.iter().map(head).collect();
        let every_key = KINDS.iter().flat_map(|(kind, keys)| [kind].into_iter().chain(*keys));
        let every_key = every_key.copied().chain(["step"]);
        let found = KINDS.into_iter().find(|(kind, _)| table.keys.iter().any(|key| key == kind));
        let (kind, keys) = found.unwrap_or(("", &[]));
        for (head, entry) in heads.iter().zip(&table.entries) {
            let error = match &**head {
                key if key == "step" || key == kind || keys.contains(&key) => continue,
                key if every_key.clone().any(|known| known == key) && found.is_some() => {
                    Error::input(format!(
                        "an event with `{kind}` cannot have `{key}`; write another event"
                    ))
                }
                _ if self.declaration.index_of(&entry.key).is_ok() => Error::input(format!(
                    "a parameter goes in an event's `set`: set = {{ \"{}\" = {} }}",
                    entry.key, entry.source
                )),
                key if every_key.clone().any(|known| known == key) => continue,
                key => Error::unknown("key of an event", key, every_key.clone()),
            };
            return Err(entry.blame(error));
        }
        if let Some(entry) = ["set", "edit", "add"].into_iter().find_map(|key| table.get(key)) {
            let key = &entry.key;
            return Err(entry.blame(Error::input(format!("write {key} = {{ name = value }}"))));
        }
        let at_table = |error| table.blame(error);
        if let Some(source) = table.get("world_source") {
            let mut edited = self.with_rules(source.text()).map_err(|error| source.blame(error))?;
            let set = edited.read_settings(table, false)?;
            (*self, *known) = (edited, None);
            return Ok(Change::Rules(source.text().into(), set));
        }
        if kind == "set" {
            return self.read_settings(table, true).map(Change::Set);
        }
        if kind == "lattices" {
            let entries = table.entries.iter().filter(|entry| entry.key != "step");
            let open = |name: &str| self.open_map(name, folder);
            return self.read_lattices(entries, open).map(Change::Lattices);
        }
        let blueprint = match known {
            Some(blueprint) => blueprint,
            None => known.insert(self.blueprint().map_err(at_table)?),
        };
        match kind {
            "tool" => read_touch(table, blueprint).map(Change::Touch),
            "add" => read_fields(table, "add", blueprint.agents()).map(Change::Add),
            "edit" => {
                let id = table.get("edit.id").ok_or_else(|| Error::input("`edit` needs an `id`"));
                let id = id.and_then(|id| parse_count(id.text())).map_err(at_table)?;
                Ok(Change::Edit(id, read_fields(table, "edit", blueprint.agents())?))
            }
            _ => Err(at_table(Error::input(
                "an event needs one of `set`, `tool`, `edit`, `add`, `lattices` and `world_source`",
            ))),
        }
    }

    fn read_settings(
        &mut self,
        table: &TomlTable<'_>,
        is_live: bool,
    ) -> Result<Vec<(String, serde_json::Value)>> {
        let mut read = |(key, entry): (&str, &Entry<'_>)| {
            let text = if key == "seed" { entry.text() } else { entry.source };
            if is_live || key == "population" {
                self.check_live_key(key)?;
            }
            self.set(key, text)?;
            let value = match key {
                "seed" => self.seed.into(),
                _ => self.values[self.declaration.index_of(key)?].clone(),
            };
            Ok((key.to_owned(), value))
        };
        table.within("set").map(|found| read(found).map_err(|e| found.1.blame(e))).collect()
    }
}

fn read_touch(table: &TomlTable<'_>, blueprint: &Blueprint) -> Result<Touch> {
    let needed = |key| {
        table.get(key).ok_or_else(|| table.blame(Error::input(format!("a tool needs `{key}`"))))
    };
    let name = needed("tool")?;
    let (_, tool) = blueprint.interaction.tool(name.text()).map_err(|error| name.blame(error))?;
    let number = |text: &str| parse_number(text).filter(|n: &f32| n.abs() <= Touch::FARTHEST);
    let at = needed("at")?;
    let place = at.source.trim_matches(['[', ']']).split_terminator(',').map(number);
    let Some(&[x, y]) = place.collect::<Option<Vec<_>>>().as_deref() else {
        return Err(at.blame(Error::input("`at` is a place in the world, such as [120, 80.5]")));
    };
    let radius = match table.get("radius") {
        None if tool.gesture == Gesture::Drag => 0.0,
        _ => needed("radius").and_then(|radius| {
            let refusal = || radius.blame(Error::input("`radius` is a length, such as 40"));
            number(radius.source).filter(|radius| *radius >= 0.0).ok_or_else(refusal)
        })?,
    };
    let choices = match tool.gesture {
        Gesture::Sow => blueprint.agents().species_names().len() as u64,
        Gesture::Paint(paints) => paints.len() as u64,
        Gesture::Spray | Gesture::Stamp => 1,
        Gesture::Drag => 1 << 32,
    };
    let below = |key, limit: u64| {
        let Some(entry) = table.get(key) else { return Ok(0) };
        let refusal = || Error::input(format!("`{key}` is a whole number from 0 to {}", limit - 1));
        let count = parse_count(entry.text()).ok().filter(|count| *count < limit);
        count.map(|count| count as u32).ok_or_else(|| entry.blame(refusal()))
    };
    let (choice, seed) = (below("choice", choices)?, below("seed", 1 << 32)?);
    let given = table.get("value");
    let value = given.map(|entry| entry.text().to_owned());
    tool.choice_for(value.as_deref()).map_err(|error| given.unwrap_or(name).blame(error))?;
    Ok(Touch { tool: tool.key(), at: Vec2::new(x, y), radius, choice, value, seed })
}

fn read_fields(table: &TomlTable<'_>, kind: &str, agents: &Population) -> Result<Fields> {
    agents.check_present().map_err(|error| table.blame(error))?;
    let read = |(name, entry): (&str, &Entry<'_>)| {
        let (_, scalar, _) = field_value(agents, name, entry.text()).map_err(|e| entry.blame(e))?;
        Ok((scalar.name.clone(), entry.text().to_owned()))
    };
    table.within(kind).filter(|(name, _)| (kind, *name) != ("edit", "id")).map(read).collect()
}

/// The column and the bits for a field that an event gives an agent.
pub fn field_value<'a>(
    agents: &'a Population,
    name: &str,
    text: &str,
) -> Result<(usize, &'a Scalar, u64)> {
    let found = agents.scalars().find(|(_, scalar)| scalar.name.eq_ignore_ascii_case(name));
    let names = agents.scalars().map(|(_, scalar)| scalar.name.as_str());
    let (column, scalar) = found.ok_or_else(|| Error::unknown("field", name, names))?;
    if matches!(scalar.kind, ScalarKind::Id) {
        return Err(Error::input(format!("teem keeps an agent's `{name}` itself")));
    }
    let refusal = || Error::input(format!("{name} = {text} is not {}", scalar.range()));
    // TOML allows underscores between digits, and a label may hold some too.
    let bits = scalar.parse(text.trim()).or_else(|| scalar.parse(&text.trim().replace('_', "")));
    Ok((column, scalar, bits.ok_or_else(refusal)?))
}
