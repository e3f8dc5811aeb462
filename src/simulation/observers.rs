//! What may watch a run without changing it: the family tree, the logs of births and deaths,
//! tracks, and the window's watch on deaths.

use super::{Log, Observers, Simulation};
use crate::engine::ancestry::{Ancestry, Journal, Records, Tree, Wanted};
use crate::engine::tracks::Tracks;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Footprint, Kernel, KernelConfig, Memory, Moment, Shader, Watcher};
use crate::units::byte_size;
use crate::worlds::Blueprint;

/// An observer does not fit the GPU, which leaves the world as it was.
pub struct NoRoom(pub String);

impl From<NoRoom> for Error {
    fn from(NoRoom(why): NoRoom) -> Self {
        Self::input(why)
    }
}

fn buffers_of(kernels: impl IntoIterator<Item = Kernel>) -> Result<Vec<Buffer>> {
    let mut buffers = Vec::new();
    for kernel in kernels {
        buffers.extend(Shader::assemble(&kernel.program, KernelConfig::default())?.buffers());
    }
    Ok(buffers)
}

/// The memory of a world with its family tree.
pub fn footprint_with_tree(blueprint: &Blueprint) -> Result<Footprint> {
    Observers { has_tree: true, ..Observers::default() }.footprint_with(blueprint)
}

impl Observers {
    pub(super) fn tracks_in<'a>(&self, blueprint: &'a Blueprint) -> Option<Tracks<'a>> {
        (!self.tracked.is_empty()).then(|| blueprint.tracks(self.tracked.len() as u32))
    }

    /// All that their kernels bind in a world of `blueprint`.
    fn buffers_in(&self, blueprint: &Blueprint) -> Result<Vec<Buffer>> {
        let tree = self.has_tree.then(|| blueprint.ancestry_kernels());
        let log = self.log.iter().flat_map(|_| blueprint.journal().watchers());
        let tracks = self.tracks_in(blueprint).map(|tracks| tracks.gather());
        buffers_of(tree.into_iter().chain(tracks).flatten().chain(log.map(|(_, kernel)| kernel)))
    }

    /// The memory of such a world together with them.
    pub(super) fn footprint_with(&self, blueprint: &Blueprint) -> Result<Footprint> {
        let buffers = [blueprint.buffers()?, self.buffers_in(blueprint)?];
        Ok(Footprint::of(&Buffer::merged(buffers.concat())))
    }

    /// Enlarges their buffers for a world that has grown to `blueprint`.
    pub(super) fn provide(&self, memory: &mut Memory, blueprint: &Blueprint) -> Result<()> {
        memory.provide(&Buffer::merged(self.buffers_in(blueprint)?))
    }
}

impl Simulation {
    pub(crate) fn ancestry(&self) -> Option<&Ancestry> {
        self.runner.readout.ancestry.as_ref()
    }

    fn journal(&self) -> Option<Journal> {
        self.observers.log.as_ref().map(|_| self.blueprint.journal())
    }

    pub(crate) async fn track_lineage_async(&mut self) -> Result<()> {
        if !self.observers.has_tree {
            self.finish_steps().await?;
            self.make_room_for_tree()??;
            self.blueprint.ancestry().plant(&self.memory, self.runner.begun()).await?;
        }
        Ok(())
    }

    /// The same where the GPU has room for it.
    pub(crate) async fn track_lineage_if_it_fits(&mut self) -> Result<()> {
        let fits = self.lacking("the family tree", self.blueprint.ancestry_kernels())?.is_ok();
        if fits { self.track_lineage_async().await } else { Ok(()) }
    }

    pub(super) fn make_room_for_tree(&mut self) -> Result<Result<(), NoRoom>> {
        let buffers = match self.lacking("the family tree", self.blueprint.ancestry_kernels())? {
            Ok(buffers) => buffers,
            Err(no_room) => return Ok(Err(no_room)),
        };
        self.provide(buffers)?;
        self.observers.has_tree = true;
        self.bind_observers().map(Ok)
    }

    /// From now on, [`Self::take_records`] gives every birth and death.
    pub(crate) async fn log_births_and_deaths(&mut self) -> Result<()> {
        self.finish_steps().await?;
        self.resume_log(Records::default())
    }

    pub(super) fn resume_log(&mut self, records: Records) -> Result<()> {
        let watchers = self.blueprint.journal().watchers().into_iter();
        self.provide(
            self.lacking("the logs of births and deaths", watchers.map(|(_, kernel)| kernel))??,
        )?;
        self.observers.log = Some(Log { records, drained: self.runner.begun(), steps: 0 });
        self.bind_observers()
    }

