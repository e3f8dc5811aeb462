//! The picture of Craigles, and what the window can ask of it.

use glam::Vec3;

use super::parameters::Shape;
use crate::engine::{Compaction, Grid};
use crate::gpu::Bindings;
use crate::render::{Depth, Framing, Layer, View};
use crate::worlds::Interaction;

const DOTS: &str = "worlds/craigles/dots";
const GUIDE: &str = "Craigles are thrown in from a corner, fly in swarms, grow, and split in two. \
    Each child's hue differs a little from its parent's, so families share a colour. Those in too \
    thick a crowd die.";

pub fn view(shape: &Shape, bindings: &Bindings, grid: &Grid) -> View {
    let craigles = &grid.population;
    let bodies = match shape {
        Shape::Triangle => Layer::each("worlds/craigles/draw_triangles", bindings, craigles, 3),
        Shape::Cube => Layer::each("worlds/craigles/draw_cubes", bindings, craigles, 18),
    };
    let bodies = bodies.splatted(DOTS, craigles.capacity).with_depth(Depth::Write).luminous();
    View {
        framing: Framing::new(Vec3::ZERO, grid.space.size, 5.0),
        background: [0.002, 0.003, 0.007],
        layers: vec![bodies, Layer::box_edges(grid)],
    }
}

pub fn interaction(bindings: &Bindings, grid: &Grid, compaction: Compaction) -> Interaction {
    Interaction { compaction: Some(compaction), ..Interaction::new(GUIDE, DOTS, bindings, grid) }
}
