//! Reads ESRI's ASCII grids: a header of named numbers, then the values in rows from the north.

use super::SizeCheck;
use super::raster::{Encoding, Kind, Numbers};
use crate::delimited::number::{DecimalMarks, is_missing, plain_number};
use crate::error::{Error, Result};
use crate::inputs;
use crate::units::grouped;

const KEYS: &str =
    "ncols nrows nodata_value xllcorner yllcorner xllcenter yllcenter cellsize dx dy";
/// The format's own, for a header that names none.
const USUAL_NO_DATA: f64 = -9999.0;
/// How GIS programs write a value that is not there, besides that number and the usual words.
const NO_DATA: [&str; 2] = ["*", "nodata"];

/// The place of a header's line among [`KEYS`], and the text of its value.
fn header_entry(line: &str) -> Option<(usize, &str)> {
    let (key, value) = line.trim().split_once(char::is_whitespace)?;
    Some((KEYS.split(' ').position(|known| known.eq_ignore_ascii_case(key))?, value.trim()))
}

pub fn is_meant(bytes: &[u8]) -> bool {
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(4096)]);
    start.replace('\0', "").split(['\n', '\r']).any(|line| header_entry(line).is_some())
}

/// ArcGIS writes a decimal comma where that is the custom.
fn number(word: &str) -> Option<f64> {
    let is_gap = || is_missing(word) || NO_DATA.iter().any(|it| it.eq_ignore_ascii_case(word));
    plain_number(word).parse().ok().or_else(|| is_gap().then_some(f64::NAN))
}

pub fn read(bytes: &[u8], check: SizeCheck<'_>) -> Result<Numbers> {
    let text = inputs::decode(bytes)?;
    let lines = text.trim_end_matches(['\u{1a}', '\n']).lines().zip(1u64..);
    let lines = lines.filter(|(line, _)| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let mut lines = lines.skip_while(|(line, _)| header_entry(line).is_none()).peekable();
    let (mut header, mut commas) = ([None; 10], DecimalMarks::default());
    let mut see = |word: &str, at: u64| {
        if word.contains(',') {
            commas.see(word, |_| true, || format!("'{word}' in line {at}"));
        }
    };
    while let Some((line, at)) = lines.next_if(|(line, _)| header_entry(line).is_some()) {
        let Some((key, value)) = header_entry(line) else { continue };
        let wrong = |why| Error::input(format!("line {at}: '{}' {why}", line.trim()));
        see(value, at);
        // Only these three say anything of the cells.
        let value = if key < 3 { number(value) } else { Some(0.0) };
        let is_count = |value: &f64| *value >= 0.0 && value.fract() == 0.0;
        let value = value.filter(|value| key >= 2 || is_count(value));
        if header[key].replace(value.ok_or_else(|| wrong("has no valid number"))?).is_some() {
            return Err(wrong("stands twice in the header"));
        }
    }
    let [Some(columns), Some(rows), no_data, ..] = header else {
        return Err(Error::input("the header of an ESRI ASCII grid needs `ncols` and `nrows`"));
    };
    let size = check([columns as u64, rows as u64, 1])?;
    let wanted = u64::from(size.x) * u64::from(size.y);

    let (mut data, mut marks) = (Vec::new(), [None; 2]);
    // A row may be broken over lines, so one of another length only explains a wrong total.
    let mut odd_line = None;
    for (line, at) in lines {
        let before = data.len();
        for word in line.split_whitespace() {
            let value = number(word).ok_or_else(|| {
                let word: String = word.chars().take(40).collect();
                Error::input(format!(
                    "line {at}: '{word}' is not a number; put spaces between them"
                ))
            })?;
            see(word, at);
            data.extend(value.to_ne_bytes());
        }
        let count = (data.len() - before) as u64 / 8;
        odd_line = odd_line.or((count != u64::from(size.x)).then_some((at, count)));
        for (seen, mark) in marks.iter_mut().zip(['.', ',']) {
            *seen = seen.or(line.contains(mark).then_some(at));
        }
        if data.len() as u64 > 8 * wanted {
            break;
        }
    }
    if let [Some(point), Some(comma)] = marks {
        return Err(Error::input(format!(
            "line {point} has a decimal point and line {comma} a comma; keep to one decimal mark, \
             with no thousands separator"
        )));
    }
    commas.check(b' ')?;
    let found = data.len() as u64 / 8;
    if found != wanted {
        let found = if found > wanted { "more".to_owned() } else { grouped(found) };
        let hint = odd_line.map(|(at, count)| format!("; line {at} has {count}"));
        return Err(Error::input(format!(
            "the header promises {} rows of {} values, and there are {found} in all{}",
            size.y,
            size.x,
            hint.unwrap_or_default()
        )));
    }
    let no_data = no_data.or(Some(USUAL_NO_DATA));
    Ok(Numbers { no_data, ..Numbers::in_rows(size, Encoding::native(Kind::Float, 64), data) })
}
