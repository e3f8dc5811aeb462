//! A file that grows, and is downloaded when it ends.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::put;
use crate::error::Result;

pub struct Log {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Log {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), bytes: Vec::new() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn sync(&self) -> Result<()> {
        Ok(())
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        put(&self.path, std::mem::take(&mut self.bytes));
    }
}
