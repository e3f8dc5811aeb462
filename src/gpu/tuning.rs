//! The choices that differ between GPUs and change no result, and the file that remembers them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Adapter;
use crate::error::{Error, Result};
use crate::files;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    pub workgroup_size: u32,
    /// The most. Fewer go into a submit that would take too long.
    pub steps_per_submit: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { workgroup_size: 128, steps_per_submit: Self::MAX_STEPS_PER_SUBMIT }
    }
}

fn key(adapter: &Adapter) -> String {
    format!("{} ({})", adapter.name, adapter.backend)
}

/// The file only saves time, so one that cannot be read counts as empty.
fn remembered(file: &Path) -> BTreeMap<String, Tuning> {
    std::fs::read(file)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default()
}

impl Tuning {
    pub const WORKGROUP_SIZES: [u32; 4] = [32, 64, 128, 256];
    pub const MAX_STEPS_PER_SUBMIT: u32 = 64;

    pub fn check(self) -> Result<Self> {
        if !Self::WORKGROUP_SIZES.contains(&self.workgroup_size) {
            let size = self.workgroup_size;
            return Err(Error::input(format!(
                "a workgroup size of {size} is not valid; it must be 32, 64, 128 or 256"
            )));
        }
        if !(1..=Self::MAX_STEPS_PER_SUBMIT).contains(&self.steps_per_submit) {
            let (steps, most) = (self.steps_per_submit, Self::MAX_STEPS_PER_SUBMIT);
            return Err(Error::input(format!(
                "{steps} steps per submit is not valid; it must be 1 to {most}"
            )));
        }
        Ok(self)
    }

    pub(super) fn recall(file: &Path, adapter: &Adapter) -> Option<Self> {
        remembered(file).get(&key(adapter))?.check().ok()
    }

    pub fn remember(self, file: &Path, adapter: &Adapter) -> Result<()> {
        let mut all = remembered(file);
        all.insert(key(adapter), self);
        file.parent().iter().try_for_each(std::fs::create_dir_all).map_err(Error::file(file))?;
        files::write_whole(file, |out| Ok(serde_json::to_writer_pretty(out, &all)?))
    }
}
