//! A file of links, as teem, NetworkX, igraph, Gephi or R has written it.

use std::collections::BTreeSet;

use csv::StringRecord;

use super::ends::{Members, Names, is_numeral};
use super::{END_HEADINGS, Listing, attributes, end_columns};
use crate::delimited::number::is_number;
use crate::delimited::table::{self, CsvTable, HEADER_SEARCH, Row, SPACES, is_comment};
use crate::engine::Population;
use crate::engine::links::ENDS;
use crate::error::{Error, Result};
use crate::simulation::start::columns::ABSENT;
use crate::simulation::start::rows::{self, MAX_ROWS, ReadRows, on_line};

/// What NetworkX and igraph mean by a third number.
const WEIGHT: &str = "weight";
/// Enough to show what a file has, where each row may bring new ones.
const MAX_UNKNOWN_KEYS: usize = 20;

/// `layout` has the links' fields, with ends that are ids.
pub fn read(text: &str, layout: &Population, members: &Members) -> Result<Listing> {
    let most_lines = MAX_ROWS as usize + HEADER_SEARCH;
    if text.len() > most_lines && text.bytes().filter(|byte| *byte == b'\n').count() > most_lines {
        return Err(Error::input(rows::too_many_rows()));
    }
    let own: Vec<_> = layout.scalars().skip(ENDS.len()).map(|(_, field)| &*field.name).collect();
    let without_dicts = without_dicts(text);
    let (table, columns) = find(without_dicts.as_deref().unwrap_or(text), &own)?;
    let first = first_links(&table, columns);
    let first: Vec<_> = first.iter().map(|ends| ends.each_ref().map(String::as_str)).collect();
    let mut names = Names::for_links_like(&first, members);

    let mut dicts = without_dicts.as_ref().map(|_| Dicts::of(text, &own));
    let mut wide = table.clone();
    wide.headings.extend(own.iter().filter(|_| dicts.is_some()).map(|&name| name.to_owned()));
    let mut complete = |line: u64, mut row: StringRecord| {
        if is_comment(&row) && columns.contains(&0) {
            let is_doubtful = names.is_some() && may_be_a_link(&table, &row);
            let why = || format!("'{}' may begin a comment or be a name; remove its mark", &row[0]);
            return if is_doubtful { Err(why()) } else { Ok(row) };
        }
        if let Err(why) = table.check_width(&row) {
            return if is_comment(&row) { Ok(row) } else { Err(why) };
        }
        if let Some(names) = &mut names {
            if end_columns(row.iter()) == Some(columns) {
                return Err("this is a second header; remove it".to_owned());
            }
            let mut cells: Vec<_> = row.iter().map(str::to_owned).collect();
            for column in columns {
                cells[column] = names.id_of(&row[column])?.to_string();
            }
            row = cells.into();
        }
        dicts.iter_mut().try_for_each(|dicts| dicts.append(line, &mut row)).map(|()| row)
    };
    let rows = table.rows().map(|(line, row)| -> Result<Row> {
        complete(line, row).map(|row| (line, row)).map_err(|why| on_line(line, why))
    });
    let ReadRows { mut checked, lines, doubt, .. } = rows::read(&wide, rows, layout, &ENDS)?;

    if let Some(dicts) = dicts {
        checked.unknown.extend(dicts.unknown);
        let is_given = |bits: &u64| *bits != ABSENT;
        checked
            .fields
            .retain(|(name, values)| ENDS.contains(&&**name) || values.iter().any(is_given));
    }
    let guessed = (table.header_line == 0 && table.headings.len() > ENDS.len()).then(|| {
        let headings = table.headings.join(", ");
        format!("the file of links has no header, so its columns are read as {headings}")
    });
    let warnings = [
        guessed,
        table.doubt_of_first_row().filter(|_| without_dicts.is_none()),
        lines.is_empty().then(|| "the file of links has no rows, so there are no links".to_owned()),
        doubt.map(|doubt| format!("file of links, {doubt}")),
        names.and_then(|names| names.warning()),
    ];
    Ok(Listing { checked, lines: Some(lines), warnings: warnings.into_iter().flatten().collect() })
}

/// Whether a row that begins like a comment could as well be one whose first name is a hashtag.
fn may_be_a_link(table: &CsvTable<'_>, row: &StringRecord) -> bool {
    let name = row[0].trim_start_matches(['#', '%', '/']);
    table.check_width(row).is_ok() && !name.is_empty() && !name.contains(' ')
}

