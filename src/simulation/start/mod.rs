//! Founders from a table, in the format that `--agents` writes or as other programs save it.

pub mod columns;
pub mod links;
mod rows;

use std::path::Path;

use columns::{ABSENT, Checked, Given};
use rows::{MAX_ROWS, ReadRows};

use super::occupancy::surplus;
use crate::delimited::table::{CsvTable, axes};
use crate::engine::{Counts, ID_LIMIT, Population, Scalar, ScalarKind};
use crate::error::{Error, Result};
use crate::export::Kind;
use crate::gpu::Memory;
use crate::inputs::Inputs;
use crate::scenario::Fields;
use crate::units::grouped;
use crate::worlds::Blueprint;

const MAX_BYTES: u64 = 4_000_000_000;
/// In the file of a kept creature, it names the world.
pub const WORLD_COLUMN: &str = "kept_from";

/// The fields that a file gives. The world's founding kernel supplies the rest.
#[derive(Debug, PartialEq)]
pub struct Start {
    pub rows: u32,
    /// What was left out or assumed.
    pub warnings: Vec<String>,
    fields: Given,
}

/// That of a file of founders or links.
pub fn read_text(path: &Path, inputs: &Inputs) -> Result<String> {
    let text = match Kind::of(path) {
        Kind::Csv => inputs.text(path, MAX_BYTES),
        _ => Err(Error::input("founders and links are read from text; write the file as .csv")),
    };
    text.map_err(|error| error.at(path.display()))
}

/// The fields of the first agent in a table, from any run of the world. Who and where it was is left out.
pub fn read_creature(text: &str, blueprint: &Blueprint) -> Result<Fields> {
    let mut anywhere = blueprint.clone();
    let axes = axes(blueprint.agents());
    for axis in &mut anywhere.populations[0].columns[0].scalars[..axes.len()] {
        axis.kind = ScalarKind::Float(f32::MIN..=f32::MAX);
    }
    let start = Start::parse(text, &anywhere)?;
    let field = |(name, values): &(String, Vec<u64>)| {
        let (_, scalar) =
            blueprint.agents().scalar(name).filter(|_| !axes.contains(&name.as_str()))?;
        let bits = values
            .first()
            .filter(|bits| **bits != ABSENT && !matches!(scalar.kind, ScalarKind::Id))?;
        Some((scalar.name.clone(), scalar.text_of(*bits)))
    };
    match start.rows {
        0 => Err(Error::input("it has no rows")),
        _ => Ok(start.fields.iter().filter_map(field).collect()),
    }
}

fn required(blueprint: &Blueprint) -> Vec<&'static str> {
    let mut required = axes(blueprint.agents());
    required.retain(|axis| *axis != "y" || blueprint.grounding.is_none());
    required
}

fn ignored(heading: &str) -> String {
    format!("this world has no field {heading:?}, so that column is ignored")
}

impl Start {
    pub fn parse(text: &str, blueprint: &Blueprint) -> Result<Self> {
        let agents = blueprint.agents();
        agents.check_present()?;
        let required = required(blueprint);
        let table = CsvTable::find(text, agents, &required)?;
        let ReadRows { checked: Checked { fields, unknown, .. }, lines, units, doubt } =
            rows::read(&table, table.rows().map(Ok), agents, &required)?;
        let mut warnings = Vec::new();
        if table.header_line == 0 {
            let names = table.headings.join(", ");
            warnings
                .push(format!("the start file has no header, so its columns are read as {names}"));
        }
        warnings.extend(table.doubt_of_first_row());
        warnings.extend(unknown.iter().filter(|it| *it != WORLD_COLUMN).map(|it| ignored(it)));
        warnings.extend(units.map(|line| {
            format!(
                "line {line} of the start file looks like units, and is skipped; no unit is converted"
            )
        }));
        if lines.is_empty() {
            warnings.push("the start file has no rows, so there are no founders".to_owned());
        }
        warnings.extend(doubt.map(|doubt| format!("start file, {doubt}")));
        let start =
            Self::completed(lines.len() as u32, fields, warnings, "start file's", blueprint);
        match start.field("id").and_then(columns::repeated) {
            Some((rows, id)) => {
                let [first, again] = rows.map(|row| lines[row]);
                Err(Error::input(format!("line {again}: id {id} is also on line {first}")))
            }
            None => Ok(start),
        }
    }

