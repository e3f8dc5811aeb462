//! A creature that is kept for another run: a table of one agent, which names its world.

use std::path::Path;

use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::scenario::{Fields, Scenario};
use crate::simulation::{Agents, WORLD_COLUMN, read_creature};
use crate::worlds::{Blueprint, WORLDS};

const MAX_FILE_BYTES: u64 = 10_000_000;

#[derive(Clone)]
pub struct Kept {
    pub fields: Fields,
    /// Where it is from and what of it is left out, unless it is wholly of this world.
    pub remark: Option<String>,
}

pub fn table(creature: &Agents, world: &str) -> std::io::Result<String> {
    let (mut own, mut named) = (Vec::new(), Vec::new());
    creature.write_csv(&mut own)?;
    let mut rows = csv::ReaderBuilder::new().has_headers(false).from_reader(&own[..]);
    let mut writer = csv::Writer::from_writer(&mut named);
    for (row, last) in rows.records().zip([WORLD_COLUMN, world]) {
        writer.write_record(row?.iter().chain([last]))?;
    }
    drop(writer);
    String::from_utf8(named).map_err(std::io::Error::other)
}

/// Refuses a creature of another world, unless `blueprint` has all its fields, as that of a copied
/// world file does.
pub fn read(path: &Path, world: &str, blueprint: &Blueprint) -> Result<Kept> {
    let text = Inputs::Disk.text(path, MAX_FILE_BYTES);
    text.and_then(|text| parse(&text, world, blueprint)).map_err(|error| error.at(path.display()))
}

pub fn parse(text: &str, world: &str, blueprint: &Blueprint) -> Result<Kept> {
    let (headings, named) = headings_and_world(text).unwrap_or_default();
    let foreign = foreign_fields(&headings, blueprint);
    let home = named.or_else(|| (!foreign.is_empty()).then(|| built_in_with(&headings))?);
    let remark = match (home.filter(|home| home != world), listed(&foreign)) {
        (Some(home), Some(fields)) => {
            return Err(Error::input(format!(
                "this creature is from {home}, and {world} has no {fields}. Open {home} to drop it in."
            )));
        }
        (Some(home), None) => Some(format!("It is from {home}, not {world}.")),
        (None, Some(fields)) => Some(format!("It comes without {fields}, which {world} lacks.")),
        (None, None) => None,
    };
    Ok(Kept { fields: read_creature(text, blueprint)?, remark })
}

/// Of a table as teem writes it. Other programs' tables have neither.
fn headings_and_world(text: &str) -> Option<(Vec<String>, Option<String>)> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let mut headings: Vec<_> = reader.headers().ok()?.iter().map(str::to_lowercase).collect();
    let row = reader.records().next()?.ok()?;
    let place = headings.iter().position(|heading| heading == WORLD_COLUMN);
    headings.retain(|heading| !heading.is_empty() && heading != WORLD_COLUMN);
    let world = place.and_then(|place| row.get(place)).map(str::to_owned);
    headings.iter().any(|heading| heading == "x").then_some((headings, world))
}

fn foreign_fields<'a>(headings: &'a [String], blueprint: &Blueprint) -> Vec<&'a str> {
    let names = headings.iter().map(String::as_str);
    names.filter(|name| blueprint.agents().scalar(name).is_none()).collect()
}

/// The world whose agents have just these fields, for a table that names none.
fn built_in_with(headings: &[String]) -> Option<String> {
    let has_them = |name: &&str| {
        Scenario::preset(name).and_then(|preset| preset.blueprint()).is_ok_and(|blueprint| {
            blueprint.agents().listed_scalars().len() == headings.len()
                && foreign_fields(headings, &blueprint).is_empty()
        })
    };
    WORLDS.iter().map(|world| world.name).find(has_them).map(str::to_owned)
}

fn listed(names: &[&str]) -> Option<String> {
    match names.len() {
        0 => None,
        1..=3 => Some(names.join(", ")),
        count => Some(format!("{} or {} more of its fields", names[..2].join(", "), count - 2)),
    }
}
