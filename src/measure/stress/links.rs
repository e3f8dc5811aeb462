//! Runs `wgsl/measure/links.wgsl` beside a serial twin, and compares the two after every step.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::engine::hash::mix_bits;
use crate::error::Result;
use crate::gpu::{Gpu, shader_file};
use crate::scenario::Scenario;
use crate::simulation::{Agents, Simulation};

const STEPS: u32 = 20;
/// The twin would take minutes over more.
const MOST_FOUNDERS: u64 = 200_000;

#[derive(Clone, Debug, Default, Serialize)]
pub struct LinkOutcome {
    pub founders: u64,
    pub steps: u32,
    pub births: u64,
    pub deaths: u64,
    /// Summed over the steps.
    pub links_checked: u64,
    pub max_degree: u32,
    pub mismatches: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct State {
    /// The coins and the checksum of each id.
    agents: BTreeMap<u32, (i32, u32)>,
    /// The source and the age of the link between two ids, of which the lower is first.
    links: BTreeMap<(u32, u32), (u32, u32)>,
}

fn pair(one: u32, other: u32) -> (u32, u32) {
    (one.min(other), one.max(other))
}

fn roll(step: u32, id: u32, purpose: u32, sides: u32) -> u32 {
    mix_bits(id.wrapping_mul(0x9e37_79b9).wrapping_add(16 * step + purpose)) % sides.max(1)
}

fn rows<const N: usize>(table: &Agents, names: [&str; N]) -> Vec<[i64; N]> {
    let columns = names.map(|name| table.field(name).unwrap_or_default());
    let count = columns.iter().map(Vec::len).min().unwrap_or(0);
    (0..count).map(|row| columns.each_ref().map(|column| column[row] as i64)).collect()
}

/// How many keys the two disagree on.
fn differences<K: Ord, V: PartialEq>(ours: &BTreeMap<K, V>, theirs: &BTreeMap<K, V>) -> u64 {
    let wrong = ours.iter().filter(|(key, value)| theirs.get(key) != Some(value)).count();
    (wrong + theirs.keys().filter(|key| !ours.contains_key(key)).count()) as u64
}

impl State {
    fn founded(founders: u32) -> Self {
        let agents = (0..founders).map(|id| (id, (0, 0))).collect();
        let mut links = BTreeMap::new();
        for number in 0..2 * founders {
            let first = roll(0, number, 0, founders);
            let second = first + roll(0, number, 1, 20);
            if second != first && second < founders {
                links.insert((first, second), (first, first % 7));
            }
        }
        Self { agents, links }
    }