    /// The buffers that `kernels` need beyond the world's, if they fit.
    pub(super) fn lacking(
        &self,
        what: &str,
        kernels: impl IntoIterator<Item = Kernel>,
    ) -> Result<Result<Vec<Buffer>, NoRoom>> {
        let mut buffers = Buffer::merged(buffers_of(kernels)?);
        buffers.retain(|buffer| !self.memory.has_room_for(buffer));
        let (needed, gpu) = (Footprint::of(&buffers), self.memory.gpu());
        let total = needed.total + self.memory.bytes();
        if !(Footprint { total, ..needed }).fits(gpu.room) {
            let why = match total.checked_sub(gpu.room.total).filter(|over| *over > 0) {
                Some(over) => format!("it needs {} more than the budget", byte_size(over)),
                None => format!(
                    "the adapter binds at most {} in one buffer",
                    byte_size(gpu.room.largest)
                ),
            };
            let adapter = &gpu.adapter().name;
            return Ok(Err(NoRoom(format!(
                "at this population there is no room for {what} on {adapter}: {why}"
            ))));
        }
        Ok(Ok(buffers))
    }

    pub(super) fn provide(&mut self, buffers: Vec<Buffer>) -> Result<()> {
        self.memory.provide(&buffers)?;
        self.observers.buffers.extend(buffers);
        Ok(())
    }

    /// Whether [`crate::worlds::Interaction::watch`] runs.
    pub(super) fn probe_deaths(&mut self, is_wanted: bool) -> Result<()> {
        if std::mem::replace(&mut self.observers.probes_deaths, is_wanted) == is_wanted {
            return Ok(());
        }
        self.bind_observers()
    }

    pub(super) fn watchers(&self) -> Vec<(Moment, Kernel)> {
        let tree = self.observers.has_tree.then(|| self.blueprint.ancestry().watchers());
        let probe = self.observers.probes_deaths.then(|| self.blueprint.interaction.watch());
        // Without an edge to cross, it is enough to look for the agents when they are read.
        let tracks = self.observers.tracks_in(&self.blueprint).filter(|it| it.space.wrapped);
        (tree.into_iter().chain(self.journal().map(|journal| journal.watchers())).flatten())
            .chain(probe.map(|kernel| (Moment::Listed, kernel)))
            .chain(tracks.map(|tracks| (Moment::Stepped, tracks.follow())))
            .collect()
    }

    pub(super) fn bind_observers(&mut self) -> Result<()> {
        self.observers.log.iter_mut().for_each(|log| log.steps = self.blueprint.journal().steps());
        let watchers = Watcher::all(&self.memory, &self.watchers())?;
        let ancestry = self.observers.has_tree.then(|| self.blueprint.ancestry());
        self.runner.observe(&self.memory, watchers, ancestry)
    }

    /// The last step that the logs have room for.
    pub(super) fn log_limit(&self) -> u64 {
        self.observers.log.as_ref().map_or(u64::MAX, |log| log.drained.saturating_add(log.steps))
    }

    /// For a world with nothing in flight.
    pub(super) async fn drain_log(&mut self) -> Result<()> {
        let Some((journal, log)) = self.journal().zip(self.observers.log.as_mut()) else {
            return Ok(());
        };
        log.drained = self.runner.begun();
        journal.drain(&self.memory, log.drained, &mut log.records).await?;
        if let Some(fault) = &self.runner.fault {
            log.records.forget_from(fault.step);
        }
        Ok(())
    }

    /// The births and deaths since the last call.
    pub(crate) fn take_records(&mut self) -> Option<Records> {
        self.observers.log.as_mut().map(|log| log.records.take())
    }

    /// Reads back the family tree, if one is kept.
    pub(crate) async fn tree(&mut self) -> Result<Option<Tree>> {
        self.step_async(0).await?;
        self.pack().await?;
        let Some(ancestry) = self.ancestry() else { return Ok(None) };
        let columns = self.blueprint.agents().read_columns(&self.memory).await?;
        ancestry.read(&self.memory, &columns, self.runner.begun()).await.map(Some)
    }

    /// The id of whoever fits best, if anyone does and there is a tree.
    pub(crate) async fn find(&mut self, wanted: &Wanted) -> Result<Option<u64>> {
        self.step_async(0).await?;
        let agents = self.blueprint.agents();
        let Some((ancestry, (column, id))) = self.ancestry().zip(agents.scalar("id")) else {
            return Ok(None);
        };
        let Some(slot) = ancestry.find(&self.memory, wanted).await? else { return Ok(None) };
        Ok(Some(id.get(&agents.read_agent(&self.memory, slot).await?[column])))
    }
}
