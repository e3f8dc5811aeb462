//! Births and deaths, several times over, so that the pool's entries change hands.

use std::collections::HashMap;

use crate::engine::bare::{differences, memory_for};
use crate::engine::hash::mix_bits;
use crate::engine::{
    Column, Compaction, Counts, Overflow, Population, Scalar, ScalarKind, Storage,
};
use crate::error::{Error, Result};
use crate::gpu::{Array, Gpu, Kernel, Memory};

const CULLED: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub struct CompactionCase {
    pub count: u32,
    pub capacity: u32,
    pub overflow: Overflow,
    /// The length of an array in the pool.
    pub weights: usize,
}

pub(super) struct Plan {
    agents: Population,
    /// A cause and a number of children for each slot.
    fates: Array<[u32; 2]>,
    pub kernels: Vec<Kernel>,
}

#[derive(Clone, PartialEq)]
struct Agent {
    id: u64,
    parent: u64,
    generation: u32,
    /// What a child takes over as it is: a tag, the founder and the weights.
    heritage: Vec<u32>,
}

impl CompactionCase {
    /// With room for all, twice with room for few, and under a cap.
    pub fn all(count: u32) -> [Self; 4] {
        let (twins, cull) =
            (Overflow::Refuse { litter: 2 }, Overflow::Cull { cap: count, cause: CULLED });
        [(3 * count, twins), (count, twins), (count, Overflow::RefuseAlsoHeirs), (count, cull)]
            .map(|(capacity, overflow)| Self { count, capacity, overflow, weights: 3 })
    }

    pub(super) fn plan(self) -> Plan {
        let weight =
            |word| Scalar { word, ..Scalar::new(&format!("weights_{word}"), ScalarKind::Count) };
        let length = self.weights as u32;
        let columns = vec![
            Column::new("tags", "Tag").count("tag"),
            Column::identity(true),
            Column::lineage(),
            Column::row("brains", "Brain", length, (0..length).map(weight)).stored(Storage::Pooled),
        ];
        let agents = Population::sorted("agents", self.count, self.capacity, columns);
        let (mut compaction, fates) =
            (Compaction::new(&agents, self.overflow), Array::scratch("given", self.capacity));
        compaction.few_tiles = 40;
        let bindings = agents.bindings().and(compaction.bindings()).with("given", &fates);
        let kernels = [
            vec![bindings.kernel("engine/checks/given_fates", agents.each_live())],
            compaction.list(),
            vec![compaction.births("engine/checks/plain_births", &bindings)],
            compaction.close(),
        ];
        Plan { agents, fates, kernels: kernels.concat() }
    }

    /// By turns, most breed and most die. Where that is allowed some do both, and litters differ.
    fn fate(self, round: u32, slot: u32) -> [u32; 2] {
        let luck = mix_bits(mix_bits(slot) + round);
        let cause = if luck % 10 < [2, 7][round as usize % 2] { 1 + (luck >> 8) % 2 } else { 0 };
        let breeds = u32::from((luck >> 12) % 10 < [4, 1][round as usize % 2]);
        match self.overflow {
            Overflow::Refuse { litter } => [cause, litter * breeds * u32::from(cause == 0)],
            Overflow::RefuseAlsoHeirs | Overflow::Cull { .. } => {
                [cause, breeds * (1 + (luck >> 20) % 3)]
            }
        }
    }

    pub async fn check(self, gpu: &Gpu) -> Result<u64> {
        let plan = self.plan();
        let dealing: Vec<_> = plan.agents.deal_handles().into_iter().collect();
        let memory = memory_for(gpu, &[&plan.kernels[..], &dealing].concat(), Some(&plan.agents))?;
        let (slots, weights) = (0..self.count, self.count * self.weights as u32);
        let identities = slots.clone().flat_map(|id| [id, 0, !0, !0]).collect();
        let lineages = slots.clone().flat_map(|id| [id, 0, 0, 0]).collect();
        // The ids are about to pass 2^32.
        plan.agents.write_counts(
            &memory,
            Counts { next_id: u32::MAX.into(), ..plan.agents.founding_counts() },
        )?;
        let weights = (0..weights).map(|weight| (weight as f32).to_bits());
        plan.agents
            .upload_columns(&memory, &[slots.collect(), identities, lineages, weights.collect()])
            .await?;
        memory.run(&plan.agents.deal_handles())?;
        let mut wrong = 0;
        for round in 0..4 {
            wrong += self.check_round(&plan, &memory, round).await?;
        }
        memory.check_canaries().await.map(|()| wrong)
    }

