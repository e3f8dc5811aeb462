//! The counts that come back from the GPU.

use bytemuck::pod_read_unaligned;

use crate::engine::census::{CensusPass, Species};
use crate::engine::clock::{CLOCK, Clock};
use crate::engine::{Counts, Population, Totals};
use crate::gpu::Buffer;

/// A world's counts at one step. Births, deaths and the like are totals since step 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Census {
    /// The steps taken, at 60 to a simulated second.
    pub step: u64,
    /// The agents alive.
    pub population: u32,
    /// Founders are not births.
    pub births: u64,
    /// By cause.
    pub deaths: Vec<(&'static str, u64)>,
    /// Births that found the world at its capacity.
    pub refused_births: u64,
    /// Neighbour searches that went over the budget, and took a sample.
    pub sampled_agents: u64,
    /// Each species, living or not.
    pub species: Vec<Species>,
    /// How much there is of everything else, such as food.
    pub resources: Vec<(&'static str, u32)>,
    /// The highest among the living.
    pub(crate) generation: u32,
}

impl Census {
    /// The mean of a gene over all species. `None` if nobody is alive, or there is no such gene.
    pub fn gene_mean(&self, name: &str) -> Option<f64> {
        let sum_in = |species: &Species| {
            let gene = species.genes.iter().find(|gene| gene.name == name)?;
            Some(gene.mean? * f64::from(species.population))
        };
        let sum = self.species.iter().filter_map(sum_in).reduce(|a, b| a + b)?;
        Some(sum / f64::from(self.population))
    }
}

/// The few hundred bytes that every submit brings back.
#[derive(Clone, Debug, Default)]
pub struct StepCounts {
    pub step: u64,
    pub totals: Totals,
    /// For each population.
    pub live: Vec<u32>,
}

impl StepCounts {
    /// The buffers to read, and how many bytes of each.
    pub(super) fn sources(populations: &[Population]) -> impl Iterator<Item = (&Buffer, u64)> {
        let books =
            [(&**CLOCK, size_of::<Clock>()), (&*populations[0].totals, size_of::<Totals>())];
        let counts =
            populations.iter().map(|population| (&*population.counts, size_of::<Counts>()));
        books.into_iter().chain(counts).map(|(buffer, bytes)| (buffer, bytes as u64))
    }

    pub(super) fn bytes(populations: &[Population]) -> u64 {
        Self::sources(populations).map(|(_, bytes)| bytes).sum()
    }

    /// Reads the bytes of [`Self::sources`].
    pub(super) fn read(bytes: &[u8]) -> Self {
        let (clock, rest) = bytes.split_at(size_of::<Clock>());
        let (totals, counts) = rest.split_at(size_of::<Totals>());
        let counts = counts.chunks_exact(size_of::<Counts>());
        Self {
            step: pod_read_unaligned::<Clock>(clock).step,
            totals: pod_read_unaligned(totals),
            live: counts
                .map(pod_read_unaligned)
                .map(|c: Counts| c.live.saturating_sub(c.removed))
                .collect(),
        }
    }

    pub fn population(&self) -> u32 {
        self.live.first().copied().unwrap_or(0)
    }

    pub(super) fn with_census(
        &self,
        populations: &[Population],
        causes: &[&'static str],
        census: &[u8],
    ) -> Census {
        let words: Vec<u32> = census.chunks_exact(4).map(pod_read_unaligned).collect();
        let counts = populations.iter().map(|population| population.name).zip(self.live.clone());
        Census {
            step: self.step,
            population: self.population(),
            births: self.totals.births,
            deaths: causes.iter().copied().zip(self.totals.deaths).collect(),
            refused_births: self.totals.refused_births,
            sampled_agents: self.totals.sampled_agents,
            species: CensusPass(&populations[0]).read(&words),
            resources: counts.skip(1).collect(),
            generation: words.last().copied().unwrap_or(0),
        }
    }
}
