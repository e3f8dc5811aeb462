//! Finds the table in a start file, a file of links, a map or a design: its header, its delimiter and its rows.

use std::cmp::Reverse;

use csv::StringRecord;

use super::number::is_number;
use crate::engine::Population;
use crate::error::{Error, Result};

/// The header must come within this many rows, after any title.
pub const HEADER_SEARCH: usize = 50;
/// Stands for any run of white space.
pub const SPACES: u8 = b' ';
const DELIMITERS: [u8; 5] = [b',', b';', b'\t', b'|', SPACES];
/// As NumPy, MATLAB and CloudCompare write them.
const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];

/// A row that is not blank, and its line number.
pub type Row = (u64, StringRecord);

#[derive(Clone)]
pub struct CsvTable<'a> {
    text: &'a str,
    pub delimiter: u8,
    /// Rows come after this line. It is 0 for a file with no header.
    pub header_line: u64,
    /// One for each cell of a row.
    pub headings: Vec<String>,
}

/// What stands in quotes is one cell.
fn spaced_cells(line: &str) -> StringRecord {
    let cells = |(place, part): (usize, &'_ str)| match place % 2 {
        0 => part.split_whitespace().map(str::to_owned).collect(),
        _ => vec![part.trim().to_owned()],
    };
    line.split('"').enumerate().flat_map(cells).collect()
}

/// Without the spaces round it, and the quotes that a space after the delimiter has left in it.
fn trimmed(cell: &str, delimiter: u8) -> &str {
    // An open quote may have taken in rows, which `check_quotes` must see.
    if cell.contains('\n') && cell.contains(char::from(delimiter)) {
        return cell;
    }
    let bare = cell.trim();
    let inside = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|_| cell.starts_with(' ')).unwrap_or(bare)
}

fn records(text: &str, delimiter: u8) -> Box<dyn Iterator<Item = Row> + '_> {
    if delimiter == SPACES {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        return Box::new(lines.map(|(number, line)| (number, spaced_cells(line))));
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    // Nothing can fail in flexible rows of valid UTF-8 that are already in memory.
    let rows = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    // A lone `""` is how pandas writes a missing value in a table of one column.
    let is_blank = |row: &StringRecord| row.as_slice().trim().is_empty() && *row != vec![""];
    Box::new(rows.filter(move |row| !is_blank(row)).map(move |row| {
        // A row's position is where the one before it ended, so it is short by any blank lines.
        let (line, byte) = row.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let blank = text.as_bytes().iter().skip(byte).take_while(|&&b| b == b'\n').count();
        (line + blank as u64, row.iter().map(|cell| trimmed(cell, delimiter)).collect())
    }))
}

/// A spreadsheet's errors, such as `#N/A` and `#DIV/0!`, are cells and not comments.
pub fn is_comment(row: &StringRecord) -> bool {
    let first = row.get(0).unwrap_or_default();
    let is_error = first == "#N/A"
        || (first.ends_with(['!', '?']) && !first.contains(|c: char| c == ' ' || c.is_lowercase()));
    COMMENT_MARKS.iter().any(|mark| first.starts_with(mark)) && !is_error
}

/// A header's cells, without the mark that makes it a comment to other programs.
fn headings(row: &StringRecord) -> Vec<String> {
    let mut cells: Vec<_> = row.iter().map(str::to_owned).collect();
    if let Some(first) = cells.first_mut().filter(|_| is_comment(row)) {
        *first = first.trim_start_matches(['#', '%', '/']).trim().trim_matches('"').to_owned();
    }
    cells
}

fn first_row(text: &str, delimiter: u8, after: u64) -> Option<Row> {
    records(text, delimiter).find(|(line, row)| *line > after && !is_comment(row))
}

/// The line and the cells of the row that looks most like a header, whatever it names.
pub fn widest_row(text: &str) -> (u64, Vec<String>) {
    let rows = DELIMITERS[..4].iter().flat_map(|&d| records(text, d).take(HEADER_SEARCH));
    let widest = rows.min_by_key(|(line, row)| (Reverse(row.len()), *line));
    widest.map_or((1, Vec::new()), |(line, row)| (line, headings(&row)))
}

/// At most a screenful, and with no control characters.
pub fn listed(cells: &[String]) -> String {
    if cells.is_empty() {
        return "nothing".to_owned();
    }
    let named = cells.iter().filter(|cell| !cell.is_empty()).map(String::as_str);
    let list = named.collect::<Vec<_>>().join(", ");
    list.chars().filter(|c| !c.is_control()).take(400).collect()
}

impl<'a> CsvTable<'a> {
    /// Fails unless the table has each of the `required` axes.
    pub fn find(text: &'a str, agents: &Population, required: &[&str]) -> Result<Self> {
        let fields: Vec<_> = agents.scalars().map(|(_, scalar)| scalar.name.as_str()).collect();
        let header = Self::with_header(text, &fields, required);
        let missing = |table: &Self| required.iter().find(|axis| !table.has(axis));
        let bare = Self::bare(text, agents, required);
        let (line, found, problem) = match (header, bare) {
            (Some(table), _) if missing(&table).is_none() => return Ok(table),
            (None, Some(bare)) => return Ok(bare),
            // A comment that only mentions a field.
            (Some(table), Some(bare)) if table.headings.len() != bare.headings.len() => {
                return Ok(bare);
            }
            (Some(table), _) => {
                let axis = missing(&table).unwrap_or(&"");
                (table.header_line, table.headings, format!("the column {axis} is missing"))
            }
            (None, None) => {
                let (line, found) = widest_row(text);
                (line, found, "found no header that names a position".to_owned())
            }
        };
        let others = fields.into_iter().filter(|name| !required.contains(name));
        Err(Error::input(format!(
            "line {line}: {problem}. The file has: {}. This world needs {}, and also takes {}.",
            listed(&found),
            required.join(", "),
            others.collect::<Vec<_>>().join(", ")
        )))
    }

