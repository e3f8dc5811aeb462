//! A copy of the live agents on the CPU.

use std::io::{self, Write};
use std::ops::Range;

use glam::UVec3;

use crate::engine::{Population, Scalar};
use crate::error::{Error, Result};
use crate::export::{self, BATCH_VALUES, Kind, Numbers, Rows};
use crate::maps;
use crate::table::{Table, make_distinct};

/// The live agents, the links or the cells of one step, as a table.
#[derive(Clone)]
pub struct Agents {
    pub(super) population: Population,
    pub(super) columns: Vec<Vec<u32>>,
}

/// Fails unless these are cells that one picture can show.
pub fn check_picture(cells: &Population) -> Result<()> {
    let names: Vec<_> = cells.scalars().map(|(_, field)| &*field.name).collect();
    match (cells.lattice_size, &names[..]) {
        (Some(UVec3 { z: 1, .. }), [_]) => Ok(()),
        (Some(UVec3 { z: 1, .. }), [first, ..]) => Err(Error::input(format!(
            "a picture holds one lattice, so name one of {}, as in {first}.png,{first}",
            names.join(", ")
        ))),
        _ => Err(Error::input("a picture holds only a flat lattice; write .npy, .csv or .parquet")),
    }
}

impl Agents {
    /// One agent, from its element of each column.
    pub(crate) fn one(population: &Population, mut columns: Vec<Vec<u32>>) -> Self {
        let layouts = columns.iter_mut().zip(&population.columns);
        layouts.for_each(|(element, column)| element.resize(column.stride() as usize, 0));
        Self { population: population.clone(), columns }
    }

    /// The number of rows.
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
        self.population
            .listed_scalars()
            .into_iter()
            .map(|(_, scalar)| scalar.name.as_str())
            .collect()
    }

    /// The field `name` of every agent, or `None` if this world has no such field. A species or
    /// other label is its index, and a founder's parent is -1.
    pub fn field(&self, name: &str) -> Option<Vec<f64>> {
        let (column, scalar) = self.population.scalar(name)?;
        Some(self.elements(column).map(|element| scalar.number(element)).collect())
    }

    /// Where these are the cells of a lattice, their number along x, y and z. They come in rows
    /// along x. A flat one is 1 deep.
    pub fn lattice_size(&self) -> Option<[u32; 3]> {
        self.population.lattice_size.map(Into::into)
    }

    /// Every field as a column, which [`Simulation::edit_agents`](crate::Simulation::edit_agents)
    /// and the like take. A species or other label is its index.
    pub fn to_table(&self) -> Table {
        self.rows(0..self.len()).into_table()
    }

    /// Every field of some of them, in the order of [`Self::field_names`].
    pub(crate) fn rows(&self, rows: Range<usize>) -> Rows {
        let field = |(column, field): (usize, &Scalar)| {
            let elements = self.elements(column).skip(rows.start).take(rows.len());
            (field.name.clone(), Numbers::of(field, elements))
        };
        Rows(self.population.listed_scalars().into_iter().map(field).collect())
    }

    /// At least one.
    fn batches(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (count, length) = (self.len(), BATCH_VALUES / self.field_names().len().max(1) + 1);
        (0..count.max(1)).step_by(length).map(move |first| first..count.min(first + length))
    }

    /// The same rows, after the columns that say where each cell is.
    fn placed_rows(&self, rows: Range<usize>) -> Rows {
        let Some(size) = self.population.lattice_size else { return self.rows(rows) };
        let size = size.as_usizevec3();
        let index = |axis: usize| {
            let stride = [1, size.x, size.x * size.y][axis];
            let indices = rows.clone().map(|cell| (cell / stride % size[axis]) as i64);
            (maps::AXES[axis].to_owned(), Numbers::Integers(indices.collect()))
        };
        let axes = (0..2 + usize::from(size.z > 1)).rev().map(index);
        let mut columns: Vec<_> = axes.chain(self.rows(rows.clone()).0).collect();
        make_distinct(columns.iter_mut().map(|(name, _)| name));
        Rows(columns)
    }

    /// Writes CSV with a header and a row for each. Floats read back exactly.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        self.write(Kind::Csv, &mut out)?;
        out.flush()
    }

    /// For a picture, [`check_picture`] has passed.
    pub(crate) fn write(&self, kind: Kind, out: &mut dyn Write) -> io::Result<()> {
        let size = self.population.lattice_size;
        match (kind, size.zip(self.population.scalars().next())) {
            (Kind::Png, Some((size, (_, field)))) => {
                let values = self.field(&field.name).unwrap_or_default();
                maps::write_png(field, size.truncate(), &values, out)
            }
            (Kind::Npy, _) => {
                let shape = match size.map(|size| size.as_u64vec3().to_array()) {
                    Some([columns, rows, 1]) => vec![rows, columns],
                    Some([columns, rows, layers]) => vec![layers, rows, columns],
                    None => vec![self.len() as u64],
                };
                export::npy::write_header(&self.rows(0..0), &shape, out)?;
                self.batches().try_for_each(|rows| export::npy::write_items(&self.rows(rows), out))
            }
            _ => export::write_table(kind, self.batches().map(|rows| self.placed_rows(rows)), out),
        }
    }

    pub(crate) fn layout(&self) -> &Population {
        &self.population
    }
}

impl std::fmt::Debug for Agents {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Agents({} {})", self.len(), self.population.name)
    }
}
