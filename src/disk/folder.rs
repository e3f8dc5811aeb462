//! A folder of results.

use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::{self, Claims};
use crate::lab::sweep::{REPORT, RUNS, SERIES, Shard, TABLE};
use crate::lab::{Fill, Folder};

/// Makes a sweep's folder. Only one process at a time may do a shard in it.
pub fn sweep_folder(folder: &Path, shard: Shard, claims: &mut Claims) -> Result<Box<dyn Folder>> {
    files::make_folder(folder)?;
    claims.work_in(folder, &format!("shard-{}-of-{}", shard.number, shard.count))?;
    [TABLE, SERIES, REPORT].iter().try_for_each(|name| claims.shared_output(&folder.join(name)))?;
    files::make_folder(&folder.join(RUNS))?;
    Ok(Box::new(folder.to_owned()))
}

impl Folder for PathBuf {
    fn name(&self) -> &Path {
        self
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.join(name);
        std::fs::read(&path).map_err(Error::file(&path))
    }

    fn read_part(&self, name: &str, bytes: Range<u64>) -> Result<Vec<u8>> {
        let path = self.join(name);
        let attempt = || -> std::io::Result<_> {
            let mut part = vec![0; bytes.end.saturating_sub(bytes.start) as usize];
            let mut file = std::fs::File::open(&path)?;
            file.seek(SeekFrom::Start(bytes.start))?;
            file.read_exact(&mut part).map(|()| part)
        };
        attempt().map_err(Error::file(&path))
    }

    fn list(&self, subfolder: &str) -> Result<Vec<(String, u64)>> {
        let path = self.join(subfolder);
        let mut listed = Vec::new();
        for entry in std::fs::read_dir(&path).map_err(Error::file(&path))? {
            let entry = entry.map_err(Error::file(&path))?;
            let name = format!("{subfolder}/{}", entry.file_name().to_string_lossy());
            // Another process may have renamed it since.
            listed.extend(files::length(&entry.path()).map(|length| (name, length)));
        }
        Ok(listed)
    }

    fn write(&self, name: &str, fill: Fill<'_>) -> Result<()> {
        files::write_whole(&self.join(name), fill)
    }

    fn write_first(&self, name: &str, text: &str) -> Result<()> {
        let path = self.join(name);
        let attempt = || {
            let mut partial = files::partial_file(&path, ".part")?;
            partial.write_all(text.as_bytes())?;
            partial.as_file().sync_all()?;
            match partial.persist_noclobber(&path) {
                Err(refused) if refused.error.kind() != ErrorKind::AlreadyExists => {
                    Err(refused.error)
                }
                _ => Ok(()),
            }
        };
        attempt().map_err(Error::file(&path))
    }
}
