//! Maps: pictures, grids and arrays that fill a lattice.
//!
//! A reader for each format gives a [`raster::Raster`]. `meaning` says what its pixels stand for in
//! one field, and `resample` fits it to another size. Row 0 is the north, which is the top of the
//! screen, and the lattice's own first row.

mod ascii_grid;
mod cell_table;
mod drawing;
mod meaning;
mod npy;
mod options;
mod picture;
mod raster;
mod resample;
#[cfg(test)]
mod tests;
mod tiff;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use cell_table::AXES;
pub(crate) use drawing::write_png;
use glam::UVec3;
use meaning::Meaning;
use options::Options;
pub(crate) use picture::Picture;
use raster::Raster;

use crate::engine::Scalar;
use crate::error::{Error, Result};
use crate::inputs::Inputs;
use crate::units::grouped;

pub(crate) const MAX_FILE_BYTES: u64 = 1_100_000_000;
/// Those of a map that is resampled. Any other has as many as its lattice.
const MAX_PIXELS: u64 = 1 << 27;

/// The values for a lattice: a PNG picture, a TIFF of one band, an ESRI ASCII grid or a NumPy array.
///
/// ```
/// let mut scenario = teem::Scenario::preset("wolf-sheep")?;
/// let mut meadow = teem::Map::from_values(&[2, 2], &[0.0, 1.0, 1.0, 0.0])?;
/// scenario.set_lattice("grass", meadow.set("resample", true)?)?;
/// # Ok::<(), teem::Error>(())
/// ```
#[derive(Clone)]
pub struct Map {
    /// What messages call it.
    pub(crate) path: PathBuf,
    /// Whether a scenario file holds its bytes, and does not count on the path.
    pub(crate) is_embedded: bool,
    /// None for one that a snapshot names, which only a restart reads.
    bytes: Option<Arc<[u8]>>,
    options: Options,
    /// Clones share it, so that replicates decode a map once.
    last_fit: Arc<Mutex<Option<Fit>>>,
}

struct Fit {
    field: Scalar,
    size: UVec3,
    outcome: Result<Arc<Cells>, String>,
}

/// What a map gives each cell of a lattice, as the bits of one field.
pub(crate) struct Cells(pub Vec<Option<u32>>);

impl Map {
    /// From the contents of a file. Its first bytes tell its format.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::embedded(PathBuf::new(), bytes.into())
    }

    /// From a value for each cell, in rows along x. The shape is `[rows, columns]`, or
    /// `[layers, rows, columns]`. A choice is its index, and NaN is no data.
    pub fn from_values(shape: &[usize], values: &[f64]) -> Result<Self> {
        let cells = shape.iter().try_fold(1usize, |cells, side| cells.checked_mul(*side));
        if cells != Some(values.len()) {
            let count = grouped(values.len() as u64);
            return Err(Error::input(format!("{count} values do not have the shape {shape:?}")));
        }
        let bytes = npy::of_floats(shape, values).map_err(|why| Error::failed(why.to_string()))?;
        Ok(Self::from_bytes(bytes))
    }

    /// Sets an option as `--lattice` has them, such as `resample` or `nodata`.
    pub fn set(&mut self, option: &str, value: impl ToString) -> Result<&mut Self> {
        self.options.set(option, &value.to_string())?;
        self.last_fit = Arc::default();
        Ok(self)
    }

    pub(crate) fn embedded(path: PathBuf, bytes: Arc<[u8]>) -> Self {
        Self { is_embedded: true, bytes: Some(bytes), ..Self::unread(path) }
    }

    pub(crate) fn unread(path: PathBuf) -> Self {
        let (bytes, options, last_fit) = Default::default();
        Self { path, is_embedded: false, bytes, options, last_fit }
    }

    pub(crate) fn read(path: &Path, inputs: &Inputs) -> Result<Self> {
        let unread = Self::unread(path.to_owned());
        Ok(Self { bytes: Some(unread.contents(inputs)?), ..unread })
    }

    /// Leaves only its name and its options.
    pub(crate) fn forget_contents(&mut self) {
        (self.is_embedded, self.bytes, self.last_fit) = Default::default();
    }

    fn contents(&self, inputs: &Inputs) -> Result<Arc<[u8]>> {
        if self.bytes.is_none() && self.path.file_name().is_none() {
            return Err(Error::input(
                "this map was too large for the snapshot to keep; give it again",
            ));
        }
        let read = || inputs.bytes(&self.path, MAX_FILE_BYTES).map(Arc::from);
        self.bytes.clone().map_or_else(read, Ok).map_err(|error| self.blame(error))
    }

    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    pub(crate) fn options(&self) -> &[(String, String)] {
        &self.options.0
    }

    fn blame(&self, error: Error) -> Error {
        if self.path == Path::new("") { error } else { error.at(self.path.display()) }
    }

    /// Its values for a field of a lattice of this size.
    pub(crate) fn fitted(
        &self,
        field: &Scalar,
        size: UVec3,
        inputs: &Inputs,
    ) -> Result<Arc<Cells>> {
        let mut last = self.last_fit.lock().unwrap_or_else(PoisonError::into_inner);
        let fit = match last.take().filter(|fit| fit.size == size && fit.field == *field) {
            Some(fit) => fit,
            None => {
                let cells = self.fit(&self.contents(inputs)?, field, size);
                let outcome = cells.map(Arc::new).map_err(|error| self.blame(error).to_string());
                Fit { field: field.clone(), size, outcome }
            }
        };
        last.insert(fit).outcome.clone().map_err(Error::input)
    }

    fn fit(&self, bytes: &[u8], field: &Scalar, size: UVec3) -> Result<Cells> {
        let method = self.options.resampling(field);
        let raster = decode(bytes, field, &|own| check_size(own, size, method.is_some()))?;
        let meaning = Meaning::new(&raster, field, &self.options)?;
        let own = raster.size();
        let value = |pixel: UVec3| meaning.value(pixel).map_err(|why| why.at(place(pixel, own)));
        let mut cells = Vec::with_capacity(size.as_u64vec3().element_product() as usize);
        let mut keep = |value| cells.push(meaning.bits(value));
        match method.filter(|_| own != size) {
            Some(method) => resample::resample(own, size, method, value, keep)?,
            None => raster::places(size).try_for_each(|pixel| value(pixel).map(&mut keep))?,
        }
        Ok(Cells(cells))
    }
}

