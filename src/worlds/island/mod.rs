//! The island: three species that graze, hunt and mate on a terrain, through day and night.

mod layout;
mod parameters;
#[cfg(test)]
mod tests;
mod tools;
mod view;

use glam::Vec3;
use layout::{CARRION_UNIT, CAUSES, Layout, MOST_PACE, PLOT, SPECIES, STATES, SWEEP_STEPS};
pub use parameters::Parameters;

use super::{Blueprint, Rules, Scale, Stage, Warning};
use crate::engine::{Grid, Turnover};
use crate::error::Result;
use crate::gpu::{Buffer, Extent};

/// The side of a grid cell, which is about the usual sense range.
const CELL: f32 = 8.0;

impl Rules for Parameters {
    const NAME: &str = "island";
    const PRESETS: &[(&str, &str)] = &[
        ("island", include_str!("presets/default.toml")),
        ("island/archipelago", include_str!("presets/archipelago.toml")),
    ];

    fn blueprint(&self, scale: Scale) -> Result<Blueprint> {
        self.check()?;
        let layout = Layout::new(self, scale);
        let Layout { archipelago, space, animals, plots } = &layout;
        let (claims, marks) = (animals.scratch("claims", 1), animals.scratch("marks", 1));
        let grid = Grid::new(animals, *space, Vec3::splat(CELL)).clearing(&claims);
        let herds = u64::from(archipelago.islands) * SPECIES.len() as u64;

        let scope = (animals.state().and(plots.state_columns()).and(grid.scope()))
            .with("params", Buffer::uniform("params", "Params", self))
            .with("kinds", Buffer::uniform("kinds", "Kinds", &self.kinds()))
            .with("world", Buffer::uniform("archipelago", "Archipelago", archipelago))
            .with("plot_roster", plots.roster())
            .with("now", Buffer::zeroed("now", 16))
            .with("herds", Buffer::zeroed("herds", 8 * herds))
            .with("plot_claims", Buffer::zeroed("plot claims", 4 * u64::from(plots.capacity)))
            .with("claims", claims)
            .with("signals", animals.scratch("signals", 4))
            .with("encounters", animals.scratch("encounters", 8))
            .with("marks", marks.clone())
            .constants("DEATH", CAUSES, 1)
            .constants("SPECIES", SPECIES, 0)
            .constants("STATE", STATES, 0)
            .define(format!(
                "const PLOT = {PLOT:?};\nconst SWEEP_STEPS = {SWEEP_STEPS}u;\n\
                 const CARRION_UNIT = {CARRION_UNIT:?};\nconst MOST_PACE = {MOST_PACE:?};"
            ));
        let sorted = scope.clone().and(animals.sorted());
        let each = |path| sorted.kernel(path, animals.each_live());

        let turnover = Turnover { population: animals, marks, litter: 1 };
        let placed = scope.clone().and(turnover.placements());
        let offspring = ["worlds/island/inherit", "worlds/island/deliver"]
            .map(|path| placed.kernel(path, animals.each_previous()));
        let swept = Extent::Items(plots.capacity.div_ceil(SWEEP_STEPS));

        let stages = vec![
            Stage::new("day", [scope.kernel("worlds/island/tick", Extent::Groups(1))]),
            Stage::new("grid", grid.sort()),
            Stage::new(
                "forces",
                [
                    each("worlds/island/signal"),
                    self.neighbours.kernel("worlds/island/sense_animals", &scope, animals, &grid),
                    each("worlds/island/sense_food"),
                    each("worlds/island/decide"),
                ],
            ),
            Stage::new("integrate", [each("worlds/island/integrate")]),
            Stage::new(
                "metabolism",
                [
                    each("worlds/island/settle"),
                    each("worlds/island/feed"),
                    each("worlds/island/metabolism"),
                    each("worlds/island/fate"),
                ],
            ),
            Stage::new("reproduce", turnover.kernels().into_iter().chain(offspring)),
            Stage::new("regrow", [scope.kernel("worlds/island/regrow", swept)]),
        ];
        let founding = vec![
            scope.kernel("worlds/island/found_terrain", Extent::Groups(archipelago.islands)),
            scope.kernel("worlds/island/found_lineages", animals.each_live()),
            scope.kernel("worlds/island/found_animals", animals.each_live()),
        ];
        let warnings = [
            Warning::outgrown("world.cap", scale.population_or(self.world.cap), animals.founders),
            Warning::too_wide(space.size.max_element(), 1 << 16),
        ];
        Ok(Blueprint {
            grounding: Some(scope.kernel("worlds/island/ground_founders", animals.each_live())),
            warnings: warnings.into_iter().flatten().collect(),
            view: view::view(&layout, &scope, self.terrain.peak),
            interaction: view::interaction(&layout, &scope, &grid, &turnover),
            populations: vec![layout.animals, layout.plots],
            causes: CAUSES,
            founding,
            stages,
        })
    }
}
