//! The window. It drives the same simulation and renderer as the headless commands.
//!
//! The [`Viewer`] is the native window and its frame loop. All that a user sees and does is in the
//! [`Shell`](shell::Shell), which needs only a GPU and an `egui::Ui`, and so runs in tests too. It shows
//! each of the [`panels`] a view of what that needs, and carries out the [commands](command) that
//! come back.

mod autosave;
mod command;
mod earlier;
mod frames;
mod groundwork;
mod jobs;
mod lab;
mod minimap;
mod notices;
mod panels;
mod playback;
mod preparation;
mod probe;
mod recorder;
mod saving;
mod screen;
mod session;
mod settings;
mod shell;
mod sizing;
mod sound;
mod viewer;
mod watched;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

pub use autosave::AutosaveOptions;
pub use settings::Settings;
use viewer::Viewer;
pub use watched::Watched;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::error::{Error, Result};

/// A GPU that fails again this soon after it was reopened is given up.
const LEAST_TIME_BETWEEN_FAULTS: Duration = Duration::from_secs(20);

/// Opens the window. Once it is closed, returns a summary of the run and its frame times.
pub fn play(settings: Settings) -> Result<String> {
    let event_loop = screen::event_loop()?;
    let mut app = App { settings, viewer: None, last_fault: None, outcome: Ok(String::new()) };
    EventLoop::run_app(event_loop, &mut app)
        .map_err(|error| Error::gpu(format!("the window failed: {error}")))?;
    app.outcome
}

struct App {
    settings: Settings,
    viewer: Option<Viewer>,
    last_fault: Option<Instant>,
    outcome: Result<String>,
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        event_loop.exit();
    }

    /// Opens the GPU anew after a failure, so that the user can go on from an earlier run.
    fn recover(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        // A run that fails to start says nothing against the GPU, however often that happens.
        let can_go_on = self.viewer.as_ref().is_some_and(Viewer::has_fallback) || {
            let last_fault = self.last_fault.replace(Instant::now());
            let is_repeated = last_fault.is_some_and(|at| at.elapsed() < LEAST_TIME_BETWEEN_FAULTS);
            matches!(error, Error::Gpu(_)) && !is_repeated && self.settings.frames.is_none()
        };
        let Some(viewer) = self.viewer.take_if(|_| can_go_on) else {
            return self.fail(event_loop, error);
        };
        (self.settings.note)(&format!("error: {error}"));
        let (window, handover) = viewer.abandon(self.settings.note);
        // What they hold so far is kept.
        (self.settings.timings, self.settings.trace) = (None, None);
        match Viewer::open(window, &self.settings, Some((handover, &error))) {
            Ok(viewer) => self.viewer = Some(viewer),
            Err(_) => self.fail(event_loop, error),
        }
    }

    fn drive(&mut self, event_loop: &ActiveEventLoop, act: impl FnOnce(&mut Viewer) -> Result<()>) {
        let Some(viewer) = self.viewer.as_mut().filter(|_| !event_loop.exiting()) else { return };
        // winit panics when its window is destroyed under it. The run must still be saved.
        let Ok(outcome) = catch_unwind(AssertUnwindSafe(|| act(viewer))) else {
            return self.fail(event_loop, Error::failed("the window failed"));
        };
        match outcome {
            Ok(()) if viewer.is_done(self.settings.frames) || (self.settings.interrupted)() => {
                event_loop.exit();
            }
            Ok(()) => event_loop.set_control_flow(ControlFlow::WaitUntil(viewer.wake_at)),
            Err(error) => self.recover(event_loop, error),
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.viewer.is_none() {
            let title = viewer::title(self.settings.source.scenario().preset);
            let window = screen::open_window(event_loop, &self.settings, &title);
            match window.and_then(|window| Viewer::open(window, &self.settings, None)) {
                Ok(viewer) => self.viewer = Some(viewer),
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.drive(event_loop, |viewer| viewer.handle(id, &event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.drive(event_loop, Viewer::tick);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display connection is still open.
        match self.viewer.take() {
            Some(viewer) if self.outcome.is_ok() => self.outcome = viewer.close(),
            // The first error is the one to report.
            Some(viewer) => drop(viewer.abandon(self.settings.note)),
            None => {}
        }
    }
}
