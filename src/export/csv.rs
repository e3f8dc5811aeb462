//! Rows as lines of CSV. Names are identifiers, so no cell needs quotes.

use std::fmt::Write;

use super::{Numbers, Rows, name_of};
use crate::table::header_of;
use crate::units::exact;

pub fn csv_header(rows: &Rows) -> String {
    header_of(rows.0.iter().map(|(name, _)| &**name))
}

/// Floats read back exactly.
pub fn csv_rows(rows: &Rows) -> impl Iterator<Item = String> {
    (0..rows.len()).map(move |row| {
        let mut line = String::with_capacity(12 * rows.0.len());
        for (_, numbers) in &rows.0 {
            match numbers {
                Numbers::Floats(values) => line += &exact(values[row]),
                Numbers::Doubles(values) => line += &exact(values[row]),
                Numbers::Integers(values) => write!(line, "{}", values[row]).unwrap_or_default(),
                Numbers::Bools(values) => line += if values[row] { "true" } else { "false" },
                Numbers::Choices(values, names) => line += name_of(values[row], names),
            }
            line.push(',');
        }
        line.pop();
        line
    })
}
