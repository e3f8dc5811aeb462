//! The counts that come back from the GPU.

use std::sync::Arc;

use bytemuck::pod_read_unaligned;

use crate::engine::ancestry::{Ancestry, Family};
use crate::engine::census::{CensusPass, Species};
use crate::engine::clock::{CLOCK, Clock};
use crate::engine::measures::{self, Measures};
use crate::engine::{Counts, Fault, Population, Totals};
use crate::error::Error;
use crate::gpu::{Buffer, Kernel};
use crate::worlds::Blueprint;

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
    /// What a world file measures. A mean of nobody is `None`, as is any number that is not finite.
    pub measures: Vec<(&'static str, Option<f64>)>,
    /// The highest among the living.
    pub(crate) generation: u32,
    /// Empty unless a family tree is kept.
    pub(crate) families: Vec<Family>,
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

    /// Every figure by its column name. The mean gene of nobody is `None`.
    pub(crate) fn cells(&self) -> Vec<(String, Option<f64>)> {
        let mut counts =
            vec![("step".to_owned(), self.step), ("population".into(), self.population.into())];
        counts.extend(
            self.species.iter().map(|s| (format!("population_{}", s.name), s.population.into())),
        );
        counts.extend(self.resources.iter().map(|&(name, count)| (name.to_owned(), count.into())));
        counts.push(("births".into(), self.births));
        counts.extend(self.deaths.iter().map(|&(cause, count)| (format!("deaths_{cause}"), count)));
        counts.push(("refused_births".into(), self.refused_births));
        counts.push(("sampled_agents".into(), self.sampled_agents));
        let mut cells: Vec<_> =
            counts.into_iter().map(|(name, count)| (name, Some(count as f64))).collect();

        // The census sums genes to about six decimals.
        let rounded = |mean: Option<f64>| mean.map(|mean| (mean * 1e6).round() / 1e6);
        for gene in self.species.iter().take(1).flat_map(|species| &species.genes) {
            cells.push((format!("mean_{}", gene.name), rounded(self.gene_mean(gene.name))));
        }
        for species in &self.species {
            let genes = species.genes.iter();
            cells.extend(
                genes.map(|gene| {
                    (format!("mean_{}_{}", gene.name, species.name), rounded(gene.mean))
                }),
            );
        }
        cells.extend(self.measures.iter().map(|&(name, value)| (name.to_owned(), value)));
        cells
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
}

/// What a runner reads back of a world, and the names that it gives that.
#[derive(Clone, Debug, Default)]
pub struct Readout {
    /// The agents come first.
    pub populations: Vec<Population>,
    pub causes: Vec<&'static str>,
    pub measures: Measures,
    pub faults: Arc<[(String, &'static str)]>,
    /// With one, a census counts the families too.
    pub ancestry: Option<Ancestry>,
}

impl Readout {
    pub fn of(blueprint: &Blueprint) -> Self {
        let Blueprint { populations, causes, measures, faults, .. } = blueprint;
        Self {
            populations: populations.clone(),
            causes: causes.clone(),
            measures: measures.clone(),
            faults: faults.clone(),
            ancestry: None,
        }
    }

    pub(super) fn census_kernels(&self) -> Vec<Kernel> {
        let families = self.ancestry.iter().flat_map(Ancestry::tally).collect();
        [CensusPass(&self.populations[0]).kernels(), self.measures.kernels.clone(), families]
            .concat()
    }

    /// The buffers that those fill, and how many bytes of each. The first must start at zero.
    pub(super) fn census_sources(&self) -> Vec<(Buffer, u64)> {
        let census = CensusPass(&self.populations[0]);
        let sources = [
            (census.output(), census.words() as usize),
            (measures::OUTPUT.clone(), self.measures.columns.len()),
        ];
        sources
            .into_iter()
            .filter(|(_, words)| *words > 0)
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
        let words: Vec<u32> = bytes.chunks_exact(4).map(pod_read_unaligned).collect();
        let (words, measures) = words.split_at(words.len() - self.measures.columns.len());
        let names = self.populations.iter().map(|population| population.name);
        Census {
            step: counts.step,
            population: counts.population(),
            births: counts.totals.births,
            deaths: self.causes.iter().copied().zip(counts.totals.deaths).collect(),
            refused_births: counts.totals.refused_births,
            sampled_agents: counts.totals.sampled_agents,
            species: CensusPass(&self.populations[0]).read(words),
            resources: names.zip(counts.live.clone()).skip(1).collect(),
            measures: self.measures.read(measures),
            generation: words.last().copied().unwrap_or(0),
            families: self.ancestry.iter().flat_map(|tree| tree.read_families(families)).collect(),
        }
    }

    /// `None` if there is no fault.
    pub(super) fn describe(&self, Fault { number, culprit, step, .. }: Fault) -> Option<Error> {
        let (what, noun) = self.faults.get((number as usize).checked_sub(1)?)?;
        let who =
            if culprit == u64::MAX { String::new() } else { format!(", for {noun} {culprit}") };
        Some(Error::input(format!("{what}{who}, in step {step}")))
    }
}
