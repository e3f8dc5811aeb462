//! What the window keeps from one day to the next: small entries of bytes, each under a name such
//! as `shelf/1f.json`.
//!
//! All are held in memory, and a change is written behind the frames. Only this file knows that an
//! entry is a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::files;
use crate::inputs::Inputs;
use crate::job::Job;

const MAX_ENTRY_BYTES: u64 = 16_000_000;
const RECORD: &str = ".json";

#[derive(Default)]
pub struct Store {
    /// With none, nothing outlasts the window.
    folder: Option<PathBuf>,
    entries: BTreeMap<String, Arc<[u8]>>,
    /// The changes that have yet to be written. One without bytes is a removal.
    unwritten: BTreeMap<String, Option<Arc<[u8]>>>,
    /// One at a time, so that an old entry never overwrites a new one.
    writing: Option<Job<()>>,
}

/// An entry's name from any text, such as a path.
pub fn name_for(group: &str, key: &str) -> String {
    let hash = key.bytes().map(u64::from).fold(0, crate::engine::hash::threefry);
    format!("{group}/{hash:016x}")
}

/// Milliseconds since 1970, by which records are put in order.
pub fn now() -> u64 {
    web_time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64)
}

fn read(folder: &Path) -> BTreeMap<String, Arc<[u8]>> {
    let listed = |path: &Path| files::list(path).into_iter().flatten().map(|(path, _)| path);
    let paths = listed(folder).flat_map(|path| listed(&path).chain([path]));
    let entry = |path: PathBuf| {
        let parts = path.strip_prefix(folder).ok()?.iter().map(|part| part.to_str());
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        files::length(&path).filter(|_| !parts.iter().any(|part| part.starts_with('.')))?;
        Some((parts.join("/"), Inputs::Disk.bytes(&path, MAX_ENTRY_BYTES).ok()?.into()))
    };
    paths.filter_map(entry).collect()
}

async fn write(path: &Path, bytes: Option<&[u8]>) -> Result<()> {
    if let Some(bytes) = bytes {
        files::create_folder(path.parent().unwrap_or(path))?;
        files::write_whole(path, |out| out.write_all(bytes))?;
    } else {
        files::remove(path)?;
    }
    files::settle(path).await
}

impl Store {
    pub fn open(folder: Option<PathBuf>) -> Self {
        let entries = folder.as_deref().map(read).unwrap_or_default();
        Self { folder, entries, ..Self::default() }
    }

    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.entries.get(name).map(|bytes| &**bytes)
    }

    /// With no `bytes`, it is removed.
    pub fn put(&mut self, name: &str, bytes: Option<Arc<[u8]>>) {
        let old = match bytes.clone() {
            Some(bytes) => self.entries.insert(name.to_owned(), bytes),
            None => self.entries.remove(name),
        };
        if old != bytes {
            self.unwritten.insert(name.to_owned(), bytes);
        }
    }

    /// One that is damaged counts as missing.
    pub fn record<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(self.bytes(&format!("{name}{RECORD}"))?).ok()
    }

    /// All of one group, each with its name.
    pub fn records<T: DeserializeOwned>(&self, group: &str) -> Vec<(String, T)> {
        let names = self.entries.keys().filter_map(|name| name.strip_suffix(RECORD));
        let names = names.filter(|name| name.split_once('/').is_some_and(|it| it.0 == group));
        names.filter_map(|name| Some((name.to_owned(), self.record(name)?))).collect()
    }

    pub fn put_record(&mut self, name: &str, record: &impl Serialize) {
        if let Ok(bytes) = serde_json::to_vec_pretty(record) {
            self.put(&format!("{name}{RECORD}"), Some(bytes.into()));
        }
    }

    /// The PNG file that goes with a record.
    pub fn picture(&self, name: &str) -> Option<&[u8]> {
        self.bytes(&format!("{name}.png"))
    }

    pub fn put_picture(&mut self, name: &str, png: Vec<u8>) {
        self.put(&format!("{name}.png"), Some(png.into()));
    }

    /// With its picture.
    pub fn remove_record(&mut self, name: &str) {
        [RECORD, ".png"].into_iter().for_each(|end| self.put(&format!("{name}{end}"), None));
    }

    /// Keeps the writing going. It fails once for each write that has.
    pub fn poll(&mut self) -> Result<()> {
        let written = self.writing.as_mut().map_or(Some(Ok(())), Job::poll);
        written.map_or(Ok(()), |written| {
            self.start_writing();
            written
        })
    }

    /// Waits until all is written.
    pub async fn finish(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        while self.writing.is_some() || !self.unwritten.is_empty() {
            if let Some(job) = &mut self.writing {
                outcome = outcome.and(job.finish().await.unwrap_or(Ok(())));
            }
            self.start_writing();
        }
        outcome
    }

    fn start_writing(&mut self) {
        let changes = std::mem::take(&mut self.unwritten);
        self.writing = self.folder.clone().filter(|_| !changes.is_empty()).map(|folder| {
            Job::start(async move |_| {
                let mut outcome = Ok(());
                for (name, bytes) in changes {
                    outcome = outcome.and(write(&folder.join(name), bytes.as_deref()).await);
                }
                outcome
            })
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Wait;

    #[test]
    fn the_last_change_lasts_and_a_damaged_record_is_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(Some(folder.path().join("kept")));
        for number in 0..20 {
            ["a/one", "a/two"].into_iter().for_each(|name| store.put_record(name, &number));
            store.poll().unwrap();
        }
        store.remove_record("a/two");
        store.put("a/three.json", Some(b"{".as_slice().into()));
        store.finish().wait().unwrap();
        let again = Store::open(Some(folder.path().join("kept")));
        assert_eq!(again.records::<u32>("a"), [("a/one".to_owned(), 19)]);
    }
}