    pub fn of_table(table: &crate::table::Table, blueprint: &Blueprint) -> Result<Self> {
        let Checked { rows, fields, unknown } =
            columns::check(table, blueprint.agents(), &required(blueprint))?;
        if rows > MAX_ROWS as usize {
            return Err(Error::input(format!("there are at most {} founders", grouped(MAX_ROWS))));
        }
        let warnings = unknown.iter().map(|heading| ignored(heading)).collect();
        let start = Self::completed(rows as u32, fields, warnings, "founders'", blueprint);
        columns::check_ids(start.field("id").unwrap_or_default()).map(|()| start)
    }

    /// Founders of which only the species is given, by its index or as [`ABSENT`].
    pub fn of_species(species: Vec<u64>) -> Self {
        Self {
            rows: species.len() as u32,
            warnings: Vec::new(),
            fields: vec![("species".to_owned(), species)],
        }
    }

    /// With an id for each row, and a warning for each field with gaps. `whose` names the rows.
    fn completed(
        rows: u32,
        fields: Given,
        mut warnings: Vec<String>,
        whose: &str,
        blueprint: &Blueprint,
    ) -> Self {
        for (name, values) in fields.iter().filter(|(_, values)| values.contains(&ABSENT)) {
            let absent = grouped(values.iter().filter(|value| **value == ABSENT).count() as u64);
            warnings.push(format!("{name} is missing in {absent} of the {whose} rows, and is there what a new founder has"));
        }
        let surplus = blueprint.housing.iter().map(|it| surplus(it.tiling, &fields, rows as usize));
        for surplus in surplus.filter(|rows| *rows > 0).map(|rows| grouped(rows as u64)) {
            warnings.push(format!("{surplus} of the {whose} rows find their cell taken by another, and get a random empty one"));
        }
        let mut start = Self { rows, warnings, fields };
        start.fill_ids(blueprint.agents());
        start
    }

    /// Those of the rows, unless they are numbered from 0.
    pub fn ids(&self) -> Option<&[u64]> {
        self.field("id")
    }

    fn field(&self, name: &str) -> Option<&[u64]> {
        self.fields.iter().find(|(field, _)| *field == name).map(|(_, values)| &values[..])
    }

    /// Gives each row that lacks an id among rows that have one an id that is free.
    fn fill_ids(&mut self, agents: &Population) {
        let free = self.next_id(agents)..;
        let ids = self.fields.iter_mut().filter(|(name, _)| *name == "id").flat_map(|(_, ids)| ids);
        ids.filter(|id| **id == ABSENT).zip(free).for_each(|(id, free)| *id = free);
    }

    /// The id after all that the file names, of founders and ancestors. Where that would leave too
    /// few for the children, it is the start of the longest run of unused ones.
    fn next_id(&self, agents: &Population) -> u64 {
        let is_id =
            |name| matches!(agents.scalar(name), Some((_, Scalar { kind: ScalarKind::Id, .. })));
        let ids = self.fields.iter().filter(|(name, _)| is_id(name)).flat_map(|(_, values)| values);
        let mut ids: Vec<u64> = ids.copied().filter(|id| *id < ID_LIMIT).collect();
        ids.extend(u64::from(self.rows).checked_sub(1));
        let after_all = ids.iter().max().map_or(0, |last| last + 1);
        if after_all < ID_LIMIT / 4 * 3 {
            return after_all;
        }
        ids.sort_unstable();
        ids.windows(2).max_by_key(|pair| pair[1] - pair[0]).map_or(0, |pair| pair[0] + 1)
    }

    /// Writes the file's fields over the founders that the world has made.
    pub async fn apply(&self, blueprint: &Blueprint, memory: &Memory) -> Result<()> {
        let agents = blueprint.agents();
        // Unless the file says otherwise, a founder is its own.
        let own = self.field("id").map(|ids| ("founder", ids));
        let given = self.fields.iter().map(|(name, values)| (name.as_str(), &values[..]));
        let (slots, fields) =
            (Vec::from_iter(0..self.rows), Vec::from_iter(own.into_iter().chain(given)));
        columns::fill_newcomers(blueprint, memory, &slots, &fields).await?;
        let counts = Counts { next_id: self.next_id(agents), ..agents.founding_counts() };
        agents.write_counts(memory, counts)
    }
}
