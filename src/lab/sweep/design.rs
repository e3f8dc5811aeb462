//! A `--design`: a table with a row of values for each run.

use std::collections::HashMap;
use std::path::Path;

use super::axis::{Varied, kind_of, tidy};
use crate::delimited::number::{self, DecimalMarks};
use crate::delimited::table::{self, CsvTable};
use crate::error::{Error, Result};
use crate::lab::printable;
use crate::scenario::Kind;
use crate::simulation::Source;
use crate::typos;
use crate::units::{byte_size, grouped, parse_count, parse_number};

const MAX_BYTES: u64 = 256_000_000;
const MAX_COLUMNS: usize = 500;
const MAX_LINE_BYTES: usize = 100_000;
/// Room for a title, comments and the header.
const OTHER_LINES: u64 = 1000;
/// What pandas, R and people call a column that only names the rows.
const LABELS: [&str; 9] = ["row", "run", "id", "index", "sample", "name", "label", "x", "...1"];

#[derive(Clone, Debug)]
pub struct Design {
    pub rows: usize,
    /// Each key with its distinct values, and which of those each row has.
    pub(super) columns: Vec<(Varied, Vec<u32>)>,
    pub(super) seeds: Option<Vec<u64>>,
    /// What was left out or assumed.
    pub(super) warnings: Vec<String>,
}

/// A column of the file that names a key.
struct Column<'a> {
    cell: usize,
    key: String,
    /// `None` for a count.
    kind: Option<&'a Kind>,
    /// Each distinct value with its level.
    values: HashMap<String, u32>,
    levels: Vec<u32>,
}

/// A file's own words, for a message.
fn quoted(text: &str) -> String {
    let text = printable(text).replace('\n', " ");
    let cut = text.char_indices().nth(60).map(|(end, _)| format!("{}...", &text[..end]));
    format!("'{}'", cut.unwrap_or(text))
}

fn check_size(text: &str) -> Result<()> {
    let mut rows = 0;
    for (number, line) in (1u64..).zip(text.lines()) {
        rows += u64::from(!line.trim().is_empty());
        if line.len() > MAX_LINE_BYTES {
            let most = byte_size(MAX_LINE_BYTES as u64);
            return Err(Error::input(format!("line {number} is over the limit of {most}")));
        }
        if rows > super::MAX_RUNS + OTHER_LINES {
            let most = grouped(super::MAX_RUNS);
            return Err(Error::input(format!("a design has at most {most} rows")));
        }
    }
    Ok(())
}

fn find_table<'a>(text: &'a str, source: &Source) -> Result<CsvTable<'a>> {
    let keys = source.scenario().settings().map(|(parameter, _)| parameter.key.as_str());
    let keys: Vec<_> = keys.chain(["seed", "population"]).collect();
    let Some(mut table) = CsvTable::with_header(text, &keys, &[]) else {
        let (line, headings) = table::widest_row(text);
        let is_word = |cell: &&String| !is_label(cell) && !cell.split(' ').all(number::is_number);
        let example = format!("a design begins with a row of keys, such as {}", keys[0]);
        let Some((place, word)) = headings.iter().enumerate().find(|(_, cell)| is_word(cell))
        else {
            return Err(Error::input(format!("it has no header; {example}")));
        };
        let unknown = kind_of(source, &printable(word).chars().take(60).collect::<String>());
        let why = unknown.err().map_or(example, |error| error.to_string());
        return Err(Error::input(format!("line {line}, column {}: {why}", place + 1)));
    };
    // With one column, a comma can only be a decimal mark.
    if table.headings.len() == 1 && table.delimiter == b',' {
        table.delimiter = b';';
    }
    Ok(table)
}

fn is_unnamed(heading: &str) -> bool {
    heading.is_empty() || heading.starts_with("Unnamed: ")
}

