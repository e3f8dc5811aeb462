//! The window. It drives the same simulation and renderer as the headless commands.

mod hud;
mod navigation;
mod playback;
mod screen;
mod viewer;

use glam::UVec2;
use viewer::Viewer;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::error::{Error, Result};
use crate::gpu::GpuOptions;
use crate::simulation::Source;

pub struct Settings {
    pub source: Source,
    pub gpu: GpuOptions,
    pub size: UVec2,
    pub fullscreen: bool,
    pub vsync: bool,
    /// Quit after this many frames.
    pub frames: Option<u64>,
    /// Tells the terminal something.
    pub note: fn(&str),
}

/// Opens the window, and returns when it is closed.
pub fn play(settings: Settings) -> Result<()> {
    let event_loop = screen::event_loop()?;
    let mut app = App { settings, viewer: None, outcome: Ok(()) };
    EventLoop::run_app(event_loop, &mut app)
        .map_err(|error| Error::gpu(format!("the window failed: {error}")))?;
    app.outcome
}

struct App {
    settings: Settings,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.viewer.is_none() {
            match Viewer::open(event_loop, &self.settings) {
                Ok(viewer) => self.viewer = Some(viewer),
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn new_events(&mut self, _: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(viewer)) = (cause, &mut self.viewer) {
            viewer.wake();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = self.viewer.as_mut().filter(|_| !event_loop.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested => match viewer.frame() {
                Ok(()) if viewer.is_done(self.settings.frames) => event_loop.exit(),
                Ok(()) => {}
                Err(error) => self.fail(event_loop, error),
            },
            event => viewer.handle(&event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let wake_at = self.viewer.as_ref().and_then(|viewer| viewer.wake_at);
        event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display connection is still open.
        self.viewer = None;
    }
}
