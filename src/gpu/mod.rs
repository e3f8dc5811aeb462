//! The device, and the plain data that describes work for it.
//!
//! A [`Buffer`] or [`Kernel`] is only a description, so a world's memory can be added up and its
//! shaders validated without a GPU. [`Memory`] and [`Dispatch`] are their counterparts on a device.

mod adapter;
mod buffer;
mod device;
mod dirt;
mod dispatch;
mod heap;
mod kernel;
mod memory;
mod shader;
mod timer;
mod tuning;
mod uniform;

pub use adapter::{Adapter, GpuOptions};
pub use buffer::{Buffer, Footprint};
pub use device::Gpu;
pub use dispatch::{Bound, Dispatch};
pub use kernel::{Extent, Kernel, Launch, Scope};
pub use memory::{Memory, Staging};
pub use shader::Shader;
pub use timer::{PassTimer, QuerySets};
pub use tuning::Tuning;
