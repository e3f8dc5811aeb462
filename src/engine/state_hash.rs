//! A 64-bit hash of all simulated state: the step, and every population's roster and columns.

use serde_json::json;

use super::Population;
use super::random::mix_bits;
use crate::gpu::{Buffer, Kernel};

/// The result, which must be zero when the kernels start.
pub fn output() -> Buffer {
    Buffer::zeroed("state hash", 8)
}

pub fn kernels(populations: &[Population]) -> Vec<Kernel> {
    let columns = populations.iter().flat_map(|p| p.columns.iter().map(move |column| (p, column)));
    let kernel = |((agents, column), index): ((&Population, &super::Column), u32)| {
        let shape = json!({ "stride": column.stride, "salt": mix_bits(index) });
        (agents.books().with("state_hash", output()))
            .with(
                "column",
                Buffer::uniform(&format!("hashed column {index}"), "HashedColumn", &shape),
            )
            .with("words", agents.state_buffer(column).declaring(""))
            .kernel("engine/state_hash", agents.each_tile())
    };
    columns.zip(1..).map(kernel).collect()
}
