//! An output that grows as a run goes on, and can be read meanwhile.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::Stdout;
use super::lock::in_use;
use super::paths::{is_stdout, is_stream};
use crate::error::{Error, Result};

pub struct Log {
    path: PathBuf,
    /// None for stdout.
    file: Option<File>,
}

impl Log {
    /// Starts the file afresh.
    pub fn create(path: &Path) -> Result<Self> {
        let mut log = Self::open(path)?;
        log.keep(0).map(|()| log)
    }

    /// Leaves what the file holds, until [`Self::keep`] says how much of it stays.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || File::options().write(true).create(true).truncate(false).open(path);
        let file = (!is_stdout(path)).then(open).transpose().map_err(Error::file(path))?;
        // This also stops a run that comes by a hard link. On Windows it would stop readers.
        if let Some(file) = file.as_ref().filter(|_| cfg!(unix) && !is_stream(path))
            && let Err(TryLockError::WouldBlock) = file.try_lock()
        {
            return Err(in_use(path));
        }
        Ok(Self { path: path.to_owned(), file })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_empty(&self) -> bool {
        is_stream(&self.path) || self.path.metadata().is_ok_and(|found| found.len() == 0)
    }

    /// Each whole line of a file that is not empty, with the offset after its line break.
    pub fn lines(&self) -> Result<impl Iterator<Item = (String, u64)> + use<>> {
        let mut reader = BufReader::new(File::open(&self.path).map_err(Error::file(&self.path))?);
        let mut offset = 0;
        Ok(std::iter::from_fn(move || {
            let mut line = String::new();
            offset += reader.read_line(&mut line).ok()? as u64;
            (line.pop()? == '\n').then_some((line, offset))
        }))
    }

    /// Whether `line` and its line break end at that offset.
    pub fn has_line_before(&self, end: u64, line: &str) -> bool {
        let found = || {
            let (mut file, mut found) = (File::open(&self.path).ok()?, vec![0; line.len() + 1]);
            file.seek(SeekFrom::Start(end.checked_sub(found.len() as u64)?)).ok()?;
            file.read_exact(&mut found).ok().map(|()| found)
        };
        found().is_some_and(|found| found == format!("{line}\n").as_bytes())
    }

    /// Cuts the file after so many bytes. Writing goes on from there.
    pub fn keep(&mut self, bytes: u64) -> Result<()> {
        let Some(file) = self.file.as_mut().filter(|_| !is_stream(&self.path)) else {
            return Ok(());
        };
        let cut = file.set_len(bytes).and_then(|()| file.seek(SeekFrom::Start(bytes)));
        cut.map(drop).map_err(Error::file(&self.path))
    }

    /// Waits until what was written is on the disk. Some disks say only now that they are full.
    pub fn sync(&self) -> Result<()> {
        let file = self.file.as_ref().filter(|_| !is_stream(&self.path));
        file.map_or(Ok(()), File::sync_data).map_err(Error::file(&self.path))
    }

    /// Copies the file to a name beside it that is free, and returns that.
    pub fn back_up(&self) -> Result<PathBuf> {
        let mut number = 1;
        loop {
            let copy = self.path.with_added_extension(format!("{number}.bak"));
            match File::create_new(&copy).and_then(|_| std::fs::copy(&self.path, &copy)) {
                Ok(_) => return Ok(copy),
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(cause) => return Err(Error::file(&copy)(cause)),
            }
        }
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_mut().map_or_else(|| Stdout.write(bytes), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().map_or_else(|| Stdout.flush(), File::flush)
    }
}
