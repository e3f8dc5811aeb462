//! How large the window is. A point is a pixel times the monitor's scale factor.

use glam::{UVec2, Vec2};
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::monitor::MonitorHandle;

const DEFAULT_POINTS: Vec2 = Vec2::new(1280.0, 720.0);
/// Nothing in the interface overlaps down to this size.
pub const MIN_POINTS: Vec2 = Vec2::new(760.0, 460.0);
/// A narrower window opens with its side panel closed.
pub const SIDE_PANEL_FROM_POINTS: f64 = 880.0;
/// Leaves room for the title bar and the desktop's own panels.
const MONITOR_SHARE: Vec2 = Vec2::new(0.94, 0.86);

/// The size to open at, and the least that the window can be dragged to.
pub fn opening_sizes(pixels: Option<UVec2>, monitor: Option<MonitorHandle>) -> (Size, Size) {
    let logical = |points: Vec2| LogicalSize::new(points.x.floor(), points.y.floor()).into();
    let scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor() as f32);
    if let Some(pixels) = pixels {
        let least = MIN_POINTS.min(pixels.as_vec2() / scale).max(Vec2::ONE);
        return (PhysicalSize::new(pixels.x, pixels.y).into(), logical(least));
    }
    let room = monitor.map(|monitor| UVec2::from(<[u32; 2]>::from(monitor.size())));
    // A monitor whose size is not known gives zero.
    let room = room.filter(|room| room.min_element() > 0).map(|room| room.as_vec2() / scale);
    let points = room.map_or(DEFAULT_POINTS, |room| DEFAULT_POINTS.min(room * MONITOR_SHARE));
    (logical(points), logical(MIN_POINTS.min(points)))
}

/// Shrinks the interface in a window that `--size` or the desktop holds under the minimum. It
/// stops at one pixel to a point, below which text cannot be read.
pub fn interface_zoom(pixels: UVec2, scale: f32) -> f32 {
    let fitting = (pixels.as_vec2() / scale / MIN_POINTS).min_element();
    fitting.max(1.0 / scale).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interface_shrinks_only_under_the_minimum_and_stays_readable() {
        for (pixels, scale, zoom) in [
            ([2560, 1440], 2.0, 1.0),
            ([1520, 920], 2.0, 1.0),
            ([1140, 920], 2.0, 0.75),
            ([320, 200], 2.0, 0.5),
            ([0, 0], 1.0, 1.0),
        ] {
            assert_eq!(interface_zoom(pixels.into(), scale), zoom, "{pixels:?}");
        }
    }
}
