//! The struct `Params`: its keys, and their schema for files and sliders.

use serde_json::{Map, Value as Json, json};

use super::formula::{self, literal};
use crate::worlds::file::limits::{MAX_PARAMETER_ARRAY, MAX_PARAMETERS, check_limit};
use crate::worlds::file::problem::{Checked, Problem};
use crate::worlds::file::read::{Doc, Member, Number, Parsed, Shape};

/// Keys that a scenario has for itself.
const RESERVED: [&str; 9] = [
    "preset",
    "description",
    "seed",
    "population",
    "world_source",
    "neighbours",
    "events",
    "start_from",
    "run_steps",
];

#[derive(Debug)]
pub struct Parameter {
    key: String,
    /// What follows `params` in WGSL.
    pub path: String,
    pub number: Number,
    /// Of a vector.
    pub size: usize,
    choices: Vec<String>,
    /// For an array: its place in `arrays`, and among the parameters that share that.
    pub array: Option<(usize, usize)>,
}

/// An array member of a struct. Several groups of one type share it.
#[derive(Debug)]
pub struct ArrayMember {
    pub owner: String,
    pub name: String,
    pub wgsl_type: String,
    pub count: usize,
}

#[derive(Debug, Default)]
pub struct Parameters {
    pub all: Vec<Parameter>,
    pub arrays: Vec<ArrayMember>,
    /// The schema's `properties`.
    pub properties: Map<String, Json>,
}

pub fn value_of<'a>(values: &'a Json, key: &str) -> &'a Json {
    key.split('.').fold(values, |group, name| &group[name])
}

fn numbers(value: &Json) -> Vec<f64> {
    match value {
        Json::Array(items) => items.iter().flat_map(numbers).collect(),
        _ => vec![value.as_f64().unwrap_or(f64::from(*value == true))],
    }
}

fn nested(numbers: &[Json], lengths: &[usize]) -> Json {
    match lengths {
        [] => numbers[0].clone(),
        [length, inner @ ..] => {
            numbers.chunks(numbers.len() / length).map(|row| nested(row, inner)).collect()
        }
    }
}

/// Reads the declarations.
struct Reader<'a> {
    parsed: &'a Parsed,
    /// The keys that shape the world, and so need a restart.
    fixed: &'a [String],
    read: Parameters,
}

