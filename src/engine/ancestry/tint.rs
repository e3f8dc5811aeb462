//! The colours that a family can have: a hue of the Oklab wheel, in one of three shades.

use std::f32::consts::TAU;

use glam::{Mat3, Vec3};

/// The lightness and the greatest chroma of each.
const SHADES: [(f32, f32); 3] = [(0.74, 0.19), (0.89, 0.13), (0.58, 0.2)];
const HUES: u16 = 32;

// Björn Ottosson's matrices, from Oklab to cone responses and from those to linear sRGB.
const CONES_FROM_LAB: Mat3 = Mat3::from_cols(
    Vec3::ONE,
    Vec3::new(0.396_337_8, -0.105_561_35, -0.089_484_18),
    Vec3::new(0.215_803_76, -0.063_854_17, -1.291_485_5),
);
const LIGHT_FROM_CONES: Mat3 = Mat3::from_cols(
    Vec3::new(4.076_741_7, -1.268_438, -0.004_196_086),
    Vec3::new(-3.307_711_6, 2.609_757_4, -0.703_418_6),
    Vec3::new(0.230_969_94, -0.341_319_38, 1.707_614_7),
);

fn light_of(lab: Vec3) -> Vec3 {
    let root = CONES_FROM_LAB * lab;
    LIGHT_FROM_CONES * (root * root * root)
}

/// The hue in 65,536ths of a turn. Its lowest two bits choose the shade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tint(pub u16);

impl Tint {
    pub fn all() -> impl Iterator<Item = Self> {
        let hues = (0..HUES).map(|hue| hue * (u16::MAX / HUES + 1));
        hues.flat_map(|hue| (0..SHADES.len() as u16).map(move |shade| Self(hue + shade)))
    }

    /// In Oklab, as vivid as a screen can show it.
    pub fn lab(self) -> Vec3 {
        let (lightness, chroma) = SHADES[usize::from(self.0 % 4) % SHADES.len()];
        let (sine, cosine) = (TAU * f32::from(self.0) / 65_536.0).sin_cos();
        let lab = |chroma: f32| Vec3::new(lightness, chroma * cosine, chroma * sine);
        let shows =
            |lab: &Vec3| light_of(*lab).min_element() >= 0.0 && light_of(*lab).max_element() <= 1.0;
        (0..12u8).map(|less| lab(chroma - 0.01 * f32::from(less))).find(shows).unwrap_or(lab(0.0))
    }

    pub fn linear_light(self) -> [f32; 3] {
        light_of(self.lab()).to_array()
    }

    /// The short way round the wheel, from 0 to a half.
    pub fn turns_from(self, other: Self) -> f32 {
        f32::from((self.0.wrapping_sub(other.0) as i16).unsigned_abs()) / 65_536.0
    }
}
