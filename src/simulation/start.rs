//! Founders from a CSV file, in the format that `--agents` writes.

use csv::StringRecord;

use crate::engine::{Population, Scalar, ScalarKind};
use crate::error::{Error, Result};
use crate::units::grouped;

pub const MOST_BYTES: u64 = 4_000_000_000;
const MOST_ROWS: u32 = 1 << 27;
/// The header must come within this many rows, after any title.
const HEADER_SEARCH: usize = 50;

/// The fields that a file gives. The world's founding kernel supplies the rest.
#[derive(Debug, PartialEq)]
pub struct Start {
    pub rows: u32,
    /// Headings that name no field of this world.
    pub ignored: Vec<String>,
    /// A value per row, as [`Scalar::get`] returns it.
    fields: Vec<(&'static str, Vec<u64>)>,
}

/// Each row that is not blank, with its line number.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (u64, StringRecord)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Nothing can fail in flexible rows of valid UTF-8 that are already in memory.
    let rows = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    rows.filter(|row| row.iter().any(|cell| !cell.is_empty())).map(move |row| {
        // A row's position is where the one before it ended, so it is short by any blank lines.
        let (line, byte) = row.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        (line + text.as_bytes().iter().skip(byte).take_while(|&&b| b == b'\n').count() as u64, row)
    })
}

/// The delimiter, line and cells of the first row that names most fields.
fn find_header(text: &str, agents: &Population) -> Option<(u8, u64, StringRecord)> {
    let known = |row: &StringRecord| {
        row.iter().filter(|h| agents.scalar(&h.to_lowercase()).is_some()).count()
    };
    let rows = |delimiter| {
        records(text, delimiter).take(HEADER_SEARCH).map(move |(l, row)| (delimiter, l, row))
    };
    let candidates =
        [b',', b';', b'\t', b'|'].into_iter().flat_map(rows).filter(|(.., row)| known(row) > 0);
    candidates.min_by_key(|(_, line, row)| (std::cmp::Reverse(known(row)), *line))
}

impl Start {
    pub fn parse(text: &str, agents: &Population) -> Result<Self> {
        let required: Vec<_> =
            ["x", "y", "z"].into_iter().filter(|a| agents.scalar(a).is_some()).collect();
        let (delimiter, header_line, header) = find_header(text, agents).ok_or_else(|| {
            let names = required.join(", ");
            Error::input(format!("line 1: found no header with the columns {names}, between commas, semicolons or tabs"))
        })?;
        let in_header = |why: String| Error::input(format!("line {header_line}: {why}"));
        let (mut wanted, mut ignored) = (Vec::<(usize, &Scalar, Vec<u64>)>::new(), Vec::new());
        for (cell, heading) in header.iter().enumerate() {
            match agents.scalar(&heading.to_lowercase()) {
                Some((_, scalar)) if wanted.iter().any(|(_, seen, _)| seen.name == scalar.name) => {
                    return Err(in_header(format!("there are two columns named {}", scalar.name)));
                }
                Some((_, scalar)) => wanted.push((cell, scalar, Vec::new())),
                None if heading.is_empty() || heading.starts_with("Unnamed: ") => {}
                None => ignored.push(heading.to_owned()),
            }
        }
        if let Some(axis) =
            required.iter().find(|&&axis| wanted.iter().all(|(_, s, _)| s.name != axis))
        {
            return Err(in_header(format!(
                "the column {axis} is missing; this world needs {}",
                required.join(", ")
            )));
        }

        // R writes a quoted row name before each row, and gives that column no heading.
        let first_row =
            text.lines().skip(header_line as usize).find(|line| !line.trim().is_empty());
        let is_named = |row: &StringRecord| {
            row.len() == header.len() + 1 && first_row.is_some_and(|line| line.starts_with('"'))
        };
        let (mut lines, mut row_names) = (Vec::new(), None);
        for (line, row) in records(text, delimiter).skip_while(|(line, _)| *line <= header_line) {
            let blame = |why: String| Error::input(format!("line {line}: {why}"));
            let skipped = *row_names.get_or_insert(usize::from(is_named(&row)));
            if row.len() != header.len() + skipped {
                return Err(blame(format!(
                    "the row has {} cells and the header has {}",
                    row.len(),
                    header.len()
                )));
            }
            if lines.len() == MOST_ROWS as usize {
                return Err(blame(format!("a file holds at most {} rows", grouped(MOST_ROWS))));
            }
            for (cell, scalar, values) in &mut wanted {
                let why =
                    |why| blame(format!("{} = '{}' {why}", scalar.name, &row[*cell + skipped]));
                values.push(value(scalar, &row[*cell + skipped], delimiter).map_err(why)?);
            }
            lines.push(line);
        }
        let fields = wanted.into_iter().map(|(_, scalar, values)| (scalar.name, values)).collect();
        let start = Self { rows: lines.len() as u32, ignored, fields };
        start.check_ids(&lines).map(|()| start)
    }

