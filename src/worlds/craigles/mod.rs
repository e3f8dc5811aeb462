//! Craigles: 3D boids that are born, grow, split and die of crowding in a cube.

mod parameters;
#[cfg(test)]
mod tests;
mod view;

use glam::Vec3;
use parameters::FASTEST_EMITTER;
pub use parameters::Parameters;

use super::{Blueprint, Rules, Scale, Stage, Warning, require_order};
use crate::engine::neighbours::SearchKernel;
use crate::engine::{Column, Compaction, Grid, Overflow, Population, Space, Spawner, cause_number};
use crate::error::Result;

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
        let compaction = Compaction::new(
            &craigles,
            Overflow::Cull { cap, cause: cause_number(CAUSES, "culled") },
        );

        let bindings = (craigles.bindings().and(grid.bindings()).and(compaction.bindings()))
            .with("params", &super::parameters::uniform(self)?)
            .with("steered", &craigles.spare_for_scratch(1))
            .constants("DEATH", CAUSES, 1);
        let each = |path| bindings.kernel(path, craigles.each_live());
        let emitted = Spawner { population: &craigles, per_second: emitter.rate.into() };
        let forces = SearchKernel {
            path: "worlds/craigles/forces",
            seekers: &craigles,
            grid: &grid,
            batch: 1,
        };
        let births = compaction.births("worlds/craigles/offspring", &bindings);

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
            founding: craigles.founding("worlds/craigles/scatter", &bindings),
            still: Vec::new(),
            stages: vec![
                Stage::new("spawn", emitted.kernels("worlds/craigles/emit", &bindings)),
                Stage::new("grid", grid.sort()),
                Stage::new("forces", [self.neighbours.kernel(&bindings, forces)]),
                Stage::new("integrate", [each("worlds/craigles/integrate")]),
                Stage::new("metabolism", [each("worlds/craigles/metabolism")]),
                Stage::new(
                    "reproduce",
                    [compaction.list(), vec![births, compaction.close()]].concat(),
                ),
            ],
            view: view::view(&self.body.shape, &bindings, &grid),
            interaction: view::interaction(&bindings, &grid, compaction),
            populations: vec![craigles],
        })
    }
}

fn population(founders: u32, cap: u32, half_side: f32) -> Population {
    let inside = [(); 3].map(|()| -half_side..=half_side);
    let columns = vec![
        Column::new("bodies", "Body").position(&inside).float("size", 0.0..=1000.0),
        Column::new("motions", "Motion").velocity(3, 1e6).float("hue", 0.0..=360.0),
        Column::identity(1),
        Column::new("lives", "Life").float("age", 0.0..=1e9).count("neighbours"),
    ];
    // The emitted join before the cull, and children only after it.
    let capacity = cap.saturating_add(Spawner::max_per_step(FASTEST_EMITTER));
    Population::sorted("craigles", founders, capacity, columns)
}
