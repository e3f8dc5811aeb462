//! The `.teem` format, which docs/files.md describes. It stores each field by name, so the layout
//! on the GPU is free to change.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use lz4_flex::frame::{BlockSize, FrameDecoder, FrameEncoder, FrameInfo};
use serde::{Deserialize, Serialize};

use super::History;
use super::ceiling::MAX_AGENTS;
use super::snapshot::{Laps, LogEnd, OpenFamily, SavedPopulation, Snapshot};
use super::snapshot_tree::{self, TreeHeader, little_endian};
use super::tracking::MAX_TRACKS;
use crate::engine::ancestry::Tree;
use crate::engine::links::{LINKS, MAX_LINKS};
use crate::engine::{Counts, Population, Scalar, ScalarKind, Totals};
use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::scenario::Scenario;
use crate::worlds::file::WorldFile;
use crate::worlds::{Blueprint, Room};

const MAGIC: &[u8; 8] = b"TEEMSNAP";
const END: &[u8; 8] = b"TEEM.END";
const VERSION: u32 = 3;
/// Room for the events of the largest scenario file, and for the graphs.
const MAX_HEADER_BYTES: u32 = 256 << 20;
/// Far beyond any run, and low enough that no counter can overflow afterwards.
const LARGEST_COUNTER: u64 = 1 << 63;

#[derive(Serialize, Deserialize)]
struct Header {
    written_by: String,
    /// In full, so that a later change to a preset or a world file cannot change a saved run.
    scenario: String,
    start_rows: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    world_seed: Option<u64>,
    /// See [`Room`]. Before version 3 the room was always fixed.
    #[serde(default)]
    grid_crowd: u32,
    #[serde(default)]
    room_grows: bool,
    step: u64,
    /// Whether the rules have ended the run in that step.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    stopped: bool,
    populations: Vec<PopulationHeader>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census_row: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    log_ends: BTreeMap<String, LogEnd>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    open_families: BTreeSet<OpenFamily>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tracks: Vec<Laps>,
    #[serde(default)]
    graphs: History,
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<TreeHeader>,
}

#[derive(Serialize, Deserialize)]
struct PopulationHeader {
    name: String,
    live: u32,
    next_id: u64,
    owed: u32,
    totals: BTreeMap<String, u64>,
    /// Each field's name and type, in the order of the arrays that follow.
    fields: Vec<(String, String)>,
}

fn type_and_bytes(scalar: &Scalar) -> (&'static str, usize) {
    match scalar.kind {
        ScalarKind::Float(_) => ("f32", 4),
        ScalarKind::Count | ScalarKind::Label(_) => ("u32", 4),
        ScalarKind::Integer => ("i32", 4),
        ScalarKind::Id => ("u64", 8),
    }
}

/// Each total with its name. Only the agents die of the world's causes.
fn named_totals<'a>(
    totals: &'a mut Totals,
    blueprint: &Blueprint,
    index: usize,
) -> Vec<(String, &'a mut u64)> {
    let causes = if index == 0 { &blueprint.causes[..] } else { &["removed".to_owned()] };
    let counts = [
        ("births", &mut totals.births),
        ("refused_births", &mut totals.refused_births),
        ("sampled_agents", &mut totals.sampled_agents),
        ("candidates", &mut totals.candidates),
        ("agent_steps", &mut totals.agent_steps),
    ];
    let deaths = causes.iter().map(|cause| format!("deaths_{cause}")).zip(&mut totals.deaths);
    counts.into_iter().map(|(name, total)| (name.to_owned(), total)).chain(deaths).collect()
}

/// Whether a file is meant as a snapshot, by its name or its first bytes.
pub fn is_meant(name: &Path, inputs: &Inputs) -> bool {
    let begins_so = || {
        let start = inputs.open(name).and_then(|mut file| take(&mut file, MAGIC.len()));
        start.is_ok_and(|start| start == MAGIC)
    };
    name.extension().is_some_and(|end| end.eq_ignore_ascii_case("teem"))
        || (inputs.length(name).is_some() && begins_so())
}

