//! Flattens a TOML document into dotted keys, each with its line.

use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};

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
    let table = DeTable::parse(text).map_err(|error| Error::input(error.to_string().trim_end()))?;
    let mut entries = Vec::new();
    flatten(text, "", table.get_ref(), &mut entries);
    Ok(entries)
}

fn flatten(text: &str, prefix: &str, table: &DeTable<'_>, entries: &mut Vec<Entry>) {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref());
        if let DeValue::Table(group) = value.get_ref() {
            flatten(text, &format!("{key}."), group, entries);
            continue;
        }
        entries.push(Entry {
            key,
            source: text.get(value.span()).unwrap_or_default().to_owned(),
            string: value.get_ref().as_str().map(str::to_owned),
            line: text.bytes().take(name.span().start).filter(|&byte| byte == b'\n').count() + 1,
        });
    }
}
