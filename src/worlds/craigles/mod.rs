//! Craigles: 3D boids that are born, grow, split and die of crowding in a cube.

mod parameters;
#[cfg(test)]
mod tests;
mod view;

use glam::Vec3;
use parameters::FASTEST_EMITTER;
pub use parameters::Parameters;
use serde_json::json;

use super::{Blueprint, Rules, Scale, Stage, Warning, require_order};
use crate::engine::{Arrivals, Column, Grid, Population, Space, Turnover};
use crate::error::Result;
use crate::gpu::Buffer;

const CAUSES: &[&str] = &["mitosis", "crowding", "culled"];

impl Rules for Parameters {
    const NAME: &str = "craigles";
    const PRESETS: &[(&str, &str)] = &[
        ("craigles", include_str!("presets/default.toml")),
        ("craigles/double-perception", include_str!("presets/double-perception.toml")),
        ("craigles/rainbow", include_str!("presets/rainbow.toml")),
        ("craigles/unstable-mitosis", include_str!("presets/unstable-mitosis.toml")),
        ("craigles/deathless-cubes", include_str!("presets/deathless-cubes.toml")),
        ("craigles/one-cell", include_str!("presets/one-cell.toml")),
        ("craigles/million", include_str!("presets/million.toml")),
    ];
    const PROTOCOLS: &[(&str, &str)] =
        &[("craigles-no-cohesion", include_str!("../../../protocols/craigles-no-cohesion.toml"))];

    fn blueprint(&self, scale: Scale) -> Result<Blueprint> {
        let Self { world, emitter, .. } = self;
        require_order(("world.founders", world.founders), ("world.cap", world.cap))?;
        require_order(
            ("emitter.min_speed", emitter.min_speed),
            ("emitter.max_speed", emitter.max_speed),
        )?;
        let founders = scale.founders(world.founders);
        let cap = scale.population_or(world.cap).max(founders);
        let size = Vec3::splat(world.side * scale.factor(world.cap).cbrt() as f32);
        let craigles = population(founders, cap, size.x / 2.0);
        let space = Space { origin: -size / 2.0, size, wrapped: false };
        // Narrow cells trim a row closely, where there is anything to trim.
        let narrowing = if 2.0 * self.swarm.perception <= size.x { 0.5 } else { 1.0 };
        let grid =
            Grid::new(&craigles, space, self.swarm.perception * Vec3::new(narrowing, 1.0, 1.0));
        let marks = craigles.scratch("marks", 1);

        let scope = (craigles.state().and(grid.scope()))
            .with("params", Buffer::uniform("params", "Params", self))
            .with("scaled", Buffer::uniform("scaled", "Scaled", &json!({ "cap": cap })))
            .with("steered", craigles.scratch("steered", 4))
            .with("marks", marks.clone())
            .constants("DEATH", CAUSES, 1);
        let sorted = scope.clone().and(craigles.sorted());
        let each = |path| sorted.kernel(path, craigles.each_live());

        let emitted = Arrivals {
            population: &craigles,
            per_second: emitter.rate.into(),
            limit: craigles.capacity,
        };
        let turnover = Turnover { population: &craigles, marks, litter: 1 };
        let cull = (scope.clone().and(turnover.placements()))
            .kernel("worlds/craigles/cull", craigles.each_live());
        let offspring = scope.kernel("worlds/craigles/offspring", craigles.each_live());

        let is_below_base = scale.population_or(world.cap) < world.cap;
        let warnings = [
            Warning::overridden("world.founders", scale, scale != Scale::default()),
            Warning::overridden("world.cap", scale, is_below_base),
            Warning::outgrown("world.cap", scale.population_or(world.cap), founders),
            Warning::too_wide(size.x, 1 << 20),
        ];
        Ok(Blueprint {
            grounding: None,
            warnings: warnings.into_iter().flatten().collect(),
            causes: CAUSES,
            founding: vec![scope.kernel("worlds/craigles/scatter", craigles.each_live())],
            stages: vec![
                Stage::new("spawn", emitted.kernels("worlds/craigles/emit", &scope)),
                Stage::new("grid", grid.sort()),
                Stage::new(
                    "forces",
                    [self.neighbours.kernel("worlds/craigles/forces", &scope, &craigles, &grid)],
                ),
                Stage::new("integrate", [each("worlds/craigles/integrate")]),
                Stage::new("metabolism", [each("worlds/craigles/metabolism")]),
                Stage::new(
                    "reproduce",
                    [turnover.preview(), vec![cull], turnover.kernels(), vec![offspring]].concat(),
                ),
            ],
            view: view::view(&self.body.shape, &scope, &grid),
            interaction: view::interaction(&scope, &grid, turnover.marks),
            populations: vec![craigles],
        })
    }
}

fn population(founders: u32, cap: u32, half_side: f32) -> Population {
    let inside = [(); 3].map(|()| -half_side..=half_side);
    Population {
        name: "craigles",
        founders,
        // The emitted join before the cull, and children only after it.
        capacity: cap.saturating_add(Arrivals::most_per_step(FASTEST_EMITTER)),
        columns: vec![
            Column::new("bodies", "Body").position(&inside).float("size", 0.0..=1000.0),
            Column::new("motions", "Motion").velocity(3, 1e6).float("hue", 0.0..=360.0),
            Column::new("identities", "Identity").id("id").id("parent"),
            Column::new("lives", "Life").id("founder").count("generation").float("age", 0.0..=1e9),
            Column::new("swarms", "Swarm").count("neighbours"),
        ],
    }
}
