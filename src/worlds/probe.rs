//! The kernels that answer the window's questions about any world: who is under the pointer, who
//! died, and how full the grid is.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use encase::ShaderType;
use glam::{UVec2, Vec2};

use super::interaction::{Interaction, MAX_NEURONS};
use crate::engine::Field;
use crate::gpu::{Array, Bindings, DispatchSize, Kernel, Uniform};
use crate::render::{Camera, Colouring, Layer};

/// The most kills that one readback reports.
pub const MAX_KILLS: usize = 16;
const MAX_CHILDREN: usize = 15;
/// The most texels along a side of the occupancy map.
const MAP_SIDE: u32 = 96;

/// The uniform `query`.
#[derive(Clone, Copy, Debug, Default, PartialEq, ShaderType)]
pub struct Query {
    /// In pixels of the picture.
    pub pointer: Vec2,
    /// An agent's id, with the low word first. All ones is nobody.
    pub selected: UVec2,
    /// How many pixels the pointer may miss by. Below zero there is no pointer.
    pub slack: f32,
}

/// The agent under the pointer, or the selected one. The twin of that in `render/sighting.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Sighting {
    pub position: [f32; 3],
    pub radius: f32,
    pub sense_radius: f32,
    pub is_found: u32,
    pub slot: u32,
    spare: u32,
}

impl Sighting {
    /// The height of a view that shows the agent and what it senses.
    pub fn surroundings(&self) -> f32 {
        (7.0 * self.sense_radius).max(30.0 * self.radius)
    }
}

/// The twin of that in `render/probe_deaths.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Deaths {
    /// The last selected agent that died.
    pub id: u64,
    /// All ones is nobody.
    pub killer: u64,
    pub cause: u32,
    /// Kills in view since the last readback, and the radii of the first of them.
    pub kills: u32,
    pub radii: [f32; MAX_KILLS],
}

/// The selected agent's living children. The twin of that in `render/probe_search.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Children {
    count: u32,
    spare: u32,
    ids: [u64; MAX_CHILDREN],
}

impl Children {
    /// How many there are, and the first few.
    pub fn listed(&self) -> (u32, Vec<u64>) {
        let mut ids = self.ids[..MAX_CHILDREN.min(self.count as usize)].to_vec();
        ids.sort_unstable();
        (self.count, ids)
    }
}

/// The uniform `probe`.
#[derive(Debug, ShaderType)]
struct Probe {
    id: Field,
    slot_bits: u32,
    kill: u32,
}

/// The uniform of `render/probe_fields.wgsl`.
#[derive(Debug, ShaderType)]
struct ProbedColumn {
    field: Field,
    first_word: u32,
    agent_words: u32,
}

/// The best key under the pointer, the selected slot, and the colour field's range.
pub static SEARCH: LazyLock<Array<[u32; 4]>> = LazyLock::new(|| Array::zeroed("probe search", 1));

/// The least and the most of the colour field in a search. With nobody alive, 0 to 1.
pub fn range_in([_, _, least, most]: [u32; 4]) -> [f32; 2] {
    let float = |key: u32| f32::from_bits(if key >> 31 == 1 { key ^ 1 << 31 } else { !key });
    if least == 0 { [0.0, 1.0] } else { [!least, most].map(float) }
}

pub static SIGHTINGS: LazyLock<Array<[Sighting; 2]>> =
    LazyLock::new(|| Array::zeroed("probe sightings", 1));
pub static CHILDREN: LazyLock<Array<Children>> =
    LazyLock::new(|| Array::zeroed("probe children", 1));
pub static DEATHS: LazyLock<Array<Deaths>> = LazyLock::new(|| Array::zeroed("probe deaths", 1));
/// Those of the selected agent, layer by layer.
pub static NEURONS: LazyLock<Array<f32>> =
    LazyLock::new(|| Array::zeroed("probe neurons", MAX_NEURONS as u32));
/// The occupancy map.
pub static MAP: LazyLock<Array<u32>> =
    LazyLock::new(|| Array::zeroed("occupancy", MAP_SIDE * MAP_SIDE));

impl Query {
    pub fn uniform(&self) -> Uniform<Self> {
        static QUERY: LazyLock<Uniform<Query>> =
            LazyLock::new(|| Uniform::new("probe query", &Query::default()));
        QUERY.holding(self)
    }
}

impl Interaction {
    pub fn agent_words(&self) -> u32 {
        self.agents().columns.iter().map(|column| column.words).sum()
    }

    /// The words of the agent under the pointer, column by column, then those of the selected one.
    pub fn fields(&self) -> Array<u32> {
        static FIELDS: LazyLock<Array<u32>> = LazyLock::new(|| Array::zeroed("probe fields", 0));
        FIELDS.with_length(2 * self.agent_words())
    }

