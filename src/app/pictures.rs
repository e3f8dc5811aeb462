//! The small pictures of presets, files and creatures.

use glam::{UVec2, Vec2};
use include_dir::{Dir, include_dir};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;

use crate::error::Result;
use crate::render::Image;

/// `scripts/draw-presets` draws them.
static PRESETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/app/presets");

/// That of a picture in the browser of worlds.
pub const CARD_PIXELS: UVec2 = UVec2::new(384, 216);
/// No picture that teem has kept is larger.
const LONGEST_SIDE: u32 = 1024;

/// A JPEG file.
pub fn of_preset(name: &str) -> Option<&'static [u8]> {
    Some(PRESETS.get_file(format!("{}.jpg", name.replace('/', ".")))?.contents())
}

/// A PNG file as [`encode`] writes it, or a JPEG file.
pub fn decode(bytes: &[u8]) -> Option<egui::ColorImage> {
    if let Ok(mut png) = png::Decoder::new(std::io::Cursor::new(bytes)).read_info() {
        let (width, height) = png.info().size();
        let size = [width as usize, height as usize];
        let mut rgba =
            (width.max(height) <= LONGEST_SIDE).then(|| vec![0; 4 * size[0] * size[1]])?;
        let is_whole = png.next_frame(&mut rgba).ok()?.buffer_size() == rgba.len();
        return is_whole.then(|| egui::ColorImage::from_rgba_unmultiplied(size, &rgba));
    }
    let mut jpeg = JpegDecoder::new(ZCursor::new(bytes));
    let (rgb, (width, height)) = (jpeg.decode().ok()?, jpeg.dimensions()?);
    (rgb.len() == 3 * width * height).then(|| egui::ColorImage::from_rgb([width, height], &rgb))
}

/// The middle of `image` in the shape of `size`, shrunk to that, as a PNG file.
pub fn encode(image: &Image, size: UVec2) -> Result<Vec<u8>> {
    let whole = UVec2::new(image.width, image.height);
    let scale = (whole.as_vec2() / size.as_vec2()).min_element();
    let corner = (whole.as_vec2() - scale * size.as_vec2()).max(Vec2::ZERO) / 2.0;
    let mean = |pixel: UVec2| {
        let low = (corner + scale * pixel.as_vec2()).as_uvec2().min(whole - 1);
        let high = (corner + scale * (pixel + 1).as_vec2()).as_uvec2().clamp(low + 1, whole);
        let places = (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| y * whole.x + x));
        // Squares are near enough to light, in which small bright things keep their strength.
        [0, 1, 2, 3].map(|channel| {
            let light = |at: u32| f32::from(image.rgba[4 * at as usize + channel]).powi(2);
            let sum: f32 = places.clone().map(light).sum();
            (sum / (high - low).element_product() as f32).sqrt().round() as u8
        })
    };
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let small = Image { width: size.x, height: size.y, rgba: pixels.flat_map(mean).collect() };
    small.to_png()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Scenario;

    #[test]
    fn every_picture_is_of_a_preset_and_all_are_small() {
        let pictures: Vec<_> = Scenario::preset_names().filter_map(of_preset).collect();
        assert_eq!(pictures.len(), PRESETS.files().count());
        assert!(pictures.iter().map(|jpeg| jpeg.len()).sum::<usize>() < 900_000);
        assert_eq!(decode(pictures[0]).unwrap().width(), 384);
    }

    #[test]
    fn a_picture_shrinks_to_its_middle() {
        let rgba = [[0; 4], [200; 4], [200; 4], [0; 4]].concat().repeat(2);
        let png = encode(&Image { width: 4, height: 2, rgba }, UVec2::ONE).unwrap();
        let expected = egui::Color32::from_rgba_unmultiplied(200, 200, 200, 200);
        assert_eq!(decode(&png).unwrap().pixels(), [expected]);
        assert!(decode(&png[..png.len() / 2]).is_none());
    }
}
