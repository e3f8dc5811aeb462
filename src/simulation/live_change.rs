//! Gives a running world new parameters. Usually that only writes uniforms.

use super::step_program::StepProgram;
use super::{Readout, Simulation, ceiling};
use crate::engine::clock::CLOCK;
use crate::error::Result;
use crate::gpu::{Buffer, Program};
use crate::scenario::Scenario;
use crate::worlds::Blueprint;

impl Simulation {
    /// Takes `scenario`, which differs from its own only in live parameters and the seed. The
    /// run keeps its own events.
    pub(crate) async fn apply(&mut self, scenario: Scenario) -> Result<()> {
        self.finish_steps().await?;
        self.rebuild(Scenario { room: self.scenario.room, ..scenario })
    }

    /// The same with the room of `scenario`, for a world with nothing in flight. Buffers that grow
    /// keep their contents.
    pub(super) fn rebuild(&mut self, scenario: Scenario) -> Result<()> {
        let mut scenario = scenario.fitted_to(self.memory.gpu().config);
        scenario.seed.get_or_insert(self.seed());
        let blueprint = scenario.blueprint()?;

        let programs = [&*self.blueprint, &blueprint].map(Blueprint::programs);
        let offered = |blueprint: &Blueprint, programs: &[Program]| {
            let offered = programs.iter().flat_map(Program::offered).cloned();
            Buffer::merged(blueprint.lasting_buffers().chain(offered))
        };
        let (old, new) =
            (offered(&self.blueprint, &programs[0]), offered(&blueprint, &programs[1]));
        let pairs = Buffer::paired(&old, &new)?;
        let observing = self.observers.buffers.iter().map(|buffer| (buffer, buffer));
        let mut memory = self.memory.handed_over(pairs.iter().copied().chain(observing));
        let in_use = || pairs.iter().filter(|(old, _)| self.memory.holds(old));

        let fits = programs[0].len() == programs[1].len()
            && programs[0].iter().zip(&programs[1]).all(|(old, new)| old.is_like(new))
            && scenario.room == self.scenario.room
            && in_use().all(|(_, new)| memory.has_room_for(new));
        let mut uniforms: Vec<_> = in_use()
            .filter(|(old, new)| old.contents() != new.contents())
            .map(|pair| pair.1.clone())
            .collect();
        let mut program = None;
        if !fits {
            uniforms = ceiling::fitting_buffers(memory.gpu(), &scenario, &blueprint)?;
            memory.provide(&uniforms)?;
            self.observers.provide(&mut memory, &blueprint)?;
            program = Some(StepProgram::new(&memory, &blueprint.stages)?);
        }

        // Only now, since the old run shares these buffers and goes on if the above fails.
        let has_new_cells = blueprint.still_cells() != self.blueprint.still_cells();
        if has_new_cells {
            self.memory.run(&self.blueprint.packing())?;
        }
        Buffer::merged(uniforms).iter().try_for_each(|uniform| memory.update(uniform))?;
        memory.write(&CLOCK, &[scenario.clock_at(self.runner.begun())])?;
        if has_new_cells {
            memory.run(&blueprint.indexing())?;
        }
        match program {
            Some(program) => self.runner.rebind(program),
            None => self.runner.program.resize(&memory, &blueprint.stages)?,
        }
        let ancestry = self.observers.has_tree.then(|| blueprint.ancestry());
        self.runner.adopt(&memory, Readout { ancestry, ..Readout::of(&blueprint) });
        self.runner.be_cautious();
        scenario.events = std::mem::take(&mut self.scenario.events);
        (self.scenario, *self.blueprint, self.memory) = (scenario, blueprint, memory);
        // A tool is sized by the grid's cells.
        (self.tool, self.edits) = (None, self.edits + 1);
        self.bindings += u64::from(!fits);
        if fits { Ok(()) } else { self.bind_observers() }
    }
}
