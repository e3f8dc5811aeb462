//! A world's parameters as a flat list, read from the schema of its struct.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::typos;
use crate::units::parse_count;
use crate::worlds::World;

#[derive(Debug, Default)]
pub struct Declaration {
    pub parameters: Vec<Parameter>,
    /// Each group's name and doc line.
    pub groups: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Parameter {
    /// `group.name`, or a bare name.
    pub key: String,
    pub doc: String,
    pub unit: Option<String>,
    pub kind: Kind,
    pub default: Value,
    /// Whether a change takes effect only from step 0.
    pub restart: bool,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    Float { min: f64, max: f64 },
    Integer { min: u64, max: u64 },
    Switch,
    Choice(Vec<String>),
}

impl Declaration {
    pub fn of(world: &World) -> Self {
        let mut declaration = Self::default();
        declaration.collect("", (world.schema)().as_value());
        declaration
    }

    fn collect(&mut self, prefix: &str, schema: &Value) {
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            let key = format!("{prefix}{name}");
            let doc = field["description"].as_str().unwrap_or_default().replace('\n', " ");
            let [min, max] = ["minimum", "maximum"].map(|end| field[end].as_f64().unwrap_or(0.0));
            let kind = match field["type"].as_str() {
                Some("object") => {
                    self.collect(&format!("{key}."), field);
                    self.groups.push((key, doc));
                    continue;
                }
                Some("boolean") => Kind::Switch,
                Some("integer") => Kind::Integer { min: min as u64, max: max as u64 },
                Some("number") => Kind::Float { min, max },
                _ => {
                    Kind::Choice(serde_json::from_value(field["enum"].clone()).unwrap_or_default())
                }
            };
            let default = match kind {
                Kind::Float { .. } => field["default"].as_f64().into(),
                _ => field["default"].clone(),
            };
            let unit = field["unit"].as_str().map(str::to_owned);
            let restart = field["restart"] == true;
            self.parameters.push(Parameter { key, doc, unit, kind, default, restart });
        }
    }

    pub fn index_of(&self, key: &str) -> Result<usize> {
        let found = self.parameters.iter().position(|parameter| parameter.key == key);
        found.ok_or_else(|| self.why_unknown(key))
    }

    fn why_unknown(&self, key: &str) -> Error {
        let (table, name) = key.rsplit_once('.').unwrap_or(("", key));
        let tables = self.groups.iter().map(|(table, _)| table.as_str());
        let keys = self.parameters.iter().map(|parameter| parameter.key.as_str());
        let keys = keys.chain(["seed", "population"]);
        let keys_in = |table: &str| -> Vec<_> {
            keys.clone().filter(|key| key.rsplit_once('.').unwrap_or_default().0 == table).collect()
        };
        let namesakes: Vec<_> =
            keys.clone().filter(|key| key.rsplit('.').next() == Some(name)).collect();
        let is_table = |name: &str| tables.clone().any(|table| table == name);

        if is_table(key) {
            let keys = keys_in(key).join(", ");
            return Error::input(format!(
                "{key} is a table and takes no value; its keys are {keys}"
            ));
        }
        if !table.is_empty() && !is_table(table) {
            // A slip in the table's name alone has one answer, the whole key.
            let is_slip = |meant: &&&str| strsim::damerau_levenshtein(meant, key) <= 2;
            let cause = match namesakes.iter().find(is_slip) {
                Some(meant) => {
                    Error::input(format!("unknown table '{table}'; did you mean '{meant}'?"))
                }
                None => Error::unknown("table", table, tables),
            };
            return cause.at(format_args!("unknown key '{key}'"));
        }
        if namesakes.contains(&name) || (name == "description" && !table.is_empty()) {
            return Error::input(format!(
                "unknown key '{key}'; '{name}' is in no table, so in a file it comes before the first"
            ));
        }
        match (&namesakes[..], table) {
            ([], "") => Error::unknown("key", key, keys.clone()),
            ([], _) => {
                let names = keys_in(table);
                let nearest =
                    names.iter().min_by_key(|known| strsim::damerau_levenshtein(known, key));
                match nearest
                    .filter(|known| 2 * strsim::damerau_levenshtein(known, key) <= name.len())
                {
                    Some(meant) => {
                        Error::input(format!("unknown key '{key}'; did you mean '{meant}'?"))
                    }
                    None => Error::input(format!(
                        "unknown key '{key}'; [{table}] has {}",
                        names.join(", ")
                    )),
                }
            }
            _ => Error::input(format!(
                "unknown key '{key}'; did you mean '{}'?",
                namesakes.join("' or '")
            )),
        }
    }
}

impl Parameter {
    /// The key's group, which is empty for a bare name, and its name.
    pub fn group_and_name(&self) -> (&str, &str) {
        self.key.rsplit_once('.').unwrap_or(("", &self.key))
    }

    /// The values that it takes, in words.
    pub fn range(&self) -> String {
        match &self.kind {
            Kind::Float { min, max } => format!("{min} to {max}"),
            Kind::Integer { min, max } => format!("{min} to {max}"),
            Kind::Switch => "true or false".to_owned(),
            Kind::Choice(choices) => choices.join(" or "),
        }
    }

    pub fn parse(&self, text: &str) -> Result<Value> {
        let text = text.trim();
        let (value, noun) = match &self.kind {
            Kind::Float { min, max } => {
                let number = text.replace('_', "").parse().ok();
                let number = number.or_else(|| Some(parse_count(text).ok()? as f64));
                (number.filter(|n| (*min..=*max).contains(n)).map(Value::from), "a number from ")
            }
            Kind::Integer { min, max } => {
                let count = parse_count(text).ok().filter(|n| (*min..=*max).contains(n));
                (count.map(Value::from), "a whole number from ")
            }
            Kind::Switch => (text.to_lowercase().parse().ok().map(Value::Bool), ""),
            Kind::Choice(choices) => {
                let word = text.trim_matches(['"', '\'']);
                (
                    choices.iter().find(|c| c.eq_ignore_ascii_case(word)).cloned().map(Value::from),
                    "",
                )
            }
        };
        value.ok_or_else(|| {
            let unquoted = text.trim_matches(['"', '\'']);
            let cause = if unquoted != text && self.parse(unquoted).is_ok() {
                Some(format!("the quotes make it text, so write {unquoted} without them"))
            } else {
                typos::cause(text)
            };
            let cause = cause.map_or(String::new(), |cause| format!(": {cause}"));
            let (key, range) = (&self.key, self.range());
            Error::input(format!("{key} = {text} is not valid{cause}; it must be {noun}{range}"))
        })
    }
}
