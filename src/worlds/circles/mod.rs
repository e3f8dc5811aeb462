//! Circles: the standard benchmark for fixed-radius neighbour search, and the smallest world.

mod published;
#[cfg(test)]
mod tests;
mod view;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Blueprint, Published, Rules, Scale, Stage, Warning, parameters};
use crate::engine::neighbours::{Search, SearchKernel};
use crate::engine::{Column, Grid, Population, Space, Storage, clock};
use crate::error::Result;

/// Points in 3D that push and pull each other into hollow shells.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Parameters {
    /// The side of the cube, which holds one agent per unit of volume. `population` replaces it with its own cube root.
    #[schemars(range(min = 1, max = 512), extend("default" = 40, "restart" = true))]
    width: f32,
    /// Agents interact within this distance.
    #[schemars(range(min = 0.01, max = 512), extend("default" = 2))]
    radius: f32,
    /// The farthest that one neighbour can move an agent in a step.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.05))]
    strength: f32,
    neighbours: Search,
}

impl Rules for Parameters {
    const NAME: &str = "circles";
    const PRESETS: &[(&str, &str)] = &[
        ("circles", include_str!("presets/default.toml")),
        ("circles/million", include_str!("presets/million.toml")),
    ];

    const PUBLISHED: &[Published] = published::FLAME_GPU_2;

    fn blueprint(&self, scale: Scale) -> Result<Blueprint> {
        let count = scale.founders(f64::from(self.width).powi(3).round() as u32);
        let width =
            scale.population.map_or(self.width, |count| (count.max(1) as f64).cbrt() as f32);
        let anywhere = [-1e9..=1e9, -1e9..=1e9, -1e9..=1e9];
        let points = Column::new("points", "Point").position(&anywhere).count("neighbours");
        let columns = vec![points.stored(Storage::Rewritten), Column::identity(0)];
        let agents = Population::sorted("circles", count, count, columns);
        let size = Vec3::splat(width);
        let space = Space { origin: -size / 2.0, size, wrapped: false };
        // A row is one run whatever its cells, so fine cells along x trim it closely at no cost.
        let grid = Grid::new(&agents, space, self.radius * Vec3::new(0.125, 1.0, 1.0));

        let bindings =
            agents.bindings().and(grid.bindings()).with("params", &parameters::uniform(self)?);
        let forces =
            SearchKernel { path: "worlds/circles/forces", seekers: &agents, grid: &grid, batch: 3 };
        let forces = self.neighbours.kernel(&bindings, forces);

        Ok(Blueprint {
            causes: &[],
            founding: agents.founding("worlds/circles/spawn", &bindings),
            still: Vec::new(),
            stages: vec![
                Stage::new("spawn", [clock::tick()]),
                Stage::new("grid", grid.sort()),
                Stage::new("forces", [forces.then_swap(agents.rewritten_sets())]),
                // The swap has made the moves the new state, so nothing is left to do.
                Stage::new("integrate", []),
            ],
            view: view::view(&bindings, &grid),
            interaction: view::interaction(&bindings, &grid),
            populations: vec![agents],
            grounding: None,
            warnings: Vec::from_iter(Warning::overridden(
                "width",
                scale,
                scale.population.is_some(),
            )),
        })
    }
}
