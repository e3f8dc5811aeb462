//! The one way in which the GPU adds numbers up: for the census, the families and the measures.
//!
//! A float sum loses a mean that is small beside its terms, and a float spread one that is small
//! beside its mean. So a sum here is one integer that is long enough for any float, and so is a sum
//! of squares. Nothing is rounded until the CPU has both, and no order of threads can matter.
//!
//! Each tile adds up its own items in workgroup memory, and then adds that to a *record*.
//! `engine/record.wgsl` lays a record out, and `engine/reduction.wgsl` fills it.

use super::ScalarKind;
use crate::gpu::{Array, Bindings, Literal};

/// A histogram has this many equal bins.
pub const BINS: usize = 20;
/// The bit of a sum that is worth 1. The smallest float is 149 below it.
const PLACE_OF_ONE: i32 = 152;
/// Where each part of a record starts. The sum comes first.
const EXTREMES: usize = 10;
const SQUARES: usize = EXTREMES + 2;
const HISTOGRAM: usize = SQUARES + 19;

/// How much a record holds. Each has all that the one before has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Parts {
    Sum,
    /// The least and the greatest.
    Extremes,
    /// For floats: the squares and a histogram.
    Distribution,
}

impl Parts {
    /// The length of a record.
    pub fn words(self) -> usize {
        match self {
            Self::Sum => EXTREMES,
            Self::Extremes => SQUARES,
            Self::Distribution => HISTOGRAM + BINS,
        }
    }

    /// For a kernel whose tiles each add to so many records in `output`, which must start at zero.
    pub fn bindings(self, records: usize, output: &Array<u32>) -> Bindings {
        (Bindings::default().with("records", output))
            .constant("TILE_RECORDS", records as u32)
            .constant("RECORD_WORDS", self.words() as u32)
            .constant("PLACE_OF_ONE", PLACE_OF_ONE as u32)
            .constant("EXTREMES", EXTREMES as u32)
            .constant("SQUARES", SQUARES as u32)
            .constant("HISTOGRAM", HISTOGRAM as u32)
            .constant("BINS", BINS as u32)
            .constant("FLOAT", NumberType::Float)
            .constant("UNSIGNED", NumberType::Unsigned)
    }

    /// The records that lie side by side in `words`.
    pub fn records(self, words: &[u32]) -> impl Iterator<Item = Record<'_>> {
        words.chunks_exact(self.words()).map(Record)
    }
}

/// How the 32 bits of a number are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    Float,
    Signed,
    Unsigned,
}

impl NumberType {
    /// A label or an id has no sum.
    pub fn of(kind: &ScalarKind) -> Option<Self> {
        match kind {
            ScalarKind::Float(_) => Some(Self::Float),
            ScalarKind::Integer => Some(Self::Signed),
            ScalarKind::Count => Some(Self::Unsigned),
            ScalarKind::Label(_) | ScalarKind::Id => None,
        }
    }

    /// The inverse of `in_order` in the shader.
    fn number_at(self, order: u32) -> f64 {
        const SIGN: u32 = 1 << 31;
        match self {
            Self::Float => f32::from_bits(if order < SIGN { !order } else { order ^ SIGN }).into(),
            Self::Signed => ((order ^ SIGN) as i32).into(),
            Self::Unsigned => order.into(),
        }
    }
}

impl Literal for NumberType {
    fn wgsl(&self) -> String {
        (*self as u32).wgsl()
    }
}

/// What some numbers came to. It has only the [`Parts`] that were asked for.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a>(&'a [u32]);

impl Record<'_> {
    /// In two's complement, so the last digit has a sign.
    fn sum_digits(self) -> [i128; EXTREMES] {
        let digit = |place: usize| match place == EXTREMES - 1 {
            true => (self.0[place] as i32).into(),
            false => self.0[place].into(),
        };
        std::array::from_fn(digit)
    }

    /// It means nothing if one of the numbers was not finite, which [`Self::extremes`] shows.
    pub fn sum(self) -> f64 {
        to_float(&self.sum_digits()) * 2f64.powi(-PLACE_OF_ONE)
    }

    pub fn mean(self, count: u32) -> Option<f64> {
        (count > 0).then(|| self.sum() / f64::from(count))
    }

    /// The least and the greatest, if there were any numbers. NaN lies beyond either end.
    pub fn extremes(self, number_type: NumberType) -> Option<[f64; 2]> {
        let [inverted_least, greatest] = [self.0[EXTREMES], self.0[EXTREMES + 1]];
        let ends = [!inverted_least, greatest];
        (ends[0] <= ends[1]).then(|| ends.map(|order| number_type.number_at(order)))
    }

    /// With a divisor of `count`.
    pub fn standard_deviation(self, count: u32) -> Option<f64> {
        // The count times the squares, less the square of the sum. Integers lose nothing to that.
        let squared = |place: usize| i128::from(self.0[SQUARES + place]) * i128::from(count);
        let mut digits: [_; HISTOGRAM - SQUARES] = std::array::from_fn(squared);
        let sum = self.sum_digits();
        // Numbers of a like size fill only two or three digits.
        for (place, digit) in sum.iter().enumerate().filter(|(_, digit)| **digit != 0) {
            digits[place..].iter_mut().zip(sum).for_each(|(total, other)| *total -= digit * other);
        }
        (count > 0).then(|| to_float(&digits).sqrt() * 2f64.powi(-PLACE_OF_ONE) / f64::from(count))
    }

    pub fn histogram(self) -> Vec<u32> {
        self.0[HISTOGRAM..].to_vec()
    }
}

/// The number with these digits in base 2^32, lowest first. Each may have any sign and size.
fn to_float(digits: &[i128]) -> f64 {
    let (mut carry, mut value, mut unit) = (0, 0.0, 1.0);
    for digit in digits {
        // From -2^31 to 2^31, so that the digits of a negative number do not cancel as floats.
        let kept = (digit + carry) as i32;
        carry = (digit + carry - i128::from(kept)) >> 32;
        value += f64::from(kept) * unit;
        unit *= 2f64.powi(32);
    }
    value + carry as f64 * unit
}
