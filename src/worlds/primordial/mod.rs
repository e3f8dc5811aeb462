//! Primordial: a torus of organisms that hunt, flee, flock, eat, breed and evolve.

mod layout;
mod parameters;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;
mod tools;
mod view;

use glam::Vec3;
use layout::{CAUSES, Layout, MIN_GENE};
pub use parameters::Parameters;
use serde_json::json;

use super::{Blueprint, Rules, Scale, Stage, Warning};
use crate::engine::{Arrivals, Grid, Turnover};
use crate::error::Result;
use crate::gpu::Buffer;

/// Cell sizes, in reaches. A row costs more than a few candidates and is trimmed by whole cells,
/// so cells are narrow, and tall for the wide search for sparse food.
const ORGANISM_CELL: Vec3 = Vec3::new(0.6, 1.0, 1.0);
const FOOD_CELL: Vec3 = Vec3::new(0.5, 3.0, 1.0);

impl Rules for Parameters {
    const NAME: &str = "primordial";
    const PRESETS: &[(&str, &str)] = &[
        ("primordial", include_str!("presets/default.toml")),
        ("primordial/food-chain", include_str!("presets/food-chain.toml")),
        ("primordial/arms-race", include_str!("presets/arms-race.toml")),
        ("primordial/superorganism", include_str!("presets/superorganism.toml")),
        ("primordial/famine", include_str!("presets/famine.toml")),
        ("primordial/million", include_str!("presets/million.toml")),
    ];
    const PROTOCOLS: &[(&str, &str)] = &[
        ("primordial-half-food", include_str!("../../../protocols/primordial-half-food.toml")),
        (
            "primordial-costly-speed",
            include_str!("../../../protocols/primordial-costly-speed.toml"),
        ),
    ];

    fn blueprint(&self, scale: Scale) -> Result<Blueprint> {
        self.check()?;
        let Layout { space, organisms, food, oases } = Layout::new(self, scale);
        let prey_claims = organisms.scratch("claims", 1);
        let pellet_claims = food.scratch("claims", 1);
        let marks = organisms.scratch("marks", 1);
        let organism_grid =
            Grid::new(&organisms, space, self.reach() * ORGANISM_CELL).clearing(&prey_claims);
        let food_grid =
            Grid::new(&food, space, self.senses.food_reach * FOOD_CELL).clearing(&pellet_claims);
        // Room for the deaths of a burst's lifetime, at a few times the usual rate.
        let bursts = (organisms.capacity / 32).clamp(256, 1 << 22).next_power_of_two();

        let scope = (organisms.state().and(oases.state_columns()).and(organism_grid.scope()))
            .with("params", Buffer::uniform("params", "Params", self))
            .with("oasis_roster", oases.roster())
            .with("prey_claims", prey_claims)
            .with("pellet_claims", pellet_claims.clone())
            .with("senses", organisms.scratch("senses", 3))
            .with("marks", marks.clone())
            .with("bursts", Buffer::zeroed("bursts", 16 * u64::from(bursts)))
            .with("ring", Buffer::uniform("burst ring", "BurstRing", &json!({ "length": bursts })))
            .constants("DEATH", CAUSES, 1)
            .define(format!("const MIN_GENE = {MIN_GENE:?};"));
        let sorted = scope.clone().and(organisms.sorted());

        let new_food = Arrivals {
            population: &food,
            per_second: f64::from(self.food.spawn_rate) * scale.factor(self.founders.count),
            limit: food.capacity,
        };
        let eaten_food = Turnover { population: &food, marks: pellet_claims, litter: 1 };
        let turnover =
            Turnover { population: &organisms, marks, litter: self.reproduction.offspring };
        let offspring = (scope.clone().and(turnover.placements()))
            .kernel("worlds/primordial/offspring", organisms.each_previous());
        let effects = (sorted.clone().and(turnover.placements()))
            .kernel("worlds/primordial/effects", organisms.each_previous());
        let search = |path, grid, batch| {
            self.neighbours.batched_kernel(path, &scope, &organisms, grid, batch)
        };
        let each = |path| sorted.kernel(path, organisms.each_live());

        let stages = vec![
            Stage::new("spawn", new_food.kernels("worlds/primordial/spawn_food", &scope)),
            Stage::new("grid", [organism_grid.sort(), food_grid.sort()].concat()),
            Stage::new(
                "forces",
                [
                    search("worlds/primordial/sense_organisms", &organism_grid, 1),
                    search("worlds/primordial/sense_food", &food_grid, 3),
                ],
            ),
            Stage::new("integrate", [each("worlds/primordial/integrate")]),
            Stage::new("metabolism", [each("worlds/primordial/metabolism")]),
            Stage::new(
                "reproduce",
                [eaten_food.kernels(), turnover.kernels(), vec![offspring]].concat(),
            ),
            Stage::new("effects", [effects]),
        ];
        let founding = [
            ("worlds/primordial/found_oases", &oases),
            ("worlds/primordial/spawn_food", &food),
            ("worlds/primordial/spawn_organisms", &organisms),
        ]
        .map(|(path, founded)| {
            scope.clone().and(founded.state()).kernel(path, founded.each_live())
        });

        let tools = tools::all(&scope, &turnover, &eaten_food, &oases);
        let interaction = view::interaction(self, &scope, &organism_grid, turnover.marks, tools);
        let base = self.founders.count;
        let is_unused = scale.population.map_or(scale.start_rows.is_some(), |n| n < base.into());
        let capacity = scale.grow(self.world.capacity, base);
        let warnings = [
            Warning::overridden("founders.count", scale, is_unused),
            Warning::outgrown("world.capacity", capacity, organisms.founders),
            Warning::too_wide(space.size.max_element(), 1 << 20),
        ];
        let layout = Layout { space, organisms, food, oases };
        Ok(Blueprint {
            grounding: None,
            warnings: warnings.into_iter().flatten().collect(),
            view: view::view(&layout, &scope, bursts),
            interaction,
            populations: vec![layout.organisms, layout.food, layout.oases],
            causes: CAUSES,
            founding: founding.into(),
            stages,
        })
    }
}
