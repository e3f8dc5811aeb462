//! The user's own part of the browser of worlds: the files that were last opened or saved.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::store::{self, Store};

const RECENT: &str = "recent";
const MAX_RECENT: usize = 24;

/// What a card of the browser opens.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Preset(&'static str),
    File(PathBuf),
    /// By its name in the store.
    Draft(String),
    /// The commented world that `teem new` writes.
    Starter,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recent {
    pub path: PathBuf,
    pub description: String,
    pub used: u64,
}

/// Newest first, each with its name in the store.
pub fn recent(store: &Store) -> Vec<(String, Recent)> {
    let mut all = store.records::<Recent>(RECENT);
    all.sort_by_key(|(_, file)| std::cmp::Reverse(file.used));
    all
}

fn whole_name(path: &Path) -> (PathBuf, String) {
    let path = crate::files::absolute(path);
    let name = store::name_for(RECENT, &path.to_string_lossy());
    (path, name)
}

/// Returns the file's name in the store.
pub fn note(store: &mut Store, path: &Path, description: &str) -> String {
    let (path, name) = whole_name(path);
    let description = description.to_owned();
    store.put_record(&name, &Recent { path, description, used: store::now() });
    recent(store).iter().skip(MAX_RECENT).for_each(|(old, _)| store.remove_record(old));
    name
}

pub fn forget(store: &mut Store, path: &Path) {
    store.remove_record(&whole_name(path).1);
}
