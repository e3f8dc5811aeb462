//! Claims the files that `teem run` writes.

use std::path::{Path, PathBuf};

use super::output;
use crate::error::{Error, Result};
use crate::files::{self, Claims, Format, is_numbered, numbered};

/// A run's claims, and the steps that `{step}` can stand for.
pub struct Destinations {
    pub claims: Claims,
    pub first_step: u64,
    pub last_step: u64,
}

impl Destinations {
    /// A file that grows with the run, and is named after the step that it begins at.
    pub fn log(&mut self, path: Option<&PathBuf>, format: Format) -> Result<Option<PathBuf>> {
        let Some(path) = path.map(|path| numbered(path, self.first_step)) else { return Ok(None) };
        self.claims.output(&path)?;
        format.check(&path).map(|()| Some(path))
    }

    /// A file that holds one state. It may take the place of the input that has the role `replaces`.
    pub fn state(&mut self, path: &Path, format: Format, replaces: Option<&str>) -> Result<()> {
        let last = numbered(path, self.last_step);
        match replaces {
            Some(role) => self.claims.update(&last, role)?,
            None => self.claims.output(&last)?,
        }
        if is_numbered(path) {
            self.claims.series(path)?;
        }
        format.check(path)
    }
}

/// Moves a file of a run's earlier steps out of the way of the one that follows it.
pub fn keep_earlier(path: &Path, what: &str) -> Result<()> {
    let path = &files::destination(path);
    if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(());
    }
    let ending = path.extension().unwrap_or_default().display();
    let names = (1..u32::MAX).map(|part| path.with_extension(format!("{part}.{ending}")));
    let kept = names.into_iter().find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    std::fs::rename(path, &kept).map_err(Error::file(&kept))?;
    output::note(format_args!("the earlier {what} is kept as {}", kept.display()));
    Ok(())
}
