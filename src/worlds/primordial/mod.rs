//! Primordial: a torus of organisms that hunt, flee, flock, eat, breed and evolve.

mod land;
mod layout;
mod parameters;
#[cfg(test)]
mod tests;
mod tools;
mod view;

use encase::ShaderType;
use glam::Vec3;
use land::Terrain;
use layout::{CAUSES, Layout, MIN_GENE};
pub use parameters::Parameters;

use super::{Blueprint, Room, Rules, Scale, Stage, Warning};
use crate::engine::clock::STEPS_PER_SECOND;
use crate::engine::founding::in_parts;
use crate::engine::neighbours::{SearchKernel, Walk};
use crate::engine::{Compaction, Grid, Overflow, StillGrid};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, DispatchSize, Uniform};

/// Cell sizes, in reaches. A row costs more than a few candidates and every cell costs a scan, so
/// a cell holds about one item, and is tall for the wide search for sparse food.
const ORGANISM_CELL: Vec3 = Vec3::new(1.0, 1.0, 1.0);
const FOOD_CELL: Vec3 = Vec3::new(0.75, 3.0, 1.0);

#[derive(Debug, ShaderType)]
struct BurstRing {
    length: u32,
}

impl Rules for Parameters {
    const NAME: &str = "primordial";
    const PRESETS: &[(&str, &str)] = &[
        ("primordial", include_str!("presets/default.toml")),
        ("primordial/food-chain", include_str!("presets/food-chain.toml")),
        ("primordial/arms-race", include_str!("presets/arms-race.toml")),
        ("primordial/superorganism", include_str!("presets/superorganism.toml")),
        ("primordial/famine", include_str!("presets/famine.toml")),
        ("primordial/continents", include_str!("presets/continents.toml")),
        ("primordial/million", include_str!("presets/million.toml")),
    ];
    const PROTOCOLS: &[(&str, &str)] = &[
        ("primordial-half-food", include_str!("../../../protocols/primordial-half-food.toml")),
        (
            "primordial-costly-speed",
            include_str!("../../../protocols/primordial-costly-speed.toml"),
        ),
    ];

