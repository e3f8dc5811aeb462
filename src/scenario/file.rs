//! Flattens a TOML document into dotted keys, each with its line.

use std::collections::HashSet;

use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::typos;

pub struct Entry {
    pub key: String,
    /// The value as it was written.
    pub source: String,
    string: Option<String>,
    line: usize,
}

impl Entry {
    /// The value, without quotes if it is a string.
    pub fn text(&self) -> &str {
        self.string.as_deref().unwrap_or(&self.source)
    }

    pub fn blame(&self, error: Error) -> Error {
        error.at(format_args!("line {}", self.line))
    }
}

pub fn entries(text: &str) -> Result<Vec<Entry>> {
    let table = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?;
    let mut entries = Vec::new();
    flatten(text, "", table.get_ref(), &mut entries);
    // TOML itself tells letter cases apart, and teem does not.
    let mut seen = HashSet::new();
    match entries.iter().find(|entry| !seen.insert(&entry.key)) {
        Some(again) => Err(again.blame(Error::input(format!("{} is set twice", again.key)))),
        None => Ok(entries),
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// For any TOML file.
pub fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let number = line_at(text, error.span().map_or(0, |span| span.start));
    let line = text.lines().nth(number - 1).unwrap_or_default();
    let cause = typos::cause(line.split('#').next().unwrap_or_default());
    let cause = cause.as_deref().unwrap_or(error.message());
    let line: String = line.trim().chars().take(100).collect();
    Error::input(format!("line {number}: cannot read {line:?}: {cause}"))
}

fn flatten(text: &str, prefix: &str, table: &DeTable<'_>, entries: &mut Vec<Entry>) {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref().to_lowercase());
        if let DeValue::Table(group) = value.get_ref() {
            flatten(text, &format!("{key}."), group, entries);
            continue;
        }
        entries.push(Entry {
            key,
            source: text.get(value.span()).unwrap_or_default().to_owned(),
            string: value.get_ref().as_str().map(str::to_owned),
            line: line_at(text, name.span().start),
        });
    }
}
