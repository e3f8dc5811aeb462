//! The files are in `tests/maps`, with the script that made them.

mod damage;
mod formats;
mod meanings;

use glam::UVec3;

use super::Map;
use crate::engine::{Scalar, ScalarKind};
use crate::inputs::Inputs;

const SIZE: UVec3 = UVec3::new(20, 18, 1);

fn fixtures(prefix: &str) -> Vec<(String, Vec<u8>)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/maps")).unwrap();
    let read = |file: std::fs::DirEntry| {
        (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap())
    };
    let mut found: Vec<_> = folder.flatten().map(read).collect();
    found.retain(|(name, _)| name.starts_with(prefix) && !name.ends_with(".py"));
    found.sort();
    assert!(!found.is_empty(), "no file begins with {prefix}");
    found
}

fn fixture(name: &str) -> Vec<u8> {
    fixtures(name).remove(0).1
}

/// What the file of this name holds, with each level made into a value.
fn expected(name: &str, value: impl Fn(u32) -> f64) -> Vec<Option<f64>> {
    let cell = |UVec3 { x, y, .. }| {
        (!name.contains("hole") || (x, y) != (2, 1)).then(|| value((x + 3 * y + x * y) % 16))
    };
    super::raster::places(SIZE).map(cell).collect()
}

fn float(low: f32, high: f32) -> Scalar {
    Scalar::new("level", ScalarKind::Float(low..=high))
}

fn count() -> Scalar {
    Scalar::new("level", ScalarKind::Count)
}

fn choice(names: &str) -> Scalar {
    Scalar::new("level", ScalarKind::Label(names.split(' ').map(str::to_owned).collect()))
}

fn switch() -> Scalar {
    choice("false true")
}

/// With options such as `"resample=true nodata=0"`.
fn load(
    bytes: &[u8],
    field: &Scalar,
    size: UVec3,
    options: &str,
) -> Result<Vec<Option<f64>>, String> {
    let mut map = Map::from_bytes(bytes);
    for (key, value) in options.split_whitespace().filter_map(|option| option.split_once('=')) {
        map.set(key, value).map_err(|error| error.to_string())?;
    }
    let cells = map.fitted(field, size, &Inputs::none()).map_err(|error| error.to_string())?;
    Ok(cells.0.iter().map(|bits| bits.map(|bits| field.number(&[bits]))).collect())
}

fn array(shape: &[usize], values: &[f64]) -> Vec<u8> {
    super::npy::of_floats(shape, values).unwrap()
}

#[track_caller]
fn assert_refused(outcome: Result<Vec<Option<f64>>, String>, words: &str) {
    let message = outcome.expect_err(words);
    assert!(message.contains(words), "{message}");
}
