//! A flat lattice as a PNG picture, which loads again as a map.

use std::io::{self, Write};

use glam::UVec2;
use png::{BitDepth, ColorType};

use super::picture::SHADE_KEYWORDS;
use crate::engine::paths::NO_PATH;
use crate::engine::{Scalar, ScalarKind};
use crate::units::exact;

/// A colour that differs from those of the choices before it. The first is white, as a floor is.
fn colour_of(choice: usize) -> [u8; 3] {
    if choice == 0 {
        return [255; 3];
    }
    // Hues a golden angle apart.
    let hue = 2.4 * choice as f32;
    [0.0, 2.1, 4.2].map(|shift: f32| (128.0 + 100.0 * (hue + shift).cos()) as u8)
}

/// `values` are in rows from the top. A float is rounded to one of 65,536 shades.
pub fn write_png(
    field: &Scalar,
    size: UVec2,
    values: &[f64],
    out: &mut dyn Write,
) -> io::Result<()> {
    let extremes = |(least, most): (f64, f64), value: &f64| (value.min(least), value.max(most));
    let (least, most) = values.iter().fold((f64::MAX, f64::MIN), extremes);
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    let indices = || values.iter().map(|value| *value as u8).collect();
    let [black, white] = match &field.kind {
        kind if kind.is_bool() => {
            let shades = values.iter().map(|value| if *value == 0.0 { 255 } else { 0 });
            return finish(encoder, shades.collect());
        }
        ScalarKind::Float(range) if *range.end() < f32::MAX => {
            [*range.start(), *range.end()].map(f64::from)
        }
        // The walls of a `@distance` would leave all its paths black.
        ScalarKind::Float(_) if most == NO_PATH && least < most => {
            let paths = values.iter().filter(|value| **value < NO_PATH);
            [least, paths.fold((least, least), extremes).1 + 1.0]
        }
        ScalarKind::Float(_) => [least, most],
        // With a palette, a program finds the numbers and a person sees them.
        kind if least >= 0.0 && most < 256.0 => {
            let entry = |index: usize| match kind {
                ScalarKind::Label(_) => colour_of(index),
                _ => [(index as f64 * 255.0 / most.max(1.0)) as u8; 3],
            };
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette(Vec::from_iter((0..=most as usize).flat_map(entry)));
            return finish(encoder, indices());
        }
        _ if least >= 0.0 && most <= 65535.0 => [0.0, 65535.0],
        _ if most - least <= 65535.0 => [least, least + 65535.0],
        _ => {
            return Err(io::Error::other(format!(
                "{} runs from {least} to {most}, and a PNG has 65,536 shades; write it as .npy",
                field.name
            )));
        }
    };
    for (keyword, value) in SHADE_KEYWORDS.into_iter().zip([black, white]) {
        encoder.add_text_chunk(keyword.to_owned(), exact(value))?;
    }
    encoder.set_depth(BitDepth::Sixteen);
    let shade = |value: &f64| ((value - black) / (white - black) * 65535.0).round() as u16;
    finish(encoder, values.iter().flat_map(|value| shade(value).to_be_bytes()).collect())
}

fn finish(encoder: png::Encoder<'_, &mut dyn Write>, samples: Vec<u8>) -> io::Result<()> {
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    Ok(writer.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walls_leave_the_paths_their_shades() {
        let (field, mut file) =
            (Scalar::new("way", ScalarKind::Float(f32::MIN..=f32::MAX)), Vec::new());
        write_png(&field, UVec2::new(3, 1), &[0.0, 3.0, NO_PATH], &mut file).unwrap();
        let mut reader = png::Decoder::new(io::Cursor::new(file)).read_info().unwrap();
        let mut shades = [0; 6];
        reader.next_frame(&mut shades).unwrap();
        assert_eq!([shades[0], shades[2], shades[4]], [0, 191, 255]);
    }
}
