//! Sorts a layer's items by how they show: not at all, as a dot under a pixel, or as a sprite.
//!
//! Dots are added into a buffer of pixels at once, which spares the rasteriser millions of tiny
//! triangles. Sprites are listed in their order, so that those that overlap never swap places, and
//! only the list is drawn. Reading every position costs far less than a vertex each, and unlike a
//! walk over the grid's cells it also finds the newborn, who are in no cell yet.

use glam::UVec2;
use serde_json::json;

use crate::engine::{Population, TILE_ITEMS};
use crate::gpu::{Buffer, Extent, Kernel, Scope};

/// Two words per pixel. A picture too large for this draws its dots as sprites.
const MOST_SPLAT_BYTES: u64 = 128 << 20;

#[derive(Clone, Debug)]
pub struct Sieve {
    /// Labels its buffers.
    pub name: &'static str,
    /// The shader file that defines `fn dot_of(item: u32) -> Dot`.
    pub dots: &'static str,
    pub capacity: u32,
    /// Otherwise all that is in view is listed, however small.
    pub splats: bool,
}

impl Sieve {
    pub fn visible(&self) -> Buffer {
        Buffer::scratch(&format!("{} visible", self.name), 4 * u64::from(self.capacity))
    }

    /// The items are the live `agents`, or else as many as the capacity. `scope` holds `draw`, for
    /// the arguments of the layer's draw.
    pub fn kernels(&self, scope: Scope, agents: Option<&Population>, vertices: u32) -> Vec<Kernel> {
        let tiles = self.capacity.div_ceil(TILE_ITEMS).max(1);
        let extent = agents.map_or(Extent::Groups(tiles), Population::each_tile);
        let count = match agents {
            Some(_) => {
                "var<uniform> roster: Roster;\nfn item_count() -> u32 { return roster.live; }"
            }
            None => "fn item_count() -> u32 { return shape.capacity; }",
        };
        let scope = scope.define(count).define(format!("const SPLATS = {};", self.splats));
        let shape = json!({ "capacity": self.capacity, "tiles": tiles, "vertices": vertices });
        // A total per tile, then a word per thread.
        let sieve = Buffer::scratch(&format!("{} sieve", self.name), 4 * 257 * u64::from(tiles));
        let scope = (scope.with("sieve", sieve).with("visible", self.visible()))
            .with("shape", Buffer::uniform(&format!("{} shape", self.name), "Shape", &shape));
        let dotted = scope.clone().define(format!("#import {}", self.dots));
        vec![
            dotted.kernel("render/sieve_sort", extent.clone()),
            scope.kernel("render/sieve_list", extent),
        ]
    }
}

/// The pixels that dots are added to. It grows in powers of two, so a resize seldom replaces it.
pub fn splats(size: UVec2) -> Buffer {
    let bytes = (8 * u64::from(size.x) * u64::from(size.y)).next_power_of_two();
    Buffer::zeroed("splats", if bytes <= MOST_SPLAT_BYTES { bytes } else { 0 })
}

/// The arguments of the draw that shows the dots. They stay zero while there are none.
pub fn splat_draw() -> Buffer {
    Buffer::zeroed("splat draw", 16)
}
