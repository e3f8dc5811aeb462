//! Turns a model's reply, which is not trusted, into a checked protocol.

use serde::Deserialize;
use serde_json::Value;

use super::prompt::{LONGEST_SECONDS, MAX_REPLICATES, Subject};
use crate::error::{Error, Result};
use crate::lab::{Protocol, printable};

/// The search for the object starts at no more braces than this.
const MAX_BRACES: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Draft {
    hypothesis: String,
    changes: Value,
    #[serde(default)]
    warmup_seconds: f64,
    duration_seconds: f64,
    replicates: u32,
    metrics: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    key: String,
    value: toml::Value,
}

/// The object that most looks like a protocol, whatever prose or code fence is around it.
fn find_object(text: &str) -> Option<Value> {
    let read = |(at, _)| serde_json::Deserializer::from_str(&text[at..]).into_iter().next()?.ok();
    let objects = text.match_indices('{').take(MAX_BRACES).filter_map(read);
    objects.filter(|object: &Value| object.get("hypothesis").is_some()).last()
}

/// An error's text is meant for the model.
pub fn read(text: &str, subject: &Subject, model: &str) -> Result<Protocol> {
    let malformed = |error: serde_json::Error| Error::input(error.to_string());
    let object = find_object(text)
        .ok_or_else(|| Error::input("the reply holds no valid JSON object with a hypothesis"))?;
    let draft = Draft::deserialize(object).map_err(malformed)?;
    // Without a schema to follow, models often write the changes as one object.
    let changes = if draft.changes.is_object() {
        toml::Table::deserialize(draft.changes)
    } else {
        let list = Vec::<Change>::deserialize(draft.changes);
        list.map(|list| list.into_iter().map(|change| (change.key, change.value)).collect())
    };
    let mut metrics = Vec::new();
    for metric in draft.metrics {
        if !metrics.contains(&metric) {
            metrics.push(metric);
        }
    }
    let mut protocol = Protocol {
        hypothesis: printable(draft.hypothesis.trim()),
        designed_by: Some(model.to_owned()),
        warmup_seconds: draft.warmup_seconds,
        duration_seconds: draft.duration_seconds,
        replicates: draft.replicates,
        metrics,
        changes: changes.map_err(|error| malformed(error).at("changes"))?,
    };

    let longest = f64::from(LONGEST_SECONDS);
    for (key, value, range) in [
        ("warmup_seconds", protocol.warmup_seconds, 0.0..=longest),
        ("duration_seconds", protocol.duration_seconds, 1.0..=longest),
        ("replicates", protocol.replicates.into(), 2.0..=MAX_REPLICATES.into()),
    ] {
        if !range.contains(&value) {
            let (least, most) = range.into_inner();
            return Err(Error::input(format!("{key} = {value} must be from {least} to {most}")));
        }
    }
    protocol.check()?;
    protocol.check_metrics(&subject.census)?;
    // The user is shown what really changes, in teem's own spelling.
    let settings = subject.scenario.settings().zip(protocol.treatment(&subject.scenario)?.values);
    protocol.changes = (settings.filter(|((_, old), new)| *old != new))
        .filter_map(|((parameter, _), new)| {
            Some((parameter.key.clone(), toml::Value::try_from(new).ok()?))
        })
        .collect();
    if protocol.changes.is_empty() {
        return Err(Error::input("the changes leave every parameter as it is; give a new value"));
    }
    Ok(protocol)
}
