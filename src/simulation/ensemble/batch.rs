//! Replicates that share their buffers, and take each step in the dispatches of one world.
//!
//! A replicate can halt by itself while the others go on, and the sets of buffers swap for all. So
//! each has its own place in the run. The batch goes back to the earliest, and replays the dispatches
//! from there with the others held, until all are level again. One whose rules have ended its run
//! gets the same state in both sets, and is held from then on.

use std::sync::Arc;

use web_time::Instant;

use super::Failure;
use super::draft::{Draft, Run};
use super::plan::{Needs, Plan};
use crate::engine::Population;
use crate::engine::clock::{CLOCK, Clock, Halt};
use crate::engine::neighbours::{SLICE, Slice};
use crate::engine::state_hash;
use crate::error::Result;
use crate::gpu::{BatchLayout, Buffer, Dispatch, Gpu, Memory, SETTINGS};
use crate::scenario::Scenario;
use crate::simulation::growth::Shortage;
use crate::simulation::origin::{Beginning, populate};
use crate::simulation::pacer::Pacer;
use crate::simulation::snapshot::SavedPopulation;
use crate::simulation::step_program::{Progress, StepProgram, SubmitPasses};
use crate::simulation::{Census, Detail, Readout, Snapshot, StepCounts};
use crate::worlds::Blueprint;

#[derive(Clone)]
pub struct Replicate {
    /// In its ensemble.
    pub place: usize,
    pub scenario: Scenario,
    pub needs: Arc<Needs>,
    pub reached: Progress,
    /// As they last came back.
    pub books: StepCounts,
    pub shortage: Option<Shortage>,
    pub failure: Option<Failure>,
    /// Whether its rules have ended its run, and the others have gone on.
    pub is_left_behind: bool,
}

impl Replicate {
    pub fn is_sound(&self) -> bool {
        self.failure.is_none()
    }

    /// Whether it is to reach the goal, and to have the events there.
    pub fn is_running(&self) -> bool {
        self.is_sound() && !self.is_left_behind
    }
}

pub struct Batch {
    pub replicates: Vec<Replicate>,
    /// The step that all are to reach.
    pub goal: u64,
    /// Wide enough for each replicate, whose settings are their own.
    pub blueprint: Blueprint,
    pub layout: BatchLayout,
    pub memory: Memory,
    pub program: StepProgram,
    pub pacer: Pacer,
    /// The place in the run that the sets stand at.
    pub cursor: Progress,
    readout: Readout,
    census: Vec<Dispatch>,
}

impl Batch {
    pub async fn start(gpu: &Gpu, draft: Draft) -> Result<Self> {
        let Draft { blueprint, layout, runs, .. } = draft;
        let memory = Memory::for_batch(gpu, layout.clone(), runs.len() as u32)?;
        memory.write_each(&SETTINGS, runs.iter().map(|run| &run.needs.settings))?;
        found(&memory, &blueprint, &layout, &runs).await?;
        let reached = Progress { steps: runs[0].origin.step(), dispatch: 0 };
        let replicate = |Run { place, origin, needs }| {
            let (books, shortage, failure, is_left_behind) = Default::default();
            Replicate {
                place,
                scenario: origin.scenario,
                needs,
                reached,
                books,
                shortage,
                failure,
                is_left_behind,
            }
        };
        let replicates = runs.into_iter().map(replicate).collect();
        let mut batch = Self::of(replicates, blueprint, layout, memory, reached, reached.steps)?;
        batch.read_books().await.map(|()| batch)
    }

    pub fn of(
        replicates: Vec<Replicate>,
        blueprint: Blueprint,
        layout: BatchLayout,
        memory: Memory,
        cursor: Progress,
        goal: u64,
    ) -> Result<Self> {
        let (gpu, readout) = (memory.gpu(), Readout::of(&blueprint));
        let slots = blueprint.agents().capacity.saturating_mul(memory.replicates());
        Ok(Self {
            pacer: Pacer::new(slots, gpu.adapter().is_software(), gpu.steps_per_submit),
            program: StepProgram::new(&memory, &blueprint.stages)?,
            census: Dispatch::all(&memory, &readout.census_kernels())?,
            replicates,
            goal,
            blueprint,
            layout,
            memory,
            cursor,
            readout,
        })
    }

