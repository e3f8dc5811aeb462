//! What a user can do to the island by hand.

use super::layout::CAUSES;
use crate::engine::tool::{Brush, Gesture, Tool, drop_in, erase};
use crate::engine::{Turnover, cause_number};
use crate::gpu::{Extent, Scope};
use crate::render::Camera;

pub fn all(scope: &Scope, turnover: &Turnover<'_>) -> Vec<Tool> {
    let aim = (scope.clone().and(Brush::scope()).and(Camera::scope()))
        .kernel("worlds/island/tool_aim", Extent::Groups(1));
    let dropped = drop_in(turnover.population, 1, "worlds/island/tool_animals", scope);
    let named = scope.kernel("worlds/island/found_lineages", Extent::Items(1));
    vec![
        Tool {
            name: "Creatures",
            hint: "Hold to drop in new founders of one species, while the world is below its cap.",
            gesture: Gesture::Sow,
            kernels: [vec![aim.clone()], dropped, vec![named]].concat(),
        },
        Tool {
            name: "Erase",
            hint: "Hold to remove animals.",
            gesture: Gesture::Spray,
            kernels: [vec![aim], erase(turnover, cause_number(CAUSES, "erased"))].concat(),
        },
    ]
}
