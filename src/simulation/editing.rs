//! Adds, edits and removes agents between two steps. All is checked before anything changes.

use std::collections::HashMap;

use super::Simulation;
use super::start::columns::{self, Checked, Given};
use crate::engine::ScalarKind;
use crate::engine::tool::removal_flags;
use crate::error::{Error, Result};
use crate::gpu::{Array, Dispatch, Moment};
use crate::table::Table;
use crate::units::grouped;

impl Simulation {
    pub(crate) async fn add_agents_async(&mut self, agents: &Table) -> Result<Vec<u64>> {
        let Checked { rows, fields, .. } = self.checked(agents, &[]).await?;
        self.make_room_for(u32::try_from(rows).unwrap_or(u32::MAX)).await?;
        let population = self.blueprint.agents();
        let counts = self.memory.read_one(&population.counts).await?;
        let room = population.capacity.saturating_sub(counts.live);
        if rows > room as usize {
            let (room, rows) = (grouped(room), grouped(rows as u64));
            return Err(Error::input(format!(
                "the world has room for {room} more agents, not {rows}"
            )));
        }
        self.admit(rows as u32, &fields).await?;
        self.runner.be_cautious();
        self.note_edit().await.map(|()| (counts.next_id..).take(rows).collect())
    }

    pub(crate) async fn edit_agents_async(&mut self, agents: &Table) -> Result<()> {
        let Checked { fields, .. } = self.checked(agents, &["id"]).await?;
        let ids = fields.iter().find(|(name, _)| *name == "id").map_or(&[][..], |(_, ids)| ids);
        columns::check_ids(ids)?;
        self.overwrite(&self.living_slots(ids).await?, &fields).await?;
        self.runner.be_cautious();
        self.note_edit().await
    }

    pub(crate) async fn remove_agents_async(&mut self, ids: &[u64]) -> Result<()> {
        self.step_async(0).await?;
        let slots = self.living_slots(ids).await?;
        let agents = self.blueprint.agents();
        let mut flags = vec![0u32; self.memory.read_one(&agents.counts).await?.live as usize];
        slots.iter().for_each(|slot| flags[*slot as usize] = 1);
        self.memory.upload(&Array::words_of(removal_flags(agents)), 0, &flags).await?;
        self.run_watched(&Dispatch::all(&self.memory, &self.blueprint.removal())?).await?;
        self.note_edit().await
    }

    #[cfg(feature = "python")]
    pub(crate) async fn ids_in(&mut self, table: &Table) -> Result<Vec<u64>> {
        let Checked { fields, .. } = self.checked(table, &["id"]).await?;
        Ok(fields.into_iter().flat_map(|(_, ids)| ids).collect())
    }

    async fn checked(&mut self, table: &Table, required: &[&str]) -> Result<Checked> {
        self.step_async(0).await?;
        let agents = self.blueprint.agents();
        let checked = columns::check(table, agents, required)?;
        match checked.unknown.first() {
            Some(name) => {
                Err(Error::unknown("field", name, agents.scalars().map(|(_, s)| s.name.as_str())))
            }
            None => Ok(checked),
        }
    }

    pub(super) async fn slots_of(&self, ids: &[u64]) -> Result<Vec<Option<u32>>> {
        let mut slots: HashMap<_, _> = ids.iter().map(|id| (*id, None)).collect();
        for (id, slot) in self.blueprint.agents().read_ids(&self.memory).await?.into_iter().zip(0..)
        {
            slots.entry(id).and_modify(|found| *found = Some(slot));
        }
        Ok(ids.iter().map(|id| slots[id]).collect())
    }

    async fn living_slots(&self, ids: &[u64]) -> Result<Vec<u32>> {
        let living = |(slot, id): (Option<u32>, &u64)| {
            slot.ok_or_else(|| Error::input(format!("no living agent has the id {id}")))
        };
        self.slots_of(ids).await?.into_iter().zip(ids).map(living).collect()
    }

    /// Those of `fields` that are not ids, which are the engine's own.
    fn without_ids<'a>(&self, fields: &'a Given) -> Vec<(&'a str, &'a [u64])> {
        let agents = self.blueprint.agents();
        let is_id =
            |name| agents.scalar(name).is_some_and(|(_, s)| matches!(s.kind, ScalarKind::Id));
        let given = fields.iter().map(|(name, values)| (name.as_str(), &values[..]));
        given.filter(|(name, _)| !is_id(name)).collect()
    }

    /// Gives each of `slots` its row of `fields`.
    pub(super) async fn overwrite(&self, slots: &[u32], fields: &Given) -> Result<()> {
        self.check_cells(slots, fields).await?;
        columns::overwrite(self.blueprint.agents(), &self.memory, slots, self.without_ids(fields))
            .await?;
        self.memory.run(&self.blueprint.rehousing())
    }

    /// Adds as many of `count` founders as have room, with their rows of `fields`.
    pub(super) async fn admit(&mut self, count: u32, fields: &Given) -> Result<()> {
        self.blueprint.agents().check_present()?;
        self.make_room_for(count).await?;
        self.memory.run(&self.blueprint.admitting_founders(count))?;
        let counts = self.memory.read_one(&self.blueprint.agents().counts).await?;
        let slots = Vec::from_iter(counts.live - counts.arrived..counts.live);
        columns::fill_newcomers(&self.blueprint, &self.memory, &slots, &self.without_ids(fields))
            .await?;
        self.memory.run(self.blueprint.housing.iter().flat_map(|housing| &housing.newcomers))?;
        // Only now, so that the tree and the logs get the fields that were given.
        let watchers = self.watchers().into_iter().filter(|(moment, _)| *moment == Moment::Arrived);
        self.memory.run(&watchers.map(|(_, kernel)| kernel).collect::<Vec<_>>())
    }

    /// Runs kernels that may add or remove agents, with the observers that watch for that.
    pub(super) async fn run_watched(&self, dispatches: &[Dispatch]) -> Result<()> {
        let mut encoder = self.memory.gpu().encoder();
        Dispatch::record_all("edit", dispatches, &self.runner.watchers, &mut encoder);
        // Thousands of touches in a row must not pile up.
        self.memory.gpu().finish(Some(encoder.finish())).await
    }

    pub(super) async fn note_edit(&mut self) -> Result<()> {
        self.edits += 1;
        let sound = self.runner.look_for_fault().await;
        self.drain_log().await.and(sound)
    }
}
