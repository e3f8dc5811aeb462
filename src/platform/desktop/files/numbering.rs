//! `{step}` in the name of an output.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

const STEP_MARK: &str = "{step}";

pub fn is_numbered(path: &Path) -> bool {
    path.to_string_lossy().contains(STEP_MARK)
}

/// With the step filled into its last part.
pub fn numbered(path: &Path, step: u64) -> PathBuf {
    match path.file_name().filter(|name| is_numbered(name.as_ref())) {
        Some(name) => {
            path.with_file_name(name.to_string_lossy().replace(STEP_MARK, &step.to_string()))
        }
        None => path.to_owned(),
    }
}

/// Fails for a path whose mark nothing will fill in.
pub(super) fn check_filled(path: &Path) -> Result<()> {
    let why = match path.parent().filter(|folder| is_numbered(folder)) {
        Some(folder) => format!("belongs in the file's own name, and not in {}", folder.display()),
        None if is_numbered(path) => {
            "is for the outputs of `teem run`, and this one is of no single step".to_owned()
        }
        None => return Ok(()),
    };
    Err(Error::input(format!("cannot write {}: {STEP_MARK} {why}", path.display())))
}
