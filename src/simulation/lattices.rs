//! Writes maps into lattices.

use super::Simulation;
use crate::error::Result;
use crate::gpu::Memory;
use crate::maps::Map;
use crate::scenario::{Filling, Lattices};

/// A cell without data keeps what it has.
pub(super) async fn fill(memory: &Memory, fillings: &[Filling<'_>]) -> Result<()> {
    for of_one in fillings.chunk_by(|a, b| a.lattice.name == b.lattice.name) {
        let lattice = of_one[0].lattice;
        let mut columns = lattice.read_columns(memory).await?;
        for Filling { column, field, cells, .. } in of_one {
            let stride = lattice.columns[*column].stride() as usize;
            for (element, bits) in columns[*column].chunks_exact_mut(stride).zip(&cells.0) {
                bits.iter().for_each(|bits| field.put(element, (*bits).into()));
            }
        }
        lattice.upload_columns(memory, &columns).await?;
    }
    Ok(())
}

impl Simulation {
    pub(crate) async fn set_lattice_async(&mut self, name: &str, map: &Map) -> Result<()> {
        self.step_async(0).await?;
        self.load_maps(&Lattices::one(&self.scenario.lattice_named(name)?, map.clone())).await?;
        self.note_edit().await
    }

    /// All are checked before any lattice changes.
    pub(super) async fn load_maps(&mut self, maps: &Lattices) -> Result<()> {
        fill(&self.memory, &maps.fillings(&self.blueprint, &self.scenario.inputs)?).await?;
        self.runner.be_cautious();
        self.blueprint.find_paths(&self.memory).await
    }
}
