//! Checks a command's outputs before the work starts, and keeps other runs away from them.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::lock::{Access, Lock, in_use};
use super::numbering::check_filled;
use super::paths::{destination, folder_of, is_same_file, is_stdout, is_stream};
use crate::error::{Error, Result};

fn refusal(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot write {}: {why}", path.display()))
}

/// Fails unless each path can be written. It changes no file.
pub fn check_outputs<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    for path in paths.into_iter().filter(|path| !is_stream(path)) {
        if path.is_dir() || path.file_name().is_none() {
            return Err(refusal(path, "it is a folder"));
        }
        let end = destination(path);
        let folder = folder_of(&end);
        if !folder.is_dir() {
            return Err(refusal(path, format_args!("there is no folder {}", folder.display())));
        }
        tempfile::tempfile_in(folder).map_err(|cause| refusal(path, cause))?;
        if path.exists() {
            File::options().append(true).open(path).map_err(|cause| refusal(path, cause))?;
        }
    }
    Ok(())
}

/// The files of one command. Name the inputs first; the outputs are held until this is dropped.
#[derive(Default)]
pub struct Claims {
    /// Each with its role, such as "the scenario".
    inputs: Vec<(&'static str, PathBuf)>,
    outputs: Vec<PathBuf>,
    locks: Vec<Lock>,
    /// Whether `--json` has stdout.
    prints_json: bool,
}

impl Claims {
    pub fn new(prints_json: bool) -> Self {
        Self { prints_json, ..Self::default() }
    }

    /// A file that no output may replace.
    pub fn input(&mut self, role: &'static str, path: &Path) {
        let path = if path == "-" { Path::new("/dev/stdin") } else { path };
        if path.is_file() {
            self.inputs.push((role, path.to_owned()));
        }
    }

    pub fn output(&mut self, path: &Path) -> Result<()> {
        self.claim(path, None, Access::Exclusive)
    }

    /// An output that may replace the input of this role, being a later state of it.
    pub fn update(&mut self, path: &Path, role: &str) -> Result<()> {
        self.claim(path, Some(role), Access::Exclusive)
    }

    /// An output that others may write too, if they claim it in the same way.
    pub fn shared_output(&mut self, path: &Path) -> Result<()> {
        self.claim(path, None, Access::Shared)
    }

    /// A folder that this command fills alone, and that need not exist yet.
    pub fn folder(&mut self, path: &Path) -> Result<()> {
        check_filled(path)?;
        if self.outputs.iter().any(|other| is_same_file(other, path)) {
            return Err(refusal(path, "it is named for two outputs"));
        }
        self.locks.push(Lock::take(path, Access::Exclusive).ok_or_else(|| in_use(path))?);
        self.outputs.push(path.to_owned());
        Ok(())
    }

    /// The files that a name with `{step}` stands for.
    pub fn series(&mut self, path: &Path) -> Result<()> {
        self.locks.push(Lock::take(path, Access::Exclusive).ok_or_else(|| in_use(path))?);
        Ok(())
    }

    /// Takes the part of a folder's work that `name` stands for.
    pub fn work_in(&mut self, folder: &Path, name: &str) -> Result<()> {
        let lock = Lock::take(&folder.join(name), Access::Exclusive);
        self.locks.push(lock.ok_or_else(|| in_use(folder))?);
        Ok(())
    }

    /// Whether an output goes to stdout, which then must hold nothing else.
    pub fn takes_stdout(&self) -> bool {
        self.outputs.iter().any(|path| is_stdout(path))
    }

    /// Whether there are outputs, and all go to stdout.
    pub fn takes_only_stdout(&self) -> bool {
        self.takes_stdout() && self.outputs.iter().all(|path| is_stdout(path))
    }

    fn claim(&mut self, path: &Path, replaces: Option<&str>, access: Access) -> Result<()> {
        if path == "-" && (self.prints_json || self.takes_stdout()) {
            let rival = if self.prints_json { "--json" } else { "another output" };
            return Err(Error::input(format!(
                "- is stdout, which holds one document, and {rival} has it; name a file"
            )));
        }
        check_filled(path)?;
        if !is_stream(path) {
            check_outputs([path])?;
            let mut kept = self.inputs.iter().filter(|(role, _)| Some(*role) != replaces);
            if let Some((role, input)) = kept.find(|(_, input)| is_same_file(input, path)) {
                let why = format!("that would overwrite {role}, {}", input.display());
                return Err(refusal(path, why));
            }
            if self.outputs.iter().any(|other| !is_stream(other) && is_same_file(other, path)) {
                return Err(refusal(path, "it is named for two outputs"));
            }
            self.locks.push(Lock::take(path, access).ok_or_else(|| in_use(path))?);
        }
        self.outputs.push(path.to_owned());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_is_held_until_its_last_holder_lets_go() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("runs.csv");
        let [mut first, mut second] = [(); 2].map(|()| Claims::default());
        first.shared_output(&path).unwrap();
        second.shared_output(&path).unwrap();
        drop(first);
        assert!(Claims::default().output(&path).unwrap_err().to_string().contains("in use"));
        drop(second);
        Claims::default().output(&path).unwrap();
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
    }
}
