//! All that a run began from, read once, so that it can begin again whatever becomes of the files.

use std::path::Path;
use std::sync::Arc;

use super::start::links::{CheckedLinks, LinkSource, Members};
use super::start::{self, Start};
use super::{Simulation, Snapshot, Source, ceiling, lattices, snapshot_file};
use crate::engine::clock::{CLOCK, Clock};
use crate::engine::random::fresh_seed;
use crate::engine::{Counts, founding};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Memory};
use crate::scenario::{Events, Scenario};
use crate::worlds::Blueprint;

#[derive(Clone)]
pub struct Origin {
    /// With its seed. None of its events has happened.
    pub scenario: Scenario,
    pub state: State,
    /// In place of the world's founding links.
    pub links: Option<Arc<CheckedLinks>>,
}

/// What tables give a new run, in place of what its world would found.
#[derive(Clone, Copy, Default)]
pub struct Tables<'a> {
    pub founders: Option<&'a Start>,
    pub links: Option<&'a CheckedLinks>,
}

impl Tables<'_> {
    /// What was left out of them, or assumed.
    fn warnings(self) -> Vec<String> {
        let of_links = self.links.iter().flat_map(|links| &links.warnings);
        self.founders.iter().flat_map(|start| &start.warnings).chain(of_links).cloned().collect()
    }
}

#[derive(Clone)]
pub enum State {
    /// The world's own founders.
    Founded,
    /// Founders from a table, and its text.
    Table(Arc<Start>, Arc<str>),
    Saved(Arc<Snapshot>),
}

impl Origin {
    pub fn of(source: Source) -> Result<Self> {
        match source {
            Source::Fresh(scenario) => Self::read(scenario),
            Source::Saved(snapshot) => Ok(Self::saved(Arc::new(snapshot))),
        }
    }

    pub fn saved(snapshot: Arc<Snapshot>) -> Self {
        let events = Events::new(snapshot.scenario.events.coming().to_vec());
        Self {
            scenario: Scenario { events, ..snapshot.scenario.clone() },
            state: State::Saved(snapshot),
            links: None,
        }
    }

    /// Reads the files that the scenario starts from, if it names any.
    pub fn read(scenario: Scenario) -> Result<Self> {
        let Some(path) = scenario.start_from.clone() else {
            return Self::founded(scenario).with_own_links();
        };
        if !snapshot_file::is_meant(&path, &scenario.inputs) {
            return Self::with_founders(scenario, &path);
        }
        let snapshot = Snapshot::read(&path, &scenario.inputs)?;
        Self::continuing(scenario, &path, snapshot.into())
    }

    pub(super) fn founded(mut scenario: Scenario) -> Self {
        scenario.seed.get_or_insert_with(fresh_seed);
        Self { scenario: scenario.unrun(), state: State::Founded, links: None }
    }

    /// `snapshot` is the file at `path`.
    pub(super) fn continuing(
        mut scenario: Scenario,
        path: &Path,
        snapshot: Arc<Snapshot>,
    ) -> Result<Self> {
        scenario.events = scenario.events.added_to(&snapshot.scenario.events, snapshot.step);
        let scenario = scenario.continuing(&snapshot.scenario);
        // The snapshot has what the pictures gave, wherever they are now.
        let [saved, wanted] = [&snapshot.scenario, &scenario].map(|s| s.with_paths(|_| "".into()));
        let at_file = |error: Error| error.at(format_args!("start_from {}", path.display()));
        if scenario.start_links.is_some() {
            return Err(at_file(Error::input(
                "it holds its own links, so it takes no start_links",
            )));
        }
        saved.check_live_change(&wanted).map_err(at_file)?;
        scenario.check_maps_are_those_of(&snapshot.scenario).map_err(at_file)?;
        if let Some(early) = scenario.events.coming().first().filter(|e| e.step < snapshot.step) {
            let (step, first) = (snapshot.step, early.step);
            return Err(at_file(Error::input(format!(
                "it is at step {step}, after the event at step {first}"
            ))));
        }
        Ok(Self { scenario, state: State::Saved(snapshot), links: None })
    }

    /// With founders from a CSV file such as [`super::Agents::write_csv`] writes.
    pub fn with_founders(scenario: Scenario, csv: &Path) -> Result<Self> {
        let blueprint = scenario.blueprint()?;
        let text = start::read_text(csv, &scenario.inputs)?;
        let start = Start::parse(&text, &blueprint).map_err(|error| error.at(csv.display()))?;
        Self::with_start(scenario, start.into(), text.into()).with_own_links()
    }

