//! `teem run --agents`, `--links`, `--lattices` and `--tracks`

use std::path::{Path, PathBuf};

use super::arguments::{START_LINKS, parse_interval};
use super::destinations::Destinations;
use crate::error::{Error, Result};
use crate::export::Kind;
use crate::files::{Format, is_numbered, numbered};
use crate::scenario::Scenario;
use crate::simulation::{MAX_TRACKS, Simulation, check_picture};
use crate::units::{grouped, parse_count};

#[derive(clap::Args)]
pub struct DataArguments {
    /// Write the last state, a row per live agent; may be repeated
    #[arg(long, value_name = "F.csv|F.parquet|F.npy")]
    agents: Vec<PathBuf>,
    /// Write the last links, a row for each with the ids of its source and target; may be repeated
    #[arg(long, value_name = "F.csv|F.parquet|F.npy")]
    links: Vec<PathBuf>,
    /// Write the last state of the lattices, or after a comma of that one; may be repeated
    #[arg(long, value_name = "F.csv|F.parquet|F.npy|F.png[,NAME]")]
    lattices: Vec<PathBuf>,
    /// Write chosen agents over time, with positions that run on across wrapped edges
    #[arg(long, value_name = "F.csv|F.parquet|F.npy")]
    tracks: Option<PathBuf>,
    /// The ids that it follows, such as 0-999,2500 [default: the 100 lowest that are alive]
    #[arg(long, value_name = "IDS", requires = "tracks", value_parser = parse_ids)]
    pub track_ids: Option<Ids>,
    /// Steps between its rows [default: as --every]
    #[arg(long, value_name = "N", requires = "tracks", value_parser = parse_interval)]
    pub track_every: Option<u64>,
}

#[derive(Clone)]
pub struct Ids(pub Vec<u64>);

fn parse_ids(text: &str) -> Result<Ids> {
    let mut ids = Vec::new();
    for part in text.split(',') {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last) = (parse_count(first)?, parse_count(last)?);
        if last < first || (last - first).saturating_add(ids.len() as u64) >= MAX_TRACKS {
            let most = grouped(MAX_TRACKS);
            return Err(Error::input(format!("give up to {most} ids, with each range rising")));
        }
        ids.extend(first..=last);
    }
    Ok(Ids(ids))
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// The lattice and the file of `last.png,grass`, or of a file alone.
fn named(argument: &Path) -> (Option<&str>, &Path) {
    match argument.to_str().and_then(|text| text.rsplit_once(',')) {
        Some((path, name)) if is_name(name) => (Some(name), Path::new(path)),
        _ => (None, argument),
    }
}

/// One letter more than `--lattice` must not cost the user's map.
fn check_is_no_map(path: &Path) -> Result<()> {
    match path.to_string_lossy().split_once('=') {
        Some((name, file)) if is_name(name) => Err(Error::input(format!(
            "--lattice {name}={file} reads a map, and --lattices {file},{name} writes one"
        ))),
        _ => Ok(()),
    }
}

impl DataArguments {
    /// Those that hold one state.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let lattices = self.lattices.iter().map(|argument| named(argument).1);
        self.agents.iter().chain(&self.links).map(PathBuf::as_path).chain(lattices)
    }

    /// Returns the path of the tracks. The agents may replace the input that has the role `start`.
    pub fn claim(
        &self,
        destinations: &mut Destinations,
        scenario: &Scenario,
        start: &str,
    ) -> Result<Option<PathBuf>> {
        // A file is written under the last rules, and one with `{step}` perhaps under each.
        let all = scenario.rules_until(destinations.last_step)?;
        let check = |path: &Path, flag: &str, check: &dyn Fn(&Scenario) -> Result<()>| {
            let skipped = if is_numbered(path) { 0 } else { all.len() - 1 };
            let place =
                if all.len() > 1 { format!("{flag}, with the events' rules") } else { flag.into() };
            all[skipped..].iter().try_for_each(check).map_err(|error| error.at(place))
        };
        for path in &self.agents {
            check(path, "--agents", &|rules| rules.blueprint()?.agents().check_present())?;
            destinations.state(path, Format::TABLE, Some(start))?;
        }
        for path in &self.links {
            check(path, "--links", &Scenario::check_has_links)?;
            destinations.state(path, Format::TABLE, Some(START_LINKS))?;
        }
        for (name, path) in self.lattices.iter().map(|argument| named(argument)) {
            check_is_no_map(path)?;
            check(path, "--lattices", &|rules| {
                let blueprint = rules.blueprint()?;
                let cells = blueprint.lattice_cells(name)?;
                if Kind::of(path) == Kind::Png { check_picture(&cells) } else { Ok(()) }
            })?;
            destinations.state(path, Format::LATTICE, None)?;
        }
        destinations.log(self.tracks.as_ref(), Format::TABLE)
    }

    /// Writes the files of this step whose paths are wanted. One that fails does not cost the others.
    pub fn export(&self, simulation: &mut Simulation, is_wanted: fn(&Path) -> bool) -> Result<()> {
        let (step, mut written) = (simulation.steps_begun(), Vec::new());
        if self.agents.iter().any(|path| is_wanted(path)) {
            let agents = simulation.agents()?;
            let paths = self.agents.iter().filter(|path| is_wanted(path));
            written.extend(paths.map(|path| agents.save(numbered(path, step))));
        }
        for path in self.links.iter().filter(|path| is_wanted(path)) {
            written.push(simulation.links().and_then(|links| links.save(numbered(path, step))));
        }
        for (name, path) in self.lattices.iter().map(|it| named(it)).filter(|it| is_wanted(it.1)) {
            written.push(simulation.lattice(name).and_then(|it| it.save(numbered(path, step))));
        }
        written.into_iter().collect()
    }
}
