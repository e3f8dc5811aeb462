//! Gives each living agent a founder of the new rules, from whom it takes what it cannot keep.

use super::values::converted;
use crate::engine::{Population, ScalarKind};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scenario::Scenario;
use crate::simulation::Simulation;
use crate::simulation::origin::Tables;
use crate::simulation::snapshot::SavedPopulation;
use crate::simulation::start::Start;
use crate::simulation::start::columns::ABSENT;
use crate::simulation::start::links::CheckedLinks;
use crate::worlds::Blueprint;

pub struct Living {
    /// In the order of their ids, so that a founder who still lives gets the values of its own id.
    slots: Vec<usize>,
    /// Of each of those, under the new rules. It is [`ABSENT`] where there is none.
    species: Vec<u64>,
    /// Whether any of them lacks a value.
    needs_founders: bool,
}

impl Living {
    pub fn of(old: &Population, saved: &SavedPopulation, new: &Population) -> Self {
        let element = |column: usize, slot: usize| {
            &saved.columns[column][slot * old.columns[column].stride() as usize..]
        };
        let mut slots = Vec::from_iter(0..saved.counts.live as usize);
        if let Some((column, id)) = old.scalar("id") {
            slots.sort_by_cached_key(|slot| id.get(element(column, *slot)));
        }
        let kept = |name: &str| {
            let ((column, before), (_, after)) = old.scalar(name).zip(new.scalar(name))?;
            let value = |slot: &usize| converted(before, element(column, *slot), after, false);
            Some(Vec::from_iter(slots.iter().map(|slot| value(slot).unwrap_or(ABSENT))))
        };
        // Only a choice can be lost.
        let needs_founders = new.scalars().any(|(_, field)| match field.kind {
            ScalarKind::Label(_) => kept(&field.name).is_none_or(|all| all.contains(&ABSENT)),
            _ => old.scalar(&field.name).is_none(),
        });
        let species = kept("species").unwrap_or_else(|| vec![ABSENT; slots.len()]);
        Self { slots, species, needs_founders }
    }

    /// The state of step 0 without links, in which each slot holds the founder for the agent there.
    pub async fn founded(
        &self,
        gpu: &Gpu,
        fresh: Scenario,
        new: &Blueprint,
    ) -> Result<Vec<SavedPopulation>> {
        let own = new.agents().founders as usize;
        let mut kinds = self.species.clone();
        kinds.sort_unstable();
        kinds.dedup();
        if self.needs_founders {
            match found(gpu, &fresh, new, self.species.clone()).await {
                // `found` may count on ids below the number of founders, so some must be shared.
                Err(Error::Input(_)) if (1..self.slots.len()).contains(&own) => {}
                founded => return founded.map(|all| self.dealt(all, new.agents(), |rank| rank)),
            }
        }
        let count = own.min(self.slots.len());
        let species = kinds.iter().copied().cycle().take(count).collect();
        let species = if self.needs_founders { species } else { vec![ABSENT; count] };
        let founder = |rank: usize| {
            let kind = kinds.partition_point(|kind| *kind < self.species[rank]);
            let of_kind = count.saturating_sub(kind).div_ceil(kinds.len()).max(1);
            (kind + kinds.len() * (rank % of_kind)) % count.max(1)
        };
        Ok(self.dealt(found(gpu, &fresh, new, species).await?, new.agents(), founder))
    }

    /// `founder` gives the founder for the agent that has so many lower ids before it.
    fn dealt(
        &self,
        mut populations: Vec<SavedPopulation>,
        agents: &Population,
        founder: impl Fn(usize) -> usize,
    ) -> Vec<SavedPopulation> {
        for (words, column) in populations[0].columns.iter_mut().zip(&agents.columns) {
            let stride = column.stride() as usize;
            let founders = std::mem::replace(words, vec![0; self.slots.len() * stride]);
            for (rank, slot) in self.slots.iter().enumerate().filter(|_| !founders.is_empty()) {
                words[slot * stride..][..stride]
                    .copy_from_slice(&founders[founder(rank) * stride..][..stride]);
            }
        }
        populations
    }
}

/// With a founder of each of these `species`.
async fn found(
    gpu: &Gpu,
    fresh: &Scenario,
    new: &Blueprint,
    species: Vec<u64>,
) -> Result<Vec<SavedPopulation>> {
    let mut fresh = fresh.clone();
    fresh.scale.start_rows = Some(species.len() as u32);
    let start = species.iter().any(|it| *it != ABSENT).then(|| Start::of_species(species));
    let links = new.links().is_ok().then(CheckedLinks::none);
    let tables = Tables { founders: start.as_ref(), links: links.as_ref() };
    let mut founded = Simulation::begin(gpu, &fresh, tables, None).await?;
    Ok(founded.snapshot_async().await?.populations)
}
