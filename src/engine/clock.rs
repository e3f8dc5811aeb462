//! The step number and the random key that follows from it. Both live on the GPU, because many
//! steps go into one submit.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::hash::threefry;
use crate::gpu::{Array, Bindings, DispatchSize, Kernel};

pub const STEPS_PER_SECOND: f64 = 60.0;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[cfg_attr(test, derive(serde::Serialize))]
#[repr(C)]
pub struct Clock {
    /// The step under way, or the last one finished.
    pub step: u64,
    pub seed: u64,
    /// What this step's random numbers are keyed with.
    pub key: u64,
}

impl Clock {
    pub fn at(seed: u64, step: u64) -> Self {
        Self { step, seed, key: threefry(seed, step) }
    }
}

pub static CLOCK: LazyLock<Array<Clock>> = LazyLock::new(|| Array::zeroed("clock", 1));

pub fn bindings() -> Bindings {
    Bindings::default().with("clock", &CLOCK)
}

/// Begins a step. A world with a [`super::Spawner`] has that do it, which saves a dispatch.
pub fn tick() -> Kernel {
    bindings().kernel("engine/tick", DispatchSize::ONE_GROUP)
}
