//! Writing files so that nothing is lost.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Stdout;
use super::numbering::check_filled;
use super::paths::{destination, folder_of, is_stdout, is_stream};
use crate::error::{Error, Result};

/// Creates a folder for outputs if it is not there, and fails unless files can be written in it.
pub fn make_folder(folder: &Path) -> Result<()> {
    if folder == "-" {
        return Err(Error::input(
            "- is stdout, which cannot hold a folder of files; name a folder",
        ));
    }
    check_filled(folder)?;
    let made = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    made.map(drop)
        .map_err(|cause| Error::input(format!("cannot write in {}: {cause}", folder.display())))
}

pub fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(Error::file(folder))
}

/// It need not be there.
pub fn remove(path: &Path) -> Result<()> {
    let failure = std::fs::remove_file(path).err().filter(|_| path.exists());
    failure.map_or(Ok(()), |cause| Err(Error::file(path)(cause)))
}

/// Puts a file where teem never deletes it, and returns where that is.
pub fn set_aside(path: &Path, place: &Path) -> Result<PathBuf> {
    create_folder(folder_of(place))?;
    std::fs::rename(path, place).map(|()| place.to_owned()).map_err(Error::file(path))
}

/// Ends when the last change to a file would outlast a crash, as it already does here.
pub async fn settle(_: &Path) -> Result<()> {
    Ok(())
}

/// Does nothing if the file is there. Of writers that come together, exactly one succeeds.
pub fn write_first(path: &Path, text: &str) -> Result<()> {
    let attempt = || {
        let mut partial = partial_file(path, ".part")?;
        partial.write_all(text.as_bytes())?;
        partial.as_file().sync_all()?;
        match partial.persist_noclobber(path) {
            Err(refused) if refused.error.kind() != ErrorKind::AlreadyExists => Err(refused.error),
            _ => Ok(()),
        }
    };
    attempt().map_err(Error::file(path))
}

/// A hidden file that is to take the place of `path`, with the permissions of the file there.
pub fn partial_file(path: &Path, suffix: &str) -> std::io::Result<tempfile::NamedTempFile> {
    let partial = (tempfile::Builder::new().prefix(".teem-").suffix(suffix))
        .make_in(std::path::absolute(folder_of(path))?, |name| File::create_new(name))?;
    // Not every user may give a file away, nor every file system keep a mode.
    if let Ok(old) = path.metadata() {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(partial.as_file(), None, Some(old.gid())).ok();
            fchown(partial.as_file(), Some(old.uid()), None).ok();
        }
        partial.as_file().set_permissions(old.permissions()).ok();
    }
    Ok(partial)
}

/// Writes a whole file. What was at `path` stays until the new file is complete and on the disk.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
) -> Result<()> {
    let fill = |file: &mut dyn Write| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    let attempt = || {
        if is_stdout(path) {
            return fill(&mut Stdout);
        }
        if is_stream(path) {
            return fill(&mut File::create(path)?);
        }
        let path = destination(path);
        let mut partial = partial_file(&path, ".part")?;
        fill(partial.as_file_mut())?;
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
