//! A map as the package hands it over.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::Result;
use crate::maps::Map;

#[derive(FromPyObject)]
enum Contents {
    /// An array, as a `.npy` file.
    Bytes(PyBackedBytes),
    File(PathBuf),
}

/// With its options.
#[derive(FromPyObject)]
pub struct GivenMap(Contents, Vec<(String, String)>);

impl GivenMap {
    pub fn read(&self) -> Result<Map> {
        let mut map = match &self.0 {
            Contents::Bytes(bytes) => Map::from_bytes(&**bytes),
            Contents::File(path) => Map::from_file(path)?,
        };
        self.1.iter().try_for_each(|(key, value)| map.set(key, value).map(drop))?;
        Ok(map)
    }
}
