//! A 64-bit hash of all simulated state: the step, and every population's counts and columns.

use std::sync::LazyLock;

use encase::ShaderType;

use super::hash::mix_bits;
use super::{Field, Population};
use crate::gpu::{Array, Kernel, Uniform};

/// The result, which must be zero when the kernels start.
pub static OUTPUT: LazyLock<Array<u64>> = LazyLock::new(|| Array::zeroed("state hash", 1));

#[derive(Debug, ShaderType)]
struct HashedColumn {
    field: Field,
    salt: u32,
}

pub fn kernels(populations: &[Population]) -> Vec<Kernel> {
    let columns = populations.iter().flat_map(|p| (0..p.columns.len()).map(move |c| (p, c)));
    let kernel = |((agents, column), index): ((&Population, usize), u32)| {
        let hashed = HashedColumn { field: agents.field_at(column, 0), salt: mix_bits(index) };
        (agents.books().with("state_hash", &OUTPUT))
            .with("column", &Uniform::constant("hashed column", &hashed))
            .with("words", agents.words(column))
            .kernel("engine/state_hash", agents.each_tile())
    };
    columns.zip(1..).map(kernel).collect()
}
