//! What a world is, whether it is written in Rust or in a file.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Blueprint, Room, Scale, file, parameters, patch};
use crate::error::{Error, Result};
use crate::gpu::shader_file;

/// A world's parameters, and what follows from them.
///
/// Each field declares its doc line, `range`, `default`, `unit` and whether a change needs a
/// `restart`, in `#[schemars]` attributes. One that does not must leave the columns and
/// capacities as they are.
pub(super) trait Rules: JsonSchema + DeserializeOwned {
    const NAME: &str;
    /// Full names and scenario files. The first has the world's name.
    const PRESETS: &[(&str, &str)];

    /// The names and files of example experiments.
    const PROTOCOLS: &[(&str, &str)] = &[];

    /// Fails where parameters that are each in range contradict each other.
    fn blueprint(&self, scale: Scale, room: Room) -> Result<Blueprint>;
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
pub struct BuiltIn {
    pub name: &'static str,
    pub presets: &'static [(&'static str, &'static str)],
    /// The presets that have rules of their own, each with the diff that makes them from the file.
    pub variants: &'static [(&'static str, &'static str)],
    pub protocols: &'static [(&'static str, &'static str)],
    pub published: &'static [Published],
    /// Without them, it is `wgsl/worlds/<name>.wgsl`.
    pub(super) rules: Option<RustRules>,
}

#[derive(Clone, Copy, Debug)]
pub struct RustRules {
    name: &'static str,
    schema: fn() -> Schema,
    blueprint: fn(Value, Scale, Room) -> Result<Blueprint>,
}

/// The rules of any world, built in or not.
#[derive(Clone, Debug)]
pub enum Model {
    Rust(RustRules),
    File(Arc<file::WorldFile>),
}

impl BuiltIn {
    pub(super) const fn of<R: Rules>() -> Self {
        let rules = RustRules {
            name: R::NAME,
            schema: parameters::schema::<R>,
            blueprint: |values, scale, room| {
                R::deserialize(values)
                    .map_err(|error| Error::input(error.to_string()))?
                    .blueprint(scale, room)
            },
        };
        Self {
            name: R::NAME,
            presets: R::PRESETS,
            variants: &[],
            protocols: R::PROTOCOLS,
            published: &[],
            rules: Some(rules),
        }
    }

    /// The text of its world file, if it has one.
    pub fn text(&self) -> Option<&'static str> {
        shader_file(&format!("worlds/{}", self.name)).ok().map(|(_, text)| text)
    }

    /// The rules of one of its presets.
    pub fn model(&self, preset: &str) -> Result<Model> {
        static READ: LazyLock<Mutex<HashMap<&str, Model>>> = LazyLock::new(Mutex::default);
        if let Some(rules) = self.rules {
            return Ok(Model::Rust(rules));
        }
        let variant = self.variants.iter().find(|(name, _)| *name == preset);
        let (key, diff) = variant.copied().unwrap_or((self.name, ""));
        let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = read.get(key) {
            return Ok(model.clone());
        }
        let text = patch::patched(self.text().unwrap_or_default(), diff)?;
        let file = file::WorldFile::built_in(self.name, &text)?;
        Ok(read.entry(key).or_insert(Model::File(file.into())).clone())
    }
}

impl Model {
    pub fn name(&self) -> &str {
        match self {
            Self::Rust(rules) => rules.name,
            Self::File(file) => &file.origin.name,
        }
    }

    /// The file, unless the world is written in Rust.
    pub fn file(&self) -> Option<&file::WorldFile> {
        if let Self::File(file) = self { Some(file) } else { None }
    }

    /// The file, unless the world is built in.
    pub fn users_file(&self) -> Option<&file::WorldFile> {
        match self {
            Self::File(file) if !file.origin.is_built_in => Some(file),
            _ => None,
        }
    }

    pub fn schema(&self) -> Value {
        match self {
            Self::Rust(rules) => (rules.schema)().to_value(),
            Self::File(file) => file.schema(),
        }
    }

    /// From the parameters, nested by group. A world in Rust has a parameter for its capacity.
    pub fn blueprint(&self, values: Value, scale: Scale, room: Room) -> Result<Blueprint> {
        match self {
            Self::Rust(rules) => (rules.blueprint)(values, scale, room),
            Self::File(file) => file.blueprint(&values, scale, room),
        }
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(ours), Self::File(theirs)) if !Arc::ptr_eq(ours, theirs) => {
                let [ours, theirs] =
                    [ours, theirs].map(|it| (&it.origin.name, it.origin.is_built_in, it.text()));
                ours == theirs
            }
            (Self::File(_), Self::File(_)) => true,
            (Self::Rust(ours), Self::Rust(theirs)) => ours.name == theirs.name,
            _ => false,
        }
    }
}
