//! Reads a TIFF of one band, with what a GeoTIFF says of north and of missing data.

use std::io::Cursor;

use glam::UVec3;
use tiff::decoder::{ChunkType, Decoder, Limits};
use tiff::tags::Tag;
use tiff::{TiffError, TiffUnsupportedError};

use super::SizeCheck;
use super::raster::{Encoding, Kind, Look, Numbers};
use crate::error::{Error, Result};

/// Bits of `NewSubfileType`.
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;
/// A map, its mask, and the overviews of both.
const MAX_IMAGES: usize = 64;
/// What the tiles may hold beyond the image's edges.
const MAX_PADDING_BYTES: u64 = 256 << 20;
const LZW: u32 = 5;

type File = Decoder<Cursor<Vec<u8>>>;

fn unreadable(cause: TiffError) -> Error {
    Error::input(match cause {
        TiffError::UnsupportedError(TiffUnsupportedError::UnsupportedCompressionMethod(method)) => {
            format!("this TIFF is compressed with {method:?}; save it with deflate, LZW or nothing")
        }
        TiffError::IoError(cause) => format!("this TIFF is damaged or cut short: {cause}"),
        cause => format!("this is not a TIFF that can be read: {cause}"),
    })
}

pub fn read(bytes: &[u8], check: SizeCheck<'_>) -> Result<Numbers> {
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = bytes.len().max(limits.intermediate_buffer_size);
    let file = Decoder::new(Cursor::new(bytes.to_vec())).map_err(unreadable)?;
    let file = &mut file.with_limits(limits);
    let (width, height) = file.dimensions().map_err(unreadable)?;
    let size = check([width.into(), height.into(), 1])?;
    let (flips, look) = (flips(file)?, look(file)?);
    let no_data = file.find_tag(Tag::GdalNodata).map_err(unreadable)?;
    let no_data = no_data.map(|text| text.into_string().map_err(unreadable)).transpose()?;
    let no_data = no_data.map(|text| {
        let wrong = |_| Error::input(format!("its no-data value, '{text}', is not a number"));
        text.trim().parse().map_err(wrong)
    });
    let mut numbers = Numbers { no_data: no_data.transpose()?, look, ..band(file, 0, size)? };
    for image in 1..MAX_IMAGES {
        if !file.more_images() {
            break;
        }
        file.next_image().map_err(unreadable)?;
        let role = number(file, Tag::NewSubfileType, 0)?;
        if role & OVERVIEW != 0 {
            continue;
        }
        if role & MASK == 0 || file.dimensions().ok() != Some((width, height)) {
            return Err(Error::input("this TIFF has several pages, and a map has one"));
        }
        numbers.mask = Some(band(file, image, size)?.into());
    }
    (0..2).filter(|axis| flips[*axis]).for_each(|axis| numbers.flip(axis));
    Ok(numbers)
}

fn number(file: &mut File, tag: Tag, usual: u32) -> Result<u32> {
    Ok(file.find_tag_unsigned(tag).map_err(unreadable)?.unwrap_or(usual))
}

fn look(file: &mut File) -> Result<Look> {
    let places = [Tag::ModelTransformationTag, Tag::ModelPixelScaleTag, Tag::ModelTiepointTag];
    let is_placed = places.into_iter().any(|tag| matches!(file.find_tag(tag), Ok(Some(_))));
    Ok(match number(file, Tag::PhotometricInterpretation, 1)? {
        0 => Look::WhiteIsZero,
        1 if !is_placed => Look::BlackIsZero,
        _ => Look::Data,
    })
}

/// Whether the columns run from east to west, and whether the rows run from south to north.
fn flips(file: &mut File) -> Result<[bool; 2]> {
    let mut floats = |tag| {
        let found =
            file.find_tag(tag).and_then(|found| found.map(|v| v.into_f64_vec()).transpose());
        found.map(Option::unwrap_or_default).map_err(unreadable)
    };
    let (matrix, scale) = (floats(Tag::ModelTransformationTag)?, floats(Tag::ModelPixelScaleTag)?);
    let turned = || Error::input("this TIFF is rotated; warp it so that north is up");
    match (&matrix[..], &scale[..]) {
        ([_, xy, _, _, yx, ..], _) if *xy != 0.0 || *yx != 0.0 => Err(turned()),
        ([xx, _, _, _, _, yy, ..], _) => Ok([*xx < 0.0, *yy > 0.0]),
        (_, [x, y, ..]) => Ok([*x < 0.0, *y < 0.0]),
        _ => match number(file, Tag::Orientation, 1)? {
            5..=8 => Err(turned()),
            corner => Ok([matches!(corner, 2 | 3), matches!(corner, 3 | 4)]),
        },
    }
}