/// The table, with the headings `source` and `target`, and the places of those two.
fn find<'a>(text: &'a str, own: &[&str]) -> Result<(CsvTable<'a>, [usize; 2])> {
    let with_header = END_HEADINGS.iter().find_map(|ends| {
        let table = CsvTable::with_header(text, &[&ends[..], own].concat(), ends)?;
        let columns = end_columns(table.headings.iter().map(String::as_str))?;
        Some((table, columns))
    });
    let bare = CsvTable::without_header(text, |row, delimiter| headings_for(row, delimiter, own));
    let bare = bare.filter(|table| {
        // Words above ids are a header, and we do not know what it means.
        let first = first_links(table, [0, 1]);
        let numerals = |row: usize| first.get(row).map(|it| it.each_ref().map(|it| is_numeral(it)));
        [numerals(0), numerals(1)] != [Some([false; 2]), Some([true; 2])]
    });
    let fits = |table: &CsvTable<'_>| {
        let first = table.rows().find(|(_, row)| !is_comment(row));
        first.is_none_or(|(_, row)| table.check_width(&row).is_ok())
    };
    // A comment may only mention the ends, as in "# from here to there".
    let is_remark = |table: &CsvTable<'_>| {
        let line = text.lines().nth(table.header_line as usize - 1).unwrap_or_default();
        is_comment(&vec![line.trim()].into()) && !fits(table)
    };
    match (with_header, bare) {
        (Some((table, _)), Some(bare)) if is_remark(&table) => Ok((bare, [0, 1])),
        (Some((mut table, columns)), _) => {
            columns.into_iter().zip(ENDS).for_each(|(at, end)| table.headings[at] = end.to_owned());
            Ok((table, columns))
        }
        (None, Some(bare)) => Ok((bare, [0, 1])),
        // NetworkX and igraph write nothing for a network without links.
        (None, None) if text.trim().is_empty() => find("source,target", own),
        (None, None) => {
            let (line, found) = table::widest_row(text);
            let fields = if own.is_empty() { "a weight".to_owned() } else { own.join(", ") };
            let why = format!(
                "found no header that names source and target. The file has: {}. Without a header, \
                 a row has two ids, or two names with no delimiter in them, and then perhaps {fields}.",
                table::listed(&found)
            );
            Err(on_line(line, why))
        }
    }
}

/// What the cells of a row are, in a file with no header.
fn headings_for(row: &StringRecord, delimiter: u8, own: &[&str]) -> Option<Vec<String>> {
    let cells: Vec<_> = row.iter().collect();
    let (ends, numbers) = cells.split_at_checked(ENDS.len())?;
    let fields = match numbers.len() {
        0 => &[][..],
        count if count == own.len() => own,
        1 => &[WEIGHT],
        _ => return None,
    };
    // Spaces also cut `0, 1` and `Ann Lee,Bob` in two.
    let is_miscut = delimiter == SPACES && ends.iter().any(|end| end.contains(','));
    let is_sound = numbers.iter().all(|it| is_number(it)) && !is_miscut;
    is_sound.then(|| ENDS.iter().chain(fields).map(|&name| name.to_owned()).collect())
}

/// The ends of the first two.
fn first_links(table: &CsvTable<'_>, columns: [usize; 2]) -> Vec<[String; 2]> {
    let rows = table.rows().filter(|(_, row)| !is_comment(row)).take(2);
    rows.map(|(_, row)| columns.map(|column| row.get(column).unwrap_or("").to_owned())).collect()
}

/// The same lines with only their ends, if the first link has a dict after those.
fn without_dicts(text: &str) -> Option<String> {
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !is_comment(&vec![*line].into()))?;
    attributes::split(first).filter(|(ends, dict)| !ends.is_empty() && dict.ends_with('}'))?;
    let ends = text.lines().map(|line| attributes::split(line).map_or(line, |(ends, _)| ends));
    Some(ends.flat_map(|ends| [ends, "\n"]).collect())
}

/// Turns the dicts of a file into cells, line by line.
struct Dicts<'a> {
    lines: std::iter::Zip<std::ops::RangeFrom<u64>, std::str::Lines<'a>>,
    own: &'a [&'a str],
    /// The keys that name no field.
    unknown: BTreeSet<String>,
}

impl<'a> Dicts<'a> {
    fn of(text: &'a str, own: &'a [&'a str]) -> Self {
        Self { lines: (1..).zip(text.lines()), own, unknown: BTreeSet::new() }
    }

    /// Adds a cell for each field.
    fn append(&mut self, line: u64, row: &mut StringRecord) -> Result<(), String> {
        let (_, text) = self.lines.find(|(number, _)| *number == line).unwrap_or_default();
        let entries =
            attributes::split(text).map_or(Some(Vec::new()), |it| attributes::entries(it.1));
        let entries = entries.ok_or("what follows the ends is no dict such as {'weight': 0.5}")?;
        for field in self.own {
            let entry = entries.iter().find(|(key, _)| key.eq_ignore_ascii_case(field));
            row.push_field(entry.map_or("", |(_, value)| value));
        }
        for (key, _) in entries {
            let is_known = self.own.iter().any(|field| key.eq_ignore_ascii_case(field));
            if !is_known && self.unknown.len() < MAX_UNKNOWN_KEYS && !self.unknown.contains(key) {
                self.unknown.insert(key.to_owned());
            }
        }
        Ok(())
    }
}
