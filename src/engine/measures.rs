//! Figures that a world works out about itself at each census.

use std::sync::LazyLock;

use crate::gpu::{Array, Kernel};

pub const MAX_MEASURES: usize = 32;

/// A word for each column.
pub static OUTPUT: LazyLock<Array<u32>> =
    LazyLock::new(|| Array::zeroed("measures", MAX_MEASURES as u32));

#[derive(Clone, Debug, Default)]
pub struct Measures {
    /// Each name, and whether its word is a count and not a float.
    pub columns: Vec<(&'static str, bool)>,
    /// They fill [`OUTPUT`].
    pub kernels: Vec<Kernel>,
}

/// A finite float by way of its shortest text, so that 0.3 does not become 0.30000001192092896.
pub fn as_written(float: f32) -> Option<f64> {
    float.to_string().parse().ok().filter(|number: &f64| number.is_finite())
}

impl Measures {
    /// One that is not a finite number, such as the mean of nobody, is `None`.
    pub fn read(&self, words: &[u32]) -> Vec<(&'static str, Option<f64>)> {
        let value = |(&(name, is_count), &word): (&(&'static str, bool), &u32)| {
            (name, if is_count { Some(word.into()) } else { as_written(f32::from_bits(word)) })
        };
        self.columns.iter().zip(words).map(value).collect()
    }
}
