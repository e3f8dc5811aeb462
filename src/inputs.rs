//! The files that are read by name: a scenario, and the world, pictures and start that it names.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::files;
use crate::units::byte_size;

/// What names lead to. The caller adds the name to an error.
#[derive(Clone, Default)]
pub enum Inputs {
    #[default]
    Disk,
    /// These bytes and nothing else. A link is given none.
    Given(Arc<BTreeMap<PathBuf, Arc<[u8]>>>),
}

pub trait Stream: BufRead + Seek {}

impl<T: BufRead + Seek> Stream for T {}

fn unreadable(cause: io::Error) -> Error {
    Error::input(cause.to_string())
}

impl Inputs {
    pub fn none() -> Self {
        Self::Given(Arc::default())
    }

    pub fn open(&self, name: &Path) -> Result<Box<dyn Stream>> {
        match self {
            Self::Disk => Ok(Box::new(files::open(name).map_err(unreadable)?)),
            Self::Given(given) => match given.get(name) {
                Some(bytes) => Ok(Box::new(Cursor::new(bytes.clone()))),
                None => Err(Error::input("it is not among the files that were given")),
            },
        }
    }

    /// That of a file which can be read more than once. A pipe has none.
    pub fn length(&self, name: &Path) -> Option<u64> {
        match self {
            Self::Disk => files::length(name),
            Self::Given(given) => Some(given.get(name)?.len() as u64),
        }
    }

    pub fn is_same_file(&self, one: &Path, other: &Path) -> bool {
        match self {
            Self::Disk => files::is_same_file(one, other),
            Self::Given(_) => one == other,
        }
    }

    /// The file as UTF-8, without a byte order mark and with `\n` for every line ending.
    pub fn text(&self, name: &Path, most_bytes: u64) -> Result<String> {
        decode(&self.bytes(name, most_bytes)?)
    }

    /// On the disk, `-` is stdin.
    pub fn bytes(&self, name: &Path, most_bytes: u64) -> Result<Vec<u8>> {
        let too_large =
            || Error::input(format!("the file is over the limit of {}", byte_size(most_bytes)));
        let file: Box<dyn Read> = match self {
            Self::Disk if name == "-" => Box::new(files::stdin()),
            _ if self.length(name) > Some(most_bytes) => return Err(too_large()),
            _ => self.open(name)?,
        };
        let mut bytes = Vec::new();
        file.take(most_bytes + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > most_bytes { Err(too_large()) } else { Ok(bytes) }
    }
}

/// The file that another one in `folder` names. A name that was written on Windows works anywhere.
pub fn beside(folder: &Path, name: &str) -> PathBuf {
    folder.join(name.replace('\\', "/"))
}

/// UTF-8, unless a byte order mark says UTF-16. Keys and numbers are ASCII, so the stray bytes of
/// an older code page garble only titles, comments and names, which their reader refuses.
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
