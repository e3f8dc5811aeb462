//! The files in a sweep's `runs/`, each of which holds a batch of runs.
//!
//! A file has the length of its header in 8 bytes, the header as JSON, and then each run's series
//! and picture. Only the headers are kept in memory.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::store::{RUNS, hash};
use crate::error::{Error, Result};
use crate::lab::figures::{Names, present};
use crate::lab::series::{ObservedRun, Series};
use crate::lab::{Figures, Folder};

const ENDING: &str = ".batch";

#[derive(Serialize, Deserialize)]
struct Header {
    /// What decides the results, besides each run's values and seed.
    sweep: String,
    adapter: String,
    /// How many files its writer knew of, by which a later failure replaces an earlier one.
    earlier_files: usize,
    /// The lists of columns that its runs have.
    names: Vec<Vec<String>>,
    /// Each with its values and seed in words, and its results or its error.
    runs: Vec<(String, Result<Entry, String>)>,
    body_bytes: u64,
}

/// Its ranges count from the end of the header.
#[derive(Serialize, Deserialize)]
struct Entry {
    state_hash: u64,
    /// The places of the columns of its end and of its series.
    names: [usize; 2],
    end: Vec<Option<f64>>,
    /// The steps and then the rows, in 8 bytes for each number.
    series: Range<u64>,
    picture: Option<Result<Range<u64>, String>>,
}

/// What is known of a run.
pub struct Record {
    pub adapter: Arc<str>,
    pub ending: Result<Finished, String>,
    earlier_files: usize,
}

pub struct Finished {
    pub state_hash: u64,
    pub end: Figures,
    file: Arc<str>,
    series: (Arc<Names>, Range<u64>),
    picture: Option<Result<Range<u64>, String>>,
}

impl Record {
    pub fn has_picture(&self) -> bool {
        self.ending.as_ref().is_ok_and(|run| matches!(run.picture, Some(Ok(_))))
    }

    /// Of two records of one run, the greater counts.
    fn worth(&self) -> impl Ord + use<> {
        (self.ending.is_ok(), self.has_picture(), self.earlier_files)
    }
}

impl Finished {
    pub fn series(&self, folder: &dyn Folder) -> Result<Series> {
        let (names, range) = self.series.clone();
        let bytes = folder.read_part(&self.file, range)?;
        let (words, _) = bytes.as_chunks();
        let (steps, values) = words.split_at(words.len() / (1 + names.iter().len()));
        let steps = steps.iter().map(|word| u64::from_le_bytes(*word)).collect();
        Ok(Series { names, steps, values: values.iter().map(|w| f64::from_le_bytes(*w)).collect() })
    }

    pub fn picture_error(&self) -> Option<&String> {
        self.picture.as_ref()?.as_ref().err()
    }

    /// A PNG file.
    pub fn picture(&self, folder: &dyn Folder) -> Result<Vec<u8>> {
        let range = self.picture.clone().unwrap_or(Err("it was not drawn".to_owned()));
        folder.read_part(&self.file, range.map_err(Error::Failed)?)
    }
}

/// The runs in a folder, as far as they have been read.
pub struct Records {
    sweep: String,
    files: HashSet<String>,
    names: HashMap<Vec<String>, Arc<Names>>,
    by_run: HashMap<String, Record>,
}

impl Records {
    pub fn new(sweep: String) -> Self {
        let (files, names, by_run) = Default::default();
        Self { sweep, files, names, by_run }
    }

    pub fn get(&self, run: &str) -> Option<&Record> {
        self.by_run.get(run)
    }

    /// Reads the files that have come since. The runs of a damaged one are still to do.
    pub fn refresh(&mut self, folder: &dyn Folder) -> Result<()> {
        let mut files = folder.list(RUNS)?;
        files.retain(|(name, _)| name.ends_with(ENDING) && !self.files.contains(name));
        files.sort();
        for (name, length) in files {
            if let Some((header, body)) = read_header(folder, &name, length) {
                self.take_in(name, header, body);
            }
        }
        Ok(())
    }

