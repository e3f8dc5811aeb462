//! The window, and the loop that hands its events to the program.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowId};

use super::Wait;
use crate::error::{Error, Result};
use crate::platform::{Event, MIN_POINTS, Program};

/// Whether the program can end while its window is still there.
pub const CAN_QUIT: bool = true;
const DEFAULT_POINTS: Vec2 = Vec2::new(1280.0, 720.0);
/// Leaves room for the title bar and the desktop's own panels.
const MONITOR_SHARE: Vec2 = Vec2::new(0.94, 0.86);

/// On Linux they are loaded at run time, and winit does not say which one it missed.
const LIBRARIES: &str = if cfg!(target_os = "linux") {
    "\nIf a library is missing, on Debian or Ubuntu: apt install libx11-6 libx11-xcb1 libxcursor1 \
     libxi6 libxkbcommon0 libxkbcommon-x11-0 libwayland-client0"
} else {
    ""
};

fn event_loop() -> Result<EventLoop<()>> {
    #[cfg(all(unix, not(target_os = "macos")))]
    check_display()?;
    EventLoop::new().map_err(cannot_open)
}

fn cannot_open(cause: impl std::fmt::Display) -> Error {
    Error::gpu(format!("cannot open a window: {cause}{LIBRARIES}"))
}

/// winit reports most missing libraries, but panics without those for the keyboard.
#[cfg(all(unix, not(target_os = "macos")))]
fn check_display() -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !is_wayland && !is_set("DISPLAY") {
        Err(Error::gpu(
            "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. `teem run` needs none.",
        ))
    } else if xkbcommon_dl::xkbcommon_option().is_none() {
        Err(cannot_open("libxkbcommon cannot be loaded"))
    } else if !is_wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        Err(cannot_open("libxkbcommon-x11 cannot be loaded"))
    } else {
        Ok(())
    }
}

/// The size to open at, and the least that the window can be dragged to.
fn opening_sizes(pixels: Option<UVec2>, monitor: Option<MonitorHandle>) -> (Size, Size) {
    let logical = |points: Vec2| LogicalSize::new(points.x.floor(), points.y.floor()).into();
    let scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor() as f32);
    if let Some(pixels) = pixels {
        let least = MIN_POINTS.min(pixels.as_vec2() / scale).max(Vec2::ONE);
        return (PhysicalSize::new(pixels.x, pixels.y).into(), logical(least));
    }
    let room = monitor.map(|monitor| UVec2::from(<[u32; 2]>::from(monitor.size())));
    // A monitor whose size is not known gives zero.
    let room = room.filter(|room| room.min_element() > 0).map(|room| room.as_vec2() / scale);
    let points = room.map_or(DEFAULT_POINTS, |room| DEFAULT_POINTS.min(room * MONITOR_SHARE));
    (logical(points), logical(MIN_POINTS.min(points)))
}

fn open(
    event_loop: &ActiveEventLoop,
    pixels: Option<UVec2>,
    fills_screen: bool,
) -> Result<Arc<Window>> {
    // Wayland names no primary monitor.
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let (size, least) = opening_sizes(pixels, monitor);
    let attributes = Window::default_attributes()
        .with_title("teem")
        .with_inner_size(size)
        .with_min_inner_size(least)
        .with_theme(Some(winit::window::Theme::Dark))
        .with_fullscreen(fills_screen.then_some(Fullscreen::Borderless(None)));
    // Without a name, GNOME calls the application "Unknown".
    #[cfg(target_os = "linux")]
    let attributes =
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "teem", "teem");
    let window = event_loop.create_window(attributes);
    window.map(Arc::new).map_err(cannot_open)
}

struct Driver<'a, P> {
    program: &'a mut P,
    pixels: Option<UVec2>,
    fills_screen: bool,
    /// Once the program has been opened, its window if it has one.
    window: Option<Option<WindowId>>,
    has_panicked: bool,
}

impl<P> Driver<'_, P> {
    fn call(&mut self, event_loop: &ActiveEventLoop, call: impl AsyncFnOnce(&mut P)) {
        // winit panics when its window is destroyed under it. The run must still be saved.
        let call = AssertUnwindSafe(|| call(self.program).wait());
        if !event_loop.exiting() && catch_unwind(call).is_err() {
            self.has_panicked = true;
            event_loop.exit();
        }
    }
}

