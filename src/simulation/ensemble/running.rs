//! Starts an ensemble's groups, keeps them in step, and forms new ones when a batch cannot go on.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::batch::Batch;
use super::batch_changes::Pause;
use super::draft::Draft;
use super::group::Group;
use super::{Ensemble, Failure, add_new, shares, trial};
use crate::error::Result;
use crate::gpu::Footprint;
use crate::scenario::{Change, Scenario};
use crate::simulation::{Census, Origin, Simulation};

/// Fewer would save less than it costs to compile and try a batch.
const LEAST_REPLICATES: usize = 4;
/// Each step with an event that a batch cannot take costs as much as starting every run anew.
const MOST_UNBATCHABLE_STEPS: usize = 4;

fn suits_a_batch(scenario: &Scenario) -> bool {
    let steps = scenario.events.coming().chunk_by(|a, b| a.step == b.step);
    let unbatchable = steps.filter(|events| {
        events.iter().any(|event| !matches!(event.change, Change::Set(_) | Change::Touch(_)))
    });
    unbatchable.count() <= MOST_UNBATCHABLE_STEPS
}

impl Ensemble {
    pub(super) async fn begin(&mut self, draft: Draft) -> Result<()> {
        if self.should_batch(&draft).await? {
            let batch = Box::pin(Batch::start(&self.gpu.for_batches(), draft)).await?;
            self.groups.push(Group::Batch(batch.into()));
            return Ok(());
        }
        for run in draft.runs {
            let start = async {
                let mut simulation = run.origin.start(&self.gpu).await?;
                simulation.step_async(0).await.map(|()| simulation)
            };
            match Box::pin(start).await {
                Ok(simulation) => self.groups.push(Group::Alone(run.place, simulation.into())),
                Err(error) => self.fail(run.place, Err(error))?,
            }
        }
        Ok(())
    }

    async fn should_batch(&mut self, draft: &Draft) -> Result<bool> {
        if draft.runs.len() < LEAST_REPLICATES || !suits_a_batch(&draft.runs[0].origin.scenario) {
            return Ok(false);
        }
        // A test must not pass because its batch was never made.
        if self.gpu.guarded || Box::pin(trial::may_batch(&self.gpu, draft, self.horizon)).await? {
            return Ok(true);
        }
        let warning = format!(
            "{} rounds this world differently in a batch, so its replicates run one by one",
            self.gpu.adapter().name
        );
        add_new(&mut self.start_warnings, [warning]);
        Ok(false)
    }

    /// Books a lone world's error as its own, unless the GPU has failed.
    fn fail(&mut self, place: usize, outcome: Result<()>) -> Result<()> {
        if let Err(error) = outcome {
            self.failures[place] = Some(Failure::from(&error));
        }
        self.gpu.check()
    }

    /// Takes over the batches' failures, and frees what has no more use.
    fn tidy(&mut self) {
        for group in &self.groups {
            let Group::Batch(batch) = group else { continue };
            for replicate in batch.replicates.iter().filter(|it| !it.is_sound()) {
                self.failures[replicate.place].clone_from(&replicate.failure);
            }
        }
        self.groups.retain(|group| match group {
            Group::Batch(batch) => batch.sound().next().is_some(),
            Group::Alone(place, _) => self.failures[*place].is_none(),
        });
    }

    /// What the other groups leave to one.
    fn room_for(&self, index: usize) -> Footprint {
        let others = self.gpu_bytes() - self.groups[index].gpu_bytes();
        Footprint { total: self.gpu.room.total.saturating_sub(others), ..self.gpu.room }
    }

    /// Brings each batch to its goal, and lets the events happen that are due.
    pub(super) async fn settle(&mut self) -> Result<()> {
        let mut index = 0;
        while index < self.groups.len() {
            let room = self.room_for(index);
            match &mut self.groups[index] {
                Group::Alone(..) => index += 1,
                Group::Batch(batch) => match Box::pin(batch.proceed(room)).await? {
                    Pause::Level => index += 1,
                    Pause::Split(half) => self.groups.push(Group::Batch(half)),
                    Pause::Unbatchable => self.regroup(index, |_, own| Ok(own.clone())).await?,
                },
            }
        }
        self.tidy();
        Ok(())
    }

