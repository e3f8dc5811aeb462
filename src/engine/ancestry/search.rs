//! Questions about single agents that the tree answers on the GPU.

use std::sync::LazyLock;

use encase::ShaderType;
use glam::UVec4;

use super::traits::{step_before, wide};
use super::{Ancestry, LabelSet};
use crate::error::Result;
use crate::gpu::{Array, Buffer, DispatchSize, Kernel, Memory, Uniform};

pub const MAX_ANCESTORS: usize = 12;

/// Whom to find among the living.
#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    /// By its `age`, in a world that has one.
    Oldest,
    MostChildren,
    /// Of the families with these labels, the one with the most children.
    Member(LabelSet),
    Id(u64),
    /// A child of this agent.
    Child(u64),
    /// The nearest kin of the first, whose ancestors follow.
    Kin(Vec<u64>),
}

/// The twin of that in `ancestry/find.wgsl`.
#[derive(Debug, Default, ShaderType)]
struct Search {
    labels: [UVec4; 2],
    line: [UVec4; MAX_ANCESTORS + 1],
    length: u32,
    wanted: u32,
}

/// The best score, and a slot that has it plus 1.
static FOUND: LazyLock<Array<[u32; 2]>> = LazyLock::new(|| Array::zeroed("tree search", 1));

#[derive(Clone, Debug, PartialEq)]
pub struct Ancestor {
    pub id: u64,
    pub birth: u64,
    /// With the genes that it died with.
    pub death: Option<(u64, Vec<f32>)>,
}

/// What the tree knows of one of the living.
#[derive(Clone, Debug, PartialEq)]
pub struct Pedigree {
    pub birth: u64,
    /// All that it has had.
    pub children: u32,
    /// That of its family, or 0.
    pub label: u8,
    /// The nearest that are alive or are forks.
    pub ancestors: Vec<Ancestor>,
}

impl Ancestry {
    pub(super) fn finding(&self, wanted: Option<&Wanted>) -> [Kernel; 2] {
        let (number, ids) = match wanted {
            None | Some(Wanted::Oldest) => (0, &[][..]),
            Some(Wanted::MostChildren) => (1, &[][..]),
            Some(Wanted::Member(_)) => (2, &[][..]),
            Some(Wanted::Child(id)) => (3, std::slice::from_ref(id)),
            Some(Wanted::Id(id)) => (4, std::slice::from_ref(id)),
            Some(Wanted::Kin(ids)) => (5, &ids[..]),
        };
        let mut search = Search { wanted: number, ..Search::default() };
        if let Some(Wanted::Member(labels)) = wanted {
            search.labels = labels.vectors();
        }
        for (place, id) in search.line.iter_mut().zip(ids) {
            *place = UVec4::new(*id as u32, (id >> 32) as u32, 0, 0);
            search.length += 1;
        }
        let bindings = (self.bindings().with("found", &FOUND))
            .with("search", &Uniform::constant("tree search", &search))
            .constant("MAX_ANCESTORS", MAX_ANCESTORS as u32)
            .constants("WANTED", &["oldest", "parent", "member", "child", "id"], 0);
        [false, true].map(|is_second| {
            (bindings.clone().constant("IS_SECOND_PASS", is_second))
                .kernel("ancestry/find", self.agents().each_live())
        })
    }

    /// The slot of whoever fits best, in an idle world.
    pub async fn find(&self, memory: &Memory, wanted: &Wanted) -> Result<Option<u32>> {
        memory.write(&FOUND, &[[0; 2]])?;
        memory.run(&self.finding(Some(wanted)))?;
        Ok(memory.read_one(&FOUND).await?[1].checked_sub(1))
    }

    fn ancestor_words(&self) -> usize {
        5 + self.traits.gene_count() as usize
    }

    /// What [`Self::pedigree`] fills.
    pub fn pedigree_words(&self) -> Array<u32> {
        static WORDS: LazyLock<Array<u32>> = LazyLock::new(|| Array::zeroed("pedigree", 0));
        WORDS.with_length((5 + MAX_ANCESTORS * self.ancestor_words()) as u32)
    }

    /// For the agent that the second of `sightings` holds.
    pub fn pedigree(&self, sightings: &Buffer) -> Kernel {
        (self.bindings().with("sightings", sightings).with("pedigree", &self.pedigree_words()))
            .constant("MAX_ANCESTORS", MAX_ANCESTORS as u32)
            .kernel("ancestry/pedigree", DispatchSize::ONE_GROUP)
    }

    pub fn read_pedigree(&self, bytes: &[u8]) -> Pedigree {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
        let now = wide(words[1], words[2]);
        let ancestor = |row: &[u32]| Ancestor {
            id: wide(row[0], row[1]),
            birth: step_before(now, row[2]),
            death: (row[4] == 0).then(|| {
                (step_before(now, row[3]), row[5..].iter().copied().map(f32::from_bits).collect())
            }),
        };
        let rows = words[5..].chunks_exact(self.ancestor_words()).take(words[0] as usize);
        Pedigree {
            birth: step_before(now, words[3]),
            children: words[4] >> 8,
            label: words[4] as u8,
            ancestors: rows.map(ancestor).collect(),
        }
    }
}