    pub(super) fn with_start(mut scenario: Scenario, start: Arc<Start>, text: Arc<str>) -> Self {
        scenario.scale.start_rows = Some(start.rows);
        Self { state: State::Table(start, text), ..Self::founded(scenario) }
    }

    /// With those of the file that its scenario names, if it names one.
    pub(super) fn with_own_links(self) -> Result<Self> {
        let Some(source) = LinkSource::named_by(&self.scenario)? else { return Ok(self) };
        let links = self.checked_links(&source)?;
        Ok(self.with_links(links.into()))
    }

    /// Fails unless they can join its founders.
    pub(super) fn checked_links(&self, source: &LinkSource) -> Result<CheckedLinks> {
        let blueprint = self.scenario.blueprint()?;
        let ids = self.tables().founders.and_then(Start::ids);
        let members = ids.map_or(Members::numbered(blueprint.agents().founders), Members::with_ids);
        source.checked(blueprint.links()?, &members)
    }

    pub(super) fn with_links(mut self, links: Arc<CheckedLinks>) -> Self {
        self.scenario.room.links = links.count;
        Self { links: Some(links), ..self }
    }

    pub fn tables(&self) -> Tables<'_> {
        let founders = if let State::Table(start, _) = &self.state { Some(&**start) } else { None };
        Tables { founders, links: self.links.as_deref() }
    }

    pub fn step(&self) -> u64 {
        self.state.snapshot().map_or(0, |snapshot| snapshot.step)
    }

    /// What was left out of a table, or assumed.
    pub fn warnings(&self) -> Vec<String> {
        self.tables().warnings()
    }

    pub async fn start(&self, gpu: &Gpu) -> Result<Simulation> {
        Simulation::begin(gpu, &self.scenario, self.tables(), self.state.snapshot()).await
    }

    /// Puts a world of the same rules back to the start, in the memory that it has.
    pub(super) async fn restart(&self, simulation: &mut Simulation) -> Result<()> {
        simulation.runner.jump_to(self.step());
        simulation.rebuild(self.scenario.as_running())?;
        let Simulation { memory, blueprint, scenario, .. } = &*simulation;
        memory.zero()?;
        let saved = self.state.snapshot().map(|s| s.fitted_to(memory.gpu().config)).transpose()?;
        populate_one(memory, blueprint, scenario, self.tables(), saved.as_deref()).await?;
        let Some(ancestry) = simulation.ancestry() else { return Ok(()) };
        match saved.as_deref().and_then(|saved| Some((saved.tree.as_ref()?, saved))) {
            Some((tree, saved)) => {
                ancestry.write(memory, tree, &saved.populations[0].columns).await
            }
            None => ancestry.plant(memory, self.step()).await,
        }
    }
}

impl State {
    pub fn snapshot(&self) -> Option<&Snapshot> {
        if let Self::Saved(snapshot) = self { Some(snapshot) } else { None }
    }
}

impl Simulation {
    /// `scenario` has a seed.
    pub(super) async fn begin(
        gpu: &Gpu,
        scenario: &Scenario,
        tables: Tables<'_>,
        saved: Option<&Snapshot>,
    ) -> Result<Self> {
        let scenario = scenario.as_running().fitted_to(gpu.config);
        let saved = saved.map(|saved| saved.fitted_to(gpu.config)).transpose()?;
        let saved = saved.as_deref();
        let blueprint = scenario.blueprint()?;
        let memory = Memory::new(gpu, &ceiling::fitting_buffers(gpu, &scenario, &blueprint)?)?;
        memory.warm_up(blueprint.step_kernels())?;
        populate_one(&memory, &blueprint, &scenario, tables, saved).await?;
        let mut simulation =
            Self::of(scenario, blueprint, memory, saved.map_or(0, |saved| saved.step))?;
        simulation.start_warnings = tables.warnings();
        let Some(saved) = saved else {
            return simulation.runner.look_for_fault().await.map(|()| simulation);
        };
        simulation.runner.has_stopped = saved.populations[0].totals.has_stopped();
        simulation.history = (*saved.history).clone();
        simulation.resume_tracks(&saved.tracks)?;
        if let Some(tree) = &saved.tree {
            match simulation.make_room_for_tree()? {
                Ok(()) => {
                    let (ancestry, columns) =
                        (simulation.blueprint.ancestry(), &saved.populations[0].columns);
                    ancestry.write(&simulation.memory, tree, columns).await?
                }
                // The world still opens on a GPU with less memory.
                Err(no_room) => {
                    simulation.start_warnings.push(no_room.0 + ", so this run keeps none")
                }
            }
        }
        Ok(simulation)
    }
}

/// What one run is filled with.
pub struct Beginning<'a> {
    pub scenario: &'a Scenario,
    /// See [`Blueprint::founding_counts`].
    pub founding: &'a [Counts],
    pub tables: Tables<'a>,
    pub saved: Option<&'a Snapshot>,
}

