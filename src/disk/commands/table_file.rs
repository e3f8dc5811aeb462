//! A Parquet or `.npy` file whose rows come over time. Neither can be read until it is whole, so
//! its bytes wait in a nameless file beside it.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::export::{BATCH_VALUES, Kind, ParquetWriter, Rows, npy};
use crate::files::{self, write_whole};

pub struct TableFile {
    path: PathBuf,
    /// With none it is an array.
    parquet: Option<ParquetWriter>,
    waiting: Rows,
    body: File,
    body_rows: u64,
}

impl TableFile {
    /// The first rows decide its columns.
    pub fn new(path: &Path, first: Rows) -> Result<Self> {
        let parquet = (Kind::of(path) == Kind::Parquet).then(|| ParquetWriter::new(&first));
        Ok(Self {
            path: path.to_owned(),
            parquet: parquet.transpose().map_err(Error::file(path))?,
            waiting: first,
            body: tempfile::tempfile_in(files::folder_of(path)).map_err(Error::file(path))?,
            body_rows: 0,
        })
    }

    pub fn write(&mut self, rows: Rows) -> Result<()> {
        self.waiting.append(rows);
        if self.waiting.values() < BATCH_VALUES { Ok(()) } else { self.encode() }
    }

    fn encode(&mut self) -> Result<()> {
        let rows = self.waiting.take();
        self.body_rows += rows.len() as u64;
        let written = match &mut self.parquet {
            Some(parquet) => parquet.write(&rows, &mut self.body),
            None => npy::write_items(&rows, &mut self.body),
        };
        written.map_err(Error::file(&self.path))
    }

    /// Once, after the last rows.
    pub fn finish(&mut self) -> Result<()> {
        self.encode()?;
        write_whole(&self.path, |out| {
            if self.parquet.is_none() {
                npy::write_header(&self.waiting, &[self.body_rows], out)?;
            }
            self.body.rewind()?;
            io::copy(&mut self.body, out)?;
            self.parquet.take().map_or(Ok(()), |parquet| parquet.finish(out))
        })
    }
}
