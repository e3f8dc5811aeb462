//! Reads the cells of a file's rows as the fields of agents or links.

use csv::StringRecord;

use super::columns::{ABSENT, Checked};
use crate::delimited::number::{self, DecimalMarks};
use crate::delimited::table::{self, CsvTable, Row};
use crate::engine::{Population, Scalar};
use crate::error::{Error, Result};
use crate::units::grouped;

pub const MAX_ROWS: u32 = 1 << 27;

pub struct ReadRows {
    pub checked: Checked,
    /// That of each row.
    pub lines: Vec<u64>,
    /// A line of units that was skipped.
    pub units: Option<u64>,
    /// A cell whose decimal mark was a guess.
    pub doubt: Option<String>,
}

/// A column of the file that names a field.
struct FieldColumn<'a> {
    cell: usize,
    scalar: &'a Scalar,
    is_required: bool,
    values: Vec<u64>,
}

/// Also returns the headings that name no field.
fn fields_of<'a>(
    table: &CsvTable<'_>,
    layout: &'a Population,
    required: &[&str],
) -> Result<(Vec<FieldColumn<'a>>, Vec<String>)> {
    let (mut fields, mut unknown) = (Vec::<FieldColumn<'_>>::new(), Vec::new());
    for (cell, heading) in table.headings.iter().enumerate() {
        match layout.scalar(&heading.to_lowercase()) {
            Some((_, scalar)) if fields.iter().any(|seen| seen.scalar.name == scalar.name) => {
                let why = format!("there are two columns named {}", scalar.name);
                return Err(on_line(table.header_line, why));
            }
            Some((_, scalar)) => {
                let is_required = required.contains(&scalar.name.as_str());
                fields.push(FieldColumn { cell, scalar, is_required, values: Vec::new() });
            }
            None if is_index(heading) => {}
            None => unknown.push(heading.clone()),
        }
    }
    Ok((fields, unknown))
}

/// Whether it heads the row numbers that pandas or R has added.
pub fn is_index(heading: &str) -> bool {
    heading.is_empty() || heading.starts_with("Unnamed: ")
}

pub fn on_line(line: u64, why: impl std::fmt::Display) -> Error {
    Error::input(format!("line {line}: {why}"))
}

pub fn too_many_rows() -> String {
    format!("a file holds at most {} rows", grouped(MAX_ROWS))
}

/// Whether each axis has a word such as `m` or `[px]` in place of a number.
fn holds_units(row: &StringRecord, fields: &[FieldColumn<'_>]) -> bool {
    let is_word = |cell: &str| {
        !number::is_missing(cell) && !number::is_number(cell) && !cell.contains(char::is_numeric)
    };
    fields.iter().filter(|f| f.is_required).all(|field| row.get(field.cell).is_some_and(is_word))
}

/// `rows` are those of `table`, and `layout` has the fields.
pub fn read(
    table: &CsvTable<'_>,
    rows: impl Iterator<Item = Result<Row>>,
    layout: &Population,
    required: &[&str],
) -> Result<ReadRows> {
    let (mut fields, unknown) = fields_of(table, layout, required)?;
    let (mut lines, mut marks) = (Vec::new(), DecimalMarks::default());
    // A column that is not read may hold anything, such as the colour #ff0000.
    let reads_first_cell = fields.iter().any(|field| field.cell == 0);
    let (mut may_hold_units, mut units) = (required.contains(&"x"), None);
    for row in rows {
        let (line, row) = row?;
        let has_required =
            || fields.iter().filter(|f| f.is_required).all(|f| number::is_number(&row[f.cell]));
        if table::is_comment(&row)
            && (reads_first_cell || row.len() != table.headings.len() || !has_required())
        {
            continue;
        }
        if std::mem::take(&mut may_hold_units) && holds_units(&row, &fields) {
            units = Some(line);
            continue;
        }
        table.check_width(&row).map_err(|why| on_line(line, why))?;
        if lines.len() == MAX_ROWS as usize {
            return Err(on_line(line, too_many_rows()));
        }
        for FieldColumn { cell, scalar, is_required, values } in &mut fields {
            let cell = &row[*cell];
            values.push(match number::value(scalar, cell) {
                Ok(bits) => bits,
                Err(_) if !*is_required && number::is_missing(cell) => ABSENT,
                Err(why) => return Err(on_line(line, format!("{} = '{cell}' {why}", scalar.name))),
            });
            let fits = |other: &str| number::value(scalar, other).is_ok();
            marks.see(cell, fits, || format!("line {line}: {} = '{cell}'", scalar.name));
        }
        lines.push(line);
    }
    let doubt = marks.check(table.delimiter)?;
    let fields = fields.into_iter().map(|it| (it.scalar.name.clone(), it.values)).collect();
    Ok(ReadRows { checked: Checked { rows: lines.len(), fields, unknown }, lines, units, doubt })
}
