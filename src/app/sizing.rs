//! How large the interface is. A point is a pixel times the monitor's scale factor.

use glam::{UVec2, Vec2};

use crate::platform::MIN_POINTS;

/// The least that the layout for phones needs, which is taller.
const MIN_UPRIGHT_POINTS: Vec2 = Vec2::new(360.0, 560.0);
/// A narrower window opens with its side panel closed.
pub const SIDE_PANEL_FROM_POINTS: f64 = 880.0;

/// Shrinks the interface in a window that `--size` or the desktop holds under the minimum. It
/// stops at one pixel to a point, below which text cannot be read.
pub fn interface_zoom(pixels: UVec2, scale: f32) -> f32 {
    let fitting = |least: Vec2| (pixels.as_vec2() / scale / least).min_element();
    fitting(MIN_POINTS).max(fitting(MIN_UPRIGHT_POINTS)).max(1.0 / scale).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interface_shrinks_only_under_the_minimum_and_stays_readable() {
        for (pixels, scale, zoom) in [
            ([2560, 1440], 2.0, 1.0),
            ([1520, 920], 2.0, 1.0),
            ([1140, 690], 2.0, 0.75),
            ([1170, 2000], 3.0, 1.0),
            ([320, 200], 2.0, 0.5),
            ([0, 0], 1.0, 1.0),
        ] {
            assert_eq!(interface_zoom(pixels.into(), scale), zoom, "{pixels:?}");
        }
    }
}
