//! Rows as a NumPy array: of plain numbers for one column, and of records for several.

use std::io::{self, Write};

use npyz::{DType, Field, WriterBuilder};

use super::{Numbers, Rows};

/// A choice is its index, as in Python.
fn type_and_bytes(numbers: &Numbers) -> (&'static str, usize) {
    match numbers {
        Numbers::Floats(_) => ("<f4", 4),
        Numbers::Doubles(_) => ("<f8", 8),
        Numbers::Integers(_) | Numbers::Choices(..) => ("<i8", 8),
        Numbers::Bools(_) => ("|b1", 1),
    }
}

/// For an array of this shape, with the columns of `rows`.
pub fn write_header(rows: &Rows, shape: &[u64], out: &mut dyn Write) -> io::Result<()> {
    let field = |(name, numbers): &(String, Numbers)| {
        let dtype = DType::Plain(type_and_bytes(numbers).0.parse().map_err(io::Error::other)?);
        Ok(Field { name: name.clone(), dtype })
    };
    let fields: Vec<_> = rows.0.iter().map(field).collect::<io::Result<_>>()?;
    let item = if let [only] = &fields[..] { only.dtype.clone() } else { DType::Record(fields) };
    let options = npyz::WriteOptions::new_header_only().dtype(item).shape(shape);
    options.writer(out).write_header_only().map(drop)
}

pub fn write_items(rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    fn put<'a, T, const N: usize>(
        places: impl Iterator<Item = &'a mut [u8]>,
        values: &[T],
        bytes: impl Fn(&T) -> [u8; N],
    ) {
        places.zip(values).for_each(|(place, value)| place.copy_from_slice(&bytes(value)));
    }
    let item_bytes: usize = rows.0.iter().map(|(_, numbers)| type_and_bytes(numbers).1).sum();
    let (mut items, mut offset) = (vec![0; rows.len() * item_bytes], 0);
    for (_, numbers) in &rows.0 {
        let (_, bytes) = type_and_bytes(numbers);
        let places = items.chunks_exact_mut(item_bytes).map(|item| &mut item[offset..][..bytes]);
        match numbers {
            Numbers::Floats(values) => put(places, values, |it| it.to_le_bytes()),
            Numbers::Doubles(values) => put(places, values, |it| it.to_le_bytes()),
            Numbers::Integers(values) | Numbers::Choices(values, _) => {
                put(places, values, |it| it.to_le_bytes())
            }
            Numbers::Bools(values) => put(places, values, |it| [u8::from(*it)]),
        }
        offset += bytes;
    }
    out.write_all(&items)
}
