//! Writes a scenario out in full, as commented TOML or as a JSON Schema.

use std::path::Path;

use serde_json::{Value, json};

use super::file::toml_count;
use super::parameter::RANDOM;
use super::{Event, MAX_FILE_BYTES, START_LINKS, Scenario};
use crate::error::{Error, Result};
use crate::units::byte_size;

impl Scenario {
    /// Every setting with its doc line and range, as a file that gives this scenario again. A world
    /// file is named by the path that it was read from, or else is written out within.
    pub fn to_toml(&self) -> String {
        self.to_toml_naming(self.world_path.as_deref())
    }

    /// As [`Self::to_toml`], but it needs no other file.
    pub(crate) fn to_whole_toml(&self) -> String {
        self.to_toml_naming(None)
    }

    /// As [`Self::to_toml`], unless that is too long to be read again.
    pub(crate) fn to_file_text(&self) -> Result<String> {
        let text = self.to_toml();
        if text.len() as u64 > MAX_FILE_BYTES {
            let most = byte_size(MAX_FILE_BYTES);
            return Err(Error::input(format!(
                "the events are over the {most} of a scenario file; save a snapshot"
            )));
        }
        Ok(text)
    }

    /// Only what differs from its preset, without comments. It names no start and no world file.
    pub(super) fn to_brief_toml(&self) -> String {
        let base = self.base();
        let description = toml::Value::from(self.description.as_str());
        let mut lines = vec![self.head(None)];
        lines.extend(
            (self.description != base.description).then(|| format!("description = {description}")),
        );
        let counts = [("seed", self.seed), ("run_steps", self.run_steps)].into_iter();
        lines.extend(counts.filter(|it| it.1.is_some()).map(|(key, n)| optional_count(key, n)));
        lines
            .extend(self.changes_from(&base).iter().map(|(key, value)| format!("{key} = {value}")));
        lines.extend(self.lattices.lines().iter().map(|line| format!("lattices.{line}")));
        // Without the comment over its heading.
        let view = self.view_lines().into_iter();
        lines.extend(view.filter_map(|line| line.lines().last().map(str::to_owned)));
        lines.extend(self.events.coming().iter().map(Event::to_toml));
        lines.join("\n")
    }

    /// The lines that say which world it is.
    fn head(&self, world_path: Option<&Path>) -> String {
        let file = self.model.users_file();
        // TOML cannot have both a key and a table of one name.
        let has_table = self.declaration.groups.iter().any(|(name, _)| name == "world");
        let key = if file.is_some() && !has_table { "world" } else { "preset" };
        let name = world_path.map_or(self.preset.as_str().into(), Path::to_string_lossy);
        let source =
            file.filter(|_| world_path.is_none()).map(|file| toml::Value::from(file.text()));
        let source = source.map_or(String::new(), |source| format!("\nworld_source = {source}"));
        format!("{key} = {}{source}", toml::Value::from(&*name))
    }

    fn to_toml_naming(&self, world_path: Option<&Path>) -> String {
        let mut lines = vec![
            self.head(world_path),
            format!("description = {}", toml::Value::from(self.description.as_str())),
            "\n# Without a seed, each run draws one.".to_owned(),
            optional_count("seed", self.seed),
            "\n# Scales the base world below, at constant density.".to_owned(),
            optional_count("population", self.scale.population),
        ];
        if let Some(path) = &self.start_from {
            lines.push(
                "\n# The snapshot, or the table of founders, that the run begins from.".to_owned(),
            );
            lines.push(format!("start_from = {}", toml::Value::from(&*path.to_string_lossy())));
        }
        if let Some(path) = &self.start_links {
            lines.push("\n# The file of links that the run begins with.".to_owned());
            lines.push(format!("{START_LINKS} = {}", toml::Value::from(&*path.to_string_lossy())));
        }
        if self.run_steps.is_some() {
            lines.push("\n# The steps that `teem run` takes without --steps.".to_owned());
            lines.push(optional_count("run_steps", self.run_steps));
        }
        // TOML wants the bare keys before the first table.
        let mut settings: Vec<_> = self.settings().collect();
        settings.sort_by_key(|(parameter, _)| parameter.key.contains('.'));
        let mut open_group = "";
        for (parameter, value) in settings {
            let (group, name) = parameter.group_and_name();
            if group != open_group {
                let doc = self.declaration.groups.iter().find(|(known, _)| known == group);
                lines.push(format!("\n# {}\n[{group}]", doc.map_or("", |(_, doc)| doc)));
                open_group = group;
            } else if group.is_empty() {
                lines.push(String::new());
            }
            let unit = parameter.unit.as_ref().map_or(String::new(), |unit| format!(" {unit}"));
            let restart = if parameter.restart { ", on restart" } else { "" };
            lines.push(format!("# {} ({}{unit}{restart})", parameter.doc, parameter.range()));
            lines.push(format!("{name} = {value}"));
        }
        if !self.lattices.0.is_empty() {
            lines.push("\n# The maps that fill lattices at step 0.\n[lattices]".to_owned());
            lines.extend(self.lattices.lines());
        }
        lines.extend(self.view_lines());
        lines.join("\n")
            + "\n"
            + &self.events.coming().iter().map(Event::to_toml).collect::<String>()
    }

