//! Artificial-life worlds of millions of agents, simulated and drawn on the GPU.
//!
//! Open a [`Gpu`], choose a [`Scenario`], and step a [`Simulation`]:
//!
//! ```
//! use teem::{Gpu, GpuOptions, Scenario, Simulation};
//!
//! let gpu = Gpu::new(&GpuOptions::default())?;
//! let mut scenario = Scenario::preset("primordial")?;
//! scenario.set("seed", 7)?;
//!
//! let mut simulation = Simulation::new(&gpu, &scenario)?;
//! simulation.step(60)?;
//! for species in simulation.census()?.species {
//!     println!("species {}: {} alive", species.name, species.population);
//! }
//! # Ok::<(), teem::Error>(())
//! ```

#![warn(missing_docs)]
// clippy.toml lists what a browser lacks. Only `platform` and the commands may use it.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]
#![cfg_attr(target_family = "wasm", warn(clippy::disallowed_types))]
// Futures nest some 25 deep between a frame and a readback.
#![recursion_limit = "256"]
// Much of the core serves only the front ends. The build that has them all finds what is dead.
#![cfg_attr(not(all(feature = "cli", feature = "window")), allow(dead_code, unused_imports))]

// Each module uses only those above it.
mod typos;

mod error;

mod cancel;
mod table;
mod units;

#[allow(clippy::disallowed_methods)]
mod platform;
use platform::files;

mod inputs;

mod gpu;

mod engine;

mod delimited;
mod export;
mod maps;

mod render;

mod worlds;

mod scenario;

mod simulation;

mod measure;

mod lab;

#[cfg(not(target_family = "wasm"))]
mod blocking;

mod disk;
mod job;

#[cfg(feature = "window")]
mod app;

#[cfg(all(feature = "window", target_family = "wasm"))]
mod page;

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods)]
mod cli;

#[cfg(feature = "python")]
#[allow(clippy::disallowed_methods)]
mod python;

#[cfg(test)]
mod testing;

/// For teem's own binary, and no part of the library's promise.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
pub use engine::census::{Gene, Species};
pub use error::{Error, Result};
pub use gpu::{Adapter, Gpu, GpuOptions};
pub use maps::Map;
pub use render::Image;
pub use scenario::Scenario;
pub use simulation::{Agents, Census, Ensemble, Simulation, Snapshot};
pub use table::{Table, Values};

// Losing either would break users' threads, and no signature would show it.
const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(
        Gpu,
        GpuOptions,
        Scenario,
        Simulation,
        Ensemble,
        Snapshot,
        Census,
        Agents,
        Image,
        Map,
        Table,
        Error,
    )>();
};