impl Snapshot {
    /// From the contents of a `.teem` file. It checks the checksums and every value.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read(bytes)
    }

    /// The contents of a `.teem` file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).map_err(|cause| Error::failed(cause.to_string()))?;
        Ok(bytes)
    }

    pub(crate) fn read(name: &Path, inputs: &Inputs) -> Result<Self> {
        let mut snapshot = inputs.open(name).and_then(read).map_err(|e| e.at(name.display()))?;
        snapshot.scenario.inputs = inputs.clone();
        Ok(snapshot)
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write(self, &self.scenario.blueprint().map_err(io::Error::other)?, out)
    }
}

fn write(snapshot: &Snapshot, blueprint: &Blueprint, out: &mut dyn Write) -> io::Result<()> {
    let populations = || blueprint.populations.iter().zip(&snapshot.populations);
    let describe =
        |(index, (population, saved)): (usize, (&Population, &SavedPopulation))| PopulationHeader {
            name: population.name.clone(),
            live: saved.counts.live,
            next_id: saved.counts.next_id,
            owed: saved.counts.owed,
            totals: named_totals(&mut { saved.totals }, blueprint, index)
                .into_iter()
                .map(|(name, n)| (name, *n))
                .collect(),
            fields: population
                .scalars()
                .map(|(_, s)| (s.name.clone(), type_and_bytes(s).0.into()))
                .collect(),
        };
    let header = serde_json::to_vec(&Header {
        written_by: concat!("teem ", env!("CARGO_PKG_VERSION")).to_owned(),
        scenario: snapshot.scenario.with_maps_within().to_whole_toml(),
        start_rows: snapshot.scenario.scale.start_rows,
        world_seed: snapshot.scenario.world_seed,
        grid_crowd: snapshot.scenario.room.crowd,
        room_grows: !snapshot.scenario.room.is_fixed,
        step: snapshot.step,
        stopped: snapshot.populations[0].totals.has_stopped(),
        populations: populations().enumerate().map(describe).collect(),
        census_row: snapshot.census_row.clone(),
        log_ends: snapshot.log_ends.clone(),
        open_families: snapshot.open_families.clone(),
        tracks: snapshot.tracks.clone(),
        graphs: (*snapshot.history).clone(),
        tree: snapshot.tree.as_deref().map(snapshot_tree::header),
    })?;
    if header.len() > MAX_HEADER_BYTES as usize {
        return Err(io::Error::other("the events still to come are too many for a snapshot"));
    }

    out.write_all(MAGIC)?;
    out.write_all(&VERSION.to_le_bytes())?;
    let framing =
        FrameInfo::new().block_size(BlockSize::Max1MB).block_checksums(true).content_checksum(true);
    let mut body = FrameEncoder::with_frame_info(framing, out);
    body.write_all(&(header.len() as u32).to_le_bytes())?;
    body.write_all(&header)?;
    let mut array = Vec::new();
    for (population, saved) in populations() {
        for (column, scalar) in population.scalars() {
            let (_, bytes) = type_and_bytes(scalar);
            array.clear();
            for element in
                saved.columns[column].chunks_exact(population.columns[column].stride() as usize)
            {
                array.extend_from_slice(&scalar.get(element).to_le_bytes()[..bytes]);
            }
            body.write_all(&array)?;
        }
    }
    snapshot.tree.iter().try_for_each(|tree| snapshot_tree::write(tree, &mut body))?;
    body.finish()?.write_all(END)
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::input(format!("the snapshot is damaged: {why}"))
}

/// Memory grows only as bytes arrive, so a false length costs nothing.
fn take(from: &mut impl Read, bytes: usize) -> Result<Vec<u8>> {
    let mut taken = Vec::new();
    match from.take(bytes as u64).read_to_end(&mut taken) {
        Ok(count) if count == bytes => Ok(taken),
        Err(cause) if cause.kind() != ErrorKind::UnexpectedEof => {
            Err(damaged(format_args!("its data fails a check ({cause})")))
        }
        _ => Err(Error::input("the snapshot is truncated: the file ends too early")),
    }
}

