//! A web page. What needs the document is in `web/host.js`.

mod executor;
pub mod files;
mod gif;
pub mod host;
mod http;
#[cfg(feature = "window")]
pub mod window;

use std::path::Path;

pub use executor::{Task, breathe, cpu_ms, meanwhile, sleep};
pub use http::post;
use web_time::Instant;

pub use self::gif::Encoder;

pub const HAS_PATHS: bool = false;
pub const HAS_THREADS: bool = false;
pub const HAS_PROMPT_ERRORS: bool = false;

/// wgpu passes on only the adapter's description, which most browsers leave empty.
pub fn describe_adapter(_: &wgpu::AdapterInfo) -> [String; 2] {
    [host::adapter_name(), host::browser_name()]
}

/// A page has only copies of files, so it has no watcher.
pub enum Watcher {}

impl Watcher {
    pub fn new<'a>(_: impl Iterator<Item = &'a Path>, _: bool) -> Result<Self, String> {
        Err("a page has only a copy of it".to_owned())
    }

    pub fn last_change(&self) -> Option<Instant> {
        match *self {}
    }
}
