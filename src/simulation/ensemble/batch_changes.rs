//! What a batch does between steps: it takes new settings, uses tools, and grows.

use std::sync::Arc;

use super::Failure;
use super::batch::{Batch, Replicate};
use super::draft::suits;
use super::plan::{Needs, Plan, Planner};
use crate::error::{Error, Result};
use crate::gpu::{BatchLayout, Footprint, SETTINGS};
use crate::scenario::{Change, Event, Scenario, Touch};
use crate::simulation::growth::Shortage;
use crate::worlds::Blueprint;

/// Why a batch has stopped.
pub enum Pause {
    /// All are at the goal, and its events have happened.
    Level,
    /// It has given these of its replicates a batch of their own, so that each can grow apart.
    Split(Box<Batch>),
    /// An event is due that only a lone world can take.
    Unbatchable,
}

/// New scenarios for some replicates, and what the batch must become for them.
struct Revision {
    changed: Vec<(usize, Scenario, Arc<Needs>)>,
    blueprint: Blueprint,
    /// If the present one is too narrow.
    layout: Option<BatchLayout>,
}

impl Batch {
    /// Works towards the goal. It may take `room` in all.
    pub async fn proceed(&mut self, room: Footprint) -> Result<Pause> {
        loop {
            if self.sound().any(|replicate| replicate.shortage.is_some()) {
                if let Some(half) = self.grow(room).await? {
                    return Ok(Pause::Split(half.into()));
                }
            } else if !self.catch_up().await? {
                let next = self.running().next().and_then(|it| it.scenario.events.coming().first());
                let Some(event) = next.filter(|event| event.step <= self.goal).cloned() else {
                    return Ok(Pause::Level);
                };
                if !self.let_happen(&event, room).await? {
                    return Ok(Pause::Unbatchable);
                }
            }
        }
    }

    /// Returns whether a batch can. The event stays due if room must be made first.
    async fn let_happen(&mut self, event: &Event, room: Footprint) -> Result<bool> {
        match &event.change {
            Change::Set(_) => {
                let set = |it: &Replicate| match &it.scenario.events.coming()[0].change {
                    Change::Set(settings) if it.is_running() => it.scenario.with_live(settings),
                    _ => Ok(it.scenario.clone()),
                };
                if !self.change(set, room).await? {
                    return Ok(false);
                }
            }
            Change::Touch(touch) if self.blueprint.interaction.tool(&touch.tool).is_ok() => {
                if !self.touch(touch).await? {
                    return Ok(true);
                }
            }
            _ => return Ok(false),
        }
        for Replicate { scenario, .. } in self.replicates.iter_mut().filter(|it| it.is_running()) {
            scenario.events = scenario.events.at(scenario.events.past().len() + 1);
        }
        Ok(true)
    }

    /// Returns whether all had room for those that the tool drops in.
    async fn touch(&mut self, touch: &Touch) -> Result<bool> {
        let (_, tool) = self.blueprint.interaction.tool(&touch.tool)?;
        for replicate in self.replicates.iter_mut().filter(|it| it.is_running()) {
            let limits = replicate.needs.founding[0];
            let wanted = replicate.books.population().saturating_add(tool.newcomers());
            replicate.shortage =
                (limits.grows == 1 && wanted > limits.capacity).then_some(Shortage::Slots(wanted));
        }
        if self.sound().any(|replicate| replicate.shortage.is_some()) {
            return Ok(false);
        }
        self.memory.update(&touch.brush(tool)?.uniform())?;
        self.memory.run(&tool.kernels)?;
        if tool.changes_paths {
            self.blueprint.find_paths(&self.memory).await?;
        }
        self.read_books().await.map(|()| true)
    }

    /// Gives each level replicate a scenario that differs only in live parameters and the seed.
    /// Returns whether a batch can take them all. If not, it stays as it was.
    pub async fn change(
        &mut self,
        changed: impl Fn(&Replicate) -> Result<Scenario>,
        room: Footprint,
    ) -> Result<bool> {
        let revision = self.revision(|replicate| Some(changed(replicate)));
        let Some(revision) = revision.filter(|it| self.can_hold(it, room)) else {
            return Ok(false);
        };
        let mut changed = revision.changed.iter();
        let has_new_cells =
            changed.any(|(at, _, new)| new.cells != self.replicates[*at].needs.cells);
        if has_new_cells {
            self.pack()?;
        }
        self.adopt(revision)?;
        self.pacer
            .start_over(self.blueprint.agents().capacity.saturating_mul(self.memory.replicates()));
        for Replicate { scenario, books, reached, .. } in
            self.replicates.iter_mut().filter(|it| it.is_sound())
        {
            books.clock = scenario.clock_at(reached.steps);
        }
        self.write_clocks()?;
        self.read_books().await?;
        if has_new_cells {
            self.memory.run(&self.blueprint.indexing())?;
        }
        Ok(true)
    }

