//! A preset, a TOML file and single settings, merged into checked parameters.

mod event_file;
mod events;
mod file;
mod lattices;
mod link;
mod parameter;
mod rehearsal;
mod show;
#[cfg(test)]
mod tests;
mod value_list;
mod view;
mod world_file;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use event_file::field_value;
pub(crate) use events::{Change, Event, Events, Fields, Fork, Touch};
pub(crate) use file::syntax_error;
pub(crate) use lattices::{Filling, Lattices};
pub(crate) use link::{Opening, RunLink};
pub(crate) use parameter::{Declaration, Kind, Parameter};
pub(crate) use rehearsal::{Override, value_text};
use serde_json::{Map, Value};

use crate::engine::clock::Clock;
use crate::error::{Error, Result};
use crate::gpu::KernelConfig;
use crate::inputs::Inputs;
use crate::render::Viewpoint;
use crate::units::{parse_count, two_digits};
use crate::worlds::{Blueprint, Model, Room, Scale, WORLDS};

const BUDGET: &str = "neighbours.budget";
const START_LINKS: &str = "start_links";
/// Hours of a held tool.
const MAX_FILE_BYTES: u64 = 64_000_000;

/// A world and its settings: all that is needed to start a [`Simulation`](crate::Simulation).
///
/// ```
/// let mut scenario = teem::Scenario::preset("primordial/food-chain")?;
/// scenario.set("mutation.rate", 0.3)?.set("population", "10k")?.set("seed", 7)?;
/// assert!(scenario.to_toml().contains("rate = 0.3"));
/// # Ok::<(), teem::Error>(())
/// ```
#[derive(Clone)]
pub struct Scenario {
    pub(crate) model: Model,
    /// Where a user's world file was read from, unless it came within a snapshot or scenario.
    pub(crate) world_path: Option<PathBuf>,
    /// For a user's world, the name of its file.
    pub(crate) preset: String,
    pub(crate) description: String,
    pub(crate) declaration: Arc<Declaration>,
    /// One for each of the declaration's parameters.
    pub(crate) values: Vec<Value>,
    pub(crate) seed: Option<u64>,
    /// The seed at step 0, once a run has been given another. Maps and `noise` follow it.
    pub(crate) world_seed: Option<u64>,
    pub(crate) scale: Scale,
    pub(crate) room: Room,
    /// Whether [`BUDGET`] was set. Otherwise a run from a snapshot keeps the sampling that it had.
    pub(crate) states_budget: bool,
    pub(crate) events: Events,
    /// The maps that fill lattices at step 0.
    pub(crate) lattices: Lattices,
    /// A snapshot or a table of founders.
    pub(crate) start_from: Option<PathBuf>,
    /// A file of links, in place of those that the world would found.
    pub(crate) start_links: Option<PathBuf>,
    /// What `teem run` takes, unless it is told otherwise.
    pub(crate) run_steps: Option<u64>,
    /// How the window, pictures and videos show it.
    pub(crate) view: Viewpoint,
    /// Where the files that it names are.
    pub(crate) inputs: Inputs,
}

