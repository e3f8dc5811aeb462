//! The fields of agents or links from a [`Table`], with the checks that the cells of a start file get.

use crate::delimited::number;
use crate::engine::clock::CLOCK;
use crate::engine::{Population, Scalar, ScalarKind};
use crate::error::{Error, Result};
use crate::gpu::Memory;
use crate::table::{Table, Values};
use crate::worlds::Blueprint;

/// Stands for a cell with no value. No field allows it.
pub const ABSENT: u64 = u64::MAX - 1;

/// For each field that is given, a value per row as [`Scalar::get`] returns it, or [`ABSENT`].
pub type Given = Vec<(String, Vec<u64>)>;

pub struct Checked {
    pub rows: usize,
    pub fields: Given,
    /// The columns that name no field.
    pub unknown: Vec<String>,
}

/// Gives each of `slots` its row of `fields`. Of two fields with one name, the later wins.
pub async fn overwrite<'a>(
    agents: &Population,
    memory: &Memory,
    slots: &[u32],
    fields: impl IntoIterator<Item = (&'a str, &'a [u64])>,
) -> Result<()> {
    let found =
        fields.into_iter().filter_map(|(name, values)| Some((agents.scalar(name)?, values)));
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|((column, _), _)| *column);
    let key = memory.read_one(&CLOCK).await?.key;
    for own in found.chunk_by(|a, b| a.0.0 == b.0.0) {
        let change = |row: usize, element: &mut [u32]| {
            let given = own.iter().filter(|(_, values)| values[row] != ABSENT);
            for ((column, scalar), values) in given {
                let salt = key ^ (u64::from(slots[row]) << 8 | *column as u64);
                scalar.put(element, scalar.rounded_at_random(values[row], salt));
            }
        };
        agents.update_elements(memory, own[0].0.0, slots, change).await?;
    }
    Ok(())
}

/// Gives the newcomers at `slots` their rows of `fields`. What a row lacks is what a founder of its
/// species would have.
pub async fn fill_newcomers(
    blueprint: &Blueprint,
    memory: &Memory,
    slots: &[u32],
    fields: &[(&str, &[u64])],
) -> Result<()> {
    let agents = blueprint.agents();
    let given = |name: &str| Some(fields.iter().find(|(known, _)| *known == name)?.1);
    let lacks = |values: &Option<&[u64]>, row: usize| values.is_none_or(|all| all[row] == ABSENT);
    if let Some((redraw, wanted)) = blueprint.redraw.as_ref().zip(given("species")) {
        let is_drawn = |field: &&Scalar| {
            !field.is_derived && field.name != "generation" && !matches!(field.kind, ScalarKind::Id)
        };
        let drawn = agents.scalars().map(|(_, field)| field).filter(is_drawn);
        let drawn: Vec<_> = drawn.map(|field| given(&field.name)).collect();
        for species in 0..agents.species_names().len() as u32 {
            let rows = (0..slots.len()).filter(|row| wanted[*row] == u64::from(species));
            let rows = rows.filter(|row| drawn.iter().any(|values| lacks(values, *row)));
            redraw
                .make_species(agents, memory, &Vec::from_iter(rows.map(|row| slots[row])), species)
                .await?;
        }
    }
    overwrite(agents, memory, slots, fields.iter().copied()).await?;
    let lacks_heights = (0..slots.len()).any(|row| lacks(&given("y"), row));
    if let Some(grounding) = blueprint.grounding.as_ref().filter(|_| lacks_heights) {
        memory.run([grounding])?;
        overwrite(agents, memory, slots, given("y").map(|heights| ("y", heights))).await?;
    }
    Ok(())
}

/// The bits of one cell, or else its text and what is wrong with it.
fn cell(scalar: &Scalar, values: &Values, row: usize, is_required: bool) -> Result<u64, String> {
    let bits = match values {
        Values::Floats(floats) if floats[row].is_nan() && !is_required => return Ok(ABSENT),
        Values::Texts(texts) => {
            let text = texts[row].trim();
            // Without the rest of a file to go by, a comma could mean either.
            let why = match number::value(scalar, text) {
                Ok(_) if text.contains(',') => "has a comma; give it as a number".to_owned(),
                Ok(bits) => return Ok(bits),
                Err(_) if number::is_missing(text) && !is_required => return Ok(ABSENT),
                Err(why) => why,
            };
            return Err(format!("'{text}' {why}"));
        }
        Values::Floats(floats) => scalar
            .bits_of_float(floats[row])
            .filter(|bits| scalar.allows(*bits))
            .ok_or_else(|| format!("{:?}", floats[row])),
        Values::Integers(integers) => scalar
            .bits_of_whole(integers[row])
            .filter(|bits| scalar.allows(*bits))
            .ok_or_else(|| integers[row].to_string()),
    };
    bits.map_err(|text| format!("{text} is not {}", scalar.range()))
}

pub fn check(table: &Table, agents: &Population, required: &[&str]) -> Result<Checked> {
    agents.check_present()?;
    let (first, rows) =
        table.columns().next().map_or(("", 0), |(name, values)| (name, values.len()));
    let (mut fields, mut unknown) = (Given::new(), Vec::new());
    for (name, values) in table.columns() {
        if values.len() != rows {
            let length = values.len();
            return Err(Error::input(format!(
                "{name} has {length} values, and {first} has {rows}"
            )));
        }
        let Some((_, scalar)) = agents.scalar(&name.trim().to_lowercase()) else {
            unknown.push(name.to_owned());
            continue;
        };
        if fields.iter().any(|(seen, _)| *seen == scalar.name) {
            return Err(Error::input(format!("there are two columns named {}", scalar.name)));
        }
        let is_required = required.contains(&scalar.name.as_str());
        let read = |row| {
            let blame = |why| Error::input(format!("row {row}: {} = {why}", scalar.name));
            cell(scalar, values, row, is_required).map_err(blame)
        };
        fields.push((scalar.name.clone(), (0..rows).map(read).collect::<Result<_>>()?));
    }
    match required.iter().find(|name| fields.iter().all(|(given, _)| given != *name)) {
        Some(name) => Err(Error::input(format!("there is no column {name}, which is required"))),
        None => Ok(Checked { rows, fields, unknown }),
    }
}

/// The first two rows that have the same id, and that id.
pub fn repeated(ids: &[u64]) -> Option<([usize; 2], u64)> {
    let mut ids: Vec<_> = ids.iter().zip(0..).collect();
    ids.sort_unstable();
    let pair = ids.windows(2).find(|pair| pair[0].0 == pair[1].0)?;
    Some(([pair[0].1, pair[1].1], *pair[0].0))
}

pub fn check_ids(ids: &[u64]) -> Result<()> {
    let refusal = |([first, again], id): ([usize; 2], u64)| {
        Err(Error::input(format!("row {again}: id {id} is also in row {first}")))
    };
    repeated(ids).map_or(Ok(()), refusal)
}