impl Reader<'_> {
    fn group(&mut self, owner: &str, key: &str, path: &str) -> Checked<Map<String, Json>> {
        let mut properties = Map::new();
        for (member, shape) in self.parsed.members(owner)? {
            let (name, doc) = (member.name.to_lowercase(), &member.doc);
            let (key, path) = (format!("{key}{name}"), format!("{path}.{}", member.name));
            let is_group = matches!(shape, Shape::Struct(..));
            if RESERVED.contains(&&*key)
                || (key == "start_links" && self.parsed.tree.has_links())
                || (key == "world" && !is_group)
                || properties.contains_key(&name)
            {
                return Err(Problem::at(
                    &member.span,
                    format!("the key `{key}` is taken; choose another name"),
                ));
            }
            if !name.is_ascii() {
                return Err(Problem::at(
                    &member.span,
                    "the name of a parameter is in plain ASCII letters",
                ));
            }
            check_limit(self.read.all.len() + 1, MAX_PARAMETERS, &member.span, "parameters")?;
            let mut schema = match (&shape, doc.annotations.first()) {
                (Shape::Struct(..), Some(first)) => {
                    return Err(Problem::at(&first.span, "this belongs on a member of the group"));
                }
                (Shape::Struct(group, _), None) => {
                    json!({ "type": "object", "properties": self.group(group, &format!("{key}."), &path)? })
                }
                _ => {
                    let restart = doc.has("restart") || self.fixed.contains(&key);
                    let mut schema = self.parameter(owner, member, &shape, (key, path))?;
                    schema["restart"] = restart.into();
                    schema
                }
            };
            schema["description"] = doc.prose.as_str().into();
            doc.arguments("unit")
                .iter()
                .for_each(|unit| schema["unit"] = unit.text.trim_matches('"').into());
            properties.insert(name, schema);
        }
        Ok(properties)
    }

    fn parameter(
        &mut self,
        owner: &str,
        member: &Member,
        shape: &Shape,
        (key, path): (String, String),
    ) -> Checked<Json> {
        let doc = &member.doc;
        let (lengths, number) = match (shape, shape.table()) {
            (Shape::Number(number), _) => (Vec::new(), *number),
            (Shape::Vector(number, size), _) if *number != Number::Bool => (vec![*size], *number),
            (_, Some(table)) if table.0.len() <= 2 => table,
            _ => {
                let problem = Problem::at(&member.span, "a parameter cannot have this type");
                return Err(problem.hint("an array holds f32, u32 or i32, or rows of those"));
            }
        };
        check_limit(shape.size(), MAX_PARAMETER_ARRAY, &member.span, "numbers in a parameter")?;
        let choices = doc.names("choices")?;
        if let Some(listed) =
            doc.get("choices").filter(|_| *shape != Shape::Number(Number::Unsigned))
        {
            return Err(Problem::at(&listed.span, "`@choices` is for a u32"));
        }
        let default = doc.get("default").ok_or_else(|| {
            let problem =
                Problem::at(&member.span, format!("the parameter `{key}` has no default"));
            problem.hint("write one above it, after three slashes: /// @default(1)")
        })?;
        let typed = default.arguments[0].text.to_lowercase();
        let is_word =
            number == Number::Bool || !choices.is_empty() || self.is_random(doc, &lengths);
        if let ([first, .., last], true) = (&default.arguments[..], is_word) {
            let rest = first.span.end..last.span.end;
            let message = format!("nothing can follow the default `{}`", first.text);
            return Err(Problem::at(&default.span, message).once_read_as(rest, ""));
        }
        let schema = match (number, choices.is_empty()) {
            (Number::Bool, _) => match typed.parse::<bool>() {
                Ok(is_on) => json!({ "type": "boolean", "default": is_on }),
                Err(_) => {
                    return Err(Problem::at(
                        &default.span,
                        "the default of a bool is true or false",
                    ));
                }
            },
            (_, false) if choices.contains(&typed) => {
                json!({ "type": "string", "enum": choices, "default": typed })
            }
            (_, false) => {
                let problem = Problem::at(
                    &default.span,
                    format!("the default is one of: {}", choices.join(", ")),
                );
                return Err(problem);
            }
            _ => self.numeric(doc, number, &lengths)?,
        };
        let array = shape.wide().map(|array| {
            let arrays = &mut self.read.arrays;
            let known =
                arrays.iter().position(|array| array.owner == owner && array.name == member.name);
            let index = known.unwrap_or_else(|| {
                let (owner, name, wgsl_type) =
                    (owner.to_owned(), member.name.clone(), array.wgsl_type());
                arrays.push(ArrayMember { owner, name, wgsl_type, count: 0 });
                arrays.len() - 1
            });
            arrays[index].count += 1;
            (index, arrays[index].count - 1)
        });
        self.read.all.push(Parameter { key, path, number, size: shape.size(), choices, array });
        Ok(schema)
    }

    fn is_random(&self, doc: &Doc, lengths: &[usize]) -> bool {
        // A constant of that name is the user's own.
        let is_constant = lengths.is_empty() && self.parsed.tree.item("random").is_some();
        doc.arguments("default").first().is_some_and(|it| it.text == "random") && !is_constant
    }

    fn numeric(&self, doc: &Doc, number: Number, lengths: &[usize]) -> Checked<Json> {
        let (given, count) = (doc.arguments("default"), lengths.iter().product());
        let span = given[0].span.start..given[given.len() - 1].span.end;
        let is_random = self.is_random(doc, lengths);
        let defaults = given
            .iter()
            .filter(|_| !is_random)
            .map(|argument| formula::evaluate(&self.parsed.tree, argument, &[]));
        let defaults = defaults.collect::<Checked<Vec<_>>>()?;
        if given.len() != 1 && given.len() != count {
            let problem = Problem::at(
                &span,
                format!("there are {} defaults for {count} numbers", given.len()),
            );
            return Err(
                problem.hints((count == 1).then_some("a decimal number has a point, as in 0.5"))
            );
        }
        let largest = 100.0 * defaults.iter().fold(1.0, |largest, n| n.abs().max(largest));
        let is_signed = number == Number::Signed || defaults.iter().any(|n| *n < 0.0);
        let usual =
            if is_random { [0.0, 1.0] } else { [if is_signed { -largest } else { 0.0 }, largest] };
        let [least, most]: [f64; 2] = match number {
            Number::Unsigned => [0.0, u32::MAX.into()],
            Number::Signed => [i32::MIN.into(), i32::MAX.into()],
            _ => [-1e30, 1e30],
        };
        let is_whole = number != Number::Float;
        let [low, high] = formula::range(&self.parsed.tree, doc.arguments("range"))?
            .unwrap_or(usual)
            .map(|end| end.clamp(least, most));
        let [low, high] = if is_whole { [low.ceil(), high.floor()] } else { [low, high] };
        if low > high
            || defaults.iter().any(|n| !(low..=high).contains(n) || (is_whole && n.fract() != 0.0))
        {
            let noun = if is_whole { "a whole number" } else { "a number" };
            return Err(Problem::at(
                &span,
                format!("the default must be {noun} from {low} to {high}"),
            ));
        }
        let json = |n: f64| if is_whole { json!(n as i64) } else { json!(n) };
        let item = json!({ "type": if is_whole { "integer" } else { "number" }, "minimum": json(low), "maximum": json(high) });
        let array = |item, length: &usize| json!({ "type": "array", "items": item, "minItems": length, "maxItems": length });
        let mut schema = lengths.iter().rev().fold(item, array);
        let defaults: Vec<_> = defaults.into_iter().map(json).cycle().take(count).collect();
        schema["default"] = if is_random { "random".into() } else { nested(&defaults, lengths) };
        Ok(schema)
    }
}