    /// `body` is where the header ends.
    fn take_in(&mut self, name: String, header: Header, body: u64) {
        let Header { sweep, adapter, earlier_files, names, runs, body_bytes } = header;
        let (file, adapter): (Arc<str>, Arc<str>) = (name.as_str().into(), adapter.into());
        self.files.insert(name);
        if sweep != self.sweep {
            return;
        }
        let shared = |list| self.names.entry(list).or_insert_with_key(|l| Names::new(l)).clone();
        let names: Vec<_> = names.into_iter().map(shared).collect();
        let in_file = |Range { start, end }| {
            (start <= end && end <= body_bytes).then(|| body + start..body + end)
        };
        let finished = |entry: Entry| {
            let values = entry.end.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect();
            let picture = match entry.picture {
                Some(Ok(range)) => Some(Ok(in_file(range)?)),
                other => other,
            };
            Some(Finished {
                state_hash: entry.state_hash,
                end: Figures { names: names.get(entry.names[0])?.clone(), values },
                file: file.clone(),
                series: (names.get(entry.names[1])?.clone(), in_file(entry.series)?),
                picture,
            })
        };
        for (run, ending) in runs {
            let Some(ending) = ending.map(finished).transpose() else { continue };
            let record = Record { adapter: adapter.clone(), ending, earlier_files };
            if self.get(&run).is_none_or(|known| known.worth() < record.worth()) {
                self.by_run.insert(run, record);
            }
        }
    }

    /// Files these runs together.
    pub fn write(
        &mut self,
        folder: &dyn Folder,
        adapter: String,
        runs: &[(String, Result<ObservedRun>)],
    ) -> Result<()> {
        let (mut lists, mut body_bytes) = (Vec::<Arc<Names>>::new(), 0);
        let mut place_of = |names: &Arc<Names>| {
            lists.iter().position(|known| Arc::ptr_eq(known, names)).unwrap_or_else(|| {
                lists.push(names.clone());
                lists.len() - 1
            })
        };
        let mut room_for = |bytes: usize| {
            body_bytes += bytes as u64;
            body_bytes - bytes as u64..body_bytes
        };
        let mut entry = |ObservedRun { series, end, state_hash, picture }: &ObservedRun| Entry {
            state_hash: *state_hash,
            names: [place_of(&end.names), place_of(&series.names)],
            end: end.values.iter().copied().map(present).collect(),
            series: room_for(8 * (series.steps.len() + series.values.len())),
            picture: picture.clone().map(|png| png.map(|png| room_for(png.len()))),
        };
        let entries = runs.iter().map(|(run, ending)| {
            (run.clone(), ending.as_ref().map(&mut entry).map_err(Error::to_string))
        });
        let header = Header {
            sweep: self.sweep.clone(),
            adapter,
            earlier_files: self.files.len(),
            runs: entries.collect(),
            names: lists.iter().map(|list| list.iter().map(str::to_owned).collect()).collect(),
            body_bytes,
        };
        let json = serde_json::to_vec(&header).map_err(|cause| Error::failed(cause.to_string()))?;
        // Named after what it holds, so that the files of any shards can be copied together.
        let name = format!("{RUNS}/{:016x}{ENDING}", hash(0, &json));
        folder.write(&name, &mut |out| {
            out.write_all(&(json.len() as u64).to_le_bytes())?;
            out.write_all(&json)?;
            for ObservedRun { series, picture, .. } in runs.iter().flat_map(|(_, ending)| ending) {
                let steps = series.steps.iter().map(|step| step.to_le_bytes());
                let values = series.values.iter().map(|value| value.to_le_bytes());
                out.write_all(steps.chain(values).collect::<Vec<_>>().as_flattened())?;
                picture.iter().flatten().try_for_each(|png| out.write_all(png))?;
            }
            Ok(())
        })?;
        self.take_in(name, header, 8 + json.len() as u64);
        Ok(())
    }
}

/// With where it ends. `None` unless the file is whole.
fn read_header(folder: &dyn Folder, name: &str, length: u64) -> Option<(Header, u64)> {
    let header_bytes = u64::from_le_bytes(folder.read_part(name, 0..8).ok()?.try_into().ok()?);
    let body = header_bytes.checked_add(8).filter(|body| *body <= length)?;
    let header: Header = serde_json::from_slice(&folder.read_part(name, 8..body).ok()?).ok()?;
    (header.body_bytes == length - body).then_some((header, body))
}
