//! A folder of results.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files;
use crate::lab::{Fill, Folder};

impl Folder for PathBuf {
    fn name(&self) -> &Path {
        self
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.join(name);
        let mut bytes = Vec::new();
        let read = files::open(&path).and_then(|mut file| file.read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(Error::file(&path))
    }

    fn read_part(&self, name: &str, bytes: Range<u64>) -> Result<Vec<u8>> {
        let path = self.join(name);
        let attempt = || -> std::io::Result<_> {
            let mut part = vec![0; bytes.end.saturating_sub(bytes.start) as usize];
            let mut file = files::open(&path)?;
            file.seek(SeekFrom::Start(bytes.start))?;
            file.read_exact(&mut part).map(|()| part)
        };
        attempt().map_err(Error::file(&path))
    }

    fn list(&self, subfolder: &str) -> Result<Vec<(String, u64)>> {
        // Another process may have renamed one since.
        let listed = |(path, _): (PathBuf, _)| {
            let name = format!("{subfolder}/{}", path.file_name()?.to_string_lossy());
            Some((name, files::length(&path)?))
        };
        let path = self.join(subfolder);
        Ok(files::list(&path).map_err(Error::file(&path))?.into_iter().filter_map(listed).collect())
    }

    fn write(&self, name: &str, fill: Fill<'_>) -> Result<()> {
        files::write_whole(&self.join(name), fill)
    }

    fn write_first(&self, name: &str, text: &str) -> Result<()> {
        files::write_first(&self.join(name), text)
    }
}
