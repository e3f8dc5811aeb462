//! The step number and the random key that follows from it. Both live on the GPU, because many
//! steps go into one submit. For the same reason the word that halts a world is here.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::Population;
use super::hash::threefry;
use crate::gpu::{Array, Bindings, DispatchSize, Kernel};

pub const STEPS_PER_SECOND: f64 = 60.0;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[cfg_attr(test, derive(serde::Serialize))]
#[repr(C)]
pub struct Clock {
    /// The step under way, or the last one finished.
    pub step: u64,
    pub seed: u64,
    /// What this step's random numbers are keyed with.
    pub key: u64,
    /// The seed at step 0, which maps and `noise` follow.
    pub world_seed: u64,
    /// 0 while the world runs, or else a [`Halt`]. Every kernel of a step obeys it.
    pub halt: u32,
    /// The agents, or the links, that a halted world is about to hold.
    pub wanted: u32,
}

/// Where a world has stopped by itself, with later steps already submitted. The twins of the
/// constants in `common/state.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "they read as the shaders' constants do")]
pub enum Halt {
    /// The clock's step is finished, and the next has not begun.
    BeforeStep = 1,
    /// The clock's step has got as far as listing the dead and the litters.
    BeforeListing = 2,
    /// It has got as far as making the new links.
    BeforeLinking = 3,
}

impl Clock {
    /// For a world that was founded with `seed`.
    pub fn at(seed: u64, step: u64) -> Self {
        Self { step, seed, key: threefry(seed, step), world_seed: seed, halt: 0, wanted: 0 }
    }

    pub fn halt(&self) -> Option<Halt> {
        let all = [Halt::BeforeStep, Halt::BeforeListing, Halt::BeforeLinking];
        all.into_iter().find(|halt| *halt as u32 == self.halt)
    }
}

pub static CLOCK: LazyLock<Array<Clock>> = LazyLock::new(|| Array::zeroed("clock", 1));

pub fn bindings() -> Bindings {
    Bindings::default().with("clock", &CLOCK)
}

/// Begins a step, or halts the world. One with a [`super::Spawner`] has that do it, which saves a
/// dispatch.
pub fn tick(agents: &Population) -> Kernel {
    agents.books().kernel("engine/tick", DispatchSize::ONE_GROUP)
}
