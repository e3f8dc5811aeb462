//! Changes that a user makes by hand, between two steps. They keep the books like any other:
//! whoever is dropped in is a birth, and whoever is erased a death.

use std::sync::LazyLock;

use encase::ShaderType;
use glam::Vec2;

use super::Compaction;
use crate::gpu::{Bindings, Kernel, Uniform};

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: &'static str,
    /// How to use it, in a sentence.
    pub hint: &'static str,
    pub gesture: Gesture,
    /// One touch. They read the uniform `brush`.
    pub kernels: Vec<Kernel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Acts all over the brush, for as long as the button is held.
    Spray,
    /// As a spray, with a species to choose.
    Sow,
    /// As a spray, with one of these to choose.
    Paint(&'static [&'static str]),
    /// Acts once per press, with the brush's radius.
    Stamp,
    /// Takes hold of something at the press, and has no radius.
    Drag,
}

/// One touch of a tool on a flat world, or on a landscape's x and z.
#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub struct Brush {
    pub position: Vec2,
    pub radius: f32,
    /// The species, or the paint.
    pub species: u32,
    /// 1 if the button has just been pressed.
    pub begins: u32,
    /// Differs from touch to touch, for random numbers within one step.
    pub serial: u32,
}

impl Brush {
    pub fn uniform(&self) -> Uniform<Self> {
        static BRUSH: LazyLock<Uniform<Brush>> =
            LazyLock::new(|| Uniform::new("brush", &Brush::default()));
        BRUSH.holding(self)
    }

    pub fn bindings() -> Bindings {
        Bindings::default().with("brush", &Self::default().uniform()).import("engine/brush")
    }
}

/// Removes all who are under the brush, as deaths of `cause`.
pub fn erase(compaction: &Compaction, cause: u32) -> Vec<Kernel> {
    let agents = &compaction.population;
    let mark = (agents.books().and(compaction.bindings()).and(Brush::bindings()))
        .and(agents.positions("positions"))
        .constant("IS_LANDSCAPE", agents.scalar("z").is_some())
        .constant("ERASED", cause)
        .kernel("engine/tool_erase", agents.each_live());
    [vec![mark], compaction.list(), vec![compaction.close()]].concat()
}
