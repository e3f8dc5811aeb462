//! A part of an ensemble: a batch, or a replicate that runs alone.

use super::batch::Batch;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::simulation::{Census, Simulation};

/// Enough for a lone world to keep its submits in flight.
const LONE_SUBMITS: u64 = 8;

pub enum Group {
    Batch(Box<Batch>),
    /// With its place in the ensemble.
    Alone(usize, Box<Simulation>),
}

impl Group {
    /// The place and the scenario of each replicate that has not failed.
    pub fn scenarios(&self) -> Vec<(usize, &Scenario)> {
        match self {
            Self::Batch(batch) => batch.sound().map(|it| (it.place, &it.scenario)).collect(),
            Self::Alone(place, simulation) => vec![(*place, simulation.scenario())],
        }
    }

    pub fn step(&self) -> u64 {
        match self {
            Self::Batch(batch) => batch.goal,
            Self::Alone(_, simulation) => simulation.steps_begun(),
        }
    }

    /// Whether the rules have ended each of its runs.
    pub fn has_stopped(&self) -> bool {
        match self {
            Self::Batch(batch) => batch.sound().all(|it| it.books.totals.has_stopped()),
            Self::Alone(_, simulation) => simulation.stopped_at().is_some(),
        }
    }

    /// How many steps it should take before the ensemble looks up. They pass no event of a batch.
    pub fn stride(&self) -> u64 {
        match self {
            Self::Batch(batch) => {
                let event =
                    batch.running().next().and_then(|it| it.scenario.events.coming().first());
                let to_event = event.map_or(u64::MAX, |event| event.step - batch.goal);
                to_event.min(batch.pacer.steps_per_submit().into())
            }
            Self::Alone(_, simulation) => {
                LONE_SUBMITS * u64::from(simulation.runner.pacer.steps_per_submit())
            }
        }
    }

    pub fn gpu_bytes(&self) -> u64 {
        match self {
            Self::Batch(batch) => batch.memory.bytes(),
            Self::Alone(_, simulation) => simulation.gpu_bytes(),
        }
    }

    pub fn dispatches_per_step(&self) -> usize {
        let program = match self {
            Self::Batch(batch) => &batch.program,
            Self::Alone(_, simulation) => &simulation.runner.program,
        };
        program.dispatches.iter().filter(|dispatch| dispatch.has_work()).count()
    }

    pub async fn census(&mut self, observe: &mut impl FnMut(usize, Census)) -> Result<()> {
        match self {
            Self::Batch(batch) => batch.census(observe).await,
            Self::Alone(place, simulation) => {
                simulation.census_async().await.map(|census| observe(*place, census))
            }
        }
    }

    pub async fn state_hashes(&mut self) -> Result<Vec<(usize, u64)>> {
        match self {
            Self::Batch(batch) => batch.state_hashes().await,
            Self::Alone(place, simulation) => {
                Ok(vec![(*place, simulation.state_hash_async().await?)])
            }
        }
    }
}