    /// The state after `step`. The GPU's tells the id of each parent's child, and who of two that ask
    /// for each other is the source.
    fn next(&self, step: u32, ids: u32, children: &BTreeMap<u32, u32>, gpu: &Self) -> Self {
        let roll = |id, purpose, sides| roll(step, id, purpose, sides);
        let (mut next, mut cut) = (self.clone(), BTreeSet::new());
        next.agents.values_mut().for_each(|agent| agent.1 = 0);
        let mut youngest = BTreeMap::new();
        for (&(low, high), (source, age)) in &mut next.links {
            *age += 1;
            for (me, other) in [(low, high), (high, low)] {
                let seen = other.wrapping_mul(*age).wrapping_add(self.agents[&other].1);
                let own = next.agents.entry(me).or_default();
                // Each end sends one coin and gets one. The 1 is the degree's share.
                own.1 = own.1.wrapping_add(seen).wrapping_add(u32::from(me == *source) + 1);
                youngest.entry(me).and_modify(|it: &mut u32| *it = other.max(*it)).or_insert(other);
                if roll(low + high, 2, 50) == 0 || roll(me + 7 * other, 3, 100) == 0 {
                    cut.insert((low, high));
                }
            }
        }
        let mut asked = BTreeSet::new();
        for (&id, &own) in &next.agents.clone() {
            let partner = youngest.get(&id).copied();
            let dies = id > 0 && roll(id, 9, 12) == 0;
            let wishes = [
                (roll(id, 4, 2) == 0).then(|| roll(id, 5, ids)),
                (roll(id / 2, 6, 8) == 0).then_some(id ^ 1),
                (roll(id, 7, ids) < 300).then_some(0),
                partner.filter(|_| roll(id, 8, 10) == 1),
            ];
            asked.extend(wishes.into_iter().flatten().map(|other| (id, other)));
            cut.extend(partner.filter(|_| roll(id, 8, 10) < 2).map(|other| pair(id, other)));
            if roll(id, 10, if step.is_multiple_of(6) { 3 } else { 30 }) == 0 {
                let child = children.get(&id).copied().unwrap_or(u32::MAX);
                asked.extend([(child, id), (child, roll(child, 11, ids))]);
                next.agents.insert(child, own);
            }
            if dies {
                next.agents.remove(&id);
            }
        }
        let lives = |id: &u32| next.agents.contains_key(id);
        next.links.retain(|ends, _| lives(&ends.0) && lives(&ends.1) && !cut.contains(ends));
        for &(id, other) in &asked {
            if id != other && lives(&id) && lives(&other) && self.agents.contains_key(&other) {
                let is_mutual = asked.contains(&(other, id)) && self.agents.contains_key(&id);
                let chosen = gpu.links.get(&pair(id, other)).filter(|_| is_mutual);
                next.links.entry(pair(id, other)).or_insert((chosen.map_or(id, |it| it.0), 0));
            }
        }
        next
    }
}

fn scenario(founders: u64, seed: u64) -> Result<Scenario> {
    let mut scenario = Scenario::from_world_text("links.wgsl", shader_file("measure/links")?.1)?;
    scenario.set("population", founders)?.set("ids", 2 * founders)?.set("seed", seed)?;
    Ok(scenario)
}

pub async fn run(gpu: &Gpu, population: u64, seed: u64) -> Result<LinkOutcome> {
    let founders = population.clamp(1, MOST_FOUNDERS);
    let mut simulation = Simulation::new_async(gpu, &scenario(founders, seed)?).await?;
    let mut outcome = LinkOutcome { founders, steps: STEPS, ..LinkOutcome::default() };
    let mut before = State::default();
    for step in 0..=STEPS {
        simulation.step_async(step.min(1).into()).await?;
        let agents = rows(&simulation.agents_async().await?, ["id", "parent", "coins", "checksum"]);
        let links = rows(&simulation.links_async().await?, ["source", "target", "age"]);
        let link = |[a, b, age]: &[i64; 3]| (pair(*a as u32, *b as u32), (*a as u32, *age as u32));
        let found = State {
            agents: agents.iter().map(|it| (it[0] as u32, (it[2] as i32, it[3] as u32))).collect(),
            links: links.iter().map(link).collect(),
        };
        let children = agents.iter().filter(|it| !before.agents.contains_key(&(it[0] as u32)));
        let children = children.map(|it| (it[1] as u32, it[0] as u32)).collect();
        let expected = match step {
            0 => State::founded(founders as u32),
            _ => before.next(step, 2 * founders as u32, &children, &found),
        };
        outcome.links_checked += links.len() as u64;
        outcome.mismatches += differences(&expected.agents, &found.agents)
            + differences(&expected.links, &found.links)
            + (links.len() - found.links.len()) as u64;
        let is_whole =
            |ends: &(u32, u32)| [ends.0, ends.1].iter().all(|it| found.agents.contains_key(it));
        if !found.links.keys().all(is_whole) {
            break;
        }
        before = found;
    }
    let census = simulation.census_async().await?;
    let mut measures = census.measures.iter().filter(|(name, _)| name == "max_degree");
    outcome.max_degree = measures.find_map(|(_, degree)| *degree).unwrap_or(0.0) as u32;
    (outcome.births, outcome.deaths) = (census.births, census.deaths.iter().map(|it| it.1).sum());
    Ok(outcome)
}
