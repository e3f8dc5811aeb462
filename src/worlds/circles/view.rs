//! The picture of circles, and what the window can ask of it.

use glam::Vec3;

use crate::engine::Grid;
use crate::gpu::Bindings;
use crate::render::{Depth, Framing, Layer, View};
use crate::worlds::Interaction;

const DOTS: &str = "worlds/circles/dots";
const GUIDE: &str = "Each ball pushes away those that are near and pulls in those a little \
    farther, so an even mist gathers into hollow shells. Blue ones have few neighbours and amber \
    ones many. It is the standard benchmark for neighbour search.";

pub fn view(bindings: &Bindings, grid: &Grid) -> View {
    let agents = &grid.population;
    let balls =
        Layer::each("worlds/circles/draw", bindings, agents, 6).splatted(DOTS, agents.capacity);
    View {
        framing: Framing::new(Vec3::ZERO, grid.space.size, 2.0),
        background: [0.002, 0.003, 0.007],
        layers: vec![balls.with_depth(Depth::Write).luminous(), Layer::box_edges(grid)],
    }
}

pub fn interaction(bindings: &Bindings, grid: &Grid) -> Interaction {
    Interaction::new(GUIDE, DOTS, bindings, grid)
}
