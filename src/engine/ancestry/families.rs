//! Families: the largest clades, found now and then by a survey of the tree.
//!
//! All the living descendants of one root become a family once they are a fiftieth of the
//! population, or among the forty or so largest such clades. Within a family, the smallest clade with
//! a fiftieth of the population, or a third of the largest root's clade, becomes a family of its own
//! if it leaves as many behind. No family begins with fewer than 8.
//!
//! Children are born into their parent's family. On the GPU a family goes by a label, which is used
//! again when it has died out.

use bytemuck::pod_read_unaligned;
use serde::{Deserialize, Serialize};

use super::{Ancestry, BUFFERS, Tint};
use crate::engine::reduction::Parts;
use crate::error::Result;
use crate::gpu::{Array, Bindings, Buffer, DispatchSize, Kernel, Memory};

pub const SURVEY_EVERY: u64 = 60;
/// Label 0 is no family.
pub const LABELS: usize = 256;
const MAX_CANDIDATES: u32 = 128;

/// A bit for each label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LabelSet(pub [u32; LABELS / 32]);

impl FromIterator<u8> for LabelSet {
    fn from_iter<I: IntoIterator<Item = u8>>(labels: I) -> Self {
        let mut set = Self::default();
        labels.into_iter().for_each(|label| set.0[usize::from(label / 32)] |= 1 << (label % 32));
        set
    }
}

impl LabelSet {
    pub fn vectors(self) -> [glam::UVec4; 2] {
        [0, 4].map(|first| glam::UVec4::from_slice(&self.0[first..]))
    }
}

/// A living family at one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Family {
    /// That of the ancestor whose descendants it began as.
    pub id: u64,
    pub parent: Option<u64>,
    /// The step of the survey that found it.
    pub founded: u64,
    /// A [`Tint`]. The GPU draws one by chance, and the run's history replaces it.
    pub hue: u16,
    pub label: u8,
    /// Without the families that have come from it.
    pub population: u32,
    /// The means.
    pub genes: Vec<f32>,
}

impl Family {
    pub fn name(&self) -> String {
        Self::name_for(self.id)
    }

    /// It follows from the id alone, so it lasts.
    pub fn name_for(id: u64) -> String {
        const ONSETS: [&str; 16] =
            ["b", "d", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "t", "v", "z", "th"];
        const ENDINGS: [&str; 8] = ["n", "r", "l", "s", "m", "th", "x", ""];
        let mut bits = crate::engine::hash::threefry(0, id);
        let mut pick = |choices: &[&'static str]| {
            let choice = choices[(bits % choices.len() as u64) as usize];
            bits /= choices.len() as u64;
            choice
        };
        let syllables = (0..3).flat_map(|_| [pick(&ONSETS), pick(&["a", "e", "i", "o", "u"])]);
        let mut name: String = syllables.collect();
        name += pick(&ENDINGS);
        name[..1].to_uppercase() + &name[1..]
    }

    /// In linear light.
    pub fn colour(&self) -> [f32; 3] {
        Tint(self.hue).linear_light()
    }
}

impl Ancestry {
    /// A record for each label: of the head counts, and then of each gene.
    fn tally_words(&self) -> usize {
        (1 + self.traits.gene_count() as usize) * LABELS * Parts::Sum.words()
    }

    fn tallies(&self) -> Array<u32> {
        BUFFERS.tallies.with_length(self.tally_words() as u32)
    }

    fn family_bindings(&self) -> Bindings {
        (self.bindings().and(Parts::Sum.bindings(LABELS, &self.tallies())))
            .with("families", &BUFFERS.families)
            .with("survey", &BUFFERS.survey)
            .constant("MAX_CANDIDATES", MAX_CANDIDATES)
    }

    /// Counts the families, for [`Self::family_sources`].
    pub fn tally(&self) -> Vec<Kernel> {
        let (bindings, words) = (self.family_bindings(), self.tally_words() as u32);
        vec![
            bindings.kernel("ancestry/tally_clear", DispatchSize::Items(words)),
            bindings.kernel("ancestry/tally", self.agents().each_tile()),
        ]
    }

    /// Prunes the tree, and finds new families. It runs between two steps.
    pub fn survey(&self) -> Vec<Kernel> {
        let bindings = self.family_bindings();
        let each_node = |path| bindings.kernel(path, DispatchSize::Items(self.node_count()));
        let kernels = [
            each_node("ancestry/survey_begin"),
            each_node("ancestry/prune"),
            bindings.kernel("ancestry/survey_sizes", self.agents().each_live()),
            bindings.kernel("ancestry/survey_limits", DispatchSize::ONE_GROUP),
            each_node("ancestry/survey_parts"),
            each_node("ancestry/survey_nominate"),
            bindings.kernel("ancestry/survey_found", DispatchSize::ONE_GROUP),
            each_node("ancestry/survey_relabel"),
        ];
        self.tally().into_iter().chain(kernels).collect()
    }

    /// The buffers to read after a tally, each whole.
    pub fn family_sources(&self) -> [Buffer; 2] {
        [(*BUFFERS.families).clone(), (*self.tallies()).clone()]
    }

    /// Reads the bytes of those, and gives the families in the order of their founding.
    pub fn read_families(&self, bytes: &[u8]) -> Vec<Family> {
        let (table, tallies) = bytes.split_at(BUFFERS.families.bytes() as usize);
        let tallies: Vec<u32> = bytemuck::pod_collect_to_vec(tallies);
        let records: Vec<_> = Parts::Sum.records(&tallies).collect();
        let entries = table.chunks_exact(32).map(pod_read_unaligned::<[u64; 4]>);
        let family = |(label, [id, parent, founded, hue]): (u8, [u64; 4])| {
            let mut own = records.iter().skip(label.into()).step_by(LABELS);
            let population = Some(own.next()?.sum() as u32).filter(|count| *count > 0)?;
            let genes = own.filter_map(|gene| Some(gene.mean(population)? as f32)).collect();
            let parent = Some(parent).filter(|id| *id != u64::MAX);
            Some(Family { id, parent, founded, hue: hue as u16, label, population, genes })
        };
        let mut families: Vec<_> = (0..=u8::MAX).zip(entries).filter_map(family).collect();
        families.sort_by_key(|family| (family.founded, family.id));
        families
    }

    /// Counts the families.
    pub(super) async fn families(&self, memory: &Memory) -> Result<Vec<Family>> {
        memory.run(&self.tally())?;
        let mut bytes =
            bytemuck::cast_slice(&memory.read(&BUFFERS.families, LABELS).await?).to_vec();
        bytes.extend_from_slice(bytemuck::cast_slice(
            &memory.read(&self.tallies(), self.tally_words()).await?,
        ));
        Ok(self.read_families(&bytes))
    }

    pub(super) fn write_families(&self, memory: &Memory, families: &[Family]) -> Result<()> {
        let mut table = [[0; 4]; LABELS];
        for Family { id, parent, founded, hue, label, .. } in families {
            table[usize::from(*label)] = [*id, parent.unwrap_or(u64::MAX), *founded, (*hue).into()];
        }
        memory.write(&BUFFERS.families, &table)
    }
}
