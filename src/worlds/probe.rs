//! The kernels that answer the window's questions about any world: who is under the pointer, who
//! died, and how full the grid is.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use serde::Serialize;
use serde_json::json;

use super::Interaction;
use crate::gpu::{Buffer, Extent, Kernel, Scope};
use crate::render::{Camera, Colouring, Layer};

/// The most kills that one readback reports.
pub const MOST_KILLS: usize = 16;
/// The most texels along a side of the occupancy map.
const MAP_SIDE: u32 = 96;

/// The uniform `query`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Query {
    /// In pixels of the picture.
    pub pointer: [f32; 2],
    /// An agent's id, with the low word first. All ones is nobody.
    pub selected: [u32; 2],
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

/// The twin of that in `render/probe_deaths.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Deaths {
    /// The last selected agent that died.
    pub id: u64,
    pub cause: u32,
    /// Kills in view since the last readback, and the radii of the first of them.
    pub kills: u32,
    pub radii: [f32; MOST_KILLS],
}

impl Query {
    pub fn uniform(&self) -> Buffer {
        Buffer::uniform("probe query", "Query", self)
    }
}

impl Interaction {
    /// The best key under the pointer, the selected slot, and the colour field's range.
    pub fn search() -> Buffer {
        Buffer::zeroed("probe search", 16)
    }

    pub fn sightings() -> Buffer {
        Buffer::zeroed("probe sightings", 2 * size_of::<Sighting>() as u64)
    }

    /// For each column, four words of the agent under the pointer and four of the selected one.
    pub fn fields(&self) -> Buffer {
        Buffer::zeroed("probe fields", 32 * self.agents().columns.len() as u64)
    }

    pub fn deaths() -> Buffer {
        Buffer::zeroed("probe deaths", size_of::<Deaths>() as u64)
    }

    fn probing(&self, columns: Scope, colouring: &Colouring, is_sorted: bool) -> Scope {
        let agents = self.agents();
        let (column, word) = agents.scalar("id").map_or((0, 0), |(c, scalar)| (c, scalar.word));
        let column = &agents.columns[column];
        let ids =
            if is_sorted { agents.sorted_buffer(column) } else { agents.state_buffer(column) };
        let shape = json!({
            "id_stride": column.stride,
            "id_word": word,
            "slot_bits": u32::BITS - agents.capacity.leading_zeros(),
            "kill": self.kills.map_or(0, |(cause, _)| cause),
        });
        (self.scope.clone().and(columns).and(Camera::scope()).and(colouring.scope(agents)))
            .with("probe", Buffer::uniform("probe shape", "Probe", &shape))
            .with("query", Query::default().uniform())
            .with("id_words", ids.declaring(""))
            .with("found", Self::search())
            .with("sightings", Self::sightings())
            .define(format!("#import {}", self.dots))
    }

    /// Fills the search, which must start at zero, then the sightings and the fields.
    pub fn pick(&self, colouring: &Colouring) -> Vec<Kernel> {
        let agents = self.agents();
        let scope = self.probing(agents.state(), colouring, false);
        let copy = |(index, column): (usize, &crate::engine::Column)| {
            let shape = json!({ "index": index, "stride": column.stride });
            Scope::default()
                .with("column", Buffer::uniform(&format!("probe column {index}"), "Column", &shape))
                .with("words", agents.state_buffer(column).declaring(""))
                .with("sightings", Self::sightings())
                .with("fields", self.fields())
                .kernel("render/probe_fields", Extent::Groups(1))
        };
        let search = scope.kernel("render/probe_search", agents.each_live());
        let locate = scope.kernel("render/probe_locate", Extent::Groups(1));
        [search, locate].into_iter().chain(agents.columns.iter().enumerate().map(copy)).collect()
    }

    /// Notes the selected agent's death and the kills in view. It runs after every step.
    pub fn watch(&self) -> Option<Kernel> {
        let scope = self.probing(self.agents().sorted(), &Colouring::default(), true);
        let scope = scope.with("marks", self.marks.clone()?).with("deaths", Self::deaths());
        let scope = scope.define(format!("const MOST_KILLS = {MOST_KILLS}u;"));
        Some(scope.kernel("render/probe_deaths", self.agents().each_previous()))
    }

    /// Rings round the sightings.
    pub fn markers(&self) -> Layer {
        Layer::fixed("render/markers", &Scope::default().with("sightings", Self::sightings()), 18)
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

    pub fn map(&self) -> Buffer {
        Buffer::zeroed("occupancy", 4 * u64::from(MAP_SIDE * MAP_SIDE))
    }

    /// Finds the fullest cell under each texel of the map, which must start at zero.
    pub fn occupancy(&self) -> Kernel {
        let shape = json!({ "size": self.map_size().to_array(), "down": self.map_axis() });
        (self.grid.scope().with("occupancy", self.map()))
            .with("map", Buffer::uniform("occupancy shape", "Map", &shape))
            .kernel("render/occupancy", Extent::Items(self.grid.cell_count()))
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        let tools = self.tools.iter().flat_map(|tool| tool.kernels.clone());
        let probes = self.pick(&Colouring::default()).into_iter().chain(self.watch());
        probes.chain([self.occupancy()]).chain(tools).collect()
    }
}
