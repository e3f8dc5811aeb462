//! Edits between two steps, in a world with one agent to a cell.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::Simulation;
use super::start::columns::{ABSENT, Given};
use crate::engine::occupancy::Tiling;
use crate::error::{Error, Result};

/// `position`, with each coordinate that this row of `fields` gives.
fn placed(mut position: Vec3, fields: &Given, row: usize) -> Vec3 {
    for (name, values) in fields.iter().filter(|(_, values)| values[row] != ABSENT) {
        if let Some(axis) = ["x", "y", "z"].iter().position(|axis| axis == name) {
            position[axis] = f32::from_bits(values[row] as u32);
        }
    }
    position
}

fn has_positions(fields: &Given) -> bool {
    fields.iter().any(|(name, _)| ["x", "y", "z"].contains(&&**name))
}

/// How many of so many `rows` of founders will have to go to another cell.
pub(super) fn surplus(tiling: Tiling, fields: &Given, rows: usize) -> usize {
    let cells = (0..rows).map(|row| tiling.home_at(placed(Vec3::ZERO, fields, row)));
    if has_positions(fields) { rows - cells.collect::<HashSet<_>>().len() } else { 0 }
}

impl Simulation {
    /// Refuses an edit of the agents at `slots` that would leave two in a cell.
    pub(super) async fn check_cells(&self, slots: &[u32], fields: &Given) -> Result<()> {
        let housing = self.blueprint.housing.as_ref().filter(|_| has_positions(fields));
        let Some(tiling) = housing.map(|housing| housing.tiling) else { return Ok(()) };
        let agents = self.blueprint.agents();
        let live = self.memory.read_one(&agents.counts).await?.live as usize;
        let stride = agents.columns[0].stride() as usize;
        let words = self.memory.read(agents.words(0), live * stride).await?;
        let position = |element: &[u32]| {
            let axis = |name| agents.scalar(name).map_or(0.0, |(_, it)| it.number(element) as f32);
            Vec3::from_array(["x", "y", "z"].map(axis))
        };
        let mut positions: Vec<_> = words.chunks_exact(stride).map(position).collect();
        for (row, slot) in slots.iter().enumerate() {
            positions[*slot as usize] = placed(positions[*slot as usize], fields, row);
        }
        let mut occupants = HashMap::new();
        let mut homes = positions.iter().map(|position| tiling.home_at(*position)).enumerate();
        let clash = homes.find_map(|(slot, cell)| Some([occupants.insert(cell, slot)?, slot]));
        let Some(pair) = clash else { return Ok(()) };
        let ids = agents.read_ids(&self.memory).await?;
        let ([one, other], place) = (pair.map(|slot| ids[slot]), positions[pair[1]].to_array());
        let place = &place[..2 + usize::from(agents.scalar("z").is_some())];
        Err(Error::input(format!(
            "agents {one} and {other} would share the cell at {place:?}, and this world has one to a cell"
        )))
    }
}
