//! Reads a text file as editors and spreadsheets save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};
use crate::units::byte_size;

/// The file as UTF-8, without a byte order mark and with `\n` for every line ending.
/// The caller adds the path to an error.
pub fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    let unreadable = |cause: std::io::Error| Error::input(cause.to_string());
    let too_large =
        || Error::input(format!("the file is over the limit of {}", byte_size(most_bytes)));
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > most_bytes {
        return Err(too_large());
    }
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    if file.take(most_bytes + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > most_bytes {
        return Err(too_large());
    }
    decode(bytes)
}

pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        let text = char::decode_utf16(units).collect::<Result<String, _>>().ok();
        text.filter(|_| bytes.len().is_multiple_of(2))
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        // Keys and numbers are ASCII, so an older code page can only garble a title or a comment.
        _ => Some(
            String::from_utf8(bytes)
                .unwrap_or_else(|e| e.as_bytes().iter().map(|&b| char::from(b)).collect()),
        ),
    };
    let text = text.filter(|text| !text.contains('\0'));
    let mut text =
        text.ok_or_else(|| Error::input("this is not a text file in UTF-8 or UTF-16"))?;
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}
