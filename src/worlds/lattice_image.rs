//! A PNG file that is stretched over a lattice.

use std::path::PathBuf;

use glam::{UVec2, UVec3, Vec2, Vec4};

use crate::error::Result;
use crate::gpu::{Array, Memory};
use crate::inputs::Inputs;
use crate::maps::{MAX_FILE_BYTES, Picture};
use crate::render::Image;

/// A cell's value for a pixel's red, green, blue and alpha, each from 0 to 1 as the file has them.
/// A value over 1 is an obstacle, which fills any cell that it lies in.
pub type Meaning = fn(Vec4) -> f32;

#[derive(Clone, Debug)]
pub struct LatticeImage {
    /// The parameter that names the file.
    pub key: &'static str,
    pub path: PathBuf,
    pub cells: UVec2,
    /// Columns of one float each.
    pub columns: Vec<(Array<u32>, Meaning)>,
}

impl LatticeImage {
    pub fn fill(&self, memory: &Memory, inputs: &Inputs) -> Result<()> {
        let image = inputs.bytes(&self.path, MAX_FILE_BYTES).and_then(|bytes| read(&bytes));
        let image = image.map_err(|error| error.at(self.path.display()).at(self.key))?;
        self.columns.iter().try_for_each(|(column, meaning)| {
            let values = resampled(&image, self.cells, *meaning);
            memory.write(column, bytemuck::cast_slice(&values))
        })
    }
}

fn read(bytes: &[u8]) -> Result<Image> {
    let picture = Picture::read(bytes, &|[width, height, _]| {
        Image::check_size(width as i64, height as i64)?;
        Ok(UVec3::new(width as u32, height as u32, 1))
    })?;
    let [width, height] = picture.size.to_array();
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| UVec2::new(x, y)));
    Ok(Image { width, height, rgba: pixels.flat_map(|pixel| picture.rgba(pixel)).collect() })
}

/// Each cell is a mean of the pixels under it. Where it is smaller than a pixel, it is a blend of
/// the four nearest, so that a small picture gives no steps.
fn resampled(image: &Image, cells: UVec2, meaning: Meaning) -> Vec<f32> {
    let size = UVec2::new(image.width, image.height);
    let pixels_per_cell = size.as_vec2() / cells.as_vec2();
    let radius = (pixels_per_cell / 2.0).max(Vec2::ONE);
    let value_of = |cell: u32| {
        let middle =
            (UVec2::new(cell % cells.x, cell / cells.x).as_vec2() + 0.5) * pixels_per_cell - 0.5;
        let first = (middle - radius).ceil().as_uvec2();
        let last = (middle + radius).as_uvec2().min(size - 1);
        let (mut sum, mut obstacle) = (Vec2::ZERO, None);
        for pixel in
            (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| UVec2::new(x, y)))
        {
            let bytes = &image.rgba[4 * (pixel.y * size.x + pixel.x) as usize..];
            let colour = Vec4::from_array(std::array::from_fn(|i| f32::from(bytes[i]) / 255.0));
            let weight = (1.0 - (pixel.as_vec2() - middle).abs() / radius).element_product();
            let value = meaning(colour);
            sum += weight.max(0.0) * Vec2::new(value, 1.0);
            let is_within = (pixel.as_vec2() - middle).abs().cmple(pixels_per_cell / 2.0).all();
            obstacle = obstacle.or((value > 1.0 && is_within).then_some(value));
        }
        obstacle.unwrap_or(sum.x / sum.y)
    };
    (0..cells.element_product()).map(value_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thin_obstacle_survives_and_all_else_is_averaged() {
        let pixel = |x: u8| [if x == 13 { 255 } else { 51 * (x % 2) }, 0, 0, 255];
        let image = Image { width: 30, height: 1, rgba: (0..30).flat_map(pixel).collect() };
        let cells = resampled(&image, UVec2::new(3, 1), |colour| 2.0 * colour.x);
        crate::testing::assert_close(&cells, &[0.2, 2.0, 0.2], 1e-4);
    }
}
