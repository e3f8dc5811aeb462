//! A table that grows with a run, and that a run from a snapshot continues.

use std::io::{BufWriter, Write};

use super::output;
use crate::error::{Error, Result};
use crate::files::Log;
use crate::measure::Verdict;
use crate::simulation::LogEnd;

pub struct CsvLog {
    out: BufWriter<Log>,
    pub header: String,
    pub end: LogEnd,
    /// Whether it holds rows from before the snapshot.
    pub is_continued: bool,
}

impl CsvLog {
    /// `resumed` is what a snapshot remembers of the file, if the run is from one.
    pub fn start(
        mut log: Log,
        mut header: String,
        resumed: Option<Option<&LogEnd>>,
    ) -> Result<Self> {
        let mut end = LogEnd::default();
        let verdict = match resumed.filter(|_| !log.is_empty()) {
            None => Verdict::Continues(0),
            Some(Some(known)) if log.has_line_before(known.0, &known.1) => {
                (header, end) = (log.lines()?.next().unwrap_or_default().0, known.clone());
                Verdict::Continues(known.0)
            }
            Some(_) => Verdict::Foreign("the snapshot does not know it"),
        };
        output::warn(verdict.apply(&mut log)?);
        let is_continued = verdict.keeps_any();
        let mut table =
            Self { out: BufWriter::new(log), header: header.clone(), end, is_continued };
        table.write(&header, (!is_continued).then(|| header.clone())).map(|()| table)
    }

    /// The rows have the columns of `header`. After an edit of the rules those may not be the
    /// file's, which keeps its own.
    pub fn write(&mut self, header: &str, rows: impl IntoIterator<Item = String>) -> Result<()> {
        let place = |column| header.split(',').position(|name| name == column);
        let places: Option<Vec<_>> =
            (header != self.header).then(|| self.header.split(',').map(place).collect());
        let written = rows.into_iter().try_for_each(|mut row| {
            if let Some(places) = &places {
                let cells: Vec<_> = row.split(',').collect();
                let moved = places.iter().map(|place| place.map_or("", |place| cells[place]));
                row = moved.collect::<Vec<_>>().join(",");
            }
            writeln!(self.out, "{row}")?;
            self.end = (self.end.0 + row.len() as u64 + 1, row);
            Ok(())
        });
        written.and_then(|()| self.out.flush()).map_err(Error::file(self.out.get_ref().path()))
    }

    pub fn sync(&self) -> Result<()> {
        self.out.get_ref().sync()
    }
}
