//! The archipelago at a given scale, and the columns of its animals and plots.
//!
//! The plots are a lattice with a square layer for each island, laid out in staggered rows. A plot
//! holds the ground, at most one plant or patch of algae, carrion and a trail, so food needs no
//! sort. The ground is saved with the rest: a new seed or another GPU leaves it as it is.

use encase::ShaderType;
use glam::{UVec2, UVec3, Vec2, Vec3};

use super::Parameters;
use crate::engine::{Column, Population, Space};
use crate::worlds::{Room, Scale};

pub const CAUSES: &[&str] = &["eaten", "starvation", "old_age", "erased"];
pub const SPECIES: &[&str] = &["leafer", "stalker", "tide_sprite"];
pub const STATES: &[&str] = &["wander", "forage", "flee", "pursue", "mate", "rest"];
const GENES: [&str; 8] =
    ["size", "speed", "sense", "metabolism", "armor", "aggression", "fertility", "nocturnal"];
/// The side of a plot, in metres.
pub const PLOT: f32 = 2.0;
/// Each plot regrows, rots and fades once in this many steps.
pub const SWEEP_STEPS: u32 = 20;
/// A plot's carrion is an integer with this many to a unit of food, so that sums are exact.
pub const CARRION_UNIT: f32 = 65_536.0;
/// No animal is faster, in metres per second.
pub const MAX_PACE: f32 = 100.0;
/// Quads along a patch of a continuous terrain.
const PATCH_QUADS: u32 = 60;
/// A plot's column and row have 16 bits each. No GPU holds a terrain this wide.
const MAX_SIDE: f32 = 60_000.0;
/// No ground lies outside these heights.
const HEIGHTS: std::ops::RangeInclusive<f32> = -10.0..=30.0;

/// Where the islands lie and what each holds. Shaders read it as `world`.
#[derive(Clone, Debug, ShaderType)]
pub struct Archipelago {
    /// The corner with the least x and z. The middle is at zero.
    pub corner: Vec2,
    pub islands: u32,
    /// Islands in a row.
    pub columns: u32,
    pub rows: u32,
    /// Plots along a tile.
    pub side: u32,
    /// How far every second row is shifted along x.
    pub stagger: f32,
    pub radius: f32,
    /// On each island.
    pub plants: u32,
    pub algae: u32,
    /// By species, over all islands.
    pub soft_caps: UVec3,
    pub day_steps: u32,
    pub first_day_step: u32,
    /// The terrain is drawn in patches, in rows like the islands. An island of the archipelago is one.
    pub patches: u32,
    pub patch_grid: UVec2,
    /// Plots along a patch. In one terrain, a patch's last row is also the first of the next.
    pub patch_side: u32,
}

pub struct Layout {
    pub archipelago: Archipelago,
    pub space: Space,
    pub animals: Population,
    pub plots: Population,
}