    /// Those that have not failed.
    pub fn sound(&self) -> impl Iterator<Item = &Replicate> + Clone {
        self.replicates.iter().filter(|replicate| replicate.is_sound())
    }

    pub fn running(&self) -> impl Iterator<Item = &Replicate> + Clone {
        self.replicates.iter().filter(|replicate| replicate.is_running())
    }

    /// Takes those that are furthest behind some way on. Returns whether any were behind.
    pub async fn catch_up(&mut self) -> Result<bool> {
        let goal = Progress { steps: self.goal, dispatch: 0 };
        let places = self.running().map(|replicate| replicate.reached);
        let from = places.clone().fold(goal, Progress::min);
        let next = places.filter(|place| *place > from).fold(goal, Progress::min);
        self.program.retrace(self.cursor.min(from), self.cursor.max(from));
        self.cursor = from;
        if from < goal && self.leave_behind(from)? {
            return Ok(true);
        }
        self.release(from)?;
        if from == goal {
            return Ok(false);
        }
        let (released, slices) = (self.releases(from), self.pacer.slices());
        let steps = match (from.dispatch, slices) {
            (0, 1) => self.pacer.steps_per_submit().into(),
            _ => 1,
        };
        let to = Progress { steps: (from.steps + steps).min(next.steps), dispatch: 0 };
        self.cursor = if to > from { to } else { next };

        let (began, count) = (Instant::now(), self.running().count());
        let encoder = self.record(from, self.cursor, slices).await?;
        self.read(encoder, Vec::new()).await?;
        // With some held, the time says nothing of a whole step.
        if released.len() == count && from.dispatch == 0 {
            let ms = began.elapsed().as_secs_f64() * 1e3;
            self.pacer.record(ms / (self.cursor.steps - from.steps) as f64);
        }
        released.into_iter().try_for_each(|index| self.note_progress(index)).map(|()| true)
    }

    /// For those whose runs have ended `at` the cursor. Returns whether there were any.
    fn leave_behind(&mut self, at: Progress) -> Result<bool> {
        let mut ended = self.releases(at);
        ended.retain(|index| self.replicates[*index].books.totals.has_stopped());
        ended.iter().for_each(|index| self.replicates[*index].is_left_behind = true);
        if !ended.is_empty() {
            self.memory.copy_to_twins(self.blueprint.state_buffers(), &ended)?;
        }
        Ok(!ended.is_empty())
    }

    fn releases(&self, at: Progress) -> Vec<usize> {
        let is_due = |it: &Replicate| it.is_running() && it.reached == at;
        (0..self.replicates.len()).filter(|index| is_due(&self.replicates[*index])).collect()
    }

    /// Lets those run who have reached `at`, and holds the others.
    fn release(&mut self, at: Progress) -> Result<()> {
        let mut has_changed = false;
        for replicate in &mut self.replicates {
            let is_held = !replicate.is_running() || replicate.reached != at;
            if is_held != replicate.books.clock.halt().is_some() {
                replicate.books.clock.halt = if is_held { Halt::BeforeStep as u32 } else { 0 };
                has_changed = true;
            }
        }
        if has_changed { self.write_clocks() } else { Ok(()) }
    }

    pub fn write_clocks(&self) -> Result<()> {
        self.memory.write_each(&CLOCK, self.replicates.iter().map(|it| [it.books.clock]))
    }