    pub fn has(&self, name: &str) -> bool {
        self.headings.iter().any(|heading| heading.eq_ignore_ascii_case(name))
    }

    /// The first row that has most of `names`. Any sentence splits at spaces, so those come last.
    pub fn with_header(text: &'a str, names: &[&str], required: &[&str]) -> Option<Self> {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            let table = move |(header_line, row): Row| Self {
                text,
                delimiter,
                header_line,
                headings: headings(&row),
            };
            records(text, delimiter).take(HEADER_SEARCH).map(table)
        });
        let known = |table: &Self| names.iter().filter(|name| table.has(name)).count();
        let best = candidates.filter(|table| known(table) > 0).min_by_key(|table| {
            let lacks_axes = !required.iter().all(|axis| table.has(axis));
            let is_spaced = table.delimiter == SPACES;
            let words = if is_spaced { table.headings.len() - known(table) } else { 0 };
            (lacks_axes, is_spaced, Reverse(known(table)), words, table.header_line)
        });
        best.map(Self::fitted)
    }

    /// Matches the header to the first row.
    fn fitted(mut self) -> Self {
        let (text, line) = (self.text, self.header_line);
        let width = |delimiter| first_row(text, delimiter, line).map(|(_, row)| row.len());
        // A comment mark that stands alone heads no column, unless the rows have one for it.
        let has_lone_mark = self.headings.first().is_some_and(String::is_empty)
            && records(text, self.delimiter)
                .find(|(at, _)| *at == line)
                .is_some_and(|(_, row)| is_comment(&row));
        let named = self.headings.len() - usize::from(has_lone_mark);
        // NumPy writes the header as it is given, whatever the delimiter.
        if width(self.delimiter).is_some_and(|cells| cells != self.headings.len() && cells < named)
        {
            let fitting = DELIMITERS.into_iter().find(|&other| width(other) == Some(named));
            self.delimiter = fitting.unwrap_or(self.delimiter);
        }
        let cells = width(self.delimiter).unwrap_or(self.headings.len());
        if has_lone_mark && cells == named {
            self.headings.remove(0);
        }
        // R writes a quoted row name before each row, and gives that column no heading.
        let first = text.lines().skip(line as usize).find(|line| !line.trim().is_empty());
        if cells == self.headings.len() + 1 && first.is_some_and(|line| line.starts_with('"')) {
            self.headings.insert(0, String::new());
        }
        self
    }

    /// A file with no header, whose rows hold a position and nothing else.
    fn bare(text: &'a str, agents: &Population, required: &[&str]) -> Option<Self> {
        let axes = axes(agents);
        Self::without_header(text, |row, _| {
            let names = [&axes[..], required].into_iter().find(|names| names.len() == row.len())?;
            row.iter().all(is_number).then(|| names.iter().map(|&name| name.to_owned()).collect())
        })
    }

    /// With the first delimiter for whose first row there are `headings`.
    pub fn without_header(
        text: &'a str,
        headings: impl Fn(&StringRecord, u8) -> Option<Vec<String>>,
    ) -> Option<Self> {
        // Commas come last, as they may be decimal marks.
        [b';', b'\t', b'|', SPACES, b','].into_iter().find_map(|delimiter| {
            let headings = headings(&first_row(text, delimiter, 0)?.1, delimiter)?;
            Some(Self { text, delimiter, header_line: 0, headings })
        })
    }

    /// Fails if a cell holds what look like further rows. A note may have several lines, too.
    pub fn check_quotes(&self, row: &StringRecord) -> Result<(), String> {
        let is_row =
            |line: &str| line.split(char::from(self.delimiter)).count() == self.headings.len();
        match row.as_slice().contains('\n')
            && row.iter().any(|cell| cell.lines().skip(1).any(is_row))
        {
            true => Err("a quote is left open, and takes in the rows that follow".to_owned()),
            false => Ok(()),
        }
    }

    /// A warning if there is no header, and the first row is the one that pandas writes for none.
    pub fn doubt_of_first_row(&self) -> Option<String> {
        let numbers: Vec<_> = (0..self.headings.len()).map(|place| place.to_string()).collect();
        let first = numbers.join(",");
        (self.header_line == 0 && self.text.lines().next() == Some(&first)).then(|| {
            format!("the first row, {first}, is read as data; remove it if it is pandas' header")
        })
    }

    pub fn check_width(&self, row: &StringRecord) -> Result<(), String> {
        self.check_quotes(row)?;
        let (cells, width) = (row.len(), self.headings.len());
        let other = if self.header_line == 0 { "first" } else { "header" };
        let refusal = || format!("the row has {cells} cells and the {other} has {width}");
        (cells == width).then_some(()).ok_or_else(refusal)
    }

    /// Every row after the header, comments included.
    pub fn rows(&self) -> impl Iterator<Item = Row> + use<'a> {
        let header_line = self.header_line;
        records(self.text, self.delimiter).skip_while(move |(line, _)| *line <= header_line)
    }
}

pub fn axes(agents: &Population) -> Vec<&'static str> {
    ["x", "y", "z"].into_iter().filter(|axis| agents.scalar(axis).is_some()).collect()
}
