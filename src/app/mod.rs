//! The window. It drives the same simulation and renderer as the headless commands.
//!
//! The [`Viewer`] is the frame loop, on a desktop or in a page. All that a user sees and does is in the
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
mod share;
mod shelf;
mod shell;
mod sizing;
mod sound;
mod splash;
mod store;
mod viewer;
mod watched;

use std::sync::Arc;
use std::time::Duration;

pub use autosave::AutosaveOptions;
use screen::Screen;
pub use settings::Settings;
use splash::Splash;
use viewer::Viewer;
pub use watched::Watched;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::error::{Error, Result};
use crate::platform::{Event, Program, window};

/// A GPU that fails again this soon after it was reopened is given up.
const LEAST_TIME_BETWEEN_FAULTS: Duration = Duration::from_secs(20);

/// Opens the window. Once it is closed, returns a summary of the run and its frame times.
pub async fn play(settings: Settings) -> Result<String> {
    let (pixels, fills_screen) = (settings.size, settings.fullscreen);
    let (splash, viewer, last_fault, is_ending) = Default::default();
    let mut app =
        App { settings, splash, viewer, last_fault, is_ending, outcome: Ok(String::new()) };
    window::run(&mut app, pixels, fills_screen).await.and(app.outcome)
}

struct App {
    settings: Settings,
    /// It gives way to the first viewer.
    splash: Option<Splash>,
    viewer: Option<Box<Viewer>>,
    last_fault: Option<Instant>,
    is_ending: bool,
    outcome: Result<String>,
}

impl App {
    fn fail(&mut self, error: Error) {
        (self.outcome, self.is_ending) = (Err(error), true);
    }

    /// Opens the GPU anew after a failure, so that the user can go on from an earlier run.
    async fn recover(&mut self, error: Error) {
        // A run that fails to start says nothing against the GPU, however often that happens.
        let can_go_on = self.viewer.as_deref().is_some_and(Viewer::has_fallback) || {
            let last_fault = self.last_fault.replace(Instant::now());
            let is_repeated = last_fault.is_some_and(|at| at.elapsed() < LEAST_TIME_BETWEEN_FAULTS);
            matches!(error, Error::Gpu(_)) && !is_repeated && self.settings.frames.is_none()
        };
        let Some(viewer) = self.viewer.take_if(|_| can_go_on) else { return self.fail(error) };
        (self.settings.note)(&format!("error: {error}"));
        let (window, handover) = viewer.abandon(self.settings.note).await;
        // What they hold so far is kept.
        (self.settings.timings, self.settings.trace) = (None, None);
        let reopened = async {
            let screen = Screen::open(window, &self.settings).await?;
            Viewer::open(screen, &self.settings, Some((handover, &error))).await
        };
        match Box::pin(reopened).await {
            Ok(viewer) => self.viewer = Some(viewer),
            Err(_) => self.fail(error),
        }
    }

    /// Opens the viewer once its shaders are ready.
    async fn advance_splash(&mut self) -> Result<()> {
        let Some(splash) = &mut self.splash else { return Ok(()) };
        let is_ready = splash.is_ready_for(self.settings.source.scenario())?;
        if let Some(mut splash) = self.splash.take_if(|_| is_ready) {
            let events = std::mem::take(&mut splash.events);
            let viewer = Box::pin(Viewer::open(splash.finish(), &self.settings, None)).await?;
            let viewer = self.viewer.insert(viewer);
            events.into_iter().for_each(|event| viewer.handle(event));
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        let is_closed = self.viewer.as_ref().is_some_and(|it| it.is_done(self.settings.frames));
        self.is_ending || is_closed || (self.settings.interrupted)()
    }

    async fn drive(&mut self, act: impl AsyncFnOnce(&mut Viewer) -> Result<()>) {
        if !self.is_done()
            && let Some(viewer) = &mut self.viewer
            && let Err(error) = Box::pin(act(viewer)).await
        {
            Box::pin(self.recover(error)).await;
        }
    }
}

impl Program for App {
    async fn open(&mut self, window: Result<Arc<Window>>) {
        let scenario = self.settings.source.scenario();
        window.iter().for_each(|it| window::set_title(it, &viewer::title(&scenario.preset)));
        match async { Screen::open(window?, &self.settings).await }.await {
            Ok(screen) => self.splash = Some(Splash::new(screen, scenario)),
            Err(error) => self.fail(error),
        }
    }

    async fn handle(&mut self, event: Event) {
        use WindowEvent::{CloseRequested, Destroyed, RedrawRequested};
        match (&mut self.splash, event) {
            (_, Event::Window(CloseRequested | Destroyed)) => self.is_ending = true,
            (Some(splash), Event::Window(RedrawRequested)) => {
                let drawn = splash.draw(self.settings.source.scenario());
                drawn.unwrap_or_else(|error| self.fail(error));
            }
            (Some(splash), event) => splash.events.push(event),
            (None, Event::Window(RedrawRequested)) => self.drive(Viewer::frame).await,
            (None, event) => self.viewer.as_mut().map_or((), |viewer| viewer.handle(event)),
        }
    }

    async fn tick(&mut self) -> Option<Instant> {
        if !self.is_done() {
            self.advance_splash().await.unwrap_or_else(|error| self.fail(error));
        }
        self.drive(Viewer::tick).await;
        let wake_at = self.viewer.as_ref().map(|viewer| viewer.wake_at);
        (!self.is_done()).then(|| wake_at.unwrap_or(Instant::now() + splash::POLL_INTERVAL))
    }

    async fn close(&mut self) {
        drop(self.splash.take().map(Splash::finish));
        match self.viewer.take() {
            Some(viewer) if self.outcome.is_ok() => self.outcome = Box::pin(viewer.close()).await,
            // The first error is the one to report.
            Some(viewer) => drop(Box::pin(viewer.abandon(self.settings.note)).await),
            None => {}
        }
    }
}
