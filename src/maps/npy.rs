//! Reads NumPy's `.npy` files. An array is indexed by `[y, x]` or `[z, y, x]`.

use std::io;

use glam::I64Vec3;
use npyz::{DType, Endianness, NpyHeader, TypeChar, WriterBuilder};

use super::SizeCheck;
use super::raster::{Encoding, Kind, Numbers};
use crate::error::{Error, Result};

/// NumPy's own limit.
const MAX_HEADER_BYTES: usize = 10_000;

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::input(format!("this is not a .npy file that can be read: {why}"))
}

/// The parser of the header trusts its length, its depth and the product of its shape.
fn check_header(bytes: &[u8]) -> Result<()> {
    let (length, rest) = match bytes.get(6..).unwrap_or_default() {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [_, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return Err(damaged("it ends within its header")),
    };
    let header = rest.get(..length as usize).filter(|header| header.len() <= MAX_HEADER_BYTES);
    let header = header.ok_or_else(|| damaged("its header is cut short, or too long"))?;
    let header = String::from_utf8_lossy(header);
    let mut depth = 0;
    for c in header.chars() {
        depth = (depth + i32::from("([{".contains(c)) - i32::from(")]}".contains(c))).max(0);
        if depth > 3 {
            return Err(damaged("its items are not plain numbers"));
        }
    }
    let shape = header.rsplit_once("shape").map_or(&*header, |(_, shape)| shape);
    if shape.bytes().filter(u8::is_ascii_digit).count() > 19 {
        return Err(damaged("its header promises more cells than any file holds"));
    }
    Ok(())
}

/// The type of the wanted numbers, and their offset within an item. An array of records has a field
/// for each lattice.
fn field_of(item: &DType, lattice: &str) -> Result<(DType, usize)> {
    let DType::Record(fields) = item else { return Ok((item.clone(), 0)) };
    let place = fields.iter().position(|field| field.name == lattice).ok_or_else(|| {
        let names: Vec<_> = fields.iter().map(|field| &*field.name).collect();
        Error::input(format!("the array has the fields {}, and no {lattice}", names.join(", ")))
    })?;
    let offset = fields[..place].iter().filter_map(|field| field.dtype.num_bytes()).sum();
    Ok((fields[place].dtype.clone(), offset))
}

fn encoding_of(number: &DType) -> Option<Encoding> {
    let DType::Plain(plain) = number else { return None };
    let kind = match plain.type_char() {
        TypeChar::Bool | TypeChar::Uint => Kind::Unsigned,
        TypeChar::Int => Kind::Signed,
        TypeChar::Float => Kind::Float,
        _ => return None,
    };
    let bits = u32::try_from(plain.size_field()).ok()?.checked_mul(8)?;
    let is_big_endian = plain.endianness() == Endianness::Big;
    Some(Encoding { kind, bits, is_big_endian }).filter(|encoding| encoding.is_known())
}

pub fn read(bytes: &[u8], lattice: &str, check: SizeCheck<'_>) -> Result<Numbers> {
    check_header(bytes)?;
    let mut data = bytes;
    let header = NpyHeader::from_reader(&mut data).map_err(damaged)?;
    let (number, offset) = field_of(&header.dtype(), lattice)?;
    let (encoding, item_bytes) =
        encoding_of(&number).zip(header.dtype().num_bytes()).ok_or_else(|| {
            Error::input(format!(
                "the array holds {}, and a map holds bools, integers or floats of up to 64 bits",
                number.descr()
            ))
        })?;
    let shape = header.shape();
    if !(1..=3).contains(&shape.len()) {
        return Err(Error::input(format!(
            "the array has the shape {shape:?}, and a map is indexed by [y, x] or [z, y, x]"
        )));
    }
    let by_axis = |values: &[u64]| [0, 1, 2].map(|axis| values.iter().nth_back(axis).copied());
    let size = check(by_axis(shape).map(|side| side.unwrap_or(1)))?;
    let needed = header.len().saturating_mul(item_bytes as u64);
    if (data.len() as u64) < needed {
        return Err(damaged(format_args!("it ends after {} of its {needed} bytes", data.len())));
    }
    let strides = by_axis(header.strides()).map(|stride| stride.unwrap_or(0) as i64);
    Ok(Numbers {
        first: 8 * offset as i64,
        strides: 8 * item_bytes as i64 * I64Vec3::from(strides),
        ..Numbers::in_rows(size, encoding, data[..needed as usize].to_vec())
    })
}

pub fn of_floats(shape: &[usize], values: &[f64]) -> io::Result<Vec<u8>> {
    let (shape, mut bytes) = (Vec::from_iter(shape.iter().map(|side| *side as u64)), Vec::new());
    let options = npyz::WriteOptions::<f64>::new().default_dtype().shape(&shape);
    let mut writer = options.writer(&mut bytes).begin_nd()?;
    writer.extend(values.iter().copied())?;
    writer.finish().map(|()| bytes)
}
