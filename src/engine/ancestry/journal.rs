//! Every birth and death, gathered on the GPU for the host to take away.

use std::sync::{Arc, LazyLock};

use super::traits::{step_before, wide};
use super::{Traits, each_arrival};
use crate::engine::{Compaction, Population};
use crate::error::Result;
use crate::gpu::{Array, Kernel, Memory, Moment};

/// A small world takes many steps to fill this many rows.
const MIN_ROWS: u32 = 1 << 19;
const DEATH_WORDS: u32 = 4;
const CULL_WORDS: u32 = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct Birth {
    pub step: u64,
    pub id: u64,
    /// `None` for one that arrived or was dropped in.
    pub parent: Option<u64>,
    /// `u64::MAX` for nobody, and `None` for a child that was culled before it was made.
    pub second_parent: Option<u64>,
    /// Empty in a world without species, and for a child that was culled before it was made.
    pub species: Arc<str>,
    /// NaN for such a child.
    pub genes: Vec<f32>,
    /// Those of the rules that it was born under.
    pub gene_names: Arc<[String]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Death {
    pub step: u64,
    pub id: u64,
    pub cause: Arc<str>,
}

#[derive(Debug, Default)]
pub struct Records {
    pub births: Vec<Birth>,
    pub deaths: Vec<Death>,
}

impl Records {
    /// Drops the rows of `step` and after.
    pub fn forget_from(&mut self, step: u64) {
        self.births.retain(|birth| birth.step < step);
        self.deaths.retain(|death| death.step < step);
    }

    /// Gives each list by step and then by id, and leaves them empty.
    pub fn take(&mut self) -> Self {
        self.births.sort_unstable_by_key(|birth| (birth.step, birth.id));
        self.deaths.sort_unstable_by_key(|death| (death.step, death.id));
        std::mem::take(self)
    }
}

#[derive(Clone, Debug)]
pub struct Journal {
    traits: Traits,
    compaction: Compaction,
    causes: Vec<Arc<str>>,
    /// The most births in one step.
    max_births: u32,
}

impl Journal {
    pub fn new(
        agents: &Population,
        compaction: &Compaction,
        causes: &[String],
        has_arrivals: bool,
    ) -> Self {
        let max_births = agents.capacity.max(1) << u32::from(has_arrivals);
        let (traits, compaction) = (Traits::of(agents), compaction.clone());
        Self { traits, compaction, causes: shared(causes), max_births }
    }

    fn rows(&self) -> u32 {
        self.max_births.max(MIN_ROWS)
    }

    /// How many steps it is sure to hold.
    pub fn steps(&self) -> u64 {
        (self.rows() / self.max_births).into()
    }

    fn birth_words(&self) -> u32 {
        6 + self.traits.gene_count() + 2 * u32::from(self.traits.has_second_parent())
    }

    /// For the births, the deaths, and the parents of children that were culled.
    pub fn buffers(&self) -> [Array<u32>; 3] {
        static BUFFERS: LazyLock<[Array<u32>; 3]> = LazyLock::new(|| {
            ["birth log", "death log", "cull log"].map(|label| Array::zeroed(label, 0))
        });
        let length = |words| self.rows().saturating_mul(words).saturating_add(1);
        let words = [self.birth_words(), DEATH_WORDS, CULL_WORDS];
        std::array::from_fn(|log| BUFFERS[log].with_length(length(words[log])))
    }

    pub fn watchers(&self) -> Vec<(Moment, Kernel)> {
        let bindings = self.traits.bindings().and(self.compaction.bindings());
        let [births, deaths, culls] =
            self.buffers().map(|log| bindings.clone().with("journal", &log));
        let (compaction, agents) = (&self.compaction, &self.traits.agents);
        let mut watchers = vec![
            (Moment::Listed, deaths.kernel("ancestry/log_deaths", compaction.each_dead())),
            (Moment::Born, births.kernel("ancestry/log_births", compaction.each_litter())),
            (Moment::Arrived, births.kernel("ancestry/log_arrivals", each_arrival(agents))),
        ];
        if compaction.culls() {
            watchers.push((Moment::Culled, culls.kernel("ancestry/log_culls", agents.each_live())));
        }
        watchers
    }

    /// Moves the rows to the end of `records`. The GPU's clock is at `now`.
    pub async fn drain(&self, memory: &Memory, now: u64, records: &mut Records) -> Result<()> {
        let take = async |log: &Array<u32>, words: u32| -> Result<Vec<u32>> {
            let rows = memory.read_one(log).await?.min(self.rows()) as usize;
            if rows == 0 {
                return Ok(Vec::new());
            }
            let taken = memory.read(log, 1 + rows * words as usize).await?.split_off(1);
            memory.write(log, &[0]).map(|()| taken)
        };
        let [births, deaths, culls] = self.buffers();
        let gene_names: Arc<[_]> = self.traits.gene_names().into();
        let (species, culled) = (shared(self.traits.species_names()), Arc::<str>::from("culled"));
        let after_genes = 6 + gene_names.len();
        let birth = |row: &[u32]| Birth {
            step: step_before(now, row[0]),
            id: wide(row[1], row[2]),
            parent: Some(wide(row[3], row[4])).filter(|id| *id != u64::MAX),
            second_parent: Some(match row[after_genes..] {
                [low, high] => wide(low, high),
                _ => u64::MAX,
            }),
            species: species.get(row[5] as usize).cloned().unwrap_or_default(),
            genes: row[6..after_genes].iter().copied().map(f32::from_bits).collect(),
            gene_names: gene_names.clone(),
        };
        let words = self.birth_words();
        records.births.extend(take(&births, words).await?.chunks(words as usize).map(birth));

        let death = |row: &[u32]| Death {
            step: step_before(now, row[0]),
            id: wide(row[1], row[2]),
            cause: self.causes.get((row[3] as usize).wrapping_sub(1)).cloned().unwrap_or_default(),
        };
        records
            .deaths
            .extend(take(&deaths, DEATH_WORDS).await?.chunks(DEATH_WORDS as usize).map(death));

        let culls =
            if self.compaction.culls() { take(&culls, CULL_WORDS).await? } else { Vec::new() };
        for (step, id, parent) in culled_children(&culls, now) {
            let (genes, gene_names) = (vec![f32::NAN; gene_names.len()], gene_names.clone());
            let parent = Some(parent);
            records.births.push(Birth {
                step,
                id,
                parent,
                second_parent: None,
                species: Arc::default(),
                genes,
                gene_names,
            });
            records.deaths.push(Death { step, id, cause: culled.clone() });
        }
        Ok(())
    }
}

/// A log has a name in every row.
fn shared(names: &[String]) -> Vec<Arc<str>> {
    names.iter().map(|name| name.as_str().into()).collect()
}

/// The step, the id and the parent of each. A step's ids go to its parents in the order of theirs.
fn culled_children(rows: &[u32], now: u64) -> Vec<(u64, u64, u64)> {
    let litter = |row: &[u32]| {
        (wide(row[3], row[4]), wide(row[1], row[2]), step_before(now, row[0]), row[5] as usize)
    };
    let mut litters: Vec<_> = rows.chunks(CULL_WORDS as usize).map(litter).collect();
    litters.sort_unstable();
    let mut children = Vec::new();
    for of_step in litters.chunk_by(|a, b| a.0 == b.0) {
        let (first_id, _, step, _) = of_step[0];
        let parents = of_step.iter().flat_map(|&(_, parent, _, n)| std::iter::repeat_n(parent, n));
        children.extend((first_id..).zip(parents).map(|(id, parent)| (step, id, parent)));
    }
    children
}
