//! The cells of a table, as numbers.

use std::borrow::Cow;

use crate::engine::Scalar;
use crate::error::{Error, Result};

const ADVICE: &str = "write a decimal point, and no thousands separator";

/// How R, pandas, NumPy, databases and spreadsheets write a value that is not there.
const MISSING: [&str; 8] = ["", "NA", "N/A", "#N/A", "<NA>", "NaN", "null", "None"];

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// With a decimal point and an ASCII minus.
pub fn plain_number(cell: &str) -> Cow<'_, str> {
    if cell.contains([',', '\u{2212}']) {
        cell.replace(',', ".").replace('\u{2212}', "-").into()
    } else {
        cell.into()
    }
}

pub fn is_number(cell: &str) -> bool {
    !cell.ends_with(',') && plain_number(cell).parse::<f64>().is_ok()
}

/// A cell that is meant as a number, as teem writes one, or what is wrong with it.
pub fn ungrouped(cell: &str) -> Result<Cow<'_, str>, String> {
    let number = plain_number(cell);
    let is_gap = |c: char| c.is_whitespace() || "'\u{2019}".contains(c);
    let is_separator = |c: char| c == '.' || is_gap(c);
    if number.chars().all(|c| c == '-' || c.is_ascii_digit() || is_separator(c))
        && (number.contains(is_gap) || number.matches('.').count() > 1)
    {
        return Err("has a thousands separator; write the number without it".to_owned());
    }
    Ok(number)
}

/// The bits of one cell, or what is wrong with it.
pub fn value(scalar: &Scalar, cell: &str) -> Result<u64, String> {
    scalar.parse(&ungrouped(cell)?).ok_or_else(|| format!("is not {}", scalar.range()))
}

/// What a file's cells show of one mark.
#[derive(Default)]
struct Use {
    /// The first cell in which it can only be a decimal mark.
    decimal: Option<String>,
    /// The first, such as `1,300`, in which it may separate thousands.
    doubtful: Option<String>,
    /// Whether some such cell would then be out of its range.
    cannot_group: bool,
}

/// Both a comma and a point are read as a decimal mark. This finds the files where that is a guess.
#[derive(Default)]
pub struct DecimalMarks {
    comma: Use,
    point: Use,
}

impl DecimalMarks {
    /// `fits` tells whether the cell's column takes a number, and `place` names the cell.
    pub fn see(&mut self, cell: &str, fits: impl Fn(&str) -> bool, place: impl Fn() -> String) {
        let Some((whole, fraction)) = cell.split_once([',', '.']) else { return };
        let seen = if cell.contains(',') { &mut self.comma } else { &mut self.point };
        let digits = whole.trim_start_matches(['-', '+', '\u{2212}']);
        let may_group = (1..=3).contains(&digits.len())
            && !digits.starts_with('0')
            && fraction.len() == 3
            && fraction.bytes().all(|byte| byte.is_ascii_digit());
        if may_group && !seen.cannot_group {
            seen.cannot_group = !fits(&format!("{whole}{fraction}"));
        }
        let first = if may_group { &mut seen.doubtful } else { &mut seen.decimal };
        first.get_or_insert_with(place);
    }

    /// Fails if a cell could as well be either number, and returns a warning if one is likelier.
    pub fn check(&self, delimiter: u8) -> Result<Option<String>> {
        let Self { comma, point } = self;
        for (mark, other) in [(comma, point), (point, comma)] {
            let rival = other.decimal.as_ref().or(other.doubtful.as_ref());
            if let (Some(cell), Some(rival)) = (&mark.doubtful, rival) {
                return Err(Error::input(format!(
                    "{cell} is ambiguous, as a file has one decimal mark, and this one also has \
                     {rival}; {ADVICE}"
                )));
            }
        }
        let only_doubtful = |mark: &Use| mark.doubtful.clone().filter(|_| mark.decimal.is_none());
        let guess = |cell| format!("{cell} is read as a decimal, and not as thousands");
        // Semicolons between cells are the custom where the comma is the decimal mark.
        match (only_doubtful(comma), delimiter) {
            (Some(cell), b';') => Ok(Some(guess(cell))),
            (Some(cell), _) if comma.cannot_group && delimiter != b',' => Ok(Some(guess(cell))),
            (Some(cell), _) => Err(Error::input(format!("{cell} is ambiguous; {ADVICE}"))),
            (None, b';') => Ok(only_doubtful(point).filter(|_| !point.cannot_group).map(guess)),
            (None, _) => Ok(None),
        }
    }
}
