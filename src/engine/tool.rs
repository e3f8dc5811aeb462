//! Changes that a user makes by hand, between two steps. They keep the books like any other:
//! whoever is dropped in is a birth, and whoever is erased a death.

use std::sync::LazyLock;

use encase::ShaderType;
use glam::Vec2;

use super::{Compaction, Population, Scalar};
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Buffer, DispatchSize, Kernel, Moment, Uniform};

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    /// How to use it, in a sentence.
    pub hint: &'static str,
    pub gesture: Gesture,
    /// One touch. They read the uniform `brush`.
    pub kernels: Vec<Kernel>,
    /// Rewrites `brush` before a touch is recorded, so that the touch depends on neither the camera
    /// nor an earlier one. For a drag it runs at the press, and leaves the choice and an offset.
    pub aim: Option<Kernel>,
    /// Whether it paints the goals or the walls of [paths](super::paths).
    pub changes_paths: bool,
    /// The field of the cells to which it gives a value, whose bits are the brush's choice.
    pub field: Option<Scalar>,
}

impl Tool {
    pub fn new(name: &str, hint: &'static str, gesture: Gesture, kernels: Vec<Kernel>) -> Self {
        Self {
            name: name.to_owned(),
            hint,
            gesture,
            kernels,
            aim: None,
            changes_paths: false,
            field: None,
        }
    }

    pub fn aimed_by(self, aim: Kernel) -> Self {
        Self { aim: Some(aim), ..self }
    }

    /// The brush's choice for a touch that has this `value`, if the tool takes one.
    pub fn choice_for(&self, value: Option<&str>) -> Result<Option<u32>> {
        let key = self.key();
        let (field, text) = match (&self.field, value) {
            (Some(field), Some(text)) => (field, text.trim()),
            (None, None) => return Ok(None),
            (None, Some(_)) => return Err(Error::input(format!("{key} takes no `value`"))),
            (Some(field), None) => {
                return Err(Error::input(format!("{key} needs a `value`: {}", field.range())));
            }
        };
        // TOML allows underscores between digits, and a label may hold some too.
        let bits = field.parse(text).or_else(|| field.parse(&text.replace('_', "")));
        let refusal = || Error::input(format!("value = {text} is not {}", field.range()));
        bits.map(|bits| Some(bits as u32)).ok_or_else(refusal)
    }

    /// The most agents that one touch drops in.
    pub fn newcomers(&self) -> u32 {
        let dropped = |kernel: &Kernel| match (kernel.moment, &kernel.size) {
            (Some(Moment::Arrived), DispatchSize::Items(count)) => *count,
            _ => 0,
        };
        self.kernels.iter().map(dropped).sum()
    }

    /// Its name in scenario files, so a released tool keeps its name.
    pub fn key(&self) -> String {
        self.name.to_lowercase().replace(' ', "_")
    }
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
    /// The species, the paint, or what is being dragged.
    pub choice: u32,
    /// Differs from touch to touch, for random numbers within one step.
    pub seed: u32,
}

impl Brush {
    pub fn uniform(&self) -> Uniform<Self> {
        static BRUSH: LazyLock<Uniform<Brush>> =
            LazyLock::new(|| Uniform::common("brush", &Brush::default()));
        BRUSH.holding(self)
    }

    pub fn bindings() -> Bindings {
        Bindings::default().with("brush", &Self::default().uniform()).import("engine/brush")
    }
}

/// `path` seals the fates, with the constant `ERASED` for the cause.
fn removing(
    compaction: &Compaction,
    path: &'static str,
    bindings: Bindings,
    cause: u32,
) -> Vec<Kernel> {
    let agents = &compaction.population;
    let bindings =
        agents.books().and(compaction.bindings()).and(bindings).constant("ERASED", cause);
    let sealing = vec![bindings.kernel(path, agents.each_live())];
    [sealing, compaction.list(), compaction.close(), compaction.after_removal.clone()].concat()
}

/// Removes all who are under the brush, as deaths of `cause`.
pub fn erase(compaction: &Compaction, cause: u32) -> Vec<Kernel> {
    let agents = &compaction.population;
    let bindings = Brush::bindings()
        .and(agents.positions("positions"))
        .constant("IS_LANDSCAPE", agents.scalar("z").is_some());
    removing(compaction, "engine/tool_erase", bindings, cause)
}

/// A word for each slot, which is 1 for those that [`remove`] takes.
pub fn removal_flags(agents: &Population) -> &Buffer {
    &agents.scratch.cells_or_claims
}

/// Removes those who are marked, as deaths of `cause`.
pub fn remove(compaction: &Compaction, cause: u32) -> Vec<Kernel> {
    let flags = Bindings::default().with("removed", removal_flags(&compaction.population));
    removing(compaction, "engine/remove", flags, cause)
}
