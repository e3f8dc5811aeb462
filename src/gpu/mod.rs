//! The device, and the plain data that describes work for it.
//!
//! A [`Buffer`] or [`Kernel`] is only a description, so a world's memory can be added up and its
//! shaders validated without a GPU. [`Memory`] and [`Dispatch`] are their counterparts on a device.

mod adapter;
mod batch_layout;
mod batch_memory;
mod bound;
mod buffer;
mod cache;
mod copies;
mod device;
mod dirt;
mod dispatch;
mod fxc;
mod heap;
mod kernel;
mod memory;
pub mod parameters;
mod query_sets;
mod replication;
mod shader;
mod signal;
mod source;
mod staging;
mod timer;
mod tuning;
mod uniform;
pub mod walk;

pub use adapter::{Adapter, GpuOptions};
pub use batch_layout::{BatchLayout, SETTINGS};
pub use bound::Bound;
pub use buffer::{Array, Buffer, Footprint, Sets};
pub use copies::Copies;
pub use device::{Gpu, MAX_STORAGE_BUFFERS, MIN_STORAGE_BUFFERS};
pub use dispatch::{Dispatch, Watcher};
pub use kernel::{
    Bindings, DispatchSize, Kernel, KernelConfig, Literal, Moment, Program, ShaderVariant,
};
pub use memory::{Memory, Standing, unmapped_buffer};
pub use query_sets::QuerySets;
pub use shader::{RenderKey, Shader};
pub use source::shader_file;
pub use staging::Staging;
pub use timer::{PassTimer, Span};
pub use tuning::Tuning;
pub use uniform::Uniform;
