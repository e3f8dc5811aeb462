//! Reads a text file as editors and spreadsheets save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};
use crate::units::byte_size;

/// The file as UTF-8, without a byte order mark and with `\n` for every line ending.
/// `-` is stdin. The caller adds the path to an error.
pub fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    let unreadable = |cause: std::io::Error| Error::input(cause.to_string());
    let too_large =
        || Error::input(format!("the file is over the limit of {}", byte_size(most_bytes)));
    let file: Box<dyn Read> = if path == "-" {
        Box::new(std::io::stdin())
    } else if path.metadata().map_err(unreadable)?.len() > most_bytes {
        return Err(too_large());
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    if file.take(most_bytes + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > most_bytes {
        return Err(too_large());
    }
    decode(&bytes)
}

/// UTF-8, unless a byte order mark says UTF-16. Keys and numbers are ASCII, so the stray bytes of
/// an older code page can only garble a title or a comment.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(Error::input(
            "it holds zero bytes, so it is either UTF-16 with no byte order mark or not text; \
             save it as UTF-8",
        ));
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Ok(if text.contains('\r') { text.replace('\r', "\n") } else { text })
}
