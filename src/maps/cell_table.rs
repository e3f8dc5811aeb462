//! Reads a CSV table with a line for each cell, as `--lattices` writes it.

use glam::UVec3;

use super::SizeCheck;
use super::raster::{Encoding, Kind, Numbers};
use crate::delimited::number::{DecimalMarks, is_missing, plain_number};
use crate::delimited::table::{CsvTable, is_comment};
use crate::engine::{Scalar, ScalarKind};
use crate::error::{Error, Result};
use crate::inputs;

/// The columns that say which cell a line is of. A flat lattice has no layer.
pub const AXES: [&str; 3] = ["column", "row", "layer"];

fn find(text: &str) -> Option<CsvTable<'_>> {
    CsvTable::with_header(text, &AXES, &AXES[..2])
        .filter(|table| table.has("column") && table.has("row"))
}

pub fn is_meant(bytes: &[u8]) -> bool {
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(4096)]);
    find(&start.replace('\r', "\n")).is_some()
}

/// A choice may be given by its name. A cell that is left out or empty has no data.
pub fn read(bytes: &[u8], field: &Scalar, check: SizeCheck<'_>) -> Result<Numbers> {
    let text = inputs::decode(bytes)?;
    let table = find(&text).ok_or_else(|| Error::input("the table needs `row` and `column`"))?;
    let header = &table.headings;
    let place_of = |name: &str| header.iter().position(|known| known.eq_ignore_ascii_case(name));
    let axes = AXES.map(place_of);
    let own = place_of(&field.name).filter(|own| !axes.contains(&Some(*own)));
    let own = own.or_else(|| place_of(&format!("{}_2", field.name)));
    let own = own.ok_or_else(|| Error::input(format!("the table has no column {}", field.name)))?;
    let names = if let ScalarKind::Label(names) = &field.kind { &names[..] } else { &[] };

    let (mut cells, mut marks) = (Vec::new(), DecimalMarks::default());
    for (line, row) in table.rows().filter(|(_, row)| !is_comment(row)) {
        table.check_width(&row).map_err(|why| Error::input(format!("line {line}: {why}")))?;
        let cell = |column: usize| format!("line {line}: {} = '{}'", header[column], &row[column]);
        let wrong = |column: usize, what| Error::input(format!("{} is not {what}", cell(column)));
        let number = |column: usize| plain_number(&row[column]).parse::<f64>().ok();
        let index = |axis: Option<usize>| {
            let Some(column) = axis else { return Ok(0) };
            let count = number(column).filter(|it| f64::from(*it as u32) == *it);
            count.map(|it| it as u32).ok_or_else(|| wrong(column, "a count from 0"))
        };
        let place = UVec3::new(index(axes[0])?, index(axes[1])?, index(axes[2])?);
        let value = match names.iter().position(|name| name.eq_ignore_ascii_case(&row[own])) {
            Some(choice) => choice as f64,
            None if is_missing(&row[own]) => f64::NAN,
            None => number(own).ok_or_else(|| wrong(own, "a number or a choice"))?,
        };
        marks.see(&row[own], |other| field.parse(other).is_some(), || cell(own));
        cells.push((place, value, line));
    }
    marks.check(table.delimiter)?;
    let last = cells.iter().map(|(place, ..)| *place).reduce(UVec3::max);
    let size = check(last.map_or([0; 3], |last| (last.as_u64vec3() + 1).to_array()))?;
    let mut values = vec![f64::NAN; size.as_usizevec3().element_product()];
    for (UVec3 { x, y, z }, value, line) in cells {
        let kept = &mut values[((z * size.y + y) * size.x + x) as usize];
        if !std::mem::replace(kept, value).is_nan() {
            return Err(Error::input(format!("line {line}: row {y}, column {x} stands twice")));
        }
    }
    let data = bytemuck::cast_slice(&values).to_vec();
    Ok(Numbers::in_rows(size, Encoding::native(Kind::Float, 64), data))
}
