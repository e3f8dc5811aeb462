//! What a user can do to Primordial by hand.

use super::layout::CAUSES;
use crate::engine::tool::{Brush, Gesture, Tool, drop_in, erase};
use crate::engine::{Population, Turnover, cause_number};
use crate::gpu::{Buffer, Extent, Scope};

/// The least and the most that a tool makes an oasis's radius.
const OASIS_RADII: (f32, f32) = (10.0, 10_000.0);

pub fn all(
    scope: &Scope,
    organisms: &Turnover<'_>,
    food: &Turnover<'_>,
    oases: &Population,
) -> Vec<Tool> {
    let scope = &scope.clone().define(format!("const OASIS_RADII = vec2f{OASIS_RADII:?};"));
    let dried = Turnover { population: oases, marks: oases.scratch("marks", 1), litter: 1 };
    let hold = |resizes: bool| {
        (scope.clone().and(oases.state()).and(Brush::scope()))
            .with("grip", Buffer::zeroed("oasis grip", 16))
            .define(format!("const RESIZES = {resizes};"))
            .kernel("worlds/primordial/tool_hold_oasis", Extent::Groups(1))
    };
    vec![
        Tool {
            name: "Food",
            hint: "Hold to scatter food. When the world is full of it, it is gathered from the rest of the world.",
            gesture: Gesture::Spray,
            kernels: drop_in(food.population, 24, "worlds/primordial/tool_food", scope),
        },
        Tool {
            name: "Creatures",
            hint: "Hold to drop in new founders of one species.",
            gesture: Gesture::Sow,
            kernels: drop_in(organisms.population, 4, "worlds/primordial/tool_organisms", scope),
        },
        Tool {
            name: "Erase",
            hint: "Hold to remove creatures and food, and oases by their centres.",
            gesture: Gesture::Spray,
            kernels: [(organisms, cause_number(CAUSES, "erased")), (food, 1), (&dried, 1)]
                .into_iter()
                .flat_map(|(turnover, cause)| erase(turnover, cause))
                .collect(),
        },
        Tool {
            name: "New oasis",
            hint: "Click to place an oasis the size of the brush.",
            gesture: Gesture::Stamp,
            kernels: drop_in(oases, 1, "worlds/primordial/tool_oasis", scope),
        },
        Tool {
            name: "Move oasis",
            hint: "Drag an oasis.",
            gesture: Gesture::Drag,
            kernels: vec![hold(false)],
        },
        Tool {
            name: "Resize oasis",
            hint: "Drag from an oasis to where its rim should be.",
            gesture: Gesture::Drag,
            kernels: vec![hold(true)],
        },
    ]
}
