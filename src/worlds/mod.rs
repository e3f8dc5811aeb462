//! The worlds, and the registry that names them.
//!
//! A world is its parameter struct, which implements [`Rules`]: given a [`Scale`], it returns a
//! [`Blueprint`] of everything that the GPU will hold and do.

mod blueprint;
mod circles;
mod craigles;
pub mod interaction;
mod island;
mod parameters;
mod primordial;
pub mod probe;
mod scale;
#[cfg(test)]
mod tests;
mod warnings;

pub use blueprint::{Blueprint, Stage, stage_names};
pub use interaction::Interaction;
pub use scale::Scale;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;
use warnings::Warning;

use crate::error::{Error, Result};

/// Every world. The first is the default.
pub static WORLDS: &[World] = &[
    World::of::<primordial::Parameters>(),
    World::of::<craigles::Parameters>(),
    World::of::<island::Parameters>(),
    World::of::<circles::Parameters>(),
];

/// The world that takes the least memory.
pub const SMALLEST: &str = circles::Parameters::NAME;

/// A world's parameters, and what follows from them.
///
/// Each field declares its doc line, `range`, `default`, `unit` and whether a change needs a
/// `restart`, in `#[schemars]` attributes. One that does not must leave the columns and
/// capacities as they are.
trait Rules: JsonSchema + DeserializeOwned {
    const NAME: &str;
    /// Full names and scenario files. The first has the world's name.
    const PRESETS: &[(&str, &str)];

    /// The names and files of example experiments.
    const PROTOCOLS: &[(&str, &str)] = &[];

    /// Other programs' times for the default parameters, to print beside ours.
    const PUBLISHED: &[Published] = &[];

    /// Fails where parameters that are each in range contradict each other.
    fn blueprint(&self, scale: Scale) -> Result<Blueprint>;
}

/// Mean milliseconds per step, as someone else published them.
#[derive(Debug)]
pub struct Published {
    /// Who measured what.
    pub source: &'static str,
    pub population: u64,
    pub cards: &'static [(&'static str, f64)],
}

/// A registry entry.
#[derive(Debug)]
pub struct World {
    pub name: &'static str,
    pub presets: &'static [(&'static str, &'static str)],
    pub protocols: &'static [(&'static str, &'static str)],
    pub published: &'static [Published],
    pub schema: fn() -> Schema,
    /// From the parameters, nested by group.
    pub blueprint: fn(Value, Scale) -> Result<Blueprint>,
}

impl World {
    const fn of<R: Rules>() -> Self {
        Self {
            name: R::NAME,
            presets: R::PRESETS,
            protocols: R::PROTOCOLS,
            published: R::PUBLISHED,
            schema: parameters::schema::<R>,
            blueprint: |values, scale| {
                let rules =
                    R::deserialize(values).map_err(|error| Error::input(error.to_string()))?;
                rules.blueprint(scale)
            },
        }
    }
}

/// Fails unless the parameter `low` is at most `high`. Each is a key and its value.
fn require_order<T: PartialOrd + std::fmt::Display>(low: (&str, T), high: (&str, T)) -> Result<()> {
    if low.1 <= high.1 {
        return Ok(());
    }
    Err(Error::input(format!("{} = {} must not exceed {} = {}", low.0, low.1, high.0, high.1)))
}