async fn populate_one(
    memory: &Memory,
    blueprint: &Blueprint,
    scenario: &Scenario,
    tables: Tables<'_>,
    saved: Option<&Snapshot>,
) -> Result<()> {
    let run = Beginning { scenario, founding: &blueprint.founding_counts(), tables, saved };
    populate(memory, blueprint, &[run], |_| Ok((memory.clone(), blueprint.clone()))).await
}

/// Fills memory that is as at first, with a run for each of its replicates. Either all are saved or
/// none is, and the same goes for tables of links. `own` gives a replicate's own blueprint, and its
/// memory under those handles.
///
/// Even a saved world is founded first, which rebuilds whatever follows from the scenario alone.
pub async fn populate(
    memory: &Memory,
    blueprint: &Blueprint,
    runs: &[Beginning<'_>],
    own: impl Fn(usize) -> Result<(Memory, Blueprint)>,
) -> Result<()> {
    let first_clock = |run: &Beginning<'_>| [Clock::at(run.scenario.clock_at(0).world_seed, 0)];
    memory.write_each(&CLOCK, runs.iter().map(first_clock))?;
    for (index, population) in blueprint.populations.iter().enumerate() {
        let counts: Vec<_> = runs.iter().map(|run| run.founding[index]).collect();
        population.write_each_counts(memory, &counts)?;
    }
    let saved: Vec<_> = runs.iter().filter_map(|run| run.saved).collect();
    if saved.is_empty() {
        let inputs = &runs[0].scenario.inputs;
        blueprint.images.iter().try_for_each(|image| image.fill(memory, inputs))?;
    }
    let items_per_submit = if memory.gpu().adapter().is_software() { 1 << 15 } else { 1 << 22 };
    let (cells, founders) = blueprint.founding_in_two();
    founding::run(memory, cells, items_per_submit).await?;
    for (index, Beginning { scenario, .. }) in runs.iter().enumerate() {
        if saved.is_empty() && !scenario.lattices.0.is_empty() {
            let (memory, blueprint) = own(index)?;
            lattices::fill(&memory, &scenario.lattices.fillings(&blueprint, &scenario.inputs)?)
                .await?;
        }
    }
    blueprint.find_paths(memory).await?;
    founding::run(memory, founders, items_per_submit).await?;
    for (index, run) in runs.iter().enumerate() {
        let Some(table) = run.tables.founders else { continue };
        let (memory, blueprint) = own(index)?;
        blueprint.agents().write_sizes(&memory, table.rows)?;
        table.apply(&blueprint, &memory).await?;
    }
    let clock = |run: &Beginning<'_>| [run.scenario.clock_at(run.saved.map_or(0, |it| it.step))];
    memory.write_each(&CLOCK, runs.iter().map(clock))?;
    for (index, population) in
        blueprint.populations.iter().enumerate().filter(|_| !saved.is_empty())
    {
        let mut counts = Vec::new();
        for (replicate, (run, snapshot)) in runs.iter().zip(&saved).enumerate() {
            let (saved, memory) = (&snapshot.populations[index], memory.replicate(replicate));
            let Counts { capacity, grows, crowd_limit, .. } = run.founding[index];
            counts.push(Counts { capacity, grows, crowd_limit, ..saved.counts });
            memory.write(&population.totals, &[saved.totals])?;
            if population.is_packed_unevenly() {
                let (memory, own) = own(replicate)?;
                own.populations[index].upload_columns(&memory, &saved.columns).await?;
            } else {
                population.upload_columns(&memory, &saved.columns).await?;
            }
        }
        population.write_each_counts(memory, &counts)?;
        memory.run(&population.deal_handles())?;
    }
    let has_links = load_links(memory, blueprint, runs).await? || !saved.is_empty();
    memory.run(&blueprint.indexing())?;
    memory.run(blueprint.link_founding().iter().filter(|_| !has_links))
}

/// Returns whether the runs have tables of links. A founder's entry in the pool is its slot.
async fn load_links(
    memory: &Memory,
    blueprint: &Blueprint,
    runs: &[Beginning<'_>],
) -> Result<bool> {
    let mut counts = Vec::new();
    for (replicate, run) in runs.iter().enumerate() {
        let Some((list, founding)) = run.tables.links.zip(run.founding.last()) else {
            return Ok(false);
        };
        memory.replicate(replicate).upload(blueprint.links()?.words(0), 0, &list.words).await?;
        counts.push(Counts { live: list.count, ..*founding });
    }
    blueprint.links()?.write_each_counts(memory, &counts).map(|()| true)
}
