//! Turns a value of the old rules into one of the new.

use crate::engine::{Scalar, ScalarKind};

/// The bits of the nearest value that `new` allows. A choice that is gone has none.
pub fn converted(old: &Scalar, element: &[u32], new: &Scalar, wraps: bool) -> Option<u64> {
    let (bits, number) = (old.get(element), old.number(element));
    match (&old.kind, &new.kind) {
        (_, ScalarKind::Id) => Some(bits),
        (ScalarKind::Label(old), ScalarKind::Label(new)) => {
            new_place(bits as usize, old, new).map(|place| place as u64)
        }
        (_, ScalarKind::Label(names)) => Some((number.round() as u64).min(names.len() as u64 - 1)),
        (_, ScalarKind::Float(range)) => {
            let (number, low, high) = (number as f32, *range.start(), *range.end());
            let is_around = wraps && !range.contains(&number);
            let number =
                if is_around { low + (number - low).rem_euclid(high - low) } else { number };
            Some(number.max(low).min(high).to_bits().into())
        }
        (_, ScalarKind::Count | ScalarKind::Integer) => {
            let (low, high) = new.whole_range().into_inner();
            new.bits_of_whole((number.round() as i64).max(low).min(high))
        }
    }
}

/// A choice or a cause goes by its name. One whose place a new name has taken was renamed.
pub fn new_place(place: usize, old: &[String], new: &[String]) -> Option<usize> {
    let name = old.get(place)?;
    let renamed = || new.get(place).filter(|heir| !old.contains(heir)).map(|_| place);
    new.iter().position(|known| known == name).or_else(renamed)
}