    /// Takes each replicate of a batch out as a lone world, lets it have its events and its `changed`
    /// scenario, and forms new groups from the results.
    async fn regroup(
        &mut self,
        index: usize,
        changed: impl Fn(usize, &Scenario) -> Result<Scenario>,
    ) -> Result<()> {
        let Group::Batch(batch) = self.groups.remove(index) else { return Ok(()) };
        batch.pack()?;
        let mut origins = Vec::new();
        for (index, replicate) in batch.replicates.iter().enumerate() {
            let place = replicate.place;
            self.failures[place].clone_from(&replicate.failure);
            let alone = async {
                let snapshot = batch.snapshot(index).await?;
                let mut simulation = Simulation::restore_async(&self.gpu, &snapshot).await?;
                simulation.step_async(0).await?;
                simulation.apply(changed(place, simulation.scenario())?).await?;
                origins
                    .push((place, Ok(Origin::saved(Arc::new(simulation.snapshot_async().await?)))));
                Ok(())
            };
            if replicate.is_sound() {
                let outcome = Box::pin(alone).await;
                self.fail(place, outcome)?;
            }
        }
        drop(batch);
        let gpu = self.gpu.clone();
        for share in shares::within(&gpu, gpu.room, 0, origins.into_iter()) {
            match share.draft {
                Ok(draft) => self.begin(draft).await?,
                Err(error) => self.fail(share.runs[0], Err(error))?,
            }
        }
        Ok(())
    }

    /// Gives each replicate a scenario that differs only in live parameters and the seed.
    pub(super) async fn change(
        &mut self,
        changed: impl Fn(usize, &Scenario) -> Result<Scenario>,
    ) -> Result<()> {
        // From the end, since new groups go there.
        for index in (0..self.groups.len()).rev() {
            let room = self.room_for(index);
            match &mut self.groups[index] {
                Group::Alone(place, simulation) => {
                    let change = async {
                        simulation.step_async(0).await?;
                        simulation.apply(changed(*place, simulation.scenario())?).await
                    };
                    let (outcome, place) = (Box::pin(change).await, *place);
                    self.fail(place, outcome)?;
                }
                Group::Batch(batch) => {
                    if !batch.change(|it| changed(it.place, &it.scenario), room).await? {
                        self.regroup(index, &changed).await?;
                    }
                }
            }
        }
        self.tidy();
        Ok(())
    }

    /// Takes the census of the groups whose step `is_due`.
    pub(super) async fn count(
        &mut self,
        is_due: impl Fn(u64) -> bool,
        observe: &mut impl FnMut(usize, Census),
    ) -> Result<()> {
        for index in 0..self.groups.len() {
            let group = &mut self.groups[index];
            let outcome = if is_due(group.step()) { group.census(observe).await } else { Ok(()) };
            match self.groups[index] {
                Group::Alone(place, _) => self.fail(place, outcome)?,
                Group::Batch(_) => outcome?,
            }
        }
        self.tidy();
        Ok(())
    }

    /// As [`Self::observe`], without the first census and the last. Returns the steps taken.
    pub(super) async fn advance(
        &mut self,
        steps: u64,
        every: Option<u64>,
        observe: &mut impl FnMut(usize, Census),
        mut watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<u64> {
        let mut taken = 0;
        while taken < steps {
            let to_census =
                |group: &Group| every.map_or(u64::MAX, |every| every - group.step() % every);
            let going = self.groups.iter().filter(|group| !group.has_stopped());
            let strides = going.map(|group| group.stride().min(to_census(group)));
            let stride = strides.fold(steps - taken, u64::min);
            for index in 0..self.groups.len() {
                match &mut self.groups[index] {
                    group if group.has_stopped() => {}
                    Group::Batch(batch) => batch.goal += stride,
                    Group::Alone(place, simulation) => {
                        let (outcome, place) = (simulation.step_async(stride).await, *place);
                        self.fail(place, outcome)?;
                    }
                }
            }
            self.settle().await?;
            self.count(|step| every.is_some_and(|every| step % every == 0), observe).await?;
            taken += stride;
            if watch(stride.saturating_mul(self.len() as u64)).is_break() {
                break;
            }
        }
        Ok(taken)
    }
}
