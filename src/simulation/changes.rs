//! Does to an idle world what an event says.

use glam::Vec2;

use super::Simulation;
use super::start::columns::Given;
use crate::engine::tool::Brush;
use crate::error::Result;
use crate::gpu::Dispatch;
use crate::scenario::{Change, Event, Fields, Scenario, Touch, field_value};

impl Simulation {
    /// Makes a change now, and adds it to the run's past events. For new rules, their
    /// [`successor`](super::Snapshot::successor) may have been built ahead.
    pub(crate) async fn change(
        &mut self,
        change: Change,
        gesture: Option<u32>,
        successor: Option<Self>,
    ) -> Result<()> {
        self.step_async(0).await?;
        Box::pin(self.make_change(&change, successor)).await?;
        self.scenario.events.push_past(Event { step: self.runner.begun(), change, gesture });
        Ok(())
    }

    pub(super) async fn make_change(
        &mut self,
        change: &Change,
        successor: Option<Self>,
    ) -> Result<()> {
        match change {
            Change::Set(settings) => self.apply(self.scenario.with_live(settings)?).await?,
            Change::Touch(touch) => self.touch(touch).await?,
            Change::Edit(id, fields) => {
                let slots: Vec<_> = self.slots_of(&[*id]).await?.into_iter().flatten().collect();
                self.overwrite(&slots, &self.one_row(fields)?).await?;
            }
            Change::Add(fields) => self.admit(1, &self.one_row(fields)?).await?,
            Change::Lattices(maps) => self.load_maps(maps).await?,
            Change::Rules(text, settings) => {
                self.swap_rules(&self.scenario.with_rules_and(text, settings)?, successor).await?;
            }
        }
        self.note_edit().await
    }

    async fn touch(&mut self, touch: &Touch) -> Result<()> {
        self.make_room_for(self.blueprint.interaction.tool(&touch.tool)?.1.newcomers()).await?;
        let (index, tool) = self.blueprint.interaction.tool(&touch.tool)?;
        let brush = touch.brush(tool)?;
        let dispatches = match self.tool.take() {
            Some((built, dispatches)) if built == index => dispatches,
            _ => Dispatch::all(&self.memory, &tool.kernels)?,
        };
        self.memory.update(&brush.uniform())?;
        self.run_watched(&dispatches).await?;
        if tool.changes_paths {
            self.blueprint.find_paths(&self.memory).await?;
        }
        self.tool = Some((index, dispatches));
        Ok(())
    }

    /// What the tool's own [aim](crate::engine::tool::Tool::aim) makes of a place and a choice.
    pub(crate) async fn aim(
        &mut self,
        tool: &str,
        position: Vec2,
        choice: u32,
    ) -> Result<(Vec2, u32)> {
        let Some(aim) = &self.blueprint.interaction.tool(tool)?.1.aim else {
            return Ok((position, choice));
        };
        let brush = Brush { position, choice, ..Brush::default() }.uniform();
        self.memory.update(&brush)?;
        self.memory.run([aim])?;
        let mut words = [0u32; 4];
        self.memory.read_at(&brush, 0, bytemuck::bytes_of_mut(&mut words)).await?;
        Ok((Vec2::new(f32::from_bits(words[0]), f32::from_bits(words[1])), words[3]))
    }

    fn one_row(&self, fields: &Fields) -> Result<Given> {
        let read = |(name, text): &(String, String)| {
            field_value(self.blueprint.agents(), name, text)
                .map(|(_, scalar, bits)| (scalar.name.clone(), vec![bits]))
        };
        fields.iter().map(read).collect()
    }

    /// Whether the world can go on under `edited`, an edit of its world file.
    pub(crate) async fn can_take_rules(&mut self, edited: &Scenario) -> Result<bool> {
        let live = self.census_async().await?.population;
        Ok(edited.obstacle(&self.scenario, live)?.is_none())
    }

    async fn swap_rules(&mut self, edited: &Scenario, successor: Option<Self>) -> Result<()> {
        let live = self.census_async().await?.population;
        edited.check_succession(&self.scenario, live)?;
        let successor = match successor {
            Some(built) => built,
            None => Box::pin(self.snapshot_async().await?.successor(self.gpu(), edited)).await?,
        };
        self.replace_with(successor)
    }

    /// Goes on as `other`, with its own events, history and observers.
    pub(super) fn replace_with(&mut self, mut other: Self) -> Result<()> {
        other.probe_deaths(self.observers.probes_deaths)?;
        if let Some(log) = &mut self.observers.log {
            other.resume_log(log.records.take())?;
        }
        other.runner.pace_like(&self.runner);
        other.scenario.events = std::mem::take(&mut self.scenario.events);
        other.history = std::mem::take(&mut self.history);
        other.start_warnings.splice(..0, std::mem::take(&mut self.start_warnings));
        (other.edits, other.bindings) = (self.edits + 1, self.bindings + 1);
        *self = other;
        Ok(())
    }
}
