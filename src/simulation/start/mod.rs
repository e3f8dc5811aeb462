//! Founders from a table, in the format that `--agents` writes or as other programs save it.

pub mod columns;
pub mod number;
pub mod table;

use columns::{ABSENT, Checked, Given};
use csv::StringRecord;
use number::DecimalMarks;
use table::{CsvTable, axes};

use super::occupancy::surplus;
use crate::engine::{Counts, ID_LIMIT, Population, Scalar, ScalarKind};
use crate::error::{Error, Result};
use crate::gpu::Memory;
use crate::scenario::Fields;
use crate::units::grouped;
use crate::worlds::Blueprint;

pub const MAX_BYTES: u64 = 4_000_000_000;
/// In the file of a kept creature, it names the world.
pub const WORLD_COLUMN: &str = "kept_from";
const MAX_ROWS: u32 = 1 << 27;

/// The fields that a file gives. The world's founding kernel supplies the rest.
#[derive(Debug, PartialEq)]
pub struct Start {
    pub rows: u32,
    /// What was left out or assumed.
    pub warnings: Vec<String>,
    fields: Given,
}

/// A column of the file that names a field.
struct FieldColumn<'a> {
    cell: usize,
    scalar: &'a Scalar,
    is_required: bool,
    values: Vec<u64>,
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

/// Also returns the warnings about the header.
fn fields_of<'a>(
    table: &CsvTable<'_>,
    agents: &'a Population,
    required: &[&str],
) -> Result<(Vec<FieldColumn<'a>>, Vec<String>)> {
    let (mut fields, mut warnings) = (Vec::<FieldColumn<'_>>::new(), Vec::new());
    if table.header_line == 0 {
        let names = table.headings.join(", ");
        warnings.push(format!("the start file has no header, so its columns are read as {names}"));
    }
    for (cell, heading) in table.headings.iter().enumerate() {
        match agents.scalar(&heading.to_lowercase()) {
            Some((_, scalar)) if fields.iter().any(|seen| seen.scalar.name == scalar.name) => {
                let (line, name) = (table.header_line, &scalar.name);
                return Err(Error::input(format!(
                    "line {line}: there are two columns named {name}"
                )));
            }
            Some((_, scalar)) => {
                let is_required = required.contains(&scalar.name.as_str());
                fields.push(FieldColumn { cell, scalar, is_required, values: Vec::new() });
            }
            None if heading.is_empty() || heading.starts_with("Unnamed: ") => {}
            None if heading == WORLD_COLUMN => {}
            None => warnings.push(ignored(heading)),
        }
    }
    Ok((fields, warnings))
}

/// Whether each axis has a word such as `m` or `[px]` in place of a number.
fn holds_units(row: &StringRecord, fields: &[FieldColumn<'_>]) -> bool {
    let is_word = |cell: &str| {
        !number::is_missing(cell) && !number::is_number(cell) && !cell.contains(char::is_numeric)
    };
    fields.iter().filter(|f| f.is_required).all(|field| row.get(field.cell).is_some_and(is_word))
}

impl Start {
    pub fn parse(text: &str, blueprint: &Blueprint) -> Result<Self> {
        let agents = blueprint.agents();
        agents.check_present()?;
        let required = required(blueprint);
        let table = CsvTable::find(text, agents, &required)?;
        let (mut fields, mut warnings) = fields_of(&table, agents, &required)?;
        let (mut lines, mut marks, width) =
            (Vec::new(), DecimalMarks::default(), table.headings.len());
        // A column that is not read may hold anything, such as the colour #ff0000.
        let reads_first_cell = fields.iter().any(|field| field.cell == 0);
        let mut may_hold_units = true;
        for (line, row) in table.rows() {
            let blame = |why: String| Error::input(format!("line {line}: {why}"));
            let has_position =
                || fields.iter().filter(|f| f.is_required).all(|f| number::is_number(&row[f.cell]));
            if table::is_comment(&row)
                && (reads_first_cell || row.len() != width || !has_position())
            {
                continue;
            }
            if std::mem::take(&mut may_hold_units) && holds_units(&row, &fields) {
                warnings.push(format!(
                    "line {line} of the start file looks like units, and is skipped; no unit is converted"
                ));
                continue;
            }
            if row.len() != width {
                let other = if table.header_line == 0 { "first" } else { "header" };
                let cells = row.len();
                return Err(blame(format!(
                    "the row has {cells} cells and the {other} has {width}"
                )));
            }
            if lines.len() == MAX_ROWS as usize {
                return Err(blame(format!("a file holds at most {} rows", grouped(MAX_ROWS))));
            }
            for FieldColumn { cell, scalar, is_required, values } in &mut fields {
                let cell = &row[*cell];
                values.push(match number::value(scalar, cell) {
                    Ok(bits) => bits,
                    Err(_) if !*is_required && number::is_missing(cell) => ABSENT,
                    Err(why) => return Err(blame(format!("{} = '{cell}' {why}", scalar.name))),
                });
                let fits = |other: &str| number::value(scalar, other).is_ok();
                marks.see(cell, fits, || format!("line {line}: {} = '{cell}'", scalar.name));
            }
            lines.push(line);
        }
        if lines.is_empty() {
            warnings.push("the start file has no rows, so there are no founders".to_owned());
        }
        warnings.extend(marks.check(table.delimiter)?.map(|doubt| format!("start file, {doubt}")));
        let fields =
            fields.into_iter().map(|field| (field.scalar.name.clone(), field.values)).collect();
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
