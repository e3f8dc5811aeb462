//! What a user can do to Primordial by hand.

use super::land::Terrain;
use super::layout::CAUSES;
use crate::engine::tool::{Brush, Gesture, Tool, erase};
use crate::engine::{Compaction, Population, StillGrid, cause_number};
use crate::gpu::{Bindings, DispatchSize};

/// The pellets of one touch.
const SCATTERED: u32 = 24;
/// The least and the most that a tool makes an oasis's radius.
const OASIS_RADII: (f32, f32) = (10.0, 10_000.0);

/// `living` is `bindings` with what a new organism needs.
pub fn all(
    bindings: &Bindings,
    living: &Bindings,
    organisms: &Compaction,
    pellets: &StillGrid,
    oases: &Population,
) -> Vec<Tool> {
    let radii = format!("const OASIS_RADII = vec2f{OASIS_RADII:?};");
    let bindings = &bindings.clone().and(Brush::bindings()).define(radii);
    let drag = |name, hint, resizes: bool| {
        let bindings = bindings.clone().and(oases.bindings()).constant("RESIZES", resizes);
        let [find, hold] =
            ["worlds/primordial/tool_find_oasis", "worlds/primordial/tool_hold_oasis"]
                .map(|path| bindings.kernel(path, DispatchSize::ONE_GROUP));
        Tool::new(name, hint, Gesture::Drag, vec![hold]).aimed_by(find)
    };
    let food = &pellets.grid.population;
    let scatter = (bindings.clone().and(food.bindings()).constant("SCATTERED", SCATTERED))
        .kernel("worlds/primordial/tool_food", DispatchSize::Items(SCATTERED));
    vec![
        Tool::new(
            "Food",
            "Hold to scatter food. When the world is full of it, it is gathered from the rest of the world.",
            Gesture::Spray,
            pellets.editing(vec![food.admitting(SCATTERED), scatter]),
        ),
        Tool::new(
            "Creatures",
            "Hold to drop in new founders of one species.",
            Gesture::Sow,
            organisms.population.dropping_in(
                4,
                "worlds/primordial/tool_organisms",
                &living.clone().and(Brush::bindings()),
            ),
        ),
        Tool::new(
            "Erase",
            "Hold to remove creatures and food, and oases by their centres.",
            Gesture::Spray,
            [
                erase(organisms, cause_number(CAUSES, "erased")),
                pellets.editing(erase(&Compaction::of_deaths(food), 1)),
                erase(&Compaction::of_deaths(oases), 1),
            ]
            .concat(),
        ),
        Tool::new(
            "New oasis",
            "Click to place an oasis the size of the brush.",
            Gesture::Stamp,
            oases.dropping_in(1, "worlds/primordial/tool_oasis", bindings),
        ),
        drag("Move oasis", "Drag an oasis.", false),
        drag("Resize oasis", "Drag from an oasis to where its rim should be.", true),
    ]
}

pub fn of_land(bindings: &Bindings, terrain: &Terrain) -> Vec<Tool> {
    let tools = [
        (
            "Walls",
            "Hold to raise a wall, to make open land, or to flood it.",
            &["Wall", "Land", "Sea"][..],
        ),
        ("Fertility", "Hold to change where food falls.", &["Richer", "Poorer"]),
        ("Temperature", "Hold to change the climate.", &["Warmer", "Colder"]),
    ];
    let tool = |((name, hint, paints), column): (_, u32)| {
        let kernel = (bindings.clone().and(Brush::bindings()).constant("PAINTED", column))
            .kernel("worlds/primordial/tool_paint", DispatchSize::Items(terrain.cells.capacity));
        Tool::new(name, hint, Gesture::Paint(paints), vec![kernel])
    };
    tools.into_iter().zip(0..).map(tool).collect()
}