    async fn read(self, plan: &Plan, memory: &Memory) -> Result<Vec<Agent>> {
        let columns = plan.agents.read_columns(memory).await?;
        let agent = |(slot, tag): (usize, &u32)| {
            let [identity, lineage] = [1, 2].map(|column| &columns[column][4 * slot..][..4]);
            let [id, parent] =
                [0, 2].map(|word| u64::from(identity[word + 1]) << 32 | u64::from(identity[word]));
            let weights = &columns[3][self.weights * slot..][..self.weights];
            Agent {
                id,
                parent,
                generation: lineage[2],
                heritage: [&[*tag], &lineage[..2], weights].concat(),
            }
        };
        Ok(columns[0].iter().enumerate().map(agent).collect())
    }

    async fn check_round(self, plan: &Plan, memory: &Memory, round: u32) -> Result<u64> {
        let books = async || {
            Ok::<_, Error>((
                memory.read_one(&plan.agents.counts).await?.next_id,
                memory.read_one(&plan.agents.totals).await?,
            ))
        };
        let (before, (first_id, old)) = (self.read(plan, memory).await?, books().await?);
        let fates: Vec<_> = (0..before.len() as u32).map(|slot| self.fate(round, slot)).collect();
        memory.write(&plan.fates, &fates)?;
        memory.run(&plan.kernels)?;
        let (after, (next_id, new)) = (self.read(plan, memory).await?, books().await?);

        // Everyone is a survivor as it was, or a child that was asked for, and nobody comes twice.
        let mut by_id: HashMap<_, _> =
            before.iter().zip(fates.clone()).map(|pair| (pair.0.id, pair)).collect();
        let (mut wrong, mut new_ids) = (0, Vec::new());
        for agent in &after {
            let is_child = agent.id >= first_id;
            new_ids.extend(is_child.then_some(agent.id));
            wrong +=
                u64::from(match by_id.get_mut(if is_child { &agent.parent } else { &agent.id }) {
                    Some((parent, [_, children @ (1..)])) if is_child => {
                        *children -= 1;
                        agent.heritage != parent.heritage
                            || agent.generation != parent.generation + 1
                    }
                    Some((was, [cause, _])) if !is_child => {
                        std::mem::replace(cause, 1) != 0 || agent != *was
                    }
                    _ => true,
                });
        }
        new_ids.sort_unstable();
        // Children that were culled have the first ids.
        let first_made = next_id.saturating_sub(new_ids.len() as u64).max(first_id);
        wrong += differences(&new_ids, &(first_made..next_id).collect::<Vec<_>>());
        wrong += u64::from(next_id.wrapping_sub(first_id) != new.births - old.births);

        let dead_of = |cause| fates.iter().filter(|fate| fate[0] == cause).count() as u64;
        let (asked, room) = (
            fates.iter().map(|fate| u64::from(fate[1])).sum::<u64>(),
            u64::from(self.capacity) - dead_of(0),
        );
        let (births, culled) = match self.overflow {
            Overflow::Refuse { litter } => {
                wrong += by_id.values().filter(|(_, [_, left])| left % litter != 0).count() as u64;
                (asked.min(room - room % u64::from(litter)), 0)
            }
            Overflow::RefuseAlsoHeirs => (asked.min(room), 0),
            Overflow::Cull { .. } => (asked, asked.saturating_sub(room)),
        };
        let deaths = [0, 1, 2].map(|cause| new.deaths[cause] - old.deaths[cause]);
        let found =
            [after.len() as u64, new.births - old.births, new.refused_births - old.refused_births];
        Ok(wrong
            + differences(&deaths, &[dead_of(1), dead_of(2), culled])
            + differences(&found, &[dead_of(0) + births - culled, births, asked - births]))
    }
}
