//! A decoded map, in the width that its file has.

use glam::{I64Vec3, UVec3};

use super::Picture;

pub enum Raster {
    Picture(Picture),
    Numbers(Numbers),
}

impl Raster {
    pub fn size(&self) -> UVec3 {
        match self {
            Self::Picture(picture) => picture.size.extend(1),
            Self::Numbers(numbers) => numbers.size,
        }
    }
}

/// In rows along x, then layers.
pub fn places(size: UVec3) -> impl Iterator<Item = UVec3> {
    let rows = (0..size.z).flat_map(move |z| (0..size.y).map(move |y| (y, z)));
    rows.flat_map(move |(y, z)| (0..size.x).map(move |x| UVec3::new(x, y, z)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
}

/// How one number is stored.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub kind: Kind,
    /// 1, 2 or 4 with the highest bits of a byte first, or else 8, 16, 32 or 64.
    pub bits: u32,
    pub is_big_endian: bool,
}

impl Encoding {
    pub fn native(kind: Kind, bits: u32) -> Self {
        Self { kind, bits, is_big_endian: cfg!(target_endian = "big") }
    }

    pub fn is_known(self) -> bool {
        let least = match self.kind {
            Kind::Unsigned => 1,
            Kind::Signed => 8,
            Kind::Float => 16,
        };
        self.bits.is_power_of_two() && (least..=64).contains(&self.bits)
    }

    /// The bits that begin at this bit.
    pub fn raw(self, data: &[u8], bit: u64) -> u64 {
        let first = (bit / 8) as usize;
        if self.bits < 8 {
            return u64::from(data[first] << (bit % 8) >> (8 - self.bits));
        }
        let bytes = data[first..][..self.bits as usize / 8].iter();
        let append = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
        if self.is_big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) }
    }

    fn number(self, raw: u64) -> f64 {
        match (self.kind, self.bits) {
            (Kind::Unsigned, _) => raw as f64,
            (Kind::Signed, bits) => ((raw << (64 - bits)) as i64 >> (64 - bits)) as f64,
            (Kind::Float, 16) => half::f16::from_bits(raw as u16).into(),
            (Kind::Float, 32) => f32::from_bits(raw as u32).into(),
            (Kind::Float, _) => f64::from_bits(raw),
        }
    }
}

/// How a picture viewer shows a grid of numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// It is an array, or has a place on the Earth.
    Data,
    BlackIsZero,
    WhiteIsZero,
}

/// A grid of plain numbers. Its reader has made sure that `data` holds them all.
pub struct Numbers {
    pub size: UVec3,
    pub encoding: Encoding,
    pub data: Vec<u8>,
    /// The bit at which the first one begins, and the bits from one to the next along each axis.
    pub first: i64,
    pub strides: I64Vec3,
    /// The number that stands for no data.
    pub no_data: Option<f64>,
    /// Where this is zero there is no data.
    pub mask: Option<Box<Self>>,
    pub look: Look,
}

impl Numbers {
    /// In rows that each begin with a new byte.
    pub fn in_rows(size: UVec3, encoding: Encoding, data: Vec<u8>) -> Self {
        let row = (u64::from(size.x) * u64::from(encoding.bits)).next_multiple_of(8) as i64;
        let strides = I64Vec3::new(encoding.bits.into(), row, row * i64::from(size.y));
        Self {
            size,
            encoding,
            data,
            first: 0,
            strides,
            no_data: None,
            mask: None,
            look: Look::Data,
        }
    }

    pub fn flip(&mut self, axis: usize) {
        self.first += self.strides[axis] * i64::from(self.size[axis] - 1);
        self.strides[axis] *= -1;
        self.mask.iter_mut().for_each(|mask| mask.flip(axis));
    }

    /// The largest number, where they may be shades of grey.
    pub fn white(&self) -> Option<f64> {
        let Encoding { kind, bits, .. } = self.encoding;
        (kind == Kind::Unsigned && bits <= 16).then(|| f64::from((1 << bits) - 1))
    }

    /// From 0 for black to 1 for white.
    pub fn brightness(&self, number: f64) -> f64 {
        let share = number / self.white().unwrap_or(1.0);
        if self.look == Look::WhiteIsZero { 1.0 - share } else { share }
    }

    pub fn get(&self, place: UVec3) -> Option<f64> {
        let bit = self.first + self.strides.dot(place.as_i64vec3());
        let number = self.encoding.number(self.encoding.raw(&self.data, bit as u64));
        let is_masked = self.mask.as_ref().is_some_and(|mask| mask.get(place) == Some(0.0));
        let is_missing = self.no_data.is_some_and(|no_data| self.is_mark(number, no_data));
        (!(number.is_nan() || is_masked || is_missing)).then_some(number)
    }

    /// The mark is stored as text, and that for the lowest float often with too few digits.
    fn is_mark(&self, number: f64, mark: f64) -> bool {
        let is_single = self.encoding.kind == Kind::Float && self.encoding.bits == 32;
        number == mark
            || (is_single && number as f32 == mark as f32)
            || (mark.abs() > 1e30 && (number / mark - 1.0).abs() < 1e-5)
    }
}
