//! What a runner reads back from the GPU, and how those bytes become counts and a census.

use std::sync::Arc;

use bytemuck::pod_read_unaligned;

use super::Census;
use crate::engine::ancestry::Ancestry;
use crate::engine::cell_census::CellCensus;
use crate::engine::census::CensusPass;
use crate::engine::clock::{CLOCK, Clock};
use crate::engine::measures::{GLOBALS, Measured, Measures};
use crate::engine::{Counts, Population, Totals};
use crate::gpu::{Array, Buffer, Kernel};
use crate::worlds::Blueprint;

/// The few hundred bytes that every submit brings back.
#[derive(Clone, Debug, Default)]
pub struct StepCounts {
    pub clock: Clock,
    pub totals: Totals,
    /// For each population.
    pub live: Vec<u32>,
    /// The same, with those that are gone but have yet to be taken out.
    pub slots: Vec<u32>,
}

impl StepCounts {
    /// The buffers to read, and how many bytes of each.
    pub(super) fn sources(populations: &[Population]) -> impl Iterator<Item = (&Buffer, u64)> {
        let books =
            [(&**CLOCK, size_of::<Clock>()), (&*populations[0].totals, size_of::<Totals>())];
        // Where there are no agents, the cells that follow are counted in their place.
        let counted = |(place, own): (usize, &Population)| {
            &*populations[place + usize::from(own.is_absent)].counts
        };
        let counts =
            populations.iter().enumerate().map(move |it| (counted(it), size_of::<Counts>()));
        books.into_iter().chain(counts).map(|(buffer, bytes)| (buffer, bytes as u64))
    }

    pub(super) fn bytes(populations: &[Population]) -> u64 {
        Self::sources(populations).map(|(_, bytes)| bytes).sum()
    }

    /// Reads the bytes of [`Self::sources`].
    pub(super) fn read(bytes: &[u8]) -> Self {
        let (clock, rest) = bytes.split_at(size_of::<Clock>());
        let (totals, counts) = rest.split_at(size_of::<Totals>());
        let counts = counts.chunks_exact(size_of::<Counts>()).map(pod_read_unaligned::<Counts>);
        Self {
            clock: pod_read_unaligned(clock),
            totals: pod_read_unaligned(totals),
            live: counts.clone().map(|own| own.live.saturating_sub(own.removed)).collect(),
            slots: counts.map(|own| own.live).collect(),
        }
    }

    pub fn population(&self) -> u32 {
        self.live.first().copied().unwrap_or(0)
    }
}

/// What a runner reads back of a world, and the names that it gives that.
#[derive(Clone, Debug, Default)]
pub struct Readout {
    /// The agents come first.
    pub populations: Vec<Population>,
    pub causes: Vec<String>,
    pub measures: Measures,
    pub cell_census: CellCensus,
    pub faults: Arc<[(String, &'static str)]>,
    /// With one, a census counts the families too.
    pub ancestry: Option<Ancestry>,
    /// In a world without tools `deaths_erased` comes after the means, as users' scripts expect.
    pub lists_erased_last: bool,
}

impl Readout {
    pub fn of(blueprint: &Blueprint) -> Self {
        let Blueprint { populations, causes, measures, faults, .. } = blueprint;
        Self {
            populations: populations.clone(),
            causes: causes.clone(),
            measures: measures.clone(),
            cell_census: blueprint.cell_census.clone(),
            faults: faults.clone(),
            ancestry: None,
            lists_erased_last: blueprint.interaction.tools.is_empty(),
        }
    }

    pub(super) fn census_kernels(&self) -> Vec<Kernel> {
        let families = self.ancestry.iter().flat_map(Ancestry::tally).collect();
        let agents = &self.populations[0];
        let (measures, cells) = (self.measures.kernels.clone(), self.cell_census.kernels.clone());
        [CensusPass(agents).kernels(), measures, cells, families].concat()
    }

    /// The buffers that those add to, which must start at zero, and their words.
    pub(super) fn census_sums(&self) -> impl Iterator<Item = (Array<u32>, usize)> {
        let (census, measures) = (CensusPass(&self.populations[0]), &self.measures);
        let sums = [(census.output(), census.words()), (measures.output(), measures.words())];
        let cells = (self.cell_census.output(), self.cell_census.words());
        sums.into_iter().chain([cells]).filter(|(_, words)| *words > 0)
    }

    /// All the buffers that they fill, and how many bytes of each.
    pub(super) fn census_sources(&self) -> Vec<(Buffer, u64)> {
        self.census_sums()
            .map(|(buffer, words)| ((*buffer).clone(), 4 * words as u64))
            .chain(self.family_sources())
            .collect()
    }

    fn family_sources(&self) -> impl Iterator<Item = (Buffer, u64)> {
        let sources = self.ancestry.iter().flat_map(Ancestry::family_sources);
        sources.map(|source| (source.clone(), source.bytes()))
    }

    pub(super) fn census_bytes(&self) -> u64 {
        self.census_sources().iter().map(|(_, bytes)| bytes).sum()
    }

    pub(super) fn census(&self, counts: &StepCounts, bytes: &[u8]) -> Census {
        let family_bytes: u64 = self.family_sources().map(|(_, bytes)| bytes).sum();
        let (bytes, families) = bytes.split_at(bytes.len() - family_bytes as usize);
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
        let (words, cells) = words.split_at(words.len() - self.cell_census.words());
        let (words, measures) = words.split_at(words.len() - self.measures.words());
        let (species, generation) = CensusPass(&self.populations[0]).read(words);
        let names = self.populations.iter().map(|population| population.name.clone());
        let resources = names.zip(counts.live.clone()).skip(1).filter(|(name, _)| name != GLOBALS);
        let Measured { measures, histograms, globals } = self.measures.read(measures, &counts.live);
        let mut census = Census {
            step: counts.clock.step,
            population: counts.population(),
            births: counts.totals.births,
            deaths: self.causes.iter().cloned().zip(counts.totals.deaths).collect(),
            refused_births: counts.totals.refused_births,
            sampled_agents: counts.totals.sampled_agents,
            species,
            resources: resources.collect(),
            measures,
            histograms,
            globals,
            stopped_at: counts.totals.has_stopped().then_some(counts.clock.step),
            can_stop: self.measures.can_stop,
            agent_steps: counts.totals.agent_steps,
            lists_erased_last: self.lists_erased_last,
            generation,
            families: self.ancestry.iter().flat_map(|tree| tree.read_families(families)).collect(),
        };
        census
            .measures
            .extend(self.cell_census.read(cells, counts.live.get(1).copied().unwrap_or(0)));
        if self.populations[0].is_absent {
            (census.species, census.deaths) = Default::default();
        }
        census
    }
}
