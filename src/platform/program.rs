//! What a platform's event loop drives.

use std::path::PathBuf;
use std::sync::Arc;

use web_time::Instant;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::error::Result;

/// Nothing in the interface overlaps down to this size.
pub const MIN_POINTS: glam::Vec2 = glam::Vec2::new(760.0, 460.0);

#[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "winit has them all there"))]
pub enum Event {
    Window(WindowEvent),
    /// A file that was dropped, or a link that was followed.
    Open(PathBuf),
    Paste(String),
    /// Whether a page is out of sight. It may be closed without another word.
    Away(bool),
}

/// Each call ends before the next begins.
pub trait Program {
    /// Comes first, and once.
    async fn open(&mut self, window: Result<Arc<Window>>);

    async fn handle(&mut self, event: Event);

    /// Follows each run of events. Returns when it is next due, or `None` if the program is to end.
    async fn tick(&mut self) -> Option<Instant>;

    /// Comes last, while the display is still there.
    async fn close(&mut self);
}