impl Parameters {
    pub fn read(parsed: &Parsed, fixed: &[String]) -> Checked<Self> {
        let mut reader = Reader { parsed, fixed, read: Self::default() };
        let properties = reader.group("Params", "", "")?;
        Ok(Self { properties, ..reader.read })
    }

    pub fn has(&self, key: &str) -> bool {
        self.all.iter().any(|parameter| parameter.key == key)
    }

    pub fn choices(&self, key: &str) -> &[String] {
        self.all.iter().find(|parameter| parameter.key == key).map_or(&[], |found| &found.choices)
    }

    /// Nested by group.
    pub fn defaults(&self) -> Json {
        self.at_end(&Json::Null, "default")
    }

    /// `values` with each live number at its `minimum` or `maximum`.
    pub fn at_end(&self, values: &Json, end: &str) -> Json {
        fn pick(properties: &Map<String, Json>, values: &Json, end: &str) -> Json {
            let value = |name: &str, schema: &Json| match (
                schema["properties"].as_object(),
                schema.get(end),
            ) {
                (Some(group), _) => pick(group, &values[name], end),
                // Only a seed can draw it, so any of its values stands in.
                (_, Some(value)) if value == "random" && schema["maximum"].is_number() => {
                    schema["maximum"].clone()
                }
                (_, Some(value)) if schema["restart"] == false || values.is_null() => value.clone(),
                _ => values[name].clone(),
            };
            Json::Object(
                properties
                    .iter()
                    .map(|(name, schema)| (name.clone(), value(name, schema)))
                    .collect(),
            )
        }
        pick(&self.properties, values, end)
    }

    /// For formulas: each single value as the shaders get it.
    pub fn names(&self, values: &Json) -> Vec<(String, String)> {
        let named = |parameter: &Parameter| {
            let value = match (parameter.number, parameter.numbers(values)[0]) {
                (Number::Bool, on) => (on == 1.0).to_string(),
                (Number::Float, number) => literal((number as f32).into()),
                (_, number) => literal(number),
            };
            (parameter.key.clone(), value)
        };
        self.all.iter().filter(|parameter| parameter.size == 1).map(named).collect()
    }
}

impl Parameter {
    pub fn numbers(&self, values: &Json) -> Vec<f64> {
        let value = value_of(values, &self.key);
        let chosen = self.choices.iter().position(|choice| value == choice);
        let mut numbers = chosen.map_or_else(|| numbers(value), |index| vec![index as f64]);
        numbers.resize(self.size, 0.0);
        numbers
    }
}
