//! The far view: where agents are too many to tell apart, a map of who lives where.
//!
//! Culling adds each agent to one cell of a coarse grid over the picture. The cells are blurred,
//! and each then gets a light from its head count and a colour from those in it. Where a cell
//! differs from its wider surroundings by no more than chance would make it, it shows those, so the
//! map has sharp fronts and no noise. A cell keeps its size in the world, so the map does not crawl
//! as the camera moves.

use std::sync::LazyLock;

use encase::ShaderType;
use glam::{UVec2, Vec2};

use super::Camera;
use crate::gpu::{Array, Bindings, DispatchSize, Kernel, Uniform};

/// A cell is this many times as wide as the gap between two agents. After the blur, a point of
/// the map stands for about a hundred of them.
const CELL_SPACINGS: f32 = 2.8;
/// The map has taken over wholly at this share of [`DensityMap::widest_gap`].
const FADED_IN: f32 = 0.4;
/// Cells beyond each edge of the picture, for the blur to read.
const MARGIN: u32 = 8;
/// Cells along a block, for which the wider surroundings are summed.
const BLOCK: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct DensityMap {
    /// The usual gap between two agents as the whole world's picture shows them, in world units.
    pub spacing: f32,
    /// The map begins to take over from single dots when that gap is this many pixels.
    pub widest_gap: f32,
    /// How much of the ground the densest crowd hides.
    pub opacity: f32,
}

/// The twin of that in `render/density_shape.wgsl`.
#[derive(Debug, Default, ShaderType)]
pub(super) struct MapShape {
    /// The pixel at which the first cell begins.
    corner: Vec2,
    pub cells: UVec2,
    cell_pixels: f32,
    /// The agents in a cell at the usual density.
    usual: f32,
    /// How far the map has taken over from the dots, from 0 to 1.
    pub share: f32,
    opacity: f32,
}

impl MapShape {
    pub fn uniform(&self) -> Uniform<Self> {
        static SHAPE: LazyLock<Uniform<MapShape>> =
            LazyLock::new(|| Uniform::new("map shape", &MapShape::default()));
        SHAPE.holding(self)
    }
}

fn least_cell_pixels(size: UVec2) -> f32 {
    (size.max_element() as f32 / 640.0).max(3.0)
}

fn cells_over(size: UVec2, cell_pixels: f32) -> UVec2 {
    let cells = (size.as_vec2() / cell_pixels).ceil().as_uvec2() + 2 * MARGIN + BLOCK;
    cells.map(|along| along.next_multiple_of(BLOCK))
}

impl DensityMap {
    pub(super) fn shape(&self, camera: &Camera, size: UVec2) -> MapShape {
        let viewport = size.as_vec2();
        let gap = self.spacing / camera.pixel_size(viewport);
        let cell_pixels = (CELL_SPACINGS * gap).max(least_cell_pixels(size));
        let faded = ((gap / self.widest_gap - FADED_IN) / (1.0 - FADED_IN)).clamp(0.0, 1.0);
        let anchor = camera.pixel_of(camera.overview().focus, viewport);
        let phase = if anchor.is_finite() {
            (anchor / cell_pixels).rem_euclid(Vec2::splat(BLOCK as f32))
        } else {
            Vec2::ZERO
        };
        MapShape {
            corner: (phase - (BLOCK + MARGIN) as f32) * cell_pixels,
            cells: cells_over(size, cell_pixels),
            cell_pixels,
            usual: (cell_pixels / gap).powi(2),
            share: (1.0 - faded).powi(2) * (1.0 + faded),
            opacity: self.opacity,
        }
    }
}

/// The map's buffers for one size of picture. They grow in powers of two.
pub(super) struct MapCells {
    /// Eight sums for each cell, after eight words for the colours of the species.
    pub sums: Array<[u32; 8]>,
    pub blurred: Array<[f32; 8]>,
    pub blocks: Array<[f32; 8]>,
    pub colours: Array<u32>,
    pub count: u32,
}

impl MapCells {
    pub fn new(size: UVec2) -> Self {
        static CELLS: LazyLock<MapCells> = LazyLock::new(|| MapCells {
            sums: Array::zeroed("map sums", 0),
            blurred: Array::scratch("map blur", 0),
            blocks: Array::scratch("map blocks", 0),
            colours: Array::scratch("map colours", 0),
            count: 0,
        });
        let cells = cells_over(size, least_cell_pixels(size)).element_product();
        let count = (cells + 1).next_power_of_two();
        Self {
            sums: CELLS.sums.with_length(count),
            blurred: CELLS.blurred.with_length(count),
            blocks: CELLS.blocks.with_length(count / (BLOCK * BLOCK)),
            colours: CELLS.colours.with_length(count),
            count,
        }
    }

    pub fn bindings(&self) -> Bindings {
        (Bindings::default().with("map_shape", &MapShape::default().uniform()))
            .with("map_sums", &self.sums)
            .with("map_blurred", &self.blurred)
            .with("map_colours", &self.colours)
            .with("map_blocks", &self.blocks)
            .constant("MAP_BLOCK", BLOCK)
    }

    /// Turn the sums into colours. `colouring` is what `render/colouring.wgsl` needs.
    pub fn kernels(&self, colouring: Bindings) -> [Kernel; 3] {
        let bindings = colouring.and(self.bindings());
        [
            ("render/density_blur", 1),
            ("render/density_blocks", BLOCK * BLOCK),
            ("render/density_colour", 1),
        ]
        .map(|(path, cells)| bindings.kernel(path, DispatchSize::Items(self.count / cells)))
    }
}
