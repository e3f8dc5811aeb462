//! Reads a CSV table with a line for each cell, as `--lattices` writes it.

use glam::UVec3;

use super::SizeCheck;
use super::raster::{Encoding, Kind, Numbers};
use crate::engine::{Scalar, ScalarKind};
use crate::error::{Error, Result};
use crate::inputs;

/// The columns that say which cell a line is of. A flat lattice has no layer.
pub const AXES: [&str; 3] = ["column", "row", "layer"];

fn cells_of(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"'))
}

pub fn is_meant(bytes: &[u8]) -> bool {
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(4096)]);
    let header = start.split(['\n', '\r']).next().unwrap_or_default();
    AXES[..2].iter().all(|axis| cells_of(header).any(|name| name.eq_ignore_ascii_case(axis)))
}

/// A choice may be given by its name. A cell that is left out or empty has no data.
pub fn read(bytes: &[u8], field: &Scalar, check: SizeCheck<'_>) -> Result<Numbers> {
    let text = inputs::decode(bytes)?;
    let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    let mut reader = reader.delimiter(delimiter).trim(csv::Trim::All).from_reader(text.as_bytes());
    let damaged = |cause: csv::Error| Error::input(cause.to_string());
    let header = reader.headers().map_err(damaged)?.clone();
    let place_of = |name: &str| header.iter().position(|known| known.eq_ignore_ascii_case(name));
    let axes = AXES.map(place_of);
    let own = place_of(&field.name).filter(|own| !axes.contains(&Some(*own)));
    let own = own.or_else(|| place_of(&format!("{}_2", field.name)));
    let own = own.ok_or_else(|| Error::input(format!("the table has no column {}", field.name)))?;
    let names = if let ScalarKind::Label(names) = &field.kind { &names[..] } else { &[] };

    let mut cells = Vec::new();
    for record in reader.records() {
        let record = record.map_err(damaged)?;
        let line = record.position().map_or(0, csv::Position::line);
        let wrong = |column: usize, what| {
            Error::input(format!(
                "line {line}: {} = '{}' is not {what}",
                &header[column], &record[column]
            ))
        };
        let index = |axis: Option<usize>| {
            axis.map_or(Ok(0), |it| record[it].parse().map_err(|_| wrong(it, "a count from 0")))
        };
        let place = UVec3::new(index(axes[0])?, index(axes[1])?, index(axes[2])?);
        let value = match names.iter().position(|name| name.eq_ignore_ascii_case(&record[own])) {
            Some(choice) => choice as f64,
            None if ["", "NA"].contains(&&record[own]) => f64::NAN,
            None => record[own].parse().map_err(|_| wrong(own, "a number or a choice"))?,
        };
        cells.push((place, value, line));
    }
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