pub fn read(mut file: impl Read) -> Result<Snapshot> {
    for &expected in MAGIC {
        if take(&mut file, 1)? != [expected] {
            return Err(Error::input("this is not a teem snapshot"));
        }
    }
    let version = little_endian(&take(&mut file, 4)?);
    match version {
        0 => return Err(damaged("it has no format version")),
        _ if version > VERSION.into() => {
            return Err(Error::input(format!(
                "the snapshot is newer than this teem: its format is version {version}, and this teem reads up to version {VERSION}"
            )));
        }
        _ => {}
    }
    let mut body = FrameDecoder::new(file);
    let snapshot = read_body(&mut body, version)?;
    // Reading on to the frame's end is what checks the checksum of the whole.
    match body.read(&mut [0]) {
        Ok(1) => return Err(damaged("it holds more than its header lists")),
        Err(cause) if cause.kind() != ErrorKind::UnexpectedEof => return Err(damaged(cause)),
        _ => {}
    }
    if take(&mut body.into_inner(), END.len())? != END {
        return Err(damaged("its end mark is wrong"));
    }
    Ok(snapshot)
}

/// The scenario of a snapshot of version 2, if a world's text in it must change to keep its meaning.
fn with_migrated_rules(scenario: &str) -> Option<String> {
    fn migrate(table: &mut toml::Table) {
        if let Some(toml::Value::String(text)) = table.get_mut("world_source") {
            *text = WorldFile::migrated(text);
        }
        let events = table.get_mut("events").and_then(toml::Value::as_array_mut);
        events.into_iter().flatten().filter_map(toml::Value::as_table_mut).for_each(migrate);
    }
    let stored: toml::Table = scenario.parse().ok()?;
    let mut migrated = stored.clone();
    migrate(&mut migrated);
    (migrated != stored).then(|| migrated.to_string())
}

/// Reads what lies inside the compressed frame.
pub(super) fn read_body(body: &mut impl Read, version: u64) -> Result<Snapshot> {
    let header_bytes = little_endian(&take(body, 4)?);
    if header_bytes > MAX_HEADER_BYTES.into() {
        return Err(damaged("its header is too long"));
    }
    let header: Header =
        serde_json::from_slice(&take(body, header_bytes as usize)?).map_err(damaged)?;
    let migrated = (version == 2).then(|| with_migrated_rules(&header.scenario)).flatten();
    let scenario = Scenario::from_toml_in(
        migrated.as_ref().unwrap_or(&header.scenario),
        None,
        &Inputs::none(),
    );
    let mut scenario = scenario.map_err(|error| error.at("its scenario"))?;
    // A snapshot is whole without other files, and only a restart reads any.
    scenario.inputs = Inputs::default();
    (scenario.scale.start_rows, scenario.world_seed) = (header.start_rows, header.world_seed);
    let slots = header.populations.first().map_or(0, |agents| agents.live);
    let links =
        header.populations.iter().skip(1).find(|it| it.name == LINKS).map_or(0, |it| it.live);
    if u64::from(slots.max(header.grid_crowd)) > MAX_AGENTS || links > MAX_LINKS {
        return Err(damaged("it has more than its world holds"));
    }
    let (crowd, is_fixed) = (header.grid_crowd, !header.room_grows);
    scenario.room = Room { slots, links, crowd, is_fixed, ..scenario.room };
    let blueprint = scenario.blueprint().map_err(damaged)?;
    let names = header.populations.iter().map(|saved| saved.name.as_str());
    if !names.eq(blueprint.populations.iter().map(|population| &population.name)) {
        return Err(damaged("its populations are not those of its world"));
    }
    if scenario.seed.is_none() || header.step >= LARGEST_COUNTER {
        return Err(damaged("its seed or step is not valid"));
    }
    let saved = header.populations.iter().enumerate();
    let populations = saved.map(|(index, saved)| read_population(body, saved, &blueprint, index));
    let mut populations: Vec<_> = populations.collect::<Result<_>>()?;
    populations[0].totals.set_stopped(header.stopped);
    for (links, saved) in blueprint.links().ok().into_iter().zip(populations.last()) {
        if let Some((row, _)) = links.first_bad_link(&saved.columns[0], slots) {
            return Err(damaged(format_args!("link {row} cannot be among these agents")));
        }
    }
    let Header { step, census_row, log_ends, open_families, tracks, graphs, tree, .. } = header;
    let most_tracks = if blueprint.agents().is_absent { 0 } else { MAX_TRACKS };
    if tracks.len() as u64 > most_tracks || !tracks.is_sorted_by(|a, b| a.0 < b.0) {
        return Err(damaged("its tracks are out of order"));
    }
    let tree = tree.map(|tree| snapshot_tree::read(tree, |bytes| take(body, bytes))).transpose()?;
    let check = |tree: &Tree| tree.check(blueprint.agents(), &populations[0].columns, step);
    tree.iter().try_for_each(check).map_err(damaged)?;
    if !graphs.is_sound(step) {
        return Err(damaged("its graphs are out of order"));
    }
    let (tree, history) = (tree.map(Into::into), graphs.into());
    Ok(Snapshot {
        scenario,
        step,
        populations,
        tree,
        tracks,
        history,
        census_row,
        log_ends,
        open_families,
    })
}

