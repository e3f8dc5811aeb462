//! Links from a file or a table, checked against a world's `Link` and its agents.

mod attributes;
mod ends;
mod file;

use std::path::Path;
use std::sync::Arc;

pub use ends::Members;
use ends::Names;

use super::columns::{self, ABSENT, Checked};
use super::read_text;
use super::rows::is_index;
use crate::engine::Population;
use crate::engine::links::{BadLink, ENDS, MAX_DEGREE, MAX_LINKS};
use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::scenario::Scenario;
use crate::table::{Table, Values};
use crate::units::grouped;

/// Ours, and those of R, of graph databases and of the Stanford collection.
const END_HEADINGS: [[&str; 2]; 6] = [
    ENDS,
    ["from", "to"],
    ["v1", "v2"],
    ["src", "dst"],
    ["node1", "node2"],
    ["fromnodeid", "tonodeid"],
];
/// Gephi and igraph add these to every table, so nobody expects them to be read.
const BOOKKEEPING: [&str; 5] = ["type", "id", "label", "timeset", "edge id"];

/// Links as they were given.
#[derive(Clone)]
pub enum LinkSource {
    /// With its text.
    File(Arc<Path>, Arc<str>),
    Table(Arc<Table>),
}

/// Links that a world can take.
pub struct CheckedLinks {
    pub source: LinkSource,
    pub count: u32,
    /// Their rows, in which each end is a slot.
    pub words: Vec<u32>,
    /// What was left out or assumed.
    pub warnings: Vec<String>,
}

impl CheckedLinks {
    pub fn none() -> Self {
        let source = LinkSource::Table(Table::new().into());
        Self { source, count: 0, words: Vec::new(), warnings: Vec::new() }
    }
}

/// The cells of some links, in which each end is an id.
struct Listing {
    checked: Checked,
    /// That of each row, if they are a file's.
    lines: Option<Vec<u64>>,
    warnings: Vec<String>,
}

/// The places of the source and the target among these.
fn end_columns<'a>(headings: impl Iterator<Item = &'a str> + Clone) -> Option<[usize; 2]> {
    let place = |name| headings.clone().position(|it| it.trim().eq_ignore_ascii_case(name));
    END_HEADINGS.iter().find_map(|[source, target]| Some([place(source)?, place(target)?]))
}

impl LinkSource {
    pub fn read(path: &Path, inputs: &Inputs) -> Result<Self> {
        Ok(Self::File(path.into(), read_text(path, inputs)?.into()))
    }

    /// Reads its `start_links`, unless its world has no use for them.
    pub fn named_by(scenario: &Scenario) -> Result<Option<Self>> {
        let Some(path) = &scenario.start_links else { return Ok(None) };
        scenario.check_has_links().map_err(|error| error.at(path.display()))?;
        Self::read(path, &scenario.inputs).map(Some)
    }

    /// For the population `links`, between `members`.
    pub fn checked(&self, links: &Population, members: &Members) -> Result<CheckedLinks> {
        let (layout, source) = (links.with_ids(), self.clone());
        match self {
            Self::File(path, text) => file::read(text, &layout, members)
                .and_then(|listing| listing.resolved(source, links, members))
                .map_err(|error| error.at(path.display())),
            Self::Table(table) => {
                Listing::of_table(table, &layout, members)?.resolved(source, links, members)
            }
        }
    }
}

impl Listing {
    fn of_table(table: &Table, layout: &Population, members: &Members) -> Result<Self> {
        if table.columns().any(|(_, values)| values.len() > MAX_LINKS as usize) {
            return Err(Error::input(format!("a world has at most {} links", grouped(MAX_LINKS))));
        }
        let headings: Vec<_> = table.columns().map(|(name, _)| name).collect();
        let places = end_columns(headings.iter().copied()).ok_or_else(|| {
            let found = if headings.is_empty() { "none".to_owned() } else { headings.join(", ") };
            Error::input(format!(
                "links need the columns source and target, and these have {found}"
            ))
        })?;
        let (mut table, mut warnings) = (table.clone(), Vec::new());
        if let [Values::Texts(sources), Values::Texts(targets)] =
            places.map(|at| &table.columns[at].1)
            && sources.len() == targets.len()
        {
            let ends =
                sources.iter().zip(targets).map(|(source, target)| [source.trim(), target.trim()]);
            if let Some(mut names) =
                Names::for_links_like(&Vec::from_iter(ends.clone().take(2)), members)
            {
                let mut ids = [Vec::new(), Vec::new()];
                for (row, ends) in ends.enumerate() {
                    for (ids, name) in ids.iter_mut().zip(ends) {
                        let id = names
                            .id_of(name)
                            .map_err(|why| Error::input(format!("row {row}: {why}")));
                        ids.push(id? as i64);
                    }
                }
                warnings.extend(names.warning());
                places.into_iter().zip(ids).for_each(|(at, ids)| table.columns[at].1 = ids.into());
            }
        }
        places.into_iter().zip(ENDS).for_each(|(at, end)| table.columns[at].0 = end.to_owned());
        Ok(Self { checked: columns::check(&table, layout, &ENDS)?, lines: None, warnings })
    }

    fn place(&self, row: usize) -> String {
        self.lines.as_ref().map_or(format!("row {row}"), |lines| format!("line {}", lines[row]))
    }

