//! Writing files so that nothing is lost.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::error::{Error, Result};

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A pipe or a device such as `/dev/stdout`, which must be written in place.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Fails unless each path can be written and no two are the same. It changes no file.
pub fn check_outputs<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let mut seen = Vec::new();
    for path in paths.into_iter().filter(|path| !is_stream(path)) {
        let refuse = |why: String| Error::input(format!("cannot write {}: {why}", path.display()));
        let name = path.file_name().filter(|_| !path.is_dir());
        let name = name.ok_or_else(|| refuse("it is a folder".to_owned()))?;
        let folder = folder_of(path).canonicalize();
        let folder = folder
            .map_err(|_| refuse(format!("there is no folder {}", folder_of(path).display())))?;
        tempfile::tempfile_in(&folder).map_err(|cause| refuse(cause.to_string()))?;
        if path.exists() {
            File::options().append(true).open(path).map_err(|cause| refuse(cause.to_string()))?;
        }
        let mut full = folder.join(name).into_os_string();
        if cfg!(any(windows, target_os = "macos")) {
            full.make_ascii_lowercase();
        }
        if seen.contains(&full) {
            return Err(refuse("it is named for two outputs".to_owned()));
        }
        seen.push(full);
    }
    Ok(())
}

/// Creates a folder for outputs if it is not there, and fails unless files can be written in it.
pub fn make_folder(folder: &Path) -> Result<()> {
    let made = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    made.map(drop)
        .map_err(|cause| Error::input(format!("cannot write in {}: {cause}", folder.display())))
}

/// A hidden file that is to take the place of `path`, with the permissions that a new file gets.
pub fn partial_file(path: &Path, suffix: &str) -> std::io::Result<tempfile::NamedTempFile> {
    (tempfile::Builder::new().prefix(".teem-").suffix(suffix))
        .make_in(std::path::absolute(folder_of(path))?, |name| File::create_new(name))
}

/// Writes a whole file. What was at `path` stays until the new file is complete and on the disk.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
) -> Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    let attempt = || {
        if is_stream(path) {
            return fill(&File::create(path)?);
        }
        // Through a link.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let partial = partial_file(&path, ".part")?;
        fill(partial.as_file())?;
        partial.as_file().sync_all()?;
        partial.persist(path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(Error::file(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_part_way_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.teem");
        write_whole(&path, |out| out.write_all(b"good")).unwrap();
        let failed = write_whole(&path, |out| {
            out.write_all(&[0; 100_000])?;
            Err(std::io::ErrorKind::StorageFull.into())
        });
        assert!(failed.unwrap_err().to_string().contains("run.teem"));
        assert_eq!(std::fs::read(&path).unwrap(), b"good");
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    }
}
