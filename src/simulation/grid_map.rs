//! Asks the GPU how full the grid's cells are, and takes the answer when it comes.

use glam::{UVec2, Vec2};

use super::Simulation;
use crate::error::Result;
use crate::gpu::{Dispatch, Staging};
use crate::worlds::probe::MAP;

/// The fullest cell under each texel of a small map of the grid, as of the last step's sort.
pub struct GridMap {
    pub size: UVec2,
    /// In world units.
    pub extent: Vec2,
    pub counts: Vec<u32>,
    kernel: Dispatch,
    staging: Staging,
    /// The step that was last asked about, and whether the answer is still to come.
    asked: Option<(u64, bool)>,
}

impl GridMap {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        let (memory, interaction) = (&simulation.memory, simulation.interaction());
        Ok(Self {
            size: interaction.map_size(),
            extent: interaction.map_extent(),
            counts: Vec::new(),
            kernel: Dispatch::new(memory, &interaction.occupancy())?,
            staging: Staging::new(memory.gpu(), MAP.bytes())?,
            asked: None,
        })
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.asked, Some((_, true)))
    }

    pub fn ask(&mut self, Simulation { memory, .. }: &Simulation, step: u64) -> Result<()> {
        if self.asked.is_some_and(|(last, is_waiting)| is_waiting || last == step) {
            return Ok(());
        }
        let (map, bytes) = (memory.get(&MAP)?, 4 * u64::from(self.size.element_product()));
        let mut encoder = memory.gpu().encoder();
        encoder.clear_buffer(map, 0, Some(bytes));
        Dispatch::record_all("occupancy", std::slice::from_ref(&self.kernel), &[], &mut encoder);
        self.staging.copy(&mut encoder, map, 0, bytes);
        self.staging.submit(encoder);
        self.asked = Some((step, true));
        Ok(())
    }

    /// Takes in an answer, and returns whether there was one.
    pub fn poll(&mut self) -> Result<bool> {
        let Some((step, true)) = self.asked else { return Ok(false) };
        let Some(counts) = self.staging.try_take(bytemuck::pod_collect_to_vec)? else {
            return Ok(false);
        };
        (self.counts, self.asked) = (counts, Some((step, false)));
        Ok(true)
    }
}
