//! Rows of agents or cells as CSV, Parquet and NumPy files.

mod csv;
pub mod npy;
mod parquet;

use std::io::{self, Write};
use std::path::Path;

pub use self::csv::{csv_header, csv_rows};
pub use self::parquet::ParquetWriter;
use crate::engine::{Scalar, ScalarKind};
use crate::table::Table;

/// So many values are converted at once, which bounds the memory that a file takes to write.
pub const BATCH_VALUES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Csv,
    Parquet,
    Npy,
    Png,
}

impl Kind {
    /// CSV, unless the name ends like one of the others.
    pub fn of(path: &Path) -> Self {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "parquet" | "parq" | "pq" => Self::Parquet,
            "npy" => Self::Npy,
            "png" => Self::Png,
            _ => Self::Csv,
        }
    }
}

/// One field of many agents, in the narrowest form that holds it.
#[derive(Clone)]
pub enum Numbers {
    Floats(Vec<f32>),
    Doubles(Vec<f64>),
    Integers(Vec<i64>),
    Bools(Vec<bool>),
    /// Places among these names.
    Choices(Vec<i64>, Vec<String>),
}

impl Numbers {
    pub fn of<'a>(field: &Scalar, elements: impl Iterator<Item = &'a [u32]>) -> Self {
        let bits = elements.map(|element| field.get(element));
        match &field.kind {
            ScalarKind::Float(_) => {
                Self::Floats(bits.map(|it| f32::from_bits(it as u32)).collect())
            }
            ScalarKind::Integer => Self::Integers(bits.map(|it| (it as i32).into()).collect()),
            kind if kind.is_bool() => Self::Bools(bits.map(|it| it != 0).collect()),
            ScalarKind::Label(names) => {
                Self::Choices(bits.map(|it| it as i64).collect(), names.clone())
            }
            ScalarKind::Count | ScalarKind::Id => {
                Self::Integers(bits.map(|it| it as i64).collect())
            }
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Floats(values) => values.len(),
            Self::Doubles(values) => values.len(),
            Self::Integers(values) | Self::Choices(values, _) => values.len(),
            Self::Bools(values) => values.len(),
        }
    }

    /// A column of its kind, for rows that have no such field.
    fn blanks(&self, rows: usize) -> Self {
        match self {
            Self::Floats(_) => Self::Floats(vec![f32::NAN; rows]),
            Self::Doubles(_) => Self::Doubles(vec![f64::NAN; rows]),
            Self::Integers(_) => Self::Integers(vec![-1; rows]),
            Self::Bools(_) => Self::Bools(vec![false; rows]),
            Self::Choices(..) => Self::Choices(vec![-1; rows], Vec::new()),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Floats(own), Self::Floats(more)) => own.extend(more),
            (Self::Doubles(own), Self::Doubles(more)) => own.extend(more),
            (Self::Integers(own), Self::Integers(more)) => own.extend(more),
            (Self::Bools(own), Self::Bools(more)) => own.extend(more),
            (Self::Choices(own, names), Self::Choices(more, theirs)) => {
                // New rules may list other names, or the same in another order.
                let mut place_of = |name: &String| {
                    names.iter().position(|known| known == name).unwrap_or_else(|| {
                        names.push(name.clone());
                        names.len() - 1
                    })
                };
                let places: Vec<_> = theirs.iter().map(&mut place_of).collect();
                let moved = |old: i64| places.get(old as usize).map_or(-1, |new| *new as i64);
                own.extend(more.into_iter().map(moved));
            }
            (own, more) => own.append(own.blanks(more.len())),
        }
    }
}

fn name_of(choice: i64, names: &[String]) -> &str {
    names.get(choice as usize).map_or("", |name| name)
}

/// Named columns of one length.
#[derive(Clone, Default)]
pub struct Rows(pub Vec<(String, Numbers)>);

impl Rows {
    pub fn len(&self) -> usize {
        self.0.first().map_or(0, |(_, numbers)| numbers.len())
    }

    pub fn values(&self) -> usize {
        self.len() * self.0.len()
    }

    /// The first rows decide the columns. Later ones may have other fields, after an edit of the rules.
    pub fn append(&mut self, mut more: Self) {
        if self.0.is_empty() {
            return *self = more;
        }
        let rows = more.len();
        more.0.reverse();
        for (name, own) in &mut self.0 {
            let place = more.0.iter().rposition(|(known, it)| known == name && it.is_like(own));
            own.append(place.map_or_else(|| own.blanks(rows), |place| more.0.remove(place).1));
        }
    }

    /// Leaves the columns, without rows.
    pub fn take(&mut self) -> Self {
        let emptied = |(name, numbers): &(String, Numbers)| match numbers {
            Numbers::Choices(_, names) => {
                (name.clone(), Numbers::Choices(Vec::new(), names.clone()))
            }
            numbers => (name.clone(), numbers.blanks(0)),
        };
        let empty = Self(self.0.iter().map(emptied).collect());
        std::mem::replace(self, empty)
    }

    /// A choice is its index.
    pub fn into_table(self) -> Table {
        self.0.into_iter().fold(Table::new(), |table, (name, numbers)| match numbers {
            Numbers::Floats(it) => table.with(name, Vec::from_iter(it.into_iter().map(f64::from))),
            Numbers::Doubles(it) => table.with(name, it),
            Numbers::Integers(it) | Numbers::Choices(it, _) => table.with(name, it),
            Numbers::Bools(it) => table.with(name, Vec::from_iter(it.into_iter().map(i64::from))),
        })
    }
}

/// Writes a CSV or a Parquet file. There is at least one batch, and all have the same columns.
pub fn write_table(
    kind: Kind,
    batches: impl Iterator<Item = Rows>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut batches = batches.peekable();
    let Some(first) = batches.peek() else { return Ok(()) };
    if kind == Kind::Parquet {
        let mut writer = ParquetWriter::new(first)?;
        batches.try_for_each(|rows| writer.write(&rows, out))?;
        return writer.finish(out);
    }
    writeln!(out, "{}", csv_header(first))?;
    batches.try_for_each(|rows| csv_rows(&rows).try_for_each(|row| writeln!(out, "{row}")))
}
