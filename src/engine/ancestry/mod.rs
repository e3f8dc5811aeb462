//! The exact family tree of the living, kept on the GPU. It only watches a world.
//!
//! Each of the living is a *member*, with a link to its nearest ancestor's *node*. An agent gets a
//! node of its own when it first breeds. A node counts the lines that lead down from it, and is
//! freed when the last one dies out. Pruning frees the dead with only one line left. Every node that
//! remains is then a fork, or alive with descendants, so there are fewer nodes than agents.
//!
//! With two parents, the tree follows the first.

mod families;
mod journal;
mod search;
mod tint;
mod traits;
mod tree;

use std::sync::LazyLock;

pub use families::{Family, LABELS, LabelSet, SURVEY_EVERY};
pub use journal::{Birth, Death, Journal, Records};
pub use search::{Ancestor, Pedigree, Wanted};
pub use tint::Tint;
pub use traits::Traits;
pub use tree::{ALIVE, Relative, Tree};

use super::{Compaction, Field, Population};
use crate::gpu::{Array, Bindings, Buffer, DispatchSize, Kernel, Moment};

/// The twins of those in `ancestry/member.wgsl` and `ancestry/node.wgsl`.
const OWN: u32 = 1 << 31;
const NO_NODE: u32 = !OWN;
const LIVING: u32 = 1 << 31;

/// The handles are the same for every world, so that a tree outlasts a change of parameters.
struct Buffers {
    members: Array<[u32; 3]>,
    nodes: Array<[u32; 8]>,
    genes: Array<u32>,
    free_nodes: Array<u32>,
    /// The free nodes, the lost ones, and all.
    counts: Array<[u32; 3]>,
    families: Array<[u64; 4]>,
    tallies: Array<u32>,
    survey: Buffer,
    prune_args: Buffer,
}

static BUFFERS: LazyLock<Buffers> = LazyLock::new(|| Buffers {
    members: Array::scratch("tree members", 0),
    nodes: Array::zeroed("tree nodes", 0),
    genes: Array::scratch("tree genes", 0),
    free_nodes: Array::scratch("free tree nodes", 0),
    counts: Array::zeroed("tree counts", 1),
    families: Array::zeroed("families", LABELS as u32),
    tallies: Array::zeroed("family tallies", 0),
    survey: Buffer::scratch("family survey", 1),
    prune_args: Buffer::zeroed("prune args", 1),
});

/// The tree of one population.
#[derive(Clone, Debug)]
pub struct Ancestry {
    pub traits: Traits,
    compaction: Compaction,
}

impl Ancestry {
    pub fn new(agents: &Population, compaction: &Compaction) -> Self {
        Self { traits: Traits::of(agents), compaction: compaction.clone() }
    }

    fn agents(&self) -> &Population {
        &self.traits.agents
    }

    /// The nodes beyond the capacity let prunings be rare, and hold what one leaves.
    fn node_count(&self) -> u32 {
        let capacity = self.agents().capacity;
        capacity + capacity / 32 + 4096
    }

    fn members(&self) -> Array<[u32; 3]> {
        BUFFERS.members.with_length(self.agents().capacity)
    }

    fn nodes(&self) -> Array<[u32; 8]> {
        BUFFERS.nodes.with_length(self.node_count())
    }

    fn genes(&self) -> Array<u32> {
        BUFFERS.genes.with_length(self.node_count().saturating_mul(self.traits.gene_count()))
    }

    fn free_nodes(&self) -> Array<u32> {
        BUFFERS.free_nodes.with_length(self.node_count())
    }

    /// Where a kernel that serves any world finds each agent's record, whose low byte is the label
    /// of its family.
    pub fn records(agents: &Population) -> (Field, Buffer) {
        (agents.pooled_field(3, 2), (*BUFFERS.members).clone())
    }

    /// What outlasts a step.
    pub fn lasting_buffers(&self) -> Vec<Buffer> {
        let Buffers { counts, families, .. } = &*BUFFERS;
        [&*self.members(), &self.nodes(), &self.genes(), &self.free_nodes(), counts, families]
            .map(Clone::clone)
            .into()
    }

    fn bindings(&self) -> Bindings {
        self.burying(&[])
    }

    /// For a kernel that keeps those traits of the dead that lie in `columns`.
    fn burying(&self, columns: &[usize]) -> Bindings {
        (self.traits.bindings().and(self.compaction.bindings()))
            .define(self.traits.copying(columns))
            .with("members", &self.members())
            .with("nodes", &self.nodes())
            .with("node_genes", &self.genes())
            .with("free_nodes", &self.free_nodes())
            .with("tree", &BUFFERS.counts)
            .with("prune_args", &BUFFERS.prune_args)
    }

    /// What keeps the tree up to date, each with the moment that it follows.
    pub fn watchers(&self) -> Vec<(Moment, Kernel)> {
        let (bindings, compaction) = (self.bindings(), &self.compaction);
        let (columns, most) = (self.traits.columns(), self.agents().storage_buffers);
        // A kernel that binds so many `others` buries the dead itself if it has room for their columns.
        let burial = |others: usize, of_parents: bool| {
            if others + columns.len() <= most {
                return (self.burying(&columns), Vec::new());
            }
            let apart = columns.chunks(most - 6).map(|columns| {
                (self.burying(columns).constant("OF_PARENTS", of_parents))
                    .kernel("ancestry/bury", compaction.each_dead())
            });
            (bindings.clone(), apart.collect())
        };
        let ((deaths, of_holes), (litters, of_parents)) = (burial(7, false), burial(9, true));
        let turnover = [
            deaths.kernel("ancestry/deaths", compaction.each_dead()),
            bindings.kernel("ancestry/plan", DispatchSize::ONE_GROUP),
            bindings
                .kernel("ancestry/prune", DispatchSize::Indirect(BUFFERS.prune_args.clone(), 0)),
            litters.kernel("ancestry/litters", compaction.each_litter()),
        ];
        let turnover = of_holes.into_iter().chain(turnover).chain(of_parents);
        let arrivals = bindings.kernel("ancestry/arrivals", each_arrival(self.agents()));
        turnover
            .map(|kernel| (Moment::Listed, kernel))
            .chain([(Moment::Arrived, arrivals)])
            .collect()
    }

    #[cfg(test)]
    pub async fn nodes_in_use(&self, memory: &crate::gpu::Memory) -> u32 {
        self.node_count() - memory.read_one(&BUFFERS.counts).await.unwrap()[0]
    }

    /// Everything that it may run.
    pub fn kernels(&self) -> Vec<Kernel> {
        let watchers = self.watchers().into_iter().map(|(_, kernel)| kernel);
        watchers.chain(self.survey()).chain(self.tally()).chain(self.finding(None)).collect()
    }
}

/// The threads of `ancestry/each_arrival.wgsl`.
fn each_arrival(agents: &Population) -> DispatchSize {
    DispatchSize::Items(agents.capacity / 256 + 1)
}
