//! A copy of the live agents on the CPU.

use std::io::Write;

use crate::engine::{Population, Scalar};

/// Every live agent at one step, as a table.
#[derive(Clone, Debug)]
pub struct Agents {
    pub(super) population: Population,
    pub(super) columns: Vec<Vec<u32>>,
}

impl Agents {
    /// The number of agents.
    pub fn len(&self) -> usize {
        self.columns[0].len() / self.population.columns[0].stride as usize
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `id` comes first, then the position and the world's own fields.
    fn scalars(&self) -> Vec<(usize, &Scalar)> {
        let mut scalars: Vec<_> = self.population.scalars().collect();
        scalars.sort_by_key(|(_, scalar)| scalar.name != "id");
        scalars
    }

    fn elements(&self, column: usize) -> std::slice::ChunksExact<'_, u32> {
        self.columns[column].chunks_exact(self.population.columns[column].stride as usize)
    }

    /// The field `name` of every agent, or `None` if this world has no such field. A species or
    /// other label is its index, and a founder's parent is -1.
    pub fn field(&self, name: &str) -> Option<Vec<f64>> {
        let (column, scalar) = self.population.scalar(name)?;
        Some(self.elements(column).map(|element| scalar.number(element)).collect())
    }

    /// Writes a header and a row per agent. Floats read back exactly.
    pub fn write_csv(&self, out: impl Write) -> std::io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        let scalars = self.scalars();
        writer.write_record(scalars.iter().map(|(_, scalar)| scalar.name))?;
        for agent in 0..self.len() {
            let text = |(column, scalar): &(usize, &Scalar)| {
                scalar.text(self.elements(*column).nth(agent).unwrap_or_default())
            };
            writer.write_record(scalars.iter().map(text))?;
        }
        writer.flush()
    }
}
