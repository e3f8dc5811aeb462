//! What a user can do to the island by hand.

use super::layout::CAUSES;
use crate::engine::tool::{Brush, Gesture, Tool, erase};
use crate::engine::{Compaction, cause_number};
use crate::gpu::{Bindings, DispatchSize};
use crate::render::Camera;

pub fn all(bindings: &Bindings, compaction: &Compaction) -> Vec<Tool> {
    let bindings = bindings.clone().and(Brush::bindings());
    let aim = (bindings.clone().and(Camera::bindings()))
        .kernel("worlds/island/tool_aim", DispatchSize::ONE_GROUP);
    let dropped = compaction.population.dropping_in(1, "worlds/island/tool_animals", &bindings);
    vec![
        Tool::new(
            "Creatures",
            "Hold to drop in new founders of one species, while the world is below its cap.",
            Gesture::Sow,
            dropped,
        )
        .aimed_by(aim.clone()),
        Tool::new(
            "Erase",
            "Hold to remove animals.",
            Gesture::Spray,
            erase(compaction, cause_number(CAUSES, "erased")),
        )
        .aimed_by(aim),
    ]
}
