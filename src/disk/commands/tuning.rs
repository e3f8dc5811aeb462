//! The file that remembers what `teem bench --tune` has found for this user.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::files;
use crate::gpu::{Adapter, GpuOptions, Tuning};

fn path() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("teem").join("tuning.json"))
}

/// The file only saves time, so one that cannot be read counts as empty.
fn remembered() -> BTreeMap<String, Tuning> {
    let bytes = path().and_then(|file| std::fs::read(file).ok());
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

impl GpuOptions {
    pub(crate) fn as_tuned() -> Self {
        Self { tunings: remembered(), ..Self::default() }
    }
}

impl Tuning {
    /// Returns where.
    pub fn remember(self, adapter: &Adapter) -> Result<PathBuf> {
        let file = path()
            .ok_or_else(|| Error::input("there is no home folder to remember the tuning in"))?;
        let mut all = remembered();
        all.insert(Self::key(adapter), self);
        file.parent().iter().try_for_each(std::fs::create_dir_all).map_err(Error::file(&file))?;
        files::write_whole(&file, |out| Ok(serde_json::to_writer_pretty(out, &all)?))?;
        Ok(file)
    }
}