fn is_label(heading: &str) -> bool {
    is_unnamed(heading) || LABELS.iter().any(|label| label.eq_ignore_ascii_case(heading))
}

/// Whether a column begins with words alone, under a heading that is no slip for a key.
fn holds_remarks(table: &CsvTable<'_>, cell: usize, source: &Source) -> bool {
    let is_value = |text: &str| {
        let is_switch = text.to_lowercase().parse::<bool>().is_ok();
        is_switch || text.starts_with(['[', '(']) || number::is_number(text)
    };
    let keys = source.scenario().settings().map(|(parameter, _)| parameter.key.as_str());
    let heading: String = table.headings[cell].chars().take(200).collect();
    !table.rows().take(100).any(|(_, row)| row.get(cell).is_some_and(is_value))
        && typos::nearest(&heading, keys).is_none()
}

/// Also returns the warnings about the header.
fn columns_of<'a>(
    table: &CsvTable<'_>,
    source: &'a Source,
) -> Result<(Vec<Column<'a>>, Vec<String>)> {
    if table.headings.len() > MAX_COLUMNS {
        return Err(Error::input(format!("a design has at most {MAX_COLUMNS} columns")));
    }
    let (mut columns, mut warnings) = (Vec::<Column<'_>>::new(), Vec::new());
    for (cell, heading) in table.headings.iter().enumerate() {
        let place = format!("line {}, column {}", table.header_line, cell + 1);
        let key: String = printable(heading).to_lowercase().chars().take(200).collect();
        match kind_of(source, &key) {
            Ok(_) if columns.iter().any(|other| other.key == key) => {
                return Err(Error::input(format!("{place}: there are two columns named {key}")));
            }
            Ok(kind) => {
                let (values, levels) = Default::default();
                columns.push(Column { cell, key, kind, values, levels });
            }
            Err(_) if is_unnamed(heading) => {}
            Err(_) if is_label(heading) || holds_remarks(table, cell, source) => {
                warnings.push(format!("the design's column {key} is no key, and is ignored"));
            }
            Err(error) => return Err(error.at(place)),
        }
    }
    Ok((columns, warnings))
}

/// A list as TOML has it, from Python's `(1, 2)`, R's `c(1, 2)` or NumPy's `[1. 2.]`.
fn as_list(cell: &str) -> String {
    let spaced = cell.replace("c(", "(").replace(['(', '['], " [ ").replace([')', ']'], " ] ");
    let mut list = String::new();
    for word in spaced.split(|c: char| c == ',' || c.is_whitespace()).filter(|w| !w.is_empty()) {
        if !list.is_empty() && !list.ends_with('[') && word != "]" {
            list.push(',');
        }
        list += &parse_number::<f64>(word).map_or(word.to_owned(), |number| format!("{number:?}"));
    }
    // A quoted "1, 2".
    if list.contains(',') && !list.starts_with('[') { format!("[{list}]") } else { list }
}

impl Column<'_> {
    fn holds_numbers(&self) -> bool {
        matches!(self.kind, None | Some(Kind::Float { .. } | Kind::Integer { .. }))
    }

    /// A cell as `--set` takes it. A path counts from `folder`.
    fn spelt(&self, cell: &str, folder: &Path) -> Result<String> {
        Ok(match (self.kind, parse_number::<f64>(&cell.replace(',', "."))) {
            (Some(Kind::File), _) if cell.is_empty() => String::new(),
            (Some(Kind::File), _) => crate::inputs::beside(folder, cell).to_string_lossy().into(),
            (Some(Kind::Choice(_)), _) if !cell.is_empty() => cell.to_owned(),
            _ if number::is_missing(cell) => {
                return Err(Error::input("it has no value; every row needs one for each key"));
            }
            (Some(Kind::Switch), Some(0.0)) => "false".to_owned(),
            (Some(Kind::Switch), Some(1.0)) => "true".to_owned(),
            (Some(Kind::Array(..)), _) => as_list(cell),
            _ if self.holds_numbers() => number::ungrouped(cell)
                .map_err(|why| Error::input(format!("{} {why}", quoted(cell))))?
                .into(),
            _ => cell.to_owned(),
        })
    }

    fn push(&mut self, value: String) {
        let next = self.values.len() as u32;
        self.levels.push(*self.values.entry(value).or_insert(next));
    }

    fn finish(self, source: &Source) -> (Varied, Vec<u32>) {
        let mut values: Vec<_> = self.values.into_iter().collect();
        values.sort_unstable_by_key(|(_, level)| *level);
        let values = values.into_iter().map(|(value, _)| value).collect();
        (Varied::new(&self.key, values, source), self.levels)
    }
}

