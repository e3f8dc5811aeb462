//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use glam::UVec2;

use super::output;
use crate::error::{Error, Result};
use crate::files::Claims;
use crate::gpu::{Gpu, GpuOptions};
use crate::maps::Map;
use crate::measure::fitting::Fitting;
use crate::platform::Wait;
use crate::render::Image;
use crate::scenario::{Override, Scenario, value_text};
use crate::simulation::Source;
use crate::units::{parse_bytes, parse_count, parse_number};

#[derive(Args)]
#[command(next_help_heading = "GPU")]
pub struct GpuArguments {
    /// The adapter to use: part of its name, or its index
    #[arg(long, global = true, value_name = "NAME|INDEX")]
    adapter: Option<String>,
    /// The graphics API to use: vulkan, metal or dx12
    #[arg(long, global = true)]
    backend: Option<String>,
    /// The most GPU memory to use, such as 512MB or 4GiB
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_bytes)]
    gpu_memory: Option<u64>,
    /// Threads per workgroup: 32, 64, 128 or 256 [default: as `teem bench --tune` found, or 128]
    #[arg(long, global = true, value_name = "N", hide_short_help = true)]
    workgroup_size: Option<u32>,
    /// The most steps in one submit, up to 64 [default: as `teem bench --tune` found, or 64]
    #[arg(long, global = true, value_name = "N", hide_short_help = true)]
    steps_per_submit: Option<u32>,
}

impl GpuArguments {
    pub fn options(&self) -> GpuOptions {
        GpuOptions {
            adapter: self.adapter.clone(),
            backend: self.backend.clone(),
            memory_bytes: self.gpu_memory,
            workgroup_size: self.workgroup_size,
            steps_per_submit: self.steps_per_submit,
            ..GpuOptions::as_tuned()
        }
    }

    /// Opens the GPU, and says which it is.
    pub fn open(&self) -> Result<Gpu> {
        let gpu = Gpu::new(&self.options())?;
        output::note(format_args!("adapter: {}", gpu.adapter()));
        Ok(gpu)
    }
}

#[derive(Args, Clone)]
pub struct ScenarioArguments {
    /// A preset (see `teem presets`), a .wgsl world file, a .toml scenario, a .teem snapshot, or
    /// a link in quotes
    #[arg(default_value = crate::worlds::WORLDS[0].name)]
    pub scenario: PathBuf,
    /// This many agents: 2500, 250k, 1M, 1e6, or auto for what this GPU shows at 60 frames a
    /// second. The world grows at constant density; below its base population it keeps its size,
    /// except in circles
    #[arg(long, value_name = "N", value_parser = parse_population, allow_negative_numbers = true)]
    population: Option<Population>,
    /// The seed; without it, one is drawn and printed
    #[arg(long, value_name = "S", value_parser = parse_count, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Change a parameter, with keys as in `teem show`; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// Fill a lattice from a PNG, TIFF, ESRI ASCII, CSV or .npy file; may be repeated. Options follow
    /// after commas: resample, nodata=V, black=V, white=V, or a legend such as #0000ff=water
    #[arg(long = "lattice", value_name = "NAME=FILE")]
    maps: Vec<String>,
    /// Take the links of step 0 from a file as --links, NetworkX, igraph or Gephi writes it
    #[arg(long, value_name = "F.csv")]
    start_links: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Population {
    Count(u64),
    Auto,
}

fn parse_population(text: &str) -> Result<Population> {
    if text.trim().eq_ignore_ascii_case("auto") {
        return Ok(Population::Auto);
    }
    parse_count(text).map(Population::Count)
}

/// The size of a picture, unless the user gives one.
pub const USUAL_SIZE: UVec2 = UVec2::new(1920, 1080);

/// The role of a SCENARIO that is a snapshot, which `--save` may replace.
pub const SNAPSHOT: &str = "the input snapshot";

/// The role of a file that `--links` may replace.
pub const START_LINKS: &str = "the input of --start-links";

impl ScenarioArguments {
    /// The start of a command's claims, in which the file that `source` came from is an input.
    pub fn claims(&self, source: &Source, prints_json: bool) -> Claims {
        let mut claims = Claims::new(prints_json);
        match source {
            Source::Saved(_) => claims.input(SNAPSHOT, &self.scenario),
            Source::Fresh(_) if Source::is_preset(&self.scenario) => {}
            Source::Fresh(_) => claims.input("the input scenario", &self.scenario),
        }
        source.scenario().world_path.iter().for_each(|path| claims.input("the world file", path));
        source
            .scenario()
            .files()
            .chain(source.scenario().start_from.as_deref())
            .chain(source.scenario().start_links.as_deref().filter(|_| self.start_links.is_none()))
            .for_each(|path| claims.input("a file that the scenario names", path));
        self.start_links.iter().for_each(|path| claims.input(START_LINKS, path));
        claims
    }

    /// With `auto`, it measures the GPU with pictures of `size`, and says what it chose.
    pub fn load(&self, gpu: &GpuArguments, size: UVec2) -> Result<Source> {
        let source = self.fitted(gpu, size)?.0.read()?;
        self.check_settings(&source, gpu).map(|()| source)
    }

