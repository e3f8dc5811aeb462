//! The tools that cut links, and that drag all who are linked to each other.

use super::Links;
use crate::engine::Grid;
use crate::engine::tool::{Brush, Gesture, Tool};
use crate::gpu::{Array, Bindings, DispatchSize};

/// The twin of that in `engine/links/bodies.wgsl`.
type Grip = [u32; 4];

impl Links {
    fn with_brush(&self, grid: &Grid) -> Bindings {
        (grid.bindings().and(self.of_agents()).and(Brush::bindings()))
            .and(self.roster.agents.positions("positions"))
    }

    pub fn cutting(&self, grid: &Grid) -> Tool {
        let cut = (self.with_brush(grid).with("counts", &self.population.counts))
            .kernel("engine/links/tool_cut", self.population.each_live());
        let kernels = [vec![self.roster.locating(), cut], self.pruning()].concat();
        Tool::new("Cut links", "Hold to cut the links under the brush.", Gesture::Spray, kernels)
    }

    /// A touch puts the agent whose id is the brush's choice at the brush, and moves all that is
    /// connected to it as far.
    pub fn dragging(&self, grid: &Grid, is_open: bool) -> Tool {
        let (agents, links) = (&self.roster.agents, &self.population);
        let bindings = (self.with_brush(grid).constant("IS_OPEN", is_open))
            .with("parents", &agents.scratch.members_or_fates)
            .with("held", &Array::<u32>::zeroed("held agent", 1))
            .with("grips", &Array::<Grip>::zeroed("grip", 1));
        let of_links = bindings.clone().with("counts", &links.counts);
        let kernels = vec![
            bindings.kernel("engine/links/bodies_begin", agents.each_live()),
            of_links.kernel("engine/links/bodies_join", links.each_live()),
            bindings.kernel("engine/links/bodies_grip", DispatchSize::ONE_GROUP),
            bindings.kernel("engine/links/bodies_move", agents.each_live()),
        ];
        let hint = "Drag a creature, and all that is linked to it comes along.";
        Tool::new("Drag body", hint, Gesture::Drag, kernels)
            .aimed_by(bindings.kernel("engine/links/tool_find", DispatchSize::ONE_GROUP))
    }
}
