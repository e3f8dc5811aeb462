//! The step number and the random key that follows from it. Both live on the GPU, because many
//! steps go into one submit.

use bytemuck::{Pod, Zeroable};

use super::random::threefry;
use crate::gpu::{Buffer, Extent, Kernel, Scope};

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

pub fn buffer() -> Buffer {
    Buffer::zeroed("clock", size_of::<Clock>() as u64)
}

pub fn scope() -> Scope {
    Scope::default().with("clock", buffer())
}

/// Begins a step. A world with [`super::Arrivals`] has them do it, which saves a dispatch.
pub fn tick() -> Kernel {
    scope().kernel("engine/tick", Extent::Groups(1))
}