impl Scenario {
    /// The name of every preset. A world's own name is its default preset.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        WORLDS.iter().flat_map(|world| world.presets).map(|(name, _)| *name)
    }

    /// A built-in scenario, such as `primordial` or `primordial/food-chain`.
    pub fn preset(name: &str) -> Result<Self> {
        let mut presets =
            WORLDS.iter().flat_map(|w| w.presets.iter().map(move |preset| (w, preset)));
        let Some((world, (preset, text))) =
            presets.find(|(_, preset)| preset.0.eq_ignore_ascii_case(name.trim()))
        else {
            return Err(Error::unknown("preset", name, Self::preset_names()));
        };
        let mut scenario = Self::of(world.model(preset)?, preset);
        scenario.apply(&file::read(text)?.0)?;
        Ok(scenario)
    }

    /// With every parameter at its default.
    fn of(model: Model, preset: &str) -> Self {
        let declaration = Arc::new(Declaration::of(&model.schema()));
        let values = declaration.parameters.iter().map(|p| p.default.clone()).collect();
        let description =
            if let Model::File(file) = &model { file.description() } else { "" }.to_owned();
        let (seed, world_seed, scale, room, world_path) = Default::default();
        let (states_budget, events, start_from, run_steps) = Default::default();
        Self {
            model,
            world_path,
            preset: preset.to_owned(),
            description,
            declaration,
            values,
            seed,
            world_seed,
            scale,
            room,
            states_budget,
            events,
            lattices: Lattices::default(),
            start_from,
            start_links: None,
            run_steps,
            view: Viewpoint::default(),
            inputs: Inputs::default(),
        }
    }

    /// Reads a world file or a scenario file.
    pub(crate) fn read(name: &Path, inputs: &Inputs) -> Result<Self> {
        if names_world_file(name) {
            return Self::read_world_file(name, inputs);
        }
        let folder = name.parent().unwrap_or(name);
        let read = |text: String| Self::from_toml_in(&text, Some(folder), inputs);
        inputs.text(name, MAX_FILE_BYTES).and_then(read).map_err(|error| error.at(name.display()))
    }

    /// From the text of a TOML file that names a `preset` or a `world` and holds what differs from
    /// it. A `world` is looked for from the current folder.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::from_toml_in(text, Some(Path::new("")), &Inputs::default())
    }

    /// With no `folder` it reads no other file, so a user's world must come within the text.
    pub(crate) fn from_toml_in(text: &str, folder: Option<&Path>, inputs: &Inputs) -> Result<Self> {
        let is_head =
            |entry: &file::Entry<'_>| ["preset", "world", "world_source"].contains(&&*entry.key);
        let (entries, events) = file::read(text)?;
        let (mut heads, settings): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_head);
        heads.sort_by_key(|entry| entry.key == "world_source");
        let mut scenario = match &heads[..] {
            [name, source] if source.key == "world_source" => {
                Self::from_world_text(name.text(), source.text())?
            }
            [name] if name.key != "world_source" => {
                Self::named(name.text(), folder, inputs).map_err(|error| name.blame(error))?
            }
            [_, second, ..] => {
                return Err(
                    second.blame(Error::input("a scenario has a preset or a world, and not both"))
                );
            }
            _ => {
                return Err(Error::input(
                    "a scenario starts with what it changes: preset = \"primordial\", or world = \"mine.wgsl\"",
                ));
            }
        };
        scenario.inputs = inputs.clone();
        let (maps, settings): (Vec<_>, Vec<_>) =
            settings.into_iter().partition(|entry| scenario.is_of_a_map(entry));
        scenario.apply(&settings)?;
        scenario.read_own_maps(&maps, folder)?;
        scenario.read_events(&events, folder)?;
        let (start_from, start_links) = (scenario.start_from.take(), scenario.start_links.take());
        let Some(folder) = folder else { return Ok(scenario) };
        let beside = |path: &str| crate::inputs::beside(folder, path);
        scenario.start_from = start_from.map(|path| beside(&path.to_string_lossy()));
        scenario.start_links = start_links.map(|path| beside(&path.to_string_lossy()));
        Ok(scenario.with_paths(beside))
    }

    /// The files that its parameters and its maps name.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let paths = self.settings().filter(|(parameter, _)| parameter.kind == Kind::File);
        let paths = paths.filter_map(|(_, path)| path.as_str().filter(|path| !path.is_empty()));
        paths.map(Path::new).chain(self.map_files())
    }

    /// With each path of a parameter changed.
    pub(crate) fn with_paths(&self, change: impl Fn(&str) -> PathBuf) -> Self {
        let value = |(parameter, value): (&Parameter, &Value)| match value.as_str() {
            Some(path) if parameter.kind == Kind::File && !path.is_empty() => {
                change(path).to_string_lossy().into()
            }
            _ => value.clone(),
        };
        Self { values: self.settings().map(value).collect(), ..self.clone() }
    }

    /// The preset or the world file as it is without any settings.
    pub(crate) fn base(&self) -> Self {
        let preset = self.model.entry().and_then(|_| Self::preset(&self.preset).ok());
        preset.unwrap_or_else(|| self.defaults())
    }

    /// Its world without any settings, even those of its preset.
    pub(crate) fn defaults(&self) -> Self {
        Self::of(self.model.clone(), &self.preset)
    }

    fn apply(&mut self, entries: &[file::Entry<'_>]) -> Result<()> {
        self.read_view(entries)?;
        for entry in entries {
            let value = match entry.key.as_str() {
                _ if self.key_in_view(entry).is_some() => continue,
                "description" => {
                    self.description = entry.text().to_owned();
                    continue;
                }
                "start_from" => {
                    self.start_from = Some(entry.text().into());
                    continue;
                }
                START_LINKS if !self.hides_start_links() => {
                    self.check_has_links().map_err(|error| entry.blame(error))?;
                    self.start_links = Some(entry.text().into());
                    continue;
                }
                "run_steps" => {
                    let steps = parse_count(entry.text()).map_err(|error| error.at("run_steps"));
                    self.run_steps = Some(steps.map_err(|error| entry.blame(error))?);
                    continue;
                }
                // A count may be a string, such as "1M".
                "seed" | "population" => entry.text(),
                _ => entry.source,
            };
            self.set(&entry.key, value).map_err(|error| entry.blame(error))?;
        }
        Ok(())
    }

    /// Sets `seed`, `population` or a parameter, with keys and values as in [`Self::to_toml`].
    /// On an error the scenario stays as it was.
    pub fn set(&mut self, key: &str, value: impl ToString) -> Result<&mut Self> {
        let (key, value) = (&key.trim().to_lowercase(), value.to_string());
        match key.as_str() {
            "seed" => self.seed = Some(parse_count(&value).map_err(|error| error.at(key))?),
            "population" => {
                self.scale.population = Some(parse_count(&value).map_err(|error| error.at(key))?);
            }
            _ => {
                let index = self.declaration.index_of(key)?;
                self.values[index] = self.declaration.parameters[index].parse(&value)?;
                self.states_budget |= key == BUDGET;
            }
        }
        Ok(self)
    }

    /// Whether a parameter has that key, as one may in a world without links.
    fn hides_start_links(&self) -> bool {
        self.settings().any(|(parameter, _)| parameter.key.split('.').next() == Some(START_LINKS))
    }

    pub(crate) fn check_has_links(&self) -> Result<()> {
        // The settings may contradict each other until all are set.
        self.blueprint().or_else(|_| self.base().blueprint())?.links().map(drop)
    }

    /// The name of the world.
    pub fn world(&self) -> &str {
        self.model.name()
    }

    pub(crate) fn settings(&self) -> impl Iterator<Item = (&Parameter, &Value)> {
        self.declaration.parameters.iter().zip(&self.values)
    }

    /// Fails unless a world that runs this scenario can take `changed` without a restart.
    pub(crate) fn check_live_change(&self, changed: &Self) -> Result<()> {
        let mut settings = self.settings().zip(&changed.values);
        let key = if self.model != changed.model {
            "preset"
        } else if self.scale != changed.scale {
            "population"
        } else if let Some(((parameter, _), _)) =
            settings.find(|((p, old), new)| p.restart && !p.means_the_same(old, new, &self.inputs))
        {
            &parameter.key
        } else {
            return Ok(());
        };
        Err(needs_restart(key))
    }

    fn check_live_key(&self, key: &str) -> Result<()> {
        let is_fixed = |key| {
            Ok::<_, Error>(self.declaration.parameters[self.declaration.index_of(key)?].restart)
        };
        if key != "seed" && (key == "population" || is_fixed(key)?) {
            return Err(needs_restart(key));
        }
        Ok(())
    }

    /// The same as [`Self::changed_live`] for several settings.
    pub(crate) fn with_live(&self, settings: &[(String, Value)]) -> Result<Self> {
        settings
            .iter()
            .try_fold(self.clone(), |so_far, (key, value)| so_far.changed_live(key, value))
    }

    /// The parameters in which it differs from `other`, a scenario of the same world.
    pub(crate) fn differences_from(&self, other: &Self) -> Vec<(String, Value)> {
        let changed = self.settings().zip(&other.values).filter(|((_, own), theirs)| own != theirs);
        changed.map(|((parameter, value), _)| (parameter.key.clone(), value.clone())).collect()
    }

    /// Without what only matters before a run begins.
    pub(crate) fn as_running(&self) -> Self {
        Self { start_from: None, start_links: None, run_steps: None, ..self.clone() }
    }

    /// The world's own founders at another size, and nothing done to them.
    pub(crate) fn sample(&self, population: u64) -> Self {
        let (events, lattices) = Default::default();
        Self { events, lattices, ..self.as_running().with_population(population) }
    }

    /// Without what a run has come to since step 0.
    pub(crate) fn unrun(self) -> Self {
        Self { world_seed: None, room: self.first_room(), ..self }
    }

    fn first_room(&self) -> Room {
        Room { device: self.room.device, ..Room::default() }
    }

    /// With the columns and kernels that it has on a device. Until then it has those that fit any.
    pub(crate) fn fitted_to(mut self, config: KernelConfig) -> Self {
        self.room.device = config;
        self
    }

    /// This scenario with one setting changed, for a world that is already running it.
    pub(crate) fn changed_live(&self, key: &str, value: impl ToString) -> Result<Self> {
        let mut changed = self.clone();
        match changed.set(key, value)?.seed {
            Some(seed) if Some(seed) != self.seed => Ok(self.reseeded(seed)),
            _ => self.check_live_change(&changed).map(|()| changed),
        }
    }

    /// The same world with another future. What the old seed drew stays as it is.
    pub(crate) fn reseeded(&self, seed: u64) -> Self {
        let (values, world_seed) = (self.drawn_values().collect(), self.world_seed.or(self.seed));
        Self { values, world_seed, seed: Some(seed), ..self.clone() }
    }

    /// This scenario, for a run that goes on from a state of `saved`, and so lives in that world.
    pub(crate) fn continuing(mut self, saved: &Self) -> Self {
        self.seed = self.seed.or(saved.seed);
        self.world_seed = saved.world_seed.or(saved.seed).filter(|first| Some(*first) != self.seed);
        self.scale.start_rows = saved.scale.start_rows;
        self.scale.population = self.scale.population.or(saved.scale.population);
        self.room = saved.room;
        if self.model == saved.model {
            if let Some(budget) =
                self.declaration.index_of(BUDGET).ok().filter(|_| !self.states_budget)
            {
                self.values[budget] = saved.values[budget].clone();
            }
            let drawn: Vec<_> = self.drawn_values().collect();
            for ((value, own), theirs) in
                self.values.iter_mut().zip(drawn).zip(saved.drawn_values())
            {
                if *value != own && own != theirs {
                    *value = theirs;
                }
            }
        }
        self
    }

    /// For a scenario with a seed.
    pub(crate) fn clock_at(&self, step: u64) -> Clock {
        let seed = self.seed.unwrap_or_default();
        Clock { world_seed: self.world_seed.unwrap_or(seed), ..Clock::at(seed, step) }
    }

    /// The values, with numbers from the seed for each that is `random`.
    pub(crate) fn drawn_values(&self) -> impl Iterator<Item = Value> {
        self.settings().map(|(parameter, value)| parameter.drawn(value, self.seed.unwrap_or(0)))
    }

    pub(crate) fn blueprint(&self) -> Result<Blueprint> {
        self.model.blueprint(self.nested_values(), self.scale, self.room)
    }

    /// That of a new run at another scale.
    pub(crate) fn blueprint_at(&self, scale: Scale) -> Result<Blueprint> {
        self.model.blueprint(self.nested_values(), scale, self.first_room())
    }

    /// The keys and values in which it differs from its preset, as results record them.
    pub(crate) fn changes(&self) -> Map<String, Value> {
        self.changes_from(&self.base())
    }

    fn changes_from(&self, preset: &Self) -> Map<String, Value> {
        let population = self.scale.population.filter(|own| Some(*own) != preset.scale.population);
        population
            .map(|count| ("population".to_owned(), count.into()))
            .into_iter()
            .chain(self.differences_from(preset))
            .collect()
    }

    /// What the world has to say about these settings. One that cannot run has its error instead.
    pub(crate) fn warnings(&self) -> Vec<String> {
        self.warnings_beside(&self.base())
    }

    /// The same for one of many scenarios, which share their [`Self::base`].
    pub(crate) fn warnings_beside(&self, base: &Self) -> Vec<String> {
        let changes = self.changes_from(base);
        let is_changed = |key: &str| changes.contains_key(key);
        let warnings = self.blueprint().map_or(Vec::new(), |blueprint| blueprint.warnings);
        let applying =
            warnings.into_iter().filter(|w| w.if_changed.as_deref().is_none_or(is_changed));
        applying
            .map(|warning| warning.text)
            .chain(self.map_warnings())
            .chain(self.view_warning())
            .collect()
    }

    /// The `population` of the base world, to two digits.
    pub(crate) fn base_population(&self) -> Result<u64> {
        const LARGE: u64 = 1_000_000;
        let base = self.blueprint_at(Scale::default())?;
        if base.agents().is_absent {
            return Ok(base.populations[base.counted()].capacity.into());
        }
        let capacity = |population| -> Result<f64> {
            Ok(self.blueprint_at(Scale { population, start_rows: None })?.agents().capacity.into())
        };
        // Worlds differ in what `population` counts, but their capacity grows in a line with it.
        let [base, large, larger] =
            [capacity(None)?, capacity(Some(LARGE))?, capacity(Some(2 * LARGE))?];
        Ok(two_digits(LARGE as f64 * (1.0 - (large - base) / (larger - large).max(1.0))))
    }

    pub(crate) fn with_population(&self, population: u64) -> Self {
        let scale = Scale { population: Some(population), start_rows: None };
        Self { scale, ..self.clone().unrun() }
    }

    /// The parameters in the shape of the world's struct.
    pub(crate) fn nested_values(&self) -> Value {
        let mut nested = Value::Null;
        for (parameter, value) in self.declaration.parameters.iter().zip(self.drawn_values()) {
            *parameter.key.split('.').fold(&mut nested, |group, name| &mut group[name]) = value;
        }
        nested
    }
}

fn needs_restart(key: &str) -> Error {
    Error::input(format!(
        "{key} takes effect only at step 0, so a snapshot or a running world cannot change it"
    ))
}

impl std::fmt::Debug for Scenario {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Scenario({})", self.preset)
    }
}

fn names_world_file(path: &Path) -> bool {
    // Notepad adds its own ending.
    let name = path.to_string_lossy().to_lowercase();
    name.ends_with(".wgsl") || name.ends_with(".wgsl.txt")
}
