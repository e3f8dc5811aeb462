//! The links of the selected agent, for the inspector.

use crate::engine::links::{ENDS, Links};
use crate::engine::{Population, Scalar};
use crate::gpu::{Array, Buffer, DispatchSize, Kernel};

const MAX_LISTED: u32 = 32;

#[derive(Clone, Debug)]
pub struct LinkProbe {
    /// Fills the words, once the selected agent has been sighted.
    pub kernel: Kernel,
    /// Their number, and then a row for each of the first: which end the agent is, and the link's
    /// own words with the other's id in place of the ends.
    pub words: Array<u32>,
    links: Population,
}

/// How many links an agent has, and the first of them.
#[derive(Clone, Debug, Default)]
pub struct LinkList {
    pub degree: u32,
    pub fields: Vec<Scalar>,
    pub links: Vec<ListedLink>,
}

#[derive(Clone, Debug)]
pub struct ListedLink {
    pub other: u64,
    /// Whether the selected agent made it.
    pub is_source: bool,
    /// Where the fields lie.
    pub element: Vec<u32>,
}

impl LinkProbe {
    pub fn new(agents: &Population, links: &Links, sightings: &Buffer) -> Self {
        let row = 1 + links.population.columns[0].stride();
        let words = Array::<u32>::zeroed("probe links", 1 + MAX_LISTED * row);
        let kernel = (agents.bindings().and(links.bindings()).constant("MAX_LISTED", MAX_LISTED))
            .with("sightings", sightings)
            .with("listed", &words)
            .kernel("render/probe_links", DispatchSize::ONE_GROUP);
        Self { kernel, words, links: links.population.clone() }
    }

    /// In the order of the others' ids, so that the list stays still.
    pub fn read(&self, bytes: &[u8]) -> LinkList {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
        let Some((&degree, rows)) = words.split_first() else { return LinkList::default() };
        let listed = |row: &[u32]| ListedLink {
            other: u64::from(row[2]) << 32 | u64::from(row[1]),
            is_source: row[0] == 0,
            element: row[1..].to_vec(),
        };
        let rows = rows.chunks_exact(1 + self.links.columns[0].stride() as usize);
        let mut links: Vec<_> = rows.take(degree as usize).map(listed).collect();
        links.sort_by_key(|link| link.other);
        let fields = self.links.scalars().map(|(_, field)| field);
        let fields = fields.filter(|field| !ENDS.contains(&&*field.name)).cloned().collect();
        LinkList { degree, fields, links }
    }
}
