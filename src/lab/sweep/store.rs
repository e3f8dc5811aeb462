//! A sweep's folder, which many processes may share.
//!
//! No result depends on a lock or on appending, as neither is safe on a network file system. Each
//! batch of runs is one file, which is renamed into place when it is complete.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::records::Records;
use crate::engine::hash::threefry;
use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::lab::Folder;
use crate::scenario::Scenario;
use crate::simulation::Source;

pub const TABLE: &str = "runs.csv";
pub const SERIES: &str = "series.csv";
pub const REPORT: &str = "report.html";
const MANIFEST: &str = "sweep.json";
pub const RUNS: &str = "runs";

/// What all the runs in a folder have in common.
#[derive(Serialize, Deserialize)]
struct Manifest {
    version: String,
    /// Of the settings and, for a snapshot, the state.
    start_hash: String,
    steps: u64,
    seed: u64,
    /// For `--population auto` to repeat. It is in the hash too.
    population: Option<u64>,
}

/// That of the sweep in a folder, if it was given one.
pub fn population_in(folder: &dyn Folder) -> Option<u64> {
    serde_json::from_slice::<Manifest>(&folder.read(MANIFEST).ok()?).ok()?.population
}

pub struct Store {
    pub folder: Box<dyn Folder>,
    pub records: Records,
    seed: u64,
}

pub fn hash(from: u64, bytes: &[u8]) -> u64 {
    bytes.chunks(8).fold(from ^ bytes.len() as u64, |hash, chunk| {
        let word = chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        threefry(hash, word) ^ hash
    })
}

/// One that cannot be read fails each run, which says why.
pub fn hash_of_file(from: u64, name: &Path, inputs: &Inputs) -> u64 {
    let mut bytes = Vec::new();
    let file = inputs.length(name).and_then(|_| inputs.open(name).ok());
    file.and_then(|mut file| file.read_to_end(&mut bytes).ok()).map_or(from, |_| hash(from, &bytes))
}

fn start_hash(source: &Source) -> String {
    let scenario: &Scenario = source.scenario();
    let settings = (scenario.world(), scenario.scale.population, scenario.nested_values());
    let mut sum = hash(0, serde_json::json!(settings).to_string().as_bytes());
    if let Some(file) = scenario.model.users_file() {
        sum = hash(sum, file.text().as_bytes());
    }
    sum = scenario.lattices.lines().iter().fold(sum, |sum, line| hash(sum, line.as_bytes()));
    for event in scenario.events.coming() {
        sum = hash(sum, event.to_toml().as_bytes());
    }
    if matches!(source, Source::Fresh(_)) {
        let files = scenario.files().chain(scenario.start_from.as_deref());
        let files = files.chain(scenario.start_links.as_deref());
        sum = files.fold(sum, |sum, name| hash_of_file(sum, name, &scenario.inputs));
    }
    if let Source::Saved(snapshot) = source {
        sum = scenario.map_files().fold(sum, |sum, map| hash_of_file(sum, map, &scenario.inputs));
        let columns = snapshot.populations.iter().flat_map(|population| &population.columns);
        sum =
            columns.fold(sum ^ snapshot.step, |sum, words| hash(sum, bytemuck::cast_slice(words)));
    }
    format!("{sum:016x}")
}

impl Store {
    /// Starts a sweep in `folder`, or joins the one that is there.
    pub fn open(folder: Box<dyn Folder>, source: &Source, steps: u64) -> Result<Self> {
        let given_seed = source.scenario().seed;
        let wanted = Manifest {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            start_hash: start_hash(source),
            steps,
            seed: given_seed.unwrap_or_else(crate::engine::random::fresh_seed),
            population: source.scenario().scale.population,
        };
        folder.write_first(MANIFEST, &format!("{:#}\n", serde_json::json!(wanted)))?;
        let found: Manifest = serde_json::from_slice(&folder.read(MANIFEST)?).map_err(|error| {
            let path = folder.name().join(MANIFEST);
            Error::input(format!("{} does not describe a sweep: {error}", path.display()))
        })?;
        let difference = if found.version != wanted.version {
            format!("from teem {}", found.version)
        } else if found.start_hash != wanted.start_hash {
            "of another scenario".to_owned()
        } else if found.steps != steps {
            format!("with --steps {}", found.steps)
        } else if given_seed.is_some_and(|seed| seed != found.seed) {
            format!("with --seed {}", found.seed)
        } else {
            let Manifest { version, start_hash, seed, .. } = found;
            let mut records = Records::new(format!("{version} {start_hash} {steps}"));
            records.refresh(&*folder)?;
            return Ok(Self { folder, records, seed });
        };
        Err(Error::input(format!(
            "{} holds a sweep {difference}; repeat its command, or choose another --out",
            folder.name().display()
        )))
    }

    /// The first seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}