fn read_population(
    body: &mut impl Read,
    header: &PopulationHeader,
    blueprint: &Blueprint,
    index: usize,
) -> Result<SavedPopulation> {
    let (population, live) = (&blueprint.populations[index], header.live as usize);
    let wrong = |why: &str| damaged(format_args!("{}: {why}", population.name));
    if header.live > population.capacity || header.next_id >= LARGEST_COUNTER {
        return Err(wrong("there are more than its world holds"));
    }
    if population.lattice_size.is_some() && header.live < population.capacity {
        return Err(wrong("some cells are missing"));
    }
    let mut totals = Totals::default();
    for (name, total) in named_totals(&mut totals, blueprint, index) {
        // A file may be older than a cause of death.
        let saved = header.totals.get(&name).or(name.starts_with("deaths_").then_some(&0));
        let saved = saved.filter(|total| **total < LARGEST_COUNTER);
        *total = *saved.ok_or_else(|| wrong(&format!("the total of {name} is missing")))?;
    }
    let mut columns = vec![Vec::new(); population.columns.len()];
    let mut missing: Vec<_> = population.scalars().collect();
    for (name, saved_type) in &header.fields {
        let found =
            missing.iter().position(|(_, s)| s.name == *name && type_and_bytes(s).0 == saved_type);
        let (column, scalar) =
            missing.swap_remove(found.ok_or_else(|| wrong("a field is not known"))?);
        let (stride, (_, bytes)) =
            (population.columns[column].stride() as usize, type_and_bytes(scalar));
        let array = take(body, live.saturating_mul(bytes))?;
        columns[column].resize(live.saturating_mul(stride), 0);
        for (element, value) in
            columns[column].chunks_exact_mut(stride).zip(array.chunks_exact(bytes))
        {
            let bits = little_endian(value);
            if !scalar.allows(bits) {
                return Err(wrong(&format!("a value of {name} is not {}", scalar.range())));
            }
            scalar.put(element, bits);
        }
    }
    for (column, scalar) in missing {
        if !scalar.is_derived {
            return Err(wrong(&format!("the field {} is missing", scalar.name)));
        }
        columns[column].resize(live * population.columns[column].stride() as usize, 0);
    }
    let counts = Counts {
        live: header.live,
        next_id: header.next_id,
        owed: header.owed,
        ..Counts::default()
    };
    Ok(SavedPopulation { counts, totals, columns })
}
