//! Finding files, and opening one to read it.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::error::Result;

/// Makes a file ready to be opened, as it always is here.
pub async fn fetch(_: &Path) -> Result<()> {
    Ok(())
}

pub fn open(path: &Path) -> io::Result<BufReader<File>> {
    File::open(path).map(BufReader::new)
}

/// That of a regular file.
pub fn length(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len())
}

/// What a folder holds, each with the time of its last change.
pub fn list(folder: &Path) -> io::Result<Vec<(PathBuf, SystemTime)>> {
    let dated = |path: PathBuf| Some((path.clone(), path.metadata().ok()?.modified().ok()?));
    folder.read_dir()?.filter_map(|entry| entry.map(|it| dated(it.path())).transpose()).collect()
}
