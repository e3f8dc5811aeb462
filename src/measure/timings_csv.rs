//! Timings as CSV, written as they come.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// Some leading figures, then each stage in milliseconds, then where the times come from.
pub struct TimingsCsv {
    path: PathBuf,
    writer: csv::Writer<File>,
    stages: usize,
}

impl TimingsCsv {
    pub fn create(path: &Path, leading: &[&str], stages: &[&str]) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(File::create(path).map_err(Error::file(path))?);
        let leading = leading.iter().map(|name| (*name).to_owned());
        let header = leading.chain(stages.iter().map(|stage| format!("{stage}_ms")));
        writer.write_record(header.chain(["timing_source".into()])).map_err(Error::file(path))?;
        Ok(Self { path: path.to_owned(), writer, stages: stages.len() })
    }

    /// Without timestamps, the stages' cells stay empty.
    pub fn write(&mut self, leading: &[f64], stages: Option<&[f64]>) -> Result<()> {
        let text = |value: &f64| ((value * 1e6).round() / 1e6).to_string();
        let stage = |index| stages.and_then(|stages| stages.get(index)).map_or(String::new(), text);
        let cells = leading.iter().map(text).chain((0..self.stages).map(stage));
        let source = super::timing_source(stages.is_some()).to_owned();
        self.writer.write_record(cells.chain([source])).map_err(Error::file(&self.path))
    }

    pub fn finish(mut self) -> Result<()> {
        self.writer.flush().map_err(Error::file(&self.path))
    }
}