impl Layout {
    pub fn new(parameters: &Parameters, scale: Scale, room: Room) -> Self {
        let Parameters { world, food, .. } = parameters;
        let factor = scale.factor(world.cap);
        // A continuous terrain is one large tile.
        let tiles = if world.continuous { 1.0 } else { factor.round() };
        // Between whole numbers of islands, each grows or shrinks a little.
        let (islands, area) = (tiles as u32, factor / tiles);
        let radius = world.radius * area.sqrt() as f32;
        // Open sea all round.
        let mut side = (2.0 * (radius / PLOT).round() + 4.0).min(MAX_SIDE) as u32;
        let columns = f64::from(islands).sqrt().ceil() as u32;
        let rows = islands.div_ceil(columns);
        let (mut patches, mut patch_grid, mut patch_side) =
            (islands, UVec2::new(columns, rows), side);
        if world.continuous {
            patch_grid = UVec2::splat(side.div_ceil(PATCH_QUADS));
            (patches, patch_side) = (patch_grid.element_product(), PATCH_QUADS + 1);
            side = patch_grid.x * PATCH_QUADS + 1;
        }
        let tile = side as f32 * PLOT;
        let stagger = if rows > 1 { tile / 2.0 } else { 0.0 };
        let half = Vec2::new(columns as f32 * tile + stagger, rows as f32 * tile) / 2.0;

        let cap = scale.population_or(world.cap);
        let share =
            |count: u32| (f64::from(count) * f64::from(cap) / f64::from(world.cap)).round() as u32;
        let per_island = |count: u32| (f64::from(count) * area).round() as u32;
        let species = parameters.species();
        let founders = share(species.iter().map(|species| species.founders).sum());
        let founders = scale.start_rows.unwrap_or(founders);
        let (day_steps, first_day_step) = parameters.day_steps();
        Self {
            archipelago: Archipelago {
                corner: -half,
                islands,
                columns,
                rows,
                side,
                stagger,
                radius,
                plants: per_island(food.plants),
                algae: per_island(food.algae),
                soft_caps: species.map(|species| share(species.soft_cap)).into(),
                day_steps,
                first_day_step,
                patches,
                patch_grid,
                patch_side,
            },
            space: Space {
                origin: Vec3::new(-half.x, 0.0, -half.y),
                size: 2.0 * Vec3::new(half.x, 0.0, half.y),
                wrapped: false,
            },
            animals: animals(founders, cap.max(founders), half, room),
            plots: plots(UVec3::new(side, side, islands), world.continuous),
        }
    }
}

fn animals(founders: u32, capacity: u32, half: Vec2, room: Room) -> Population {
    let (along_x, along_z) = (-half.x..=half.x, -half.y..=half.y);
    let mut columns = vec![
        (Column::new("bodies", "Body").position(&[along_x.clone(), HEIGHTS, along_z.clone()]))
            .unit("m")
            .label("species", SPECIES),
        // The heading is in turns from +x towards +z, and outlasts a halt.
        (Column::new("motions", "Motion").float("heading", -1.0..=1.0))
            .float("pace", 0.0..=MAX_PACE)
            .unit("m/s")
            .float("goal_x", along_x.clone())
            .float("goal_z", along_z.clone()),
        (Column::new("vitals", "Vitals").float("energy", 0.0..=5.0))
            .float("health", 0.0..=1.0)
            .float("age", 0.0..=1e6)
            .unit("s")
            .float("cooldown", 0.0..=1000.0)
            .unit("s")
            .label("state", STATES)
            .float("hunger", 0.0..=1.0)
            .float("fear", 0.0..=1.0)
            // The seconds of a pursuit. It is negative during the rest after one.
            .float("sprint", -60.0..=60.0),
        Column::genes("genomes", "Genome", GENES, 0.0..=1.0),
    ];
    let mut pooled = vec![Column::identity(true), Column::second_parent(), Column::lineage()];
    // The births bind every column and four buffers besides, which with the ids apart makes 11.
    if room.device.storage_buffers >= 11 {
        columns.extend(pooled.drain(..2));
    }
    columns.push(
        (Column::joined("biographies", "Biography", &pooled).count("kills"))
            // An animal that remembers no meal has the archipelago's corner here.
            .float("meal_x", along_x)
            .float("meal_z", along_z)
            .count("island")
            .derived(),
    );
    Population::sorted("animals", founders, capacity, columns)
        .binding_at_most(room.device.storage_buffers)
}

fn plots(size: UVec3, is_continuous: bool) -> Population {
    let mut columns = vec![
        Column::new("grounds", "Ground").float("height", HEIGHTS).float("moisture", 0.0..=1.0),
        // The crop is a plant above the sea and algae below. It is negative where nothing grows.
        Column::new("larders", "Larder").float("crop", -1.0..=1.0).count("carrion"),
        Column::new("trails", "Trail").float("trail", 0.0..=1.0),
    ];
    columns.extend(is_continuous.then(|| Column::new("regions", "Territory").count("island")));
    Population::lattice("plots", size, columns)
}
