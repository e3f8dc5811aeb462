//! The worlds, and the registry that names them.
//!
//! A world is a [world file](file), or a parameter struct in Rust that implements [`Rules`]. Given
//! its parameters and a [`Scale`], either returns a [`Blueprint`] of all that the GPU will hold and do.

mod blueprint;
pub mod file;
mod gallery;
pub mod interaction;
mod island;
pub mod lattice_image;
pub mod link_list;
mod model;
mod parameters;
mod patch;
mod primordial;
pub mod probe;
mod scale;
#[cfg(test)]
mod tests;
mod warnings;

pub use blueprint::{Blueprint, Stage, stage_names};
pub use interaction::Interaction;
pub use lattice_image::LatticeImage;
use model::Rules;
pub use model::{BuiltIn, Model, Published};
use parameters::require_order;
pub use scale::{Room, Scale};
use warnings::Warning;

/// Every built-in world. The first is the default.
pub static WORLDS: &[BuiltIn] = &[
    BuiltIn::of::<primordial::Parameters>(),
    gallery::CRAIGLES,
    BuiltIn::of::<island::Parameters>(),
    gallery::CIRCLES,
    gallery::VICSEK,
    gallery::EPIDEMIC,
    gallery::SLIME,
    gallery::PARTICLE_LIFE,
    gallery::WOLF_SHEEP,
    gallery::BRAINS,
    gallery::BODIES,
    gallery::FIREFLIES,
    gallery::PROTOCELLS,
    gallery::EVACUATION,
    gallery::LIFE,
    gallery::PRISONERS,
    gallery::GRAY_SCOTT,
    gallery::SCHELLING,
    gallery::SUGARSCAPE,
    gallery::CONTAGION,
    gallery::HUBS,
    gallery::VOTERS,
    gallery::WEALTH,
];

/// What teem shows when it is given nothing.
pub const SHOWCASE: &str = "primordial/continents";

/// The presets that a check of every world takes. Unless it is to take all, they are some that
/// between them have every kind of kernel, since compiling the rest doubles the time.
pub fn checked_presets(takes_all: bool) -> Vec<&'static str> {
    let kinds = "primordial craigles island circles wolf-sheep brains bodies evacuation life \
                 sugarscape voters";
    let worlds = WORLDS.iter().map(|world| world.name);
    let worlds = worlds.filter(|name| takes_all || kinds.split(' ').any(|kind| kind == *name));
    worlds.chain(["primordial/continents", "island/wild"]).collect()
}

impl Model {
    /// Its entry in the registry, if it is built in.
    pub fn entry(&self) -> Option<&'static BuiltIn> {
        WORLDS.iter().find(|world| world.name == self.name() && self.users_file().is_none())
    }
}