    /// The JSON Schema of a scenario file for this world.
    pub(crate) fn file_schema(&self) -> Value {
        let mut schema = self.model.schema();
        make_keys_optional(&mut schema);
        let count =
            |doc| json!({ "description": doc, "type": ["integer", "string"], "minimum": 0 });
        schema["title"] = self.world().into();
        let text = |doc| json!({ "description": doc, "type": "string" });
        if let Some(world) = self.model.entry() {
            let presets: Vec<_> = world.presets.iter().map(|(name, _)| name).collect();
            schema["required"] = json!(["preset"]);
            schema["properties"]["preset"] =
                json!({ "description": "The preset to start from.", "enum": presets });
        } else {
            let key = if schema["properties"]["world"].is_null() { "world" } else { "preset" };
            schema["required"] = json!([key]);
            schema["properties"][key] = text("The world file, relative to this one.");
            schema["properties"]["world_source"] = text("The text of that file, in its place.");
        }
        let keys = &mut schema["properties"];
        keys["description"] = text("A note for people.");
        keys["seed"] = count("Without a seed, each run draws one.");
        keys["population"] = count("Scales the base world at constant density.");
        keys["start_from"] =
            text("The snapshot, or the table of founders, that the run begins from.");
        if self.check_has_links().is_ok() {
            keys[START_LINKS] = text("The file of links that the run begins with.");
        }
        keys["run_steps"] = count("The steps that `teem run` takes without --steps.");
        let table = |doc| json!({ "description": doc, "type": "object" });
        let maps = json!({
            "description": "For each lattice, the file of its map, or a table of `file` and options.",
            "type": "object",
            "additionalProperties": { "type": ["string", "object"] },
        });
        if !self.hides_maps() {
            keys["lattices"] = maps.clone();
        }
        self.view_schema().into_iter().for_each(|(name, view)| keys[name] = view);
        let event = json!({
            "step": count("It happens when the world has taken this many steps."),
            "set": table("Live parameters, or the seed."),
            "tool": text("One touch of this tool."),
            "at": { "description": "Where the tool touches.", "type": "array", "items": { "type": "number" } },
            "radius": { "description": "That of the tool's brush.", "type": "number" },
            "choice": count("The tool's species or paint, from 0."),
            "value": { "description": "What a brush gives the cells.", "type": ["boolean", "number", "string"] },
            "seed": count("For the tool's random numbers."),
            "edit": table("An agent's id, and its new fields."),
            "add": table("The fields of a new agent."),
            "lattices": maps,
            "world_source": text("The new text of the world file."),
        });
        keys["events"] = json!({
            "description": "Timed changes.",
            "type": "array",
            "items": { "type": "object", "properties": event, "required": ["step"], "additionalProperties": false },
        });
        schema
    }
}

fn optional_count(key: &str, count: Option<u64>) -> String {
    match count {
        Some(count) => format!("{key} = {}", toml_count(count)),
        None => format!("# {key} ="),
    }
}

fn make_keys_optional(schema: &mut Value) {
    if schema["type"] == "array" || (schema["default"] == RANDOM && schema["enum"].is_null()) {
        let given = schema.take();
        *schema =
            json!({ "description": given["description"], "anyOf": [given, { "const": RANDOM }] });
    }
    let Some(object) = schema.as_object_mut().filter(|o| o.contains_key("properties")) else {
        return;
    };
    object.shift_remove("required");
    object.insert("additionalProperties".to_owned(), false.into());
    let fields = schema["properties"].as_object_mut().into_iter().flatten();
    fields.for_each(|(_, field)| make_keys_optional(field));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schema_has_every_key_of_an_event() {
        let schema = Scenario::preset("life").unwrap().file_schema();
        let known = &schema["properties"]["events"]["items"]["properties"];
        for (kind, keys) in crate::scenario::event_file::KINDS {
            assert!(keys.iter().chain([&kind]).all(|key| known[key].is_object()), "{kind}");
        }
    }
}
