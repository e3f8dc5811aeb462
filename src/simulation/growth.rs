//! Gives a world file's run more room, and a finer grid, as its population grows.

use super::{Fault, Simulation, ceiling};
use crate::engine::clock::{Clock, Halt};
use crate::engine::links::MAX_LINKS;
use crate::error::{Error, Result};
use crate::scenario::Scenario;
use crate::units::grouped;
use crate::worlds::Room;

/// What a halted world waits for, and for how many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortage {
    Slots(u32),
    /// A finer grid, and perhaps slots too.
    Grid(u32),
    Links(u32),
}

impl Shortage {
    /// For a world whose grid serves up to `crowd_limit` agents.
    pub fn at(clock: &Clock, crowd_limit: u32) -> Self {
        match clock.halt() {
            Some(Halt::BeforeLinking) => Self::Links(clock.wanted),
            Some(Halt::BeforeStep) if clock.wanted > crowd_limit => Self::Grid(clock.wanted),
            _ => Self::Slots(clock.wanted),
        }
    }

    pub fn wanted(self) -> u32 {
        let (Self::Slots(wanted) | Self::Grid(wanted) | Self::Links(wanted)) = self;
        wanted
    }

    /// `room` with this `capacity` for what is short.
    pub fn relieved(self, room: Room, capacity: u32) -> Room {
        match self {
            Self::Slots(_) => Room { slots: capacity, ..room },
            Self::Grid(crowd) => Room { slots: capacity, crowd, ..room },
            Self::Links(_) => Room { links: capacity, ..room },
        }
    }
}

impl std::fmt::Display for Shortage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let subject = if let Self::Links(_) = self { "number of links" } else { "population" };
        write!(f, "the {subject} grows to {}", grouped(self.wanted()))
    }
}

impl Simulation {
    /// Gives a world that has halted what it waits for. One that has outgrown the GPU has a fault.
    pub(super) async fn relieve_shortage(&mut self) -> Result<()> {
        let Some((clock, step)) = self.runner.halt() else { return Ok(()) };
        self.drain_log().await?;
        // The logs must also hold the rest of a step that is under way.
        self.observers.log.iter_mut().for_each(|log| log.drained = step - 1);
        if let Err(error) =
            self.grow(Shortage::at(&clock, self.blueprint.agents().crowd_limit())).await
        {
            self.runner.fault = Some(Fault { step, message: format!("in step {step}, {error}") });
            self.drain_log().await?;
        }
        self.runner.resume()
    }

    /// Makes room in an idle world for so many more agents, unless its capacity is fixed.
    pub(super) async fn make_room_for(&mut self, newcomers: u32) -> Result<()> {
        let agents = self.blueprint.agents();
        if !agents.grows || newcomers == 0 {
            return Ok(());
        }
        let wanted = self.memory.read_one(&agents.counts).await?.live.saturating_add(newcomers);
        if wanted > agents.capacity { self.grow(Shortage::Slots(wanted)).await } else { Ok(()) }
    }

    pub(super) async fn grow(&mut self, shortage: Shortage) -> Result<()> {
        let (capacity, smaller) = (self.blueprint.agents().capacity, self.ancestry().cloned());
        let room = shortage.relieved(self.scenario.room, self.capacity_for(shortage)?);
        self.rebuild(Scenario { room, ..self.scenario.clone() })?;
        self.blueprint.take_up_room(&self.memory, capacity).await?;
        let Some((tree, smaller)) = self.ancestry().zip(smaller) else { return Ok(()) };
        tree.take_up_room(&self.memory, &smaller).await
    }

    /// Twice as many as are wanted, or else all that the GPU holds.
    fn capacity_for(&self, shortage: Shortage) -> Result<u32> {
        let (gpu, wanted) = (self.memory.gpu(), shortage.wanted());
        let (capacity, limit, advice) = match shortage {
            Shortage::Links(_) => (self.blueprint.links()?.capacity, MAX_LINKS, ""),
            _ => (
                self.blueprint.agents().capacity,
                ceiling::MAX_AGENTS as u32,
                " `@capacity` or `@cull_above` in the world file would limit it.",
            ),
        };
        let with = |capacity| shortage.relieved(self.scenario.room, capacity);
        let footprint = |room: Room| {
            let grown = Scenario { room, ..self.scenario.as_running() };
            self.observers.footprint_with(&grown.blueprint()?)
        };
        let least = wanted.max(capacity);
        let needed = footprint(with(least.min(limit)))?;
        if least > limit || !needed.fits(gpu.room) {
            let why = match needed.fits(gpu.room) {
                true => format!("a world holds at most {}", grouped(limit)),
                false => ceiling::binding_limit(needed, needed, gpu.room),
            };
            let adapter = &gpu.adapter().name;
            let message = format!("{shortage}, which does not fit on {adapter}: {why}.{advice}");
            return Err(Error::input(message));
        }
        let most = if wanted > capacity { wanted.saturating_mul(2).min(limit) } else { capacity };
        // Buffers never shrink, so spare slots must leave memory for the finer grid that they may need.
        let fits = |capacity: u32| {
            let room = with(capacity);
            footprint(Room { crowd: room.crowd.max(room.slots), ..room })
                .map(|it| it.fits(gpu.room))
        };
        if fits(most)? {
            return Ok(most);
        }
        let spare = ceiling::largest_that(|spare| {
            Ok(spare < u64::from(most - least) && fits(least + spare as u32)?)
        })?;
        Ok(least + spare.unwrap_or(0) as u32)
    }
}
