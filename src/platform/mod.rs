//! All that differs between a desktop and a web page. Each has a folder here, with the same names.
//!
//! | Name | On a desktop | In a page |
//! |---|---|---|
//! | [`files`] | The file system | Pickers, downloads and the browser's storage |
//! | [`Task`], [`sleep`] | A thread | A turn of the page's only one |
//! | [`Encoder`] | ffmpeg | GIF |
//! | [`post`] | ureq | `fetch` |
//! | `window` | A window, its file chooser and a watcher of files | A canvas |

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod web;
#[cfg(not(target_family = "wasm"))]
pub use desktop::*;
#[cfg(target_family = "wasm")]
pub use web::*;

#[cfg(feature = "window")]
mod program;
#[cfg_attr(not(any(feature = "assistant", target_family = "wasm")), allow(dead_code))]
mod request;
pub mod threads;

#[cfg(feature = "window")]
pub use program::{Event, MIN_POINTS, Program};
pub use request::{Post, Response};

/// Besides maps, in the order in which a page takes one of several files for the one to open.
pub const OPENED_ENDINGS: [&str; 4] = ["toml", "teem", "wgsl", "csv"];
/// That of every video.
const FRAMES_PER_SECOND: u64 = 60;
/// A GIF counts time in hundredths of a second, so it shows one frame in so many, for 5 of those.
const GIF_STRIDE: u64 = 3;