impl Design {
    pub fn read(name: &Path, source: &Source) -> Result<Self> {
        let text = source.scenario().inputs.text(name, MAX_BYTES);
        let design =
            text.and_then(|text| Self::parse(&text, name.parent().unwrap_or(name), source));
        design.map_err(|error| error.at(name.display()))
    }

    /// Checks every value. The paths in it count from `folder`.
    pub fn parse(text: &str, folder: &Path, source: &Source) -> Result<Self> {
        check_size(text)?;
        let table = find_table(text, source)?;
        let (mut columns, mut warnings) = columns_of(&table, source)?;
        let (mut rows, mut marks, width) = (0, DecimalMarks::default(), table.headings.len());
        let first_key = columns.first().map_or(0, |column| column.cell);
        let mut unnamed: Vec<_> =
            (first_key..width).filter(|&cell| is_unnamed(&table.headings[cell])).collect();
        for (line, row) in table.rows() {
            // A label may begin as a comment does.
            if table::is_comment(&row) && (first_key == 0 || row.len() != width) {
                continue;
            }
            rows += 1;
            let place = |key: &str| format!("row {rows} (line {line}), column {key}");
            table.check_quotes(&row).map_err(|why| Error::input(format!("line {line}: {why}")))?;
            if row.len() != width {
                let missing = table.headings.get(row.len()).filter(|name| !name.is_empty());
                let column = missing.map_or((row.len().min(width) + 1).to_string(), String::clone);
                let cells = row.len();
                let why = format!("the row has {cells} cells and the header has {width}");
                return Err(Error::input(why).at(place(&column)));
            }
            for column in &mut columns {
                let (key, cell) = (&column.key, &row[column.cell]);
                if cell.len() > MAX_LINE_BYTES / 10 || cell.contains(|c| c < ' ' && c != '\n') {
                    let why = format!("{} is not a value; is a quote left open?", quoted(cell));
                    return Err(Error::input(why).at(place(key)));
                }
                let value = column.spelt(cell, folder).and_then(|text| tidy(source, key, &text));
                let value = value.map_err(|error| error.at(place(key)))?;
                if column.holds_numbers() {
                    let fits = |other: &str| tidy(source, key, other).is_ok();
                    marks.see(cell, fits, || format!("{}: '{cell}'", place(key)));
                }
                column.push(value);
            }
            for cell in unnamed.extract_if(.., |cell| !row[*cell].is_empty()) {
                let number = cell + 1;
                warnings.push(format!("the design's column {number} has no name, and is ignored"));
            }
        }
        if rows == 0 {
            return Err(Error::input("it has no rows"));
        }
        warnings.extend(marks.check(table.delimiter)?.map(|doubt| format!("the design, {doubt}")));
        let mut columns: Vec<_> = columns.into_iter().map(|column| column.finish(source)).collect();
        let seeds = columns.extract_if(.., |(column, _)| column.key == "seed").next();
        let seeds = seeds.map(|(seeds, levels)| {
            levels.iter().map(|&level| parse_count(&seeds.values[level as usize])).collect()
        });
        Ok(Self { rows, columns, seeds: seeds.transpose()?, warnings })
    }
}
