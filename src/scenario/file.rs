//! Flattens a TOML document into dotted keys, each with its place.

use std::collections::HashSet;

use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::typos;

pub fn toml_key(key: &str) -> String {
    let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_bare { key.to_owned() } else { toml::Value::from(key).to_string() }
}

/// TOML's integers are signed, so a larger one is written as a string.
pub fn toml_count(count: u64) -> String {
    if i64::try_from(count).is_ok() { count.to_string() } else { format!("\"{count}\"") }
}

pub struct Entry<'a> {
    pub key: String,
    /// The value as it was written.
    pub source: &'a str,
    string: Option<String>,
    /// The document up to it.
    before: &'a str,
}

impl Entry<'_> {
    /// The value, without quotes if it is a string.
    pub fn text(&self) -> &str {
        self.string.as_deref().unwrap_or(self.source)
    }

    pub fn blame(&self, error: Error) -> Error {
        blame_line(self.before, error)
    }
}

/// The document, or one of its events.
pub struct TomlTable<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Its own keys, those of empty tables too.
    pub keys: Vec<String>,
    before: &'a str,
}

impl<'a> TomlTable<'a> {
    fn of(text: &'a str, table: &DeTable<'_>, start: usize) -> Result<Self> {
        let mut entries = Vec::new();
        flatten(text, "", table, &mut entries);
        let keys = table.keys().map(|key| key.get_ref().to_lowercase()).collect();
        // TOML itself tells letter cases apart, and teem does not.
        let mut seen = HashSet::new();
        match entries.iter().find(|entry| !seen.insert(&entry.key)) {
            Some(again) => Err(again.blame(Error::input(format!("{} is set twice", again.key)))),
            None => Ok(Self { entries, keys, before: text.get(..start).unwrap_or_default() }),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    /// The entries of an inner table, each with its key there.
    pub fn within(&self, table: &str) -> impl Iterator<Item = (&str, &Entry<'a>)> {
        let inner = self.entries.iter();
        inner.filter_map(move |entry| {
            Some((entry.key.strip_prefix(table)?.strip_prefix('.')?, entry))
        })
    }

    pub fn blame(&self, error: Error) -> Error {
        blame_line(self.before, error)
    }
}

fn blame_line(before: &str, error: Error) -> Error {
    error.at(format_args!("line {}", line_at(before, before.len())))
}

/// The document's own entries, and a table for each of its `[[events]]`.
pub fn read(text: &str) -> Result<(Vec<Entry<'_>>, Vec<TomlTable<'_>>)> {
    let mut document =
        DeTable::parse(text).map_err(|error| syntax_error(text, &error))?.into_inner();
    let names = document.keys().filter(|name| name.get_ref().eq_ignore_ascii_case("events"));
    let mut events = Vec::new();
    for name in names.cloned().collect::<Vec<_>>() {
        let before = text.get(..name.span().start).unwrap_or_default();
        let refusal =
            || blame_line(before, Error::input("each event begins with the line [[events]]"));
        let list = document.remove(&name).ok_or_else(refusal)?;
        for event in list.get_ref().as_array().ok_or_else(refusal)?.iter() {
            let table = event.get_ref().as_table().ok_or_else(refusal)?;
            events.push(TomlTable::of(text, table, event.span().start)?);
        }
    }
    events.sort_by_key(|event| event.before.len());
    let mut entries = TomlTable::of(text, &document, 0)?.entries;
    entries.sort_by_key(|entry| entry.before.len());
    Ok((entries, events))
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

fn flatten<'a>(text: &'a str, prefix: &str, table: &DeTable<'_>, entries: &mut Vec<Entry<'a>>) {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref().to_lowercase());
        if let DeValue::Table(group) = value.get_ref() {
            flatten(text, &format!("{key}."), group, entries);
            continue;
        }
        entries.push(Entry {
            key,
            source: text.get(value.span()).unwrap_or_default(),
            string: value.get_ref().as_str().map(str::to_owned),
            before: text.get(..name.span().start).unwrap_or_default(),
        });
    }
}