    fn field(&self, name: &str) -> Option<&[u64]> {
        self.fields.iter().find(|(field, _)| *field == name).map(|(_, values)| &values[..])
    }

    fn check_ids(&self, lines: &[u64]) -> Result<()> {
        let mut ids: Vec<_> = self.field("id").unwrap_or_default().iter().zip(lines).collect();
        ids.sort_unstable();
        match ids.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some([(id, first), (_, again)]) => {
                Err(Error::input(format!("line {again}: id {id} is also on line {first}")))
            }
            _ => Ok(()),
        }
    }

    /// The first id that no founder has, nor any ancestor that the file names.
    pub fn next_id(&self, agents: &Population) -> u64 {
        let is_id =
            |name| matches!(agents.scalar(name), Some((_, Scalar { kind: ScalarKind::Id, .. })));
        let ids = self.fields.iter().filter(|(name, _)| is_id(name)).flat_map(|(_, values)| values);
        ids.map(|id| id.wrapping_add(1)).fold(self.rows.into(), u64::max)
    }

    /// Writes the file's fields over the founders' `columns`.
    pub fn overwrite(&self, agents: &Population, columns: &mut [Vec<u32>]) {
        for (column, scalar) in agents.scalars() {
            // Unless the file says otherwise, a founder is its own.
            let fallback = self.field("id").filter(|_| scalar.name == "founder");
            let values = self.field(scalar.name).or(fallback).unwrap_or_default();
            let elements = columns[column].chunks_exact_mut(agents.columns[column].stride as usize);
            elements.zip(values).for_each(|(element, value)| scalar.put(element, *value));
        }
    }
}

/// The bits of one cell, or what is wrong with it.
fn value(scalar: &Scalar, cell: &str, delimiter: u8) -> Result<u64, String> {
    let is_separator = |c: char| c.is_whitespace() || ",.'".contains(c);
    if cell.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        && cell.matches(is_separator).count() > 1
    {
        return Err("has a thousands separator; write the number without it".to_owned());
    }
    // Between commas, a quoted "1,500" could be either of two numbers.
    let is_ambiguous =
        delimiter == b',' && cell.rsplit_once(',').is_some_and(|(_, end)| end.len() == 3);
    if is_ambiguous {
        return Err("is ambiguous; write a decimal point, and no thousands separator".to_owned());
    }
    let number = if cell.contains(',') { &cell.replace(',', ".") } else { cell };
    // Past 2^53 a float is no longer exact.
    let whole = || {
        let float = || number.parse::<f64>().ok().filter(|n| n.fract() == 0.0 && n.abs() < 9e15);
        number.parse::<i64>().ok().or_else(|| Some(float()? as i64))
    };
    let bits = match &scalar.kind {
        ScalarKind::Float(_) => number.parse::<f32>().ok().map(|n| n.to_bits().into()),
        ScalarKind::Count => whole().map(|n| n as u64),
        ScalarKind::Label(names) => {
            let named = names.iter().position(|name| name.eq_ignore_ascii_case(cell));
            named.map(|index| index as u64).or_else(|| Some(whole()? as u64))
        }
        ScalarKind::Id => whole().map(|n| n as u64),
    };
    bits.filter(|bits| scalar.allows(*bits)).ok_or_else(|| format!("is not {}", scalar.range()))
}