    fn keys(&self) -> impl Iterator<Item = String> {
        let settings = self.settings.iter().filter_map(|setting| setting.split_once('='));
        settings.map(|(key, _)| key.trim().to_lowercase())
    }

    /// Fails if an event undoes one of the flags before it can act.
    pub fn check_settings(&self, source: &Source, gpu: &GpuArguments) -> Result<()> {
        let mut keys = self.keys().chain(self.seed.map(|_| "seed".to_owned()));
        keys.try_for_each(|key| source.check_value_acts(&key, || Gpu::new(&gpu.options())).wait())
    }

    /// A warning for each `--set` that an event replaces before step `until`.
    pub fn overridden(&self, scenario: &Scenario, until: u64) -> Vec<String> {
        let warning = |key: String| {
            let Override { step, value } = scenario.overrides(&key, until).into_iter().next()?;
            let [given, value] = [scenario.value_of(&key), value].map(|value| value_text(&value));
            Some(format!(
                "{key} is {given} only up to step {step}, where an event makes it {value}"
            ))
        };
        self.keys().filter_map(warning).collect()
    }

    /// The same arguments with this number in place of `auto`, if they have that.
    pub fn with_auto_as(&self, count: u64) -> Option<Self> {
        let population = Some(Population::Count(count));
        (self.population == Some(Population::Auto)).then(|| Self { population, ..self.clone() })
    }

    /// The same arguments with a number in place of `auto`, and that choice.
    pub fn fitted(&self, gpu: &GpuArguments, size: UVec2) -> Result<(Self, Option<Fitting>)> {
        if self.population != Some(Population::Auto) {
            return Ok((self.clone(), None));
        }
        let source = self.read()?;
        let fitting =
            Fitting::measure(&Gpu::new(&gpu.options())?, source.scenario(), size).wait()?;
        let count = fitting.population;
        output::note(format_args!("population: {fitting}; --population {count} repeats it"));
        Ok((Self { population: Some(Population::Count(count)), ..self.clone() }, Some(fitting)))
    }

    /// With `auto`, the population stays the scenario's own.
    pub fn read(&self) -> Result<Source> {
        let mut source = Source::open(&self.scenario)?;
        for setting in &self.settings {
            let (key, value) = setting.split_once('=').ok_or_else(|| {
                Error::input(format!("--set {setting} has no value; write --set key=value"))
            })?;
            source.set(key.trim(), value)?;
        }
        if matches!(source, Source::Saved(_)) && self.population.is_some() {
            return Err(Error::input(
                "a snapshot holds its own population, so it takes no --population",
            ));
        }
        self.seed.iter().try_for_each(|seed| source.set("seed", seed))?;
        if let Some(Population::Count(count)) = self.population {
            source.set("population", count)?;
        }
        for argument in &self.maps {
            let (name, map) = parse_map(argument)?;
            source.set_lattice(name, &map)?;
        }
        if let Some(path) = &self.start_links {
            source.set_start_links(path).map_err(|error| error.at("--start-links"))?;
        }
        // The lattice's size follows the population.
        if self.population != Some(Population::Auto) {
            source.check_maps()?;
        }
        Ok(source)
    }
}

/// Reads `wall=plan.png,resample`, and that file.
fn parse_map(argument: &str) -> Result<(&str, Map)> {
    let (name, rest) = argument.split_once('=').ok_or_else(|| {
        Error::input(format!("--lattice {argument} names no lattice; write --lattice NAME=FILE"))
    })?;
    let mut path = rest;
    // A file's own name may hold commas.
    while let Some((before, last)) = path.rsplit_once(',')
        && !Path::new(path).exists()
        && (last.contains('=') || !last.contains(['.', '/']))
    {
        path = before;
    }
    let mut map = Map::from_file(path)?;
    for option in rest[path.len()..].split(',').skip(1) {
        let (key, value) = option.split_once('=').unwrap_or((option, "true"));
        map.set(key, value).map_err(|error| error.at("--lattice"))?;
    }
    Ok((name, map))
}

/// Reads `1920x1080`.
pub fn parse_size(text: &str) -> Result<UVec2> {
    let sides = text.split_once(['x', 'X', '×']);
    let size =
        sides.and_then(|(w, h)| Some(UVec2::new(w.trim().parse().ok()?, h.trim().parse().ok()?)));
    let size =
        size.ok_or_else(|| Error::input("write a size as WIDTHxHEIGHT, such as 1920x1080"))?;
    Image::check_size(size.x, size.y).map(|()| size)
}

/// Reads a count of at least 1.
pub fn parse_interval(text: &str) -> Result<u64> {
    match parse_count(text)? {
        0 => Err(Error::input("it must be at least 1")),
        count => Ok(count),
    }
}

/// Reads a length, density or rate.
pub fn parse_positive(text: &str) -> Result<f32> {
    let number = parse_number(text).filter(|number| (1e-3..=1e6).contains(number));
    number.ok_or_else(|| Error::input("it must be a number from 0.001 to 1000000"))
}