    fn probing(&self, colouring: &Colouring) -> Bindings {
        let agents = self.agents();
        let (id, id_words) = agents.field(Some("id"));
        let slot_bits = u32::BITS - agents.capacity.leading_zeros();
        let probe = Probe { id, slot_bits, kill: self.kills.map_or(0, |(cause, _)| cause) };
        (self.bindings.clone().and(agents.bindings()).and(Camera::bindings()))
            .and(colouring.bindings(agents))
            .with("probe", &Uniform::constant("probe", &probe))
            .with("query", &Query::default().uniform())
            .with("id_words", id_words)
            .with("found", &SEARCH)
            .with("offspring", &CHILDREN)
            .constant("MAX_CHILDREN", MAX_CHILDREN as u32)
            .constant("HAS_PARENTS", agents.scalar("parent").is_some())
            .with("sightings", &SIGHTINGS)
            .import(self.dots)
    }

    /// Fills the search and the children, which must start at zero, then the sightings, the fields,
    /// the neurons and the links.
    pub fn pick(&self, colouring: &Colouring) -> Vec<Kernel> {
        let (agents, bindings) = (self.agents(), self.probing(colouring));
        let copy = |column: usize| {
            let probed = ProbedColumn {
                field: agents.field_at(column, 0),
                first_word: agents.columns[..column].iter().map(|earlier| earlier.words).sum(),
                agent_words: self.agent_words(),
            };
            (agents.books().with("column", &Uniform::constant("probed column", &probed)))
                .with("words", agents.words(column))
                .with("sightings", &SIGHTINGS)
                .with("fields", &self.fields())
                .kernel("render/probe_fields", DispatchSize::ONE_GROUP)
        };
        let search = bindings.kernel("render/probe_search", agents.each_live());
        let locate = bindings.kernel("render/probe_locate", DispatchSize::ONE_GROUP);
        let neurons = self.network.iter().flat_map(|network| network.kernels.clone());
        [search, locate]
            .into_iter()
            .chain((0..agents.columns.len()).map(copy))
            .chain(neurons)
            .chain(self.links.iter().map(|links| links.kernel.clone()))
            .collect()
    }

    /// Notes the selected agent's death and the kills in view. It runs whenever the dead are listed.
    pub fn watch(&self) -> Kernel {
        let compaction = &self.compaction;
        let unclaimed = ((**self.agents().words(0)).clone(), 0);
        let (claims, causes) = self.killers.as_ref().unwrap_or(&unclaimed);
        let bindings = (self.probing(&Colouring::default()).and(compaction.bindings()))
            .with("deaths", &DEATHS)
            .with("killer_claims", claims)
            .constant("KILLING_CAUSES", *causes)
            .constant("MAX_KILLS", MAX_KILLS as u32);
        let bindings = match self.kills {
            Some(_) => bindings.import("render/probe_kills"),
            None => bindings.define("fn note_kill(agent: u32) {}"),
        };
        bindings.kernel("render/probe_deaths", compaction.each_dead())
    }

    /// Rings round the sightings.
    pub fn markers(&self) -> Layer {
        Layer::fixed("render/markers", &Bindings::default().with("sightings", &SIGHTINGS), 18)
    }

    /// The axis that runs down the occupancy map: y in a flat world, and z seen from above in others.
    fn map_axis(&self) -> usize {
        if self.grid.space.size.z == 0.0 { 1 } else { 2 }
    }

    /// In texels.
    pub fn map_size(&self) -> UVec2 {
        UVec2::new(self.grid.cells.x, self.grid.cells[self.map_axis()]).min(UVec2::splat(MAP_SIDE))
    }

    /// In world units.
    pub fn map_extent(&self) -> Vec2 {
        Vec2::new(self.grid.space.size.x, self.grid.space.size[self.map_axis()])
    }

    /// Finds the fullest cell under each texel of the map, which must start at zero.
    pub fn occupancy(&self) -> Kernel {
        (self.grid.bindings().with("occupancy", &MAP).constant("MAP_SIDE", MAP_SIDE))
            .constant("MAP_AXIS", self.map_axis() as u32)
            .kernel("render/occupancy", DispatchSize::Items(self.grid.cell_count()))
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        let tools =
            self.tools.iter().flat_map(|tool| tool.aim.iter().chain(&tool.kernels).cloned());
        let probes = self.pick(&Colouring::default()).into_iter().chain([self.watch()]);
        probes.chain([self.occupancy()]).chain(tools).collect()
    }
}
