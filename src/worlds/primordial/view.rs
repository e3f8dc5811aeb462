//! Primordial's picture, and what the window can ask of it.

use super::Parameters;
use super::layout::{CAUSES, Layout};
use crate::engine::tool::Tool;
use crate::engine::{Grid, cause_number};
use crate::gpu::{Buffer, Scope};
use crate::render::{Framing, Layer, View};
use crate::worlds::Interaction;

const GUIDE: &str = "Each glowing cell is an organism, and its colour is its species. They eat \
    the green pellets and each other, flee what is bigger, and split when they have grown. \
    Children inherit their genes with small changes, so the species evolve.";

/// Two organisms touch on screen about when one can eat the other.
const RADIUS_PER_SIZE: f32 = 0.6;

fn with_radius(scope: &Scope) -> Scope {
    scope.clone().define(format!("const RADIUS_PER_SIZE = {RADIUS_PER_SIZE:?};"))
}

pub fn view(layout: &Layout, scope: &Scope, bursts: u32) -> View {
    let Layout { space, organisms, food, oases } = layout;
    let scope = &with_radius(scope);
    View {
        framing: Framing::new(space.size / 2.0, space.size, 60.0),
        background: [0.0008, 0.0011, 0.002],
        layers: vec![
            Layer::fixed("worlds/primordial/draw_ground", scope, 6),
            Layer::each("worlds/primordial/draw_oases", scope, oases, 24),
            Layer::each("worlds/primordial/draw_food", scope, food, 6)
                .sieved("worlds/primordial/dots_food", food.capacity),
            Layer::fixed("worlds/primordial/draw_bursts", scope, 6)
                .sieved("worlds/primordial/dots_bursts", bursts),
            Layer::each("worlds/primordial/draw_organisms", scope, organisms, 6)
                .sieved("worlds/primordial/dots_organisms", organisms.capacity)
                .luminous(),
        ],
    }
}

pub fn interaction(
    parameters: &Parameters,
    scope: &Scope,
    grid: &Grid,
    marks: Buffer,
    tools: Vec<Tool>,
) -> Interaction {
    let eaten = cause_number(CAUSES, "eaten");
    Interaction {
        marks: Some(marks),
        kills: Some((eaten, RADIUS_PER_SIZE * parameters.body.max_size)),
        tools,
        ..Interaction::new(GUIDE, "worlds/primordial/dots_organisms", &with_radius(scope), grid)
    }
}
