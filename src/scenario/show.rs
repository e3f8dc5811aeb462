//! Writes a scenario out in full, as commented TOML or as a JSON Schema.

use serde_json::{Value, json};

use super::Scenario;

impl Scenario {
    /// Every setting with its doc line and range, as a file that gives this scenario again.
    pub fn to_toml(&self) -> String {
        let mut lines = vec![
            format!("preset = \"{}\"", self.preset),
            format!("description = {}", toml::Value::from(self.description.as_str())),
            "\n# Without a seed, each run draws one.".to_owned(),
            optional_count("seed", self.seed),
            "\n# Scales the base world below, at constant density.".to_owned(),
            optional_count("population", self.scale.population),
        ];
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
        lines.join("\n") + "\n"
    }

    /// The JSON Schema of a scenario file for this world.
    pub(crate) fn file_schema(&self) -> Value {
        let mut schema = (self.world.schema)().to_value();
        make_keys_optional(&mut schema);
        let presets: Vec<_> = self.world.presets.iter().map(|(name, _)| name).collect();
        let count =
            |doc| json!({ "description": doc, "type": ["integer", "string"], "minimum": 0 });
        schema["title"] = self.world.name.into();
        schema["required"] = json!(["preset"]);
        let keys = &mut schema["properties"];
        keys["preset"] = json!({ "description": "The preset to start from.", "enum": presets });
        keys["description"] = json!({ "description": "A note for people.", "type": "string" });
        keys["seed"] = count("Without a seed, each run draws one.");
        keys["population"] = count("Scales the base world at constant density.");
        schema
    }
}

fn optional_count(key: &str, count: Option<u64>) -> String {
    match count {
        // TOML's integers are signed.
        Some(count) if i64::try_from(count).is_err() => format!("{key} = \"{count}\""),
        Some(count) => format!("{key} = {count}"),
        None => format!("# {key} ="),
    }
}

fn make_keys_optional(schema: &mut Value) {
    let Some(object) = schema.as_object_mut().filter(|o| o.contains_key("properties")) else {
        return;
    };
    object.shift_remove("required");
    object.insert("additionalProperties".to_owned(), false.into());
    let fields = schema["properties"].as_object_mut().into_iter().flatten();
    fields.for_each(|(_, field)| make_keys_optional(field));
}
