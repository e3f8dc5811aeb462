//! The file of `teem run --tracks`.

use std::path::Path;

use super::csv_log::CsvLog;
use super::data::DataArguments;
use super::destinations::keep_earlier;
use super::output;
use crate::disk::TableFile;
use crate::error::Result;
use crate::export::{Kind, Rows, csv_header, csv_rows};
use crate::files::Log;
use crate::platform::Wait;
use crate::simulation::{LogEnd, Simulation, Snapshot};

/// What snapshots know the file by.
const KIND: &str = "tracks";
const USUAL_COUNT: usize = 100;

enum File {
    Text(CsvLog),
    Binary(Box<TableFile>),
}

pub struct TrackLog {
    file: File,
    every: u64,
    /// The step of the last rows.
    written: u64,
}

impl TrackLog {
    /// Has the simulation follow the agents, and gives their first rows. A run from a snapshot goes
    /// on with the same ones.
    pub fn follow(arguments: &DataArguments, simulation: &mut Simulation) -> Result<Rows> {
        let ids = match &arguments.track_ids {
            Some(ids) => ids.0.clone(),
            None if simulation.tracked_ids().is_empty() => {
                simulation.lowest_ids(USUAL_COUNT).wait()?
            }
            None => simulation.tracked_ids().to_vec(),
        };
        simulation.track(&ids).wait()?;
        let rows = simulation.tracked_rows().wait()?;
        if rows.len() == 0 {
            output::warn(["none of the agents that --tracks follows is alive at the start"]);
        }
        Ok(rows)
    }

    /// With the `rows` of `step`. A run from a snapshot continues a CSV file.
    pub fn open(
        path: &Path,
        rows: Rows,
        [step, every]: [u64; 2],
        resumed: Option<&Snapshot>,
    ) -> Result<Self> {
        let file = if Kind::of(path) == Kind::Csv {
            let (header, known) =
                (csv_header(&rows), resumed.map(|saved| saved.log_ends.get(KIND)));
            let mut log = CsvLog::start(Log::open(path)?, header.clone(), known)?;
            if !log.is_continued {
                log.write(&header, csv_rows(&rows))?;
            }
            File::Text(log)
        } else {
            resumed.map_or(Ok(()), |_| keep_earlier(path, "file of tracks"))?;
            File::Binary(TableFile::new(path, rows)?.into())
        };
        Ok(Self { file, every, written: step })
    }

    pub fn steps_to_rows(&self, now: u64) -> u64 {
        self.every - now % self.every
    }

    /// Adds the rows of this step, if they are due.
    pub fn write(&mut self, simulation: &mut Simulation) -> Result<()> {
        let step = simulation.steps_begun();
        if !step.is_multiple_of(self.every) || std::mem::replace(&mut self.written, step) == step {
            return Ok(());
        }
        let rows = simulation.tracked_rows().wait()?;
        match &mut self.file {
            File::Text(log) => log.write(&csv_header(&rows), csv_rows(&rows)),
            File::Binary(file) => file.write(rows),
        }
    }

    pub fn sync(&self) -> Result<()> {
        if let File::Text(log) = &self.file { log.sync() } else { Ok(()) }
    }

    /// For a snapshot to remember.
    pub fn end(&self) -> Option<(String, LogEnd)> {
        let File::Text(log) = &self.file else { return None };
        Some((KIND.to_owned(), log.end.clone()))
    }

    pub fn finish(&mut self) -> Result<()> {
        if let File::Binary(file) = &mut self.file { file.finish() } else { Ok(()) }
    }
}
