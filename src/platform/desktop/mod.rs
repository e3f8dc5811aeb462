//! Linux, Windows and macOS.

mod executor;
mod ffmpeg;
pub mod files;
mod http;
#[cfg(feature = "window")]
mod watcher;
#[cfg(feature = "window")]
pub mod window;

pub use executor::{Task, Wait, breathe, cpu_ms, meanwhile, sleep};
pub use ffmpeg::Encoder;
pub use http::post;
#[cfg(feature = "window")]
pub use watcher::Watcher;

/// Whether the user's files stay in places of their own, which can be typed and followed.
pub const HAS_PATHS: bool = true;
pub const HAS_THREADS: bool = true;
/// Whether a device tells of its errors before the call that made them returns.
pub const HAS_PROMPT_ERRORS: bool = true;

/// The adapter's name, and its driver's.
pub fn describe_adapter(info: &wgpu::AdapterInfo) -> [String; 2] {
    [info.name.clone(), format!("{} {}", info.driver, info.driver_info).trim().to_owned()]
}