/// Is given a map's columns, rows and layers as its header has them, before anything is decoded.
type SizeCheck<'a> = &'a dyn Fn([u64; 3]) -> Result<UVec3>;

fn decode(bytes: &[u8], field: &Scalar, check: SizeCheck<'_>) -> Result<Raster> {
    match bytes {
        [] => Err(Error::input("the file is empty")),
        [0x89, b'P', b'N', b'G', ..] => Picture::read(bytes, check).map(Raster::Picture),
        [0x93, b'N', b'U', b'M', ..] => npy::read(bytes, &field.name, check).map(Raster::Numbers),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            tiff::read(bytes, check).map(Raster::Numbers)
        }
        _ if ascii_grid::is_meant(bytes) => ascii_grid::read(bytes, check).map(Raster::Numbers),
        _ if cell_table::is_meant(bytes) => {
            cell_table::read(bytes, field, check).map(Raster::Numbers)
        }
        _ => Err(Error::input(
            "a map is a PNG picture, a TIFF, an ESRI ASCII grid, a .npy file or a CSV table with \
             `row` and `column`, and this is none of them",
        )),
    }
}

fn check_size(own: [u64; 3], lattice: UVec3, resamples: bool) -> Result<UVec3> {
    let wanted = lattice.to_array().map(u64::from);
    let in_words = |[columns, rows, layers]: [u64; 3]| match layers {
        1 => format!("{columns} columns and {rows} rows"),
        _ => format!("{columns} columns, {rows} rows and {layers} layers"),
    };
    let pixels = own.into_iter().fold(1, u64::saturating_mul);
    let why = if own == wanted {
        return Ok(lattice);
    } else if pixels == 0 {
        "which is nothing".to_owned()
    } else if pixels > MAX_PIXELS {
        format!("which is over the limit of {} cells", grouped(MAX_PIXELS))
    } else if own[2] > 1 && wanted[2] == 1 {
        format!("and the lattice is flat, with {}; give one value for each cell", in_words(wanted))
    } else if resamples {
        return Ok(UVec3::from(own.map(|side| side as u32)));
    } else {
        let is_turned = [own[1], own[0], own[2]] == wanted;
        let advice = if is_turned { "transpose it" } else { "make the two alike" };
        format!("and the lattice has {}; {advice}, or ask to `resample`", in_words(wanted))
    };
    Err(Error::input(format!("the map has {}, {why}", in_words(own))))
}

fn place(pixel: UVec3, size: UVec3) -> String {
    let layer = if size.z > 1 { format!("layer {}, ", pixel.z) } else { String::new() };
    format!("{layer}row {}, column {} (from 0 at the top left)", pixel.y, pixel.x)
}

/// Two that have been read are the same if their contents are, wherever they lie.
impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.options == other.options
            && match (&self.bytes, &other.bytes) {
                (Some(own), Some(theirs)) => Arc::ptr_eq(own, theirs) || own == theirs,
                _ => self.path.file_name() == other.path.file_name(),
            }
    }
}

impl std::fmt::Debug for Map {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Map({})", self.path.display())
    }
}
