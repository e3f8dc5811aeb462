//! Sorts a layer's items by how they show: not at all, as a dot under a pixel, or as a sprite.
//!
//! Dots are added into a buffer of pixels at once, which spares the rasteriser millions of tiny
//! triangles. Sprites are listed in their order, so that those that overlap never swap places, and
//! only the list is drawn. Reading every position costs far less than a vertex each, and unlike a
//! walk over the grid's cells it also finds the newborn, who are in no cell yet.

use glam::UVec2;
use serde_json::json;

use crate::engine::TILE_ITEMS;
use crate::gpu::{Buffer, Extent, Kernel, Scope};

/// Two words per pixel. A picture too large for this draws its dots as sprites.
const MOST_SPLAT_BYTES: u64 = 128 << 20;

#[derive(Clone, Debug)]
pub struct Sieve {
    /// The shader file that defines `fn dot_of(item: u32) -> Dot`.
    pub dots: &'static str,
    pub capacity: u32,
}

impl Sieve {
    pub fn visible(&self) -> Buffer {
        Buffer::scratch(&format!("{} visible", self.dots), 4 * u64::from(self.capacity))
    }

    /// `scope` defines `item_count` and holds `draw`, for the arguments of the layer's draw.
    pub fn kernels(&self, scope: &Scope, vertices: u32) -> Vec<Kernel> {
        let tiles = self.capacity.div_ceil(TILE_ITEMS).max(1);
        let shape = json!({ "capacity": self.capacity, "tiles": tiles, "vertices": vertices });
        // A total per tile, then a word per thread.
        let sieve = Buffer::scratch(&format!("{} sieve", self.dots), 4 * 257 * u64::from(tiles));
        let scope = (scope.clone().with("sieve", sieve).with("visible", self.visible()))
            .with("shape", Buffer::uniform(&format!("{} shape", self.dots), "Shape", &shape));
        let dotted = scope.clone().define(format!("#import {}", self.dots));
        vec![
            dotted.kernel("render/sieve_sort", Extent::Groups(tiles)),
            scope.kernel("render/sieve_list", Extent::Groups(tiles)),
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