    /// Records whole steps, or a part of one. Of a split step, all but the last piece is submitted.
    async fn record(
        &self,
        from: Progress,
        to: Progress,
        slices: u32,
    ) -> Result<wgpu::CommandEncoder> {
        let (gpu, mut passes) = (self.memory.gpu(), Vec::new());
        let mut recording = SubmitPasses {
            encoder: gpu.encoder(),
            timer: None,
            passes: &mut passes,
            watchers: &[],
        };
        if to.steps > from.steps + 1 {
            self.memory.update(&SLICE)?;
            self.program.record_steps(&mut recording, (to.steps - from.steps) as u32);
            return Ok(recording.encoder);
        }
        for (index, piece) in self.program.part_of_step(from, to, slices).iter().enumerate() {
            if index > 0 {
                let encoder = std::mem::replace(&mut recording.encoder, gpu.encoder());
                gpu.finish(Some(encoder.finish())).await?;
            }
            let slice = Slice { index: piece.slice, count: piece.slices, ..Slice::WHOLE };
            self.memory.update(&SLICE.holding(&slice))?;
            self.program.record(&mut recording, piece, Detail::Submits);
        }
        Ok(recording.encoder)
    }

    /// For a replicate that was let run up to the cursor.
    fn note_progress(&mut self, index: usize) -> Result<()> {
        let replicate = &mut self.replicates[index];
        let Clock { step, .. } = replicate.books.clock;
        let expected = self.cursor.steps + u64::from(self.cursor.dispatch > 0);
        match self.program.halted_at(&replicate.books.clock) {
            Some(reached) if replicate.books.totals.has_stopped() || !replicate.is_sound() => {
                replicate.reached = reached;
            }
            Some(reached) => {
                let limits = replicate.needs.founding[0];
                let shortage = Shortage::at(&replicate.books.clock, limits.crowd_limit);
                let is_met = |wanted| limits.grows == 0 || wanted <= limits.capacity;
                // More room would not help, so it would halt there again for ever.
                if matches!(shortage, Shortage::Slots(wanted) if is_met(wanted)) {
                    let why =
                        format!("the GPU halted in step {} for no known cause", reached.steps + 1);
                    replicate.failure = Some(Failure::from(&crate::Error::failed(why)));
                }
                (replicate.reached, replicate.shortage) = (reached, Some(shortage));
            }
            None if step == expected => replicate.reached = self.cursor,
            // On some drivers a submit that was killed looks finished.
            None => {
                let why = format!("the GPU dropped work: it is at step {step}, not {expected}");
                return Err(self.memory.gpu().give_up(why));
            }
        }
        Ok(())
    }

    /// Submits `encoder`, brings the books and the dispatches' sizes up to date, and gives each
    /// replicate's bytes of `more`.
    async fn read(
        &mut self,
        encoder: wgpu::CommandEncoder,
        more: Vec<(Buffer, u64)>,
    ) -> Result<Vec<Vec<u8>>> {
        let populations = &self.readout.populations;
        let books = StepCounts::sources(populations).map(|(buffer, bytes)| (buffer.clone(), bytes));
        let sources: Vec<_> = books.chain(more).collect();
        let mut each = self.memory.read_each(encoder, &sources).await?;
        let length = StepCounts::bytes(populations) as usize;
        for (replicate, bytes) in self.replicates.iter_mut().zip(&mut each) {
            replicate.books = StepCounts::read(bytes.drain(..length).as_slice());
            if replicate.is_sound() {
                let StepCounts { totals, clock, .. } = &replicate.books;
                let fault = self.readout.fault_in(totals, clock.step);
                replicate.failure = fault.map(|fault| Failure::from(&crate::Error::from(&fault)));
            }
        }
        for (index, population) in populations.iter().enumerate() {
            let most = self.sound().map(|replicate| replicate.books.slots[index]).max();
            population
                .write_sizes(&self.memory, most.filter(|_| !population.is_absent).unwrap_or(0))?;
        }
        Ok(each)
    }

