//! Circles: the standard benchmark for fixed-radius neighbour search, and the smallest world.

mod published;
#[cfg(test)]
mod tests;
mod view;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Blueprint, Published, Rules, Scale, Stage, Warning};
use crate::engine::neighbours::Search;
use crate::engine::{Column, Grid, Population, Space, clock};
use crate::error::Result;
use crate::gpu::Buffer;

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
        let agents = Population {
            name: "circles",
            founders: count,
            capacity: count,
            columns: vec![
                Column::new("points", "Point").position(&anywhere).count("neighbours"),
                Column::new("identities", "Identity").id("id"),
            ],
        };
        let size = Vec3::splat(width);
        let space = Space { origin: -size / 2.0, size, wrapped: false };
        // A row is one run whatever its cells, so fine cells along x trim it closely at no cost.
        let grid = Grid::new(&agents, space, self.radius * Vec3::new(0.125, 1.0, 1.0));

        let scope = (agents.state().and(grid.scope()))
            .with("params", Buffer::uniform("params", "Params", self))
            .with("moved", agents.scratch("moved", 4))
            .with("sorted_identities", agents.sorted_buffer(&agents.columns[1]));
        let each = |path| scope.kernel(path, agents.each_live());
        let forces =
            self.neighbours.batched_kernel("worlds/circles/forces", &scope, &agents, &grid, 3);

        Ok(Blueprint {
            causes: &[],
            founding: vec![each("worlds/circles/spawn")],
            stages: vec![
                Stage::new("spawn", [clock::tick()]),
                Stage::new("grid", grid.sort()),
                Stage::new("forces", [forces]),
                Stage::new("integrate", [each("worlds/circles/integrate")]),
            ],
            view: view::view(&scope, &grid),
            interaction: view::interaction(&scope, &grid),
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
