//! The window. It drives the same simulation and renderer as the headless commands.
//!
//! The [`Viewer`] is the native window and its frame loop. All that a user sees and does is in the
//! [`Shell`](shell::Shell), which needs only a GPU and an `egui::Ui`, and so runs in tests too. It shows
//! each of the [`panels`] a view of what that needs, and carries out the [commands](command) that
//! come back.

mod autosave;
mod branches;
mod command;
mod comparison;
mod creature_file;
mod draft;
mod earlier;
mod editor;
mod explore;
mod export;
mod files;
mod frames;
mod lab;
mod library;
mod minimap;
mod notices;
mod panels;
mod pictures;
mod playback;
mod preferences;
mod presentation;
mod recorder;
mod saving;
mod screen;
mod session;
mod settings;
mod shelf;
mod shell;
mod sizing;
mod sound;
mod splash;
mod store;
mod viewer;
mod watched;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

pub use autosave::AutosaveOptions;
use screen::Screen;
pub use settings::Settings;
use splash::Splash;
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
    let mut app =
        App { settings, splash: None, viewer: None, last_fault: None, outcome: Ok(String::new()) };
    EventLoop::run_app(event_loop, &mut app)
        .map_err(|error| Error::gpu(format!("the window failed: {error}")))?;
    app.outcome
}

struct App {
    settings: Settings,
    /// It gives way to the first viewer.
    splash: Option<Splash>,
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
        let screen = Screen::open(window, &self.settings);
        match screen
            .and_then(|screen| Viewer::open(screen, &self.settings, Some((handover, &error))))
        {
            Ok(viewer) => self.viewer = Some(viewer),
            Err(_) => self.fail(event_loop, error),
        }
    }

    /// Opens the viewer once its shaders are ready.
    fn advance_splash(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(splash) = &mut self.splash else { return Ok(()) };
        if (self.settings.interrupted)() {
            event_loop.exit();
        }
        event_loop.set_control_flow(ControlFlow::wait_duration(splash::POLL_INTERVAL));
        let is_ready =
            !event_loop.exiting() && splash.is_ready_for(self.settings.source.scenario())?;
        if let Some(mut splash) = self.splash.take_if(|_| is_ready) {
            let events = std::mem::take(&mut splash.events);
            let viewer = self.viewer.insert(Viewer::open(splash.finish(), &self.settings, None)?);
            events.iter().try_for_each(|(id, event)| viewer.handle(*id, event))?;
        }
        Ok(())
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
        if self.viewer.is_none() && self.splash.is_none() {
            let title = viewer::title(&self.settings.source.scenario().preset);
            let window = screen::open_window(event_loop, &self.settings, &title);
            match window.and_then(|window| Screen::open(window, &self.settings)) {
                Ok(screen) => {
                    self.splash = Some(Splash::new(screen, self.settings.source.scenario()))
                }
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        match (&mut self.splash, &event) {
            (None, _) => self.drive(event_loop, |viewer| viewer.handle(id, &event)),
            (Some(_), WindowEvent::CloseRequested | WindowEvent::Destroyed) => event_loop.exit(),
            (Some(splash), WindowEvent::RedrawRequested) => {
                let drawn = splash.draw(self.settings.source.scenario());
                drawn.unwrap_or_else(|error| self.fail(event_loop, error));
            }
            (Some(splash), _) => splash.events.push((id, event)),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.advance_splash(event_loop).unwrap_or_else(|error| self.fail(event_loop, error));
        self.drive(event_loop, Viewer::tick);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display connection is still open.
        drop(self.splash.take().map(Splash::finish));
        match self.viewer.take() {
            Some(viewer) if self.outcome.is_ok() => self.outcome = viewer.close(),
            // The first error is the one to report.
            Some(viewer) => drop(viewer.abandon(self.settings.note)),
            None => {}
        }
    }
}
