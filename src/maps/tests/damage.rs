use proptest::prelude::*;

use super::*;
use crate::testing::for_all;

fn png_header(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    drop(png::Encoder::new(&mut bytes, side, side).write_header().unwrap());
    bytes
}

fn tiff_header(side: u32) -> Vec<u8> {
    let tags = [(256u16, side), (257, side), (258, 8), (262, 1), (273, 8), (279, 1)];
    let entry = |(tag, value): (u16, u32)| {
        [&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat()
    };
    [&b"II*\0\x08\0\0\0\x06\0"[..], &tags.map(entry).concat(), &[0; 4]].concat()
}

fn npy_header(shape: &str) -> Vec<u8> {
    let text = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}\n");
    [&b"\x93NUMPY\x01\0"[..], &(text.len() as u16).to_le_bytes(), text.as_bytes()].concat()
}

#[test]
fn an_enormous_map_is_refused_by_its_header() {
    let headers = |side: u32| {
        let grid = format!("ncols {side}\nnrows {side}\n1 2 3").into_bytes();
        [png_header(side), tiff_header(side), npy_header(&format!("({side}, {side})")), grid]
    };
    for bytes in headers(1_000_000) {
        assert_refused(load(&bytes, &count(), SIZE, "resample=true"), "over the limit");
    }
    for bytes in headers(10_000) {
        assert_refused(
            load(&bytes, &count(), SIZE, ""),
            "10000 columns and 10000 rows, and the lattice",
        );
    }
    let nested = format!("{}{}", "(".repeat(2000), ")".repeat(2000));
    assert_refused(load(&npy_header(&nested), &count(), SIZE, ""), "not plain numbers");
    let overflowing = npy_header("(4294967296, 4294967296, 2)");
    assert_refused(load(&overflowing, &count(), SIZE, ""), "more cells than any file");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for (name, bytes) in fixtures("levels") {
        for length in [1, 7, 20, bytes.len() / 2, bytes.len() - 30] {
            let outcome = load(&bytes[..length], &count(), SIZE, "");
            // The end of a TIFF may hold only tags that a map does not need.
            let is_whole = name.ends_with(".tif") && outcome == Ok(expected(&name, f64::from));
            assert!(outcome.is_err() || is_whole, "{name} at {length}");
        }
    }
}

#[test]
fn a_damaged_file_gives_a_whole_lattice_or_an_error() {
    let files = fixtures("");
    let damage = prop::collection::vec((0..300usize, any::<u8>()), 1..4);
    for_all(1000, (0..files.len(), damage), |(file, damage)| {
        let mut bytes = files[file].1.clone();
        let length = bytes.len();
        damage.into_iter().for_each(|(place, byte)| bytes[place % length] = byte);
        let cells = load(&bytes, &float(f32::MIN, f32::MAX), SIZE, "").map(|cells| cells.len());
        assert_eq!(cells.unwrap_or(360), 360);
    });
}
