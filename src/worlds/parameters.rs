//! Hands a world's parameters to its shaders, each as the type that its schema declares.

use std::any::type_name;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::error::{Error, Result};
use crate::gpu::Buffer;
use crate::gpu::parameters::Value;

pub fn schema<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>()
}

/// The same, made once. A design builds a blueprint for each of its rows.
fn known_schema<T: JsonSchema>() -> Arc<Schema> {
    static KNOWN: LazyLock<Mutex<HashMap<&str, Arc<Schema>>>> = LazyLock::new(Mutex::default);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(type_name::<T>()).or_insert_with(|| schema::<T>().into()).clone()
}

/// The uniform `params`. Choices are left out, since they pick shaders and not values.
pub fn uniform<T: JsonSchema + Serialize>(parameters: &T) -> Result<Buffer> {
    group(known_schema::<T>().as_value(), &[&json!(parameters)]).uniform("params", "Params")
}

/// A struct like `T` in which each number is a vector, with one component for each of `all`.
pub fn side_by_side<T: JsonSchema + Serialize>(all: &[T]) -> Value {
    let all: Vec<_> = all.iter().map(|one| json!(one)).collect();
    group(known_schema::<T>().as_value(), &all.iter().collect::<Vec<_>>())
}

fn group(schema: &Json, all: &[&Json]) -> Value {
    let member = |(name, declared): (&String, &Json)| {
        let values: Vec<_> = all.iter().map(|one| &one[name]).collect();
        let convert: fn(&Json) -> Value = match declared["type"].as_str()? {
            "object" => return Some((name.clone(), group(declared, &values))),
            "number" => |value| Value::Float(value.as_f64().map_or(f32::NAN, |n| n as f32)),
            "integer" => |value| Value::Unsigned(value.as_u64().map_or(0, |n| n as u32)),
            "boolean" => |value| Value::Unsigned((*value == true).into()),
            _ => return None,
        };
        Some(match values[..] {
            [one] => (name.clone(), convert(one)),
            _ => (name.clone(), Value::Vector(values.into_iter().map(convert).collect())),
        })
    };
    Value::Group(
        schema["properties"].as_object().into_iter().flatten().filter_map(member).collect(),
    )
}

/// Fails unless the parameter `low` is at most `high`. Each is a key and its value.
pub fn require_order<T: PartialOrd + std::fmt::Display>(
    low: (&str, T),
    high: (&str, T),
) -> Result<()> {
    if low.1 <= high.1 {
        return Ok(());
    }
    Err(Error::input(format!("{} = {} must not exceed {} = {}", low.0, low.1, high.0, high.1)))
}
