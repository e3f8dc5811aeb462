//! Stretches a map over a lattice of another size.

use glam::UVec3;

use super::raster::places;
use crate::error::Result;

/// What a cell takes from the pixels under it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// By area. A cell that is smaller than a pixel blends the nearest, so that there are no steps.
    Mean,
    /// The value with the most area, and of two such the larger.
    Mode,
    Max,
    Nearest,
}

/// The pixels that count for one cell along an axis, each with its weight.
fn taps(cell: u32, cells: u32, pixels: u32, method: Method) -> Vec<(u32, f64)> {
    // In these units a cell is `pixels` long, and a pixel `cells`.
    let [cell, cells, pixels] = [cell, cells, pixels].map(u64::from);
    let (start, end) = (cell * pixels, (cell + 1) * pixels);
    let nearest = vec![(((start + end) / (2 * cells)) as u32, 1.0)];
    let touched = start / cells..end.div_ceil(cells);
    match method {
        Method::Nearest => nearest,
        Method::Mean if pixels < cells => {
            let middle = ((start + end) as f64 / (2 * cells) as f64 - 0.5).max(0.0);
            let (before, share) = (middle as u32, middle.fract());
            vec![(before, 1.0 - share), ((before + 1).min(pixels as u32 - 1), share)]
        }
        Method::Max if pixels < cells => nearest,
        // Each pixel counts for one cell only, or lines would thicken.
        Method::Max => touched
            .filter(|pixel| (2 * start..2 * end).contains(&((2 * pixel + 1) * cells)))
            .map(|pixel| (pixel as u32, 1.0))
            .collect(),
        Method::Mean | Method::Mode => {
            let overlap = |pixel: u64| end.min((pixel + 1) * cells) - start.max(pixel * cells);
            touched.map(|pixel| (pixel as u32, overlap(pixel) as f64)).collect()
        }
    }
}

/// Gives `keep` each cell's value in turn. A cell has none if most of it has no data.
pub fn resample(
    pixels: UVec3,
    cells: UVec3,
    method: Method,
    value: impl Fn(UVec3) -> Result<Option<f64>>,
    mut keep: impl FnMut(Option<f64>),
) -> Result<()> {
    let [along_x, along_y, along_z] = [0, 1, 2].map(|axis| {
        Vec::from_iter((0..cells[axis]).map(|cell| taps(cell, cells[axis], pixels[axis], method)))
    });
    let mut found = Vec::new();
    for cell in places(cells) {
        let mut missing = 0.0;
        found.clear();
        for (z, deep) in &along_z[cell.z as usize] {
            for (y, high) in &along_y[cell.y as usize] {
                for (x, wide) in &along_x[cell.x as usize] {
                    match value(UVec3::new(*x, *y, *z))? {
                        Some(value) => found.push((value, wide * high * deep)),
                        None => missing += wide * high * deep,
                    }
                }
            }
        }
        let weight: f64 = found.iter().map(|(_, weight)| weight).sum();
        keep(match method {
            // A thin line on a transparent ground must stay too.
            Method::Max | Method::Nearest => found.iter().map(|(value, _)| *value).reduce(f64::max),
            _ if missing > weight => None,
            Method::Mean => {
                Some(found.iter().map(|(value, own)| value * own).sum::<f64>() / weight)
            }
            Method::Mode => commonest(&mut found),
        });
    }
    Ok(())
}

fn commonest(found: &mut [(f64, f64)]) -> Option<f64> {
    found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let classes = found.chunk_by(|a, b| a.0 == b.0);
    let areas = classes.map(|class| (class[0].0, class.iter().map(|(_, area)| area).sum::<f64>()));
    areas.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(value, _)| value)
}