    /// `None` if one of the scenarios cannot run, or needs other shaders.
    fn revision(
        &self,
        changed: impl Fn(&Replicate) -> Option<Result<Scenario>>,
    ) -> Option<Revision> {
        let mut planner = Planner::new(self.memory.gpu().config);
        let mut revision =
            Revision { changed: Vec::new(), blueprint: self.blueprint.clone(), layout: None };
        for (index, replicate) in self.replicates.iter().enumerate().filter(|it| it.1.is_sound()) {
            let Some(scenario) = changed(replicate) else { continue };
            let scenario = scenario.ok()?;
            let plan = planner.plan(&scenario).ok().filter(|it| it.layout.is_like(&self.layout))?;
            let widened = revision.layout.as_ref().unwrap_or(&self.layout).widened(&plan.layout);
            revision.layout = widened.or(revision.layout);
            revision.blueprint.widen(&plan.blueprint);
            revision.changed.push((index, scenario, plan.needs.clone()));
        }
        Some(revision)
    }

    fn can_hold(&self, revision: &Revision, room: Footprint) -> bool {
        let mut bytes: Vec<_> = self.replicates.iter().map(|it| it.needs.bytes).collect();
        revision.changed.iter().for_each(|(index, _, needs)| bytes[*index] = needs.bytes);
        let fits = |layout| suits(layout, bytes.len(), bytes.iter().sum(), self.memory.gpu(), room);
        revision.layout.as_ref().is_none_or(fits)
    }

    fn adopt(&mut self, Revision { changed, blueprint, layout }: Revision) -> Result<()> {
        for (index, scenario, needs) in changed {
            (self.replicates[index].scenario, self.replicates[index].needs) = (scenario, needs);
        }
        if let Some(wider) = layout {
            let memory =
                self.memory.relocated(&wider, &Vec::from_iter(0..self.replicates.len()))?;
            let (replicates, pacer) = (self.replicates.clone(), self.pacer.clone());
            *self = Self::of(replicates, blueprint, wider, memory, self.cursor, self.goal)?;
            self.pacer = pacer;
        } else {
            self.program.resize(&self.memory, &blueprint.stages)?;
            self.blueprint = blueprint;
        }
        self.memory.write_each(&SETTINGS, self.replicates.iter().map(|it| &it.needs.settings))
    }

    /// Gives those who are short of room more of it. If that does not fit, it gives up the larger
    /// half of its replicates, and the last one fails.
    async fn grow(&mut self, room: Footprint) -> Result<Option<Self>> {
        // In powers of two, so that the batch seldom has to move.
        let ample = |wanted: u32| wanted.saturating_add(wanted / 2).checked_next_power_of_two();
        let tight = |wanted: u32| wanted.checked_add(wanted / 16);
        let rules: [fn(u32) -> Option<u32>; 2] = [ample, tight];
        let mut revisions = rules.iter().take(if self.replicates.len() > 1 { 1 } else { 2 });
        let revision = revisions.find_map(|slots_for| {
            let grown = |it: &Replicate| {
                let (shortage, room) = (it.shortage?, it.scenario.room);
                let is_full = matches!(shortage, Shortage::Links(_))
                    || shortage.wanted() > it.needs.founding[0].capacity;
                let more = slots_for(shortage.wanted()).unwrap_or(u32::MAX);
                let room = shortage.relieved(room, if is_full { more } else { room.slots });
                Some(Ok(Scenario { room, ..it.scenario.clone() }))
            };
            self.revision(grown).filter(|revision| self.can_hold(revision, room))
        });
        let Some(revision) = revision else { return self.give_way().await };
        let capacity = |(index, ..): &(usize, _, _)| {
            (*index, self.replicates[*index].needs.founding[0].capacity)
        };
        let capacities: Vec<_> = revision.changed.iter().map(capacity).collect();
        self.adopt(revision)?;
        for (index, capacity) in capacities {
            let plan = Plan::of(&self.replicates[index].scenario, self.memory.gpu().config)?;
            let memory = plan.view(&self.memory, &self.layout, index);
            plan.blueprint.take_up_room(&memory, capacity).await?;
            self.replicates[index].shortage = None;
        }
        self.read_books().await.map(|()| None)
    }

    async fn give_way(&mut self) -> Result<Option<Self>> {
        if let [replicate] = &mut self.replicates[..] {
            let (step, adapter) = (replicate.reached.steps + 1, &self.memory.gpu().adapter().name);
            let shortage = replicate.shortage.take().unwrap_or(Shortage::Slots(0));
            let error = Error::input(format!(
                "in step {step}, {shortage}, which does not fit on {adapter} beside the other \
                 replicates"
            ));
            replicate.failure = Some(Failure { was_crowded_out: true, ..Failure::from(&error) });
            return Ok(None);
        }
        let mut order = Vec::from_iter(0..self.replicates.len());
        order.sort_by_key(|index| {
            let replicate = &self.replicates[*index];
            (replicate.shortage, replicate.needs.bytes)
        });
        let (smaller, larger) = order.split_at(order.len() / 2);
        let (mut kept, mut given) = (self.part(smaller)?, self.part(larger)?);
        kept.read_books().await?;
        given.read_books().await?;
        *self = kept;
        Ok(Some(given))
    }

    fn part(&self, indices: &[usize]) -> Result<Self> {
        let replicates = indices.iter().map(|index| self.replicates[*index].clone()).collect();
        let (memory, layout) = (self.memory.relocated(&self.layout, indices)?, self.layout.clone());
        Self::of(replicates, self.blueprint.clone(), layout, memory, self.cursor, self.goal)
    }
}
