//! Primordial's populations and their columns, at a given scale.

use glam::Vec3;

use super::Parameters;
use super::land::Terrain;
use crate::engine::{Column, Population, Space};
use crate::worlds::{Room, Scale};

pub const CAUSES: &[&str] = &["eaten", "starvation", "old_age", "erased"];
pub const MIN_GENE: f32 = 0.05;
/// Per base world.
pub const MAX_OASES: u32 = 8;

pub struct Layout {
    pub space: Space,
    pub organisms: Population,
    pub food: Population,
    pub oases: Population,
    pub terrain: Option<Terrain>,
}

impl Layout {
    pub fn new(parameters: &Parameters, scale: Scale, room: Room) -> Self {
        let Parameters { world, founders, food, oases, .. } = parameters;
        let grow = |count| scale.grow(count, founders.count);
        let size =
            Vec3::new(world.width, world.height, 0.0) * scale.factor(founders.count).sqrt() as f32;
        let inside = [0.0..=size.x, 0.0..=size.y];
        let genes = ["speed", "aggression", "efficiency", "perception"];
        let founder_count = scale.founders(founders.count);
        let mut columns = vec![
            // All that a neighbour reads.
            (Column::new("bodies", "Body").position(&inside).unit("px"))
                .float("size", 0.0..=1000.0)
                .unit("px")
                .label("species", 0..founders.species),
            (Column::new("motions", "Motion").velocity(2, 1e6))
                // So high that no meal changes a float there.
                .float("energy", 0.0..=1e12)
                .float("age", 0.0..=1e6)
                .unit("s"),
            Column::genes("genomes", "Genes", genes, MIN_GENE..=1.0),
        ];
        let pooled = [Column::identity(true), Column::lineage().count("kills")];
        // With land, the births would bind ten buffers.
        match parameters.land.enabled && room.device.storage_buffers < 10 {
            true => columns.push(Column::joined("lineages", "Lineage", &pooled)),
            false => columns.extend(pooled),
        }
        let terrain = parameters.land.enabled.then(|| Terrain::new(size.truncate()));
        let warmth = Column::genes("adaptations", "Adaptation", ["warmth"], 0.0..=1.0);
        columns.extend(terrain.as_ref().map(|_| warmth.float("temperature", 0.0..=1.0).derived()));
        let capacity = grow(world.capacity).max(founder_count);
        let organisms = Population::sorted("organisms", founder_count, capacity, columns);
        let pellet = vec![Column::new("pellets", "Pellet").position(&inside)];
        let pellets = Population::sorted("food", grow(food.initial), grow(food.max), pellet);
        let oasis = Column::new("oases", "Oasis").position(&inside).float("radius", 0.0..=1e4);
        Self {
            terrain,
            space: Space { origin: Vec3::ZERO, size, wrapped: true },
            food: pellets.sharing_scratch_with(&organisms),
            organisms: organisms.with_id_hashes().binding_at_most(room.device.storage_buffers),
            oases: Population::unsorted("oases", grow(oases.count), grow(MAX_OASES), vec![oasis]),
        }
    }
}
