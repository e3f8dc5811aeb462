//! Finds out whether a driver gives a world the same bits in a batch as alone.
//!
//! The two have different pipelines, and a compiler is free to round each in its own way. So before
//! a world's first batch on a device, one of its runs is taken both ways.

use super::batch::Batch;
use super::draft::{Draft, Run};
use super::plan::Plan;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::scenario::{Events, Scenario};
use crate::simulation::Origin;

const LEAST_STEPS: u64 = 120;
const MOST_STEPS: u64 = 2000;

/// For a draft whose runs are to take so many steps, or 0 if that is not known.
pub async fn may_batch(gpu: &Gpu, draft: &Draft, steps: u64) -> Result<bool> {
    // Past the end of a short run, a population may explode. Its verdict holds for no other length.
    let least = if steps == 0 { LEAST_STEPS } else { LEAST_STEPS.min(steps) };
    let key = (draft.layout.sources().to_vec(), least);
    if let Some(verdict) = gpu.batch_verdicts.get(&key) {
        return Ok(verdict);
    }
    // Where it costs little beside the batch, it takes the whole run, and so meets every rule.
    let affordable = (steps.saturating_mul(draft.runs.len() as u64) / 64).min(steps);
    let steps = affordable.clamp(least, MOST_STEPS);
    let verdict = has_same_bits(gpu, &draft.runs[0].origin, steps).await?;
    gpu.batch_verdicts.get_or_build(key, || Ok(verdict))
}

/// Over so many steps of `origin`, without its events.
pub async fn has_same_bits(gpu: &Gpu, origin: &Origin, steps: u64) -> Result<bool> {
    let batching = gpu.for_batches();
    let scenario = Scenario { events: Events::default(), ..origin.scenario.as_running() };
    let origin = Origin { scenario: scenario.fitted_to(batching.config), ..origin.clone() };
    let plan = Plan::of(&origin.scenario, batching.config)?;
    if plan.layout.most_replicates(gpu, gpu.room) == 0 {
        return Ok(false);
    }
    let run = Run { place: 0, origin: origin.clone(), needs: plan.needs.clone() };
    let mut batch = Batch::start(&batching, Draft::new(run, &plan)).await?;
    batch.goal += steps;
    batch.proceed(gpu.room).await?;
    let in_batch = batch.state_hashes().await?.pop().map(|(_, hash)| hash);
    drop(batch);
    let alone = async {
        let mut simulation = origin.start(gpu).await?;
        simulation.step_async(steps).await?;
        simulation.state_hash_async().await
    };
    let alone = alone.await.ok();
    gpu.check().map(|()| alone == in_batch)
}