impl<P: Program> ApplicationHandler for Driver<'_, P> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let window = open(event_loop, self.pixels, self.fills_screen);
            self.window = Some(window.as_ref().ok().map(|window| window.id()));
            self.call(event_loop, async |program| program.open(window).await);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        if self.window == Some(Some(id)) {
            self.call(event_loop, async |program| program.handle(Event::Window(event)).await);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_some() {
            self.call(event_loop, async |program| match program.tick().await {
                Some(wake_at) => event_loop.set_control_flow(ControlFlow::WaitUntil(wake_at)),
                None => event_loop.exit(),
            });
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.program.close().wait();
    }
}

/// Runs `program` until it ends, in a window of this size or of one that suits the monitor.
pub async fn run(
    program: &mut impl Program,
    pixels: Option<UVec2>,
    fills_screen: bool,
) -> Result<()> {
    let mut driver = Driver { program, pixels, fills_screen, window: None, has_panicked: false };
    let ran = event_loop()?.run_app(&mut driver);
    ran.map_err(|error| Error::gpu(format!("the window failed: {error}")))?;
    if driver.has_panicked { Err(Error::failed("the window failed")) } else { Ok(()) }
}

pub fn create_surface(
    instance: &wgpu::Instance,
    window: &Arc<Window>,
) -> Result<wgpu::Surface<'static>> {
    let surface = instance.create_surface(window.clone());
    #[cfg(all(unix, not(target_os = "macos")))]
    let surface = surface.or_else(|error| xcb_surface(instance, window).ok_or(error));
    surface.map_err(|error| {
        Error::gpu(format!(
            "cannot draw to the window ({error}). Install your graphics card's driver; on Debian \
             or Ubuntu, `apt install libvulkan1 mesa-vulkan-drivers`."
        ))
    })
}

/// winit offers an X11 window as Xlib's, and some drivers, such as SwiftShader, take only XCB's.
#[cfg(all(unix, not(target_os = "macos")))]
fn xcb_surface(instance: &wgpu::Instance, window: &Window) -> Option<wgpu::Surface<'static>> {
    use std::ptr::NonNull;

    use wgpu::rwh::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
    use wgpu::rwh::{XcbDisplayHandle, XcbWindowHandle};

    let handles = (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw());
    let (RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) = handles else {
        return None;
    };
    let id = u32::try_from(window.window).ok()?.try_into().ok()?;
    let library = x11_dl::xlib_xcb::Xlib_xcb::open().ok()?;
    // SAFETY: the connection is the display's own, and `Screen` drops its surface before its window.
    unsafe {
        let connection =
            NonNull::new((library.XGetXCBConnection)(display.display?.as_ptr().cast()));
        let target = wgpu::SurfaceTargetUnsafe::RawHandle {
            raw_display_handle: Some(XcbDisplayHandle::new(connection, display.screen).into()),
            raw_window_handle: XcbWindowHandle::new(id).into(),
        };
        instance.create_surface_unsafe(target).ok()
    }
}

pub fn set_title(window: &Window, title: &str) {
    window.set_title(title);
}

/// egui reaches a desktop's clipboard by itself.
pub fn take_copied(_: &mut egui::PlatformOutput) {}

/// Only a page has a place for these words.
pub fn narrate(_: impl FnOnce() -> String) {}

/// What a link's fragment follows.
pub fn address() -> Option<String> {
    std::env::var("TEEM_SITE").ok().filter(|site| !site.is_empty())
}

/// Asks for a place to save a file of this name, or else for a file with one of these endings.
///
/// The dialog is made on the caller's thread, which on macOS must be the main one. Only the wait for
/// its answer is for a task.
pub fn choose_file(
    name: Option<&str>,
    endings: &[&str],
) -> impl AsyncFnOnce() -> Option<PathBuf> + Send + use<> {
    const KINDS: &str = "Worlds, scenarios, snapshots, creatures and maps";
    let dialog = rfd::AsyncFileDialog::new();
    let answer: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match name {
        Some(name) => Box::pin(dialog.set_file_name(name).save_file()),
        None => Box::pin(dialog.add_filter(KINDS, endings).pick_file()),
    };
    async || answer.await.map(|file| file.path().to_owned())
}