/// The numbers of the current image, which is the file's `image`th.
fn band(file: &mut File, image: usize, size: UVec3) -> Result<Numbers> {
    let bands = number(file, Tag::SamplesPerPixel, 1)?;
    if bands != 1 {
        return Err(Error::input(format!(
            "this TIFF has {bands} bands, and a map has one; save one band, or the picture as PNG"
        )));
    }
    let kind = match number(file, Tag::SampleFormat, 1)? {
        1 => Some(Kind::Unsigned),
        2 => Some(Kind::Signed),
        3 => Some(Kind::Float),
        _ => None,
    };
    let bits = number(file, Tag::BitsPerSample, 1)?;
    let encoding = kind.map(|kind| Encoding::native(kind, bits)).filter(|it| it.is_known());
    let encoding = encoding.ok_or_else(|| {
        Error::input(format!(
            "this TIFF has samples of {bits} bits, of a kind that teem cannot read"
        ))
    })?;
    let mut numbers = Numbers::in_rows(size, encoding, Vec::new());
    let bytes = numbers.strides.z as u64 / 8;
    prepare_blocks(file, bits, bytes)?;
    // The decoder refuses a palette and a mask, and inverts `WhiteIsZero`. A map means the stored
    // numbers, which `BlackIsZero` gives.
    rewrite(file, Tag::PhotometricInterpretation, &[1])?;
    numbers.data = vec![0; bytes as usize];
    let read = file.seek_to_image(image).and_then(|()| file.read_image_bytes(&mut numbers.data));
    read.map(|()| numbers).map_err(unreadable)
}

/// Checks the strips or tiles of an image of so many bytes. It also unpacks those in LZW, since
/// tiff 0.11 fails on sound ones whose last codes it reads in pieces, as it does for tiles.
fn prepare_blocks(file: &mut File, bits: u32, image_bytes: u64) -> Result<()> {
    let is_tiled = file.get_chunk_type() == ChunkType::Tile;
    let tags = match is_tiled {
        true => [Tag::TileOffsets, Tag::TileByteCounts],
        false => [Tag::StripOffsets, Tag::StripByteCounts],
    };
    let [starts, lengths] = tags.map(|tag| file.get_tag_u64_vec(tag).map_err(unreadable));
    let (starts, lengths) = (starts?, lengths?);
    if lengths.contains(&0) {
        return Err(Error::input("this TIFF leaves out blocks; save it without SPARSE_OK"));
    }
    let (width, height) = file.chunk_dimensions();
    let row_bytes = (u64::from(width) * u64::from(bits)).div_ceil(8);
    let sizes = (0..starts.len() as u32).map(|block| {
        let rows = if is_tiled { height } else { file.chunk_data_dimensions(block).1 };
        row_bytes.saturating_mul(rows.into())
    });
    let sizes: Vec<_> = sizes.collect();
    if sizes.iter().copied().fold(0, u64::saturating_add) > image_bytes + MAX_PADDING_BYTES {
        return Err(Error::input("the tiles of this TIFF are far larger than its picture"));
    }
    if number(file, Tag::Compression, 1)? != LZW {
        return Ok(());
    }
    let (bytes, mut places) = (file.inner().get_mut(), Vec::new());
    for ((start, length), size) in starts.into_iter().zip(lengths).zip(&sizes) {
        let packed = bytes.get(start as usize..start.saturating_add(length) as usize);
        let block = packed.and_then(|packed| unpacked(packed, *size as usize));
        places.push(bytes.len() as u64);
        bytes.extend(block.ok_or_else(|| Error::input("this TIFF is damaged or cut short"))?);
    }
    rewrite(file, Tag::Compression, &[1])?;
    rewrite(file, tags[0], &places)?;
    rewrite(file, tags[1], &sizes)
}

fn unpacked(mut packed: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
    let (mut block, mut filled) = (vec![0; size], 0);
    while filled < size {
        let done = decoder.decode_bytes(packed, &mut block[filled..]);
        (packed, filled) = (&packed[done.consumed_in..], filled + done.consumed_out);
        if filled < size && (done.status.is_err() || done.consumed_in + done.consumed_out == 0) {
            return None;
        }
    }
    Some(block)
}

/// Gives a tag of the current image other values, in teem's copy of the file. They count once the
/// decoder comes to that image again.
fn rewrite(file: &mut File, tag: Tag, values: &[u64]) -> Result<()> {
    const LONG: u64 = 4;
    let directory = file.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
    let bytes = file.inner().get_mut();
    let (is_big_endian, is_big_tiff) = (bytes[0] == b'M', bytes[2..4].contains(&43));
    let (count_bytes, word_bytes) = if is_big_tiff { (8, 8) } else { (2, 4) };
    let encoded = |value: u64, width: usize| match is_big_endian {
        true => value.to_be_bytes()[8 - width..].to_vec(),
        false => value.to_le_bytes()[..width].to_vec(),
    };
    let mut stored: Vec<_> = values.iter().flat_map(|value| encoded(*value, 4)).collect();
    if stored.len() > word_bytes {
        let place = encoded(bytes.len() as u64, word_bytes);
        bytes.extend(std::mem::replace(&mut stored, place));
    }
    stored.resize(word_bytes, 0);
    let code = encoded(tag.to_u16().into(), 2);
    let new = [code.clone(), encoded(LONG, 2), encoded(values.len() as u64, word_bytes), stored];
    let entries = bytes.get_mut(directory.saturating_add(count_bytes)..).unwrap_or_default();
    let entry = entries.chunks_exact_mut(4 + 2 * word_bytes).find(|old| old.starts_with(&code));
    let entry = entry.ok_or_else(|| Error::input("this TIFF's directory is damaged"))?;
    entry.copy_from_slice(&new.concat());
    Ok(())
}