    pub async fn read_books(&mut self) -> Result<()> {
        self.read(self.memory.gpu().encoder(), Vec::new()).await.map(drop)
    }

    /// Shows `observe` the place and the census of each. All are level, as for what follows.
    pub async fn census(&mut self, observe: &mut impl FnMut(usize, Census)) -> Result<()> {
        let mut encoder = self.memory.gpu().encoder();
        for (sums, _) in self.readout.census_sums() {
            self.memory.clear(&mut encoder, &sums)?;
        }
        Dispatch::record_all("census", &self.census, &[], &mut encoder);
        let each = self.read(encoder, self.readout.census_sources()).await?;
        for (replicate, bytes) in self.replicates.iter().zip(each).filter(|it| it.0.is_sound()) {
            observe(replicate.place, self.readout.census(&replicate.books, &bytes));
        }
        Ok(())
    }

    pub async fn state_hashes(&mut self) -> Result<Vec<(usize, u64)>> {
        let (output, mut encoder) = (&*state_hash::OUTPUT, self.memory.gpu().encoder());
        let kernels = [self.blueprint.packing(), state_hash::kernels(&self.blueprint.populations)];
        self.memory.clear(&mut encoder, output)?;
        let dispatches = Dispatch::all(&self.memory, kernels.iter().flatten())?;
        Dispatch::record_all("state hash", &dispatches, &[], &mut encoder);
        let each = self.read(encoder, vec![((**output).clone(), 8)]).await?;
        let hashed = self.replicates.iter().zip(each).filter(|it| it.0.is_sound());
        Ok(hashed.map(|(it, bytes)| (it.place, bytemuck::pod_read_unaligned(&bytes))).collect())
    }

    /// Closes the gaps that eaten food has left, which [`Self::snapshot`] needs.
    pub fn pack(&self) -> Result<()> {
        self.memory.run(&self.blueprint.packing())
    }

    pub async fn snapshot(&self, index: usize) -> Result<Snapshot> {
        let populations = if self.blueprint.populations.iter().any(Population::is_packed_unevenly) {
            let own = Plan::of(&self.replicates[index].scenario, self.memory.gpu().config)?;
            let memory = own.view(&self.memory, &self.layout, index);
            SavedPopulation::read_all(&memory, &own.blueprint.populations).await?
        } else {
            let memory = self.memory.replicate(index);
            SavedPopulation::read_all(&memory, &self.blueprint.populations).await?
        };
        let Replicate { scenario, reached, .. } = &self.replicates[index];
        Ok(Snapshot::of(scenario.clone(), reached.steps, populations))
    }
}

async fn found(
    memory: &Memory,
    blueprint: &Blueprint,
    layout: &BatchLayout,
    runs: &[Run],
) -> Result<()> {
    let config = memory.gpu().config;
    // Most often all have the same snapshot, which is then fitted once.
    let is_same = |a: &Run, b: &Run| {
        let [ours, theirs] = [a, b].map(|run| run.origin.state.snapshot().map(std::ptr::from_ref));
        ours == theirs
    };
    let saved = runs.chunk_by(is_same).map(|same| same[0].origin.state.snapshot());
    let fitted = saved.map(|saved| saved.map(|saved| saved.fitted_to(config)).transpose());
    let fitted: Vec<_> = fitted.collect::<Result<_>>()?;
    let saved = runs.chunk_by(is_same).zip(&fitted);
    let saved = saved.flat_map(|(same, saved)| same.iter().map(move |run| (run, saved.as_deref())));
    let beginnings = saved.map(|(run, saved)| Beginning {
        scenario: &run.origin.scenario,
        founding: &run.needs.founding,
        tables: run.origin.tables(),
        saved,
    });
    let own = |index: usize| {
        let plan = Plan::of(&runs[index].origin.scenario, config)?;
        Ok((plan.view(memory, layout, index), plan.blueprint))
    };
    populate(memory, blueprint, &beginnings.collect::<Vec<_>>(), own).await
}