    fn ids(&self, end: &str) -> &[u64] {
        self.checked.fields.iter().find(|(name, _)| name == end).map_or(&[], |(_, ids)| ids)
    }

    fn missing_agent(&self, row: usize, end: &str, members: &Members) -> Error {
        let (place, id, extent) = (self.place(row), self.ids(end)[row], members.extent());
        let ids = || ENDS.iter().flat_map(|end| self.ids(end));
        let counts_from_one =
            members.count > 0 && ids().all(|id| (1..=members.count.into()).contains(id));
        let advice = match counts_from_one && members.slot_of(0).is_some() {
            true => ". These links seem to count from 1: subtract 1, or give the founders such ids",
            false => "",
        };
        Error::input(format!(
            "{place}: {end} = {} is the id of no agent; {extent}{advice}",
            id as i64
        ))
    }

    /// A row for each link, in the layout of `links`.
    fn words(&mut self, links: &Population, members: &Members) -> Result<Vec<u32>> {
        let blank = links.blank_link();
        let (mut words, ids) = (blank.repeat(self.checked.rows), ENDS.map(|end| self.ids(end)));
        for (row, link) in words.chunks_exact_mut(blank.len()).enumerate() {
            for (side, end) in ENDS.into_iter().enumerate() {
                let slot = members.slot_of(ids[side][row]);
                link[side] = slot.ok_or_else(|| self.missing_agent(row, end, members))?;
            }
        }
        for (name, values) in
            self.checked.fields.iter().filter(|(name, _)| !ENDS.contains(&&**name))
        {
            let Some((_, field)) = links.scalar(name) else { continue };
            let given = words.chunks_exact_mut(blank.len()).zip(values);
            given
                .filter(|(_, bits)| **bits != ABSENT)
                .for_each(|(link, bits)| field.put(link, *bits));
            let absent = values.iter().filter(|bits| **bits == ABSENT).count() as u64;
            self.warnings.extend((absent > 0).then(|| {
                let (absent, usual) = (grouped(absent), field.text(&blank));
                format!("{name} is missing in {absent} of the links' rows, and is {usual} there")
            }));
        }
        Ok(words)
    }

    /// Which of the `links` stay: none from an agent to itself, and only the first of a pair.
    fn kept(&mut self, links: &[&[u32]]) -> Vec<bool> {
        let mut is_kept: Vec<_> = links.iter().map(|link| link[0] != link[1]).collect();
        if let Some(first) = is_kept.iter().position(|is_kept| !is_kept) {
            let count = grouped(is_kept.iter().filter(|is_kept| !**is_kept).count() as u64);
            self.warnings.push(format!(
                "a link from an agent to itself is left out, in {count} of the rows; the first is {}",
                self.place(first)
            ));
        }
        let pair =
            |row: usize| (links[row][0].min(links[row][1]), links[row][0].max(links[row][1]), row);
        let mut pairs: Vec<_> = (0..links.len()).filter(|row| is_kept[*row]).map(pair).collect();
        pairs.sort_unstable();
        let same_pairs = pairs.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let repeats =
            same_pairs.flat_map(|same| same[1..].iter().map(|again| (again.2, same[0].2)));
        let (lossy, equal): (Vec<_>, Vec<_>) =
            repeats.partition(|(again, first)| links[*again][2..] != links[*first][2..]);
        for (repeats, values) in [(equal, ""), (lossy, " with other values")] {
            repeats.iter().for_each(|(again, _)| is_kept[*again] = false);
            let Some(&(again, first)) = repeats.iter().min() else { continue };
            self.warnings.push(format!(
                "two agents have one link, so a row that joins them again{values} is left out, in \
                 {} of the rows; the first is {}, which repeats {}",
                grouped(repeats.len() as u64),
                self.place(again),
                self.place(first)
            ));
        }
        is_kept
    }

    fn resolved(
        mut self,
        source: LinkSource,
        links: &Population,
        members: &Members,
    ) -> Result<CheckedLinks> {
        let is_expected = |heading: &&String| {
            !is_index(heading) && !BOOKKEEPING.contains(&&*heading.to_lowercase())
        };
        self.warnings.extend(self.checked.unknown.iter().filter(is_expected).map(|heading| {
            format!("this world's links have no field {heading:?}, so that column is ignored")
        }));
        let all = self.words(links, members)?;
        let all: Vec<_> = all.chunks_exact(links.columns[0].stride() as usize).collect();
        let is_kept = self.kept(&all);
        let rows = || (0..all.len()).filter(|row| is_kept[*row]);
        let words: Vec<_> = rows().flat_map(|row| all[row]).copied().collect();
        if let Some((link, BadLink::TooMany(slot))) = links.first_bad_link(&words, members.count) {
            let row = rows().nth(link).unwrap_or(0);
            let (place, id) =
                (self.place(row), self.ids(ENDS[usize::from(all[row][0] != slot)])[row]);
            let most = grouped(MAX_DEGREE);
            return Err(Error::input(format!(
                "{place}: agent {id} would have more than {most} links"
            )));
        }
        Ok(CheckedLinks { source, count: rows().count() as u32, words, warnings: self.warnings })
    }
}