    fn blueprint(&self, scale: Scale, room: Room) -> Result<Blueprint> {
        self.check()?;
        let layout = Layout::new(self, scale, room);
        let Layout { space, organisms, food, oases, terrain } = &layout;
        let grid = Grid::new(organisms, *space, self.reach() * ORGANISM_CELL).clearing_claims();
        // No larger than the base world, which bounds the pellets that arrive in one cell.
        let food_cell = (self.senses.food_reach * FOOD_CELL).min(Vec3::new(
            self.world.width,
            self.world.height,
            1.0,
        ));
        let spawn_rate = f64::from(self.food.spawn_rate) * scale.factor(self.founders.count);
        let pellets = StillGrid::new(food, *space, food_cell, spawn_rate);
        let compaction =
            Compaction::new(organisms, Overflow::Refuse { litter: self.reproduction.offspring });
        // Room for the deaths of a burst's lifetime, at a few times the usual rate.
        let bursts = (organisms.capacity / 32).clamp(256, 1 << 22).next_power_of_two();
        let findings =
            organisms.scratch_in_spare("motions").lent(organisms.capacity.saturating_mul(2));

        let bindings = (pellets.bindings().and(oases.column_bindings()).and(organisms.bindings()))
            .and(grid.bindings())
            .and(compaction.bindings())
            .with("params", &super::parameters::uniform(self)?)
            .with("oasis_counts", &oases.counts)
            .with("prey_claims", &organisms.scratch.cells_or_claims)
            .with("findings", &findings)
            .with("bursts", &Buffer::zeroed("bursts", bursts))
            .with("ring", &Uniform::new("burst ring", &BurstRing { length: bursts }))
            .constants("DEATH", CAUSES, 1)
            .constant("MIN_GENE", MIN_GENE);
        let bindings =
            terrain.iter().fold(bindings, |b, t| b.and(t.bindings(&self.land, &self.climate)));
        // What the land does to food and to organisms is in files of its own, which have twins
        // that do nothing.
        let [feeding, living] = match terrain {
            Some(_) => ["worlds/primordial/terrain", "worlds/primordial/on_land"],
            None => ["worlds/primordial/open_water"; 2],
        }
        .map(|path| bindings.clone().import(path));
        let stepping = match terrain {
            Some(_) => {
                living.clone().define("var<storage, read_write> adaptations: array<Adaptation>;")
            }
            None => living.clone(),
        };
        let on_land = |path, bindings: &Bindings, size: &dyn Fn(&Terrain) -> DispatchSize| {
            terrain.as_ref().map(|terrain| bindings.kernel(path, size(terrain)))
        };
        let most_rotting =
            (f64::from(food.capacity) / (f64::from(self.land.food_life) * STEPS_PER_SECOND)) as u32;
        let rot =
            on_land("worlds/primordial/rot", &bindings.clone().and(pellets.bindings()), &|_| {
                DispatchSize::Items(most_rotting + 2)
            });
        let each = |path| stepping.kernel(path, organisms.each_live());
        let (path, walk) = ("worlds/primordial/sense", Walk::Also(&pellets.grid));
        let sense = self.neighbours.kernel(
            &bindings.clone().and(food.column_bindings()).with("findings", &findings.touched(2.0)),
            SearchKernel { path, seekers: organisms, grid: &grid, batch: 3, walk },
        );
        let feed = pellets.tally("worlds/primordial/feed", &bindings);
        let births = compaction.births("worlds/primordial/offspring", &living);

        let stages = vec![
            Stage::new("spawn", pellets.spawn(organisms, "worlds/primordial/spawn_food", &feeding)),
            Stage::new("grid", [grid.sort(), pellets.merging.clone()].concat()),
            Stage::new("forces", [sense].into_iter().chain(rot).chain([feed])),
            Stage::new("integrate", [each("worlds/primordial/integrate")]),
            Stage::new("metabolism", [each("worlds/primordial/metabolism")]),
            Stage::new("reproduce", compaction.list()),
            // Before the children take the slots of the dead.
            Stage::new(
                "effects",
                [bindings.kernel("worlds/primordial/effects", compaction.each_dead())],
            ),
            Stage::new("reproduce", [births].into_iter().chain(compaction.close())),
        ];
        let each_cell = |terrain: &Terrain| DispatchSize::Items(terrain.cells.capacity);
        let founding = [
            on_land("worlds/primordial/found_land", &in_parts(&bindings), &each_cell)
                .into_iter()
                .collect(),
            oases.founding("worlds/primordial/found_oases", &bindings),
            food.founding("worlds/primordial/spawn_food", &feeding),
            organisms.founding("worlds/primordial/spawn_organisms", &living),
        ];
        let tools = [
            tools::all(&bindings, &living, &compaction, &pellets, oases),
            terrain.as_ref().map_or(Vec::new(), |terrain| tools::of_land(&bindings, terrain)),
        ];
        let base = self.founders.count;
        let is_unused = scale.population.map_or(scale.start_rows.is_some(), |n| n < base.into());
        let warnings = [
            Warning::overridden("founders.count", scale, is_unused),
            Warning::outgrown(
                "world.capacity",
                scale.grow(self.world.capacity, base),
                organisms.founders,
            ),
            Warning::too_wide(space.size.max_element(), 1 << 20),
        ];
        Ok(Blueprint {
            images: terrain.iter().flat_map(|t| t.images(&self.land, &self.climate)).collect(),
            redraw: None,
            grounding: None,
            deriving: on_land("worlds/primordial/take_temperature", &stepping, &|_| {
                organisms.each_live()
            }),
            warnings: warnings.into_iter().flatten().collect(),
            view: view::view(self, &layout, &bindings, bursts).into(),
            interaction: view::interaction(self, &bindings, &grid, compaction, tools.concat())
                .into(),
            populations: [layout.organisms, layout.food, layout.oases]
                .into_iter()
                .chain(layout.terrain.map(|terrain| terrain.cells))
                .collect(),
            causes: CAUSES.iter().map(ToString::to_string).collect(),
            measures: Default::default(),
            cell_census: Default::default(),
            paths: Vec::new(),
            housing: None,
            linking: None,
            faults: Default::default(),
            founding: founding.concat(),
            still: vec![pellets],
            stages,
        })
    }
}
