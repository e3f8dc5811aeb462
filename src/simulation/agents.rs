//! A copy of the live agents on the CPU.

use std::io::Write;
use std::path::Path;

use crate::engine::{Population, Scalar};
use crate::error::Result;
use crate::files;

/// Every live agent at one step, as a table.
#[derive(Clone)]
pub struct Agents {
    pub(super) population: Population,
    pub(super) columns: Vec<Vec<u32>>,
}

impl Agents {
    /// One agent, from its element of each column.
    pub(crate) fn one(population: &Population, mut columns: Vec<Vec<u32>>) -> Self {
        let layouts = columns.iter_mut().zip(&population.columns);
        layouts.for_each(|(element, column)| element.resize(column.stride() as usize, 0));
        Self { population: population.clone(), columns }
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.columns[0].len() / self.population.columns[0].stride() as usize
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn elements(&self, column: usize) -> std::slice::ChunksExact<'_, u32> {
        self.columns[column].chunks_exact(self.population.columns[column].stride() as usize)
    }

    /// The names that [`Self::field`] takes, in the order of the CSV file's columns.
    pub fn field_names(&self) -> Vec<&str> {
        self.population.listed_scalars().into_iter().map(|(_, scalar)| scalar.name).collect()
    }

    /// The field `name` of every agent, or `None` if this world has no such field. A species or
    /// other label is its index, and a founder's parent is -1.
    pub fn field(&self, name: &str) -> Option<Vec<f64>> {
        let (column, scalar) = self.population.scalar(name)?;
        Some(self.elements(column).map(|element| scalar.number(element)).collect())
    }

    /// Writes a file with a header and a row per agent. Floats read back exactly.
    pub fn save_csv(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write_whole(path.as_ref(), |out| self.write_csv(out))
    }

    pub(crate) fn write_csv(&self, out: impl Write) -> std::io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        let scalars = self.population.listed_scalars();
        writer.write_record(self.field_names())?;
        for agent in 0..self.len() {
            let text = |(column, scalar): &(usize, &Scalar)| {
                scalar.text(self.elements(*column).nth(agent).unwrap_or_default())
            };
            writer.write_record(scalars.iter().map(text))?;
        }
        writer.flush()
    }
}

impl std::fmt::Debug for Agents {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Agents({} {})", self.len(), self.population.name)
    }
}
