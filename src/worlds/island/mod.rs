//! The island: three species that graze, hunt and mate on a terrain, through day and night.

mod layout;
mod parameters;
#[cfg(test)]
mod tests;
mod tools;
mod view;

use glam::Vec3;
use layout::{CARRION_UNIT, CAUSES, Layout, MAX_PACE, PLOT, SPECIES, STATES, SWEEP_STEPS};
pub use parameters::Parameters;

use super::{Blueprint, Room, Rules, Scale, Stage, Warning};
use crate::engine::founding::in_parts;
use crate::engine::neighbours::{SearchKernel, Walk, in_slices};
use crate::engine::{Compaction, Grid, Overflow};
use crate::error::Result;
use crate::gpu::{Buffer, DispatchSize, Uniform};

/// A row of the grid is about the usual sense range. Animals are sparse, so its cells are long.
const CELL: Vec3 = Vec3::new(16.0, 8.0, 8.0);

impl Rules for Parameters {
    const NAME: &str = "island";
    const PRESETS: &[(&str, &str)] = &[
        ("island", include_str!("presets/default.toml")),
        ("island/archipelago", include_str!("presets/archipelago.toml")),
        ("island/wild", include_str!("presets/wild.toml")),
    ];

    fn blueprint(&self, scale: Scale, room: Room) -> Result<Blueprint> {
        self.check()?;
        let layout = Layout::new(self, scale, room);
        let Layout { archipelago, space, animals, plots } = &layout;
        let grid = Grid::new(animals, *space, CELL).clearing_claims();
        let compaction = Compaction::new(animals, Overflow::Refuse { litter: 1 });
        let herds = archipelago.islands.saturating_mul(SPECIES.len() as u32);

        let bindings = (plots.column_bindings().and(animals.bindings()).and(grid.bindings()))
            .and(compaction.bindings())
            .with("params", &super::parameters::uniform(self)?)
            .with("kinds", &self.kinds()?)
            .with("world", &Uniform::new("archipelago", archipelago))
            .with("plot_counts", &plots.counts)
            .with("now", &Buffer::zeroed("now", 1))
            .with("herds", &Buffer::zeroed("herds", herds))
            .with("plot_claims", &Buffer::zeroed("plot claims", plots.capacity))
            .with("signals", &animals.scratch_in_spare("motions"))
            .with("encounters", &animals.scratch_in_spare("vitals"))
            .with("claims", &animals.scratch.cells_or_claims)
            .with("verdicts", &animals.scratch.ranks_or_dead)
            .constants("DEATH", CAUSES, 1)
            .constants("SPECIES", SPECIES, 0)
            .constants("STATE", STATES, 0)
            .constant("IS_CONTINUOUS", self.world.continuous)
            .constant("PLOT", PLOT)
            .constant("SWEEP_STEPS", SWEEP_STEPS)
            .constant("CARRION_UNIT", CARRION_UNIT)
            .constant("MAX_PACE", MAX_PACE);
        // Without `identities`, the ids are in the biographies.
        let with_ids =
            bindings.clone().define(match animals.columns.iter().any(|c| c.name == "identities") {
                true => {
                    "var<storage> identities: array<Identity>;
                 fn id_at(entry: u32) -> vec2u { return identities[entry].id; }"
                }
                false => "fn id_at(entry: u32) -> vec2u { return biographies[entry].id; }",
            });
        let each = |path| bindings.kernel(path, animals.each_live());
        let sense = SearchKernel {
            walk: Walk::Plain,
            path: "worlds/island/sense_animals",
            seekers: animals,
            grid: &grid,
            batch: 1,
        };
        let births = compaction.births("worlds/island/offspring", &bindings);
        let swept = DispatchSize::Items(plots.capacity.div_ceil(SWEEP_STEPS));

        let stages = vec![
            Stage::new("day", [bindings.kernel("worlds/island/tick", DispatchSize::ONE_GROUP)]),
            Stage::new("grid", grid.sort()),
            Stage::new(
                "forces",
                [
                    with_ids.kernel("worlds/island/signal", animals.each_live()),
                    self.neighbours.kernel(&bindings, sense),
                    in_slices(&with_ids, "worlds/island/forage", animals, 1),
                ],
            ),
            Stage::new("integrate", [each("worlds/island/integrate")]),
            Stage::new(
                "metabolism",
                ["worlds/island/settle", "worlds/island/metabolism", "worlds/island/fate"]
                    .map(each),
            ),
            Stage::new("reproduce", [compaction.list(), vec![births], compaction.close()].concat()),
            Stage::new("regrow", [bindings.kernel("worlds/island/regrow", swept)]),
        ];
        let islands = DispatchSize::Groups { groups: archipelago.islands, items: plots.capacity };
        let (terrain, island_number) = match self.world.continuous {
            true => (
                in_parts(&bindings)
                    .kernel("worlds/island/found_mainland", DispatchSize::Items(plots.capacity)),
                "var<storage> regions: array<u32>;
                 fn island_number(place: vec2f) -> u32 { return regions[plot_at(place)]; }",
            ),
            false => (
                in_parts(&bindings).kernel("worlds/island/found_terrain", islands),
                "fn island_number(place: vec2f) -> u32 { return island_at(place).index; }",
            ),
        };
        let locate = bindings
            .clone()
            .define(island_number)
            .kernel("worlds/island/locate", animals.each_live());
        let newcomer = "worlds/island/found_animals";
        let founding = [vec![terrain], animals.founding(newcomer, &bindings)];
        let redraw = animals.redraw(newcomer, &bindings, "bodies[slot].species", 1, true);
        let warnings = [
            Warning::outgrown("world.cap", scale.population_or(self.world.cap), animals.founders),
            Warning::too_wide(space.size.max_element(), 1 << 16),
        ];
        Ok(Blueprint {
            images: Vec::new(),
            deriving: Some(locate),
            redraw: Some(redraw),
            grounding: Some(each("worlds/island/ground_founders")),
            warnings: warnings.into_iter().flatten().collect(),
            view: view::view(self, &layout, &bindings).into(),
            interaction: view::interaction(&layout, &bindings, &grid, compaction).into(),
            populations: vec![layout.animals, layout.plots],
            causes: CAUSES.iter().map(ToString::to_string).collect(),
            measures: Default::default(),
            cell_census: Default::default(),
            paths: Vec::new(),
            housing: None,
            linking: None,
            faults: Default::default(),
            founding: founding.concat(),
            still: Vec::new(),
            stages,
        })
    }
}
