//! The window's frame loop: input, steps, the interface, the world, and when to sleep.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use winit::window::{Fullscreen, Window};

use super::earlier::EarlierRuns;
use super::screen::Screen;
use super::settings::Settings;
use super::shell::Shell;
use super::sizing;
use crate::error::{Error, Result};
use crate::platform::{Event, window};
use crate::render::Passes;

/// How often work on the GPU is looked after between frames.
const BUSY_INTERVAL: Duration = Duration::from_millis(2);
/// How often a world runs on while its window gets no frames.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(40);
/// How often a paused window looks at its file, its jobs and signals. That draws nothing.
const IDLE_INTERVAL: Duration = Duration::from_millis(100);

pub struct Viewer {
    /// When [`Self::tick`] has work, if no event comes first.
    pub wake_at: Instant,
    /// When the interface wants its next frame.
    repaint_at: Option<Instant>,
    shell: Shell,
    input: egui_winit::State,
    title: String,
    /// The zoom that the window's size last called for. The user may have chosen another since.
    fitting_zoom: f32,
    screen: Screen,
}

impl Viewer {
    /// After a failure it opens paused, with what the last viewer handed over.
    pub async fn open(
        screen: Screen,
        settings: &Settings,
        failure: Option<(EarlierRuns, &Error)>,
    ) -> Result<Box<Self>> {
        (settings.note)(&format!("adapter: {}", screen.gpu.adapter()));
        let autosave = settings.autosave.clone();
        let fallback = failure.as_ref().and_then(|(handover, _)| handover.fallback_source());
        let source = fallback.as_ref().unwrap_or(&settings.source);
        // Frames that are counted or timed must all be of the world itself.
        let is_measured =
            settings.frames.is_some() || settings.timings.is_some() || settings.trace.is_some();
        let (gpu, format) = (&screen.gpu, screen.format());
        let mut shell = match is_measured || failure.is_some() {
            true => Shell::new(gpu, format, source, autosave).await?,
            false => Shell::answering_at_once(gpu, format, source, autosave).await?,
        };
        (settings.note)(&format!("seed: {}", shell.scenario().seed.unwrap_or_default()));
        let points = screen.window.inner_size().to_logical::<f64>(screen.window.scale_factor());
        shell.adopt_settings(settings, points.width >= sizing::SIDE_PANEL_FROM_POINTS)?;
        match failure {
            Some((handover, fault)) => shell.take_over(handover, fault),
            None => shell.greet(settings),
        }

        let (context, root) = (egui::Context::default(), egui::ViewportId::ROOT);
        super::panels::style::install(&context);
        let scale = Some(screen.window.scale_factor() as f32);
        let longest = Some(screen.gpu.device.limits().max_texture_dimension_2d as usize);
        let mut input = egui_winit::State::new(context, root, &screen.window, scale, None, longest);
        input.egui_input_mut().focused = screen.window.has_focus();
        screen.window.request_redraw();
        Ok(Box::new(Self {
            wake_at: Instant::now(),
            repaint_at: None,
            shell,
            input,
            title: String::new(),
            fitting_zoom: 0.0,
            screen,
        }))
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Window(event) => {
                if !self.input.on_window_event(&self.screen.window, &event).repaint {
                    return;
                }
            }
            Event::Open(path) => self.shell.open(path, false),
            Event::Paste(text) => {
                let pasted = egui::Event::Paste(text.replace("\r\n", "\n"));
                self.input.egui_input_mut().events.push(pasted);
            }
            Event::Away(is_away) => {
                self.shell.set_away(is_away);
                self.wake_at = Instant::now();
            }
        }
        self.screen.window.request_redraw();
    }

    pub fn is_done(&self, frame_limit: Option<u64>) -> bool {
        self.shell.is_done(frame_limit)
    }

    /// Keeps the world going between frames, and asks for one when there is something new.
    pub async fn tick(&mut self) -> Result<()> {
        let now = Instant::now();
        if now >= self.wake_at {
            let has_news = self.shell.advance().await?;
            let is_due = self.repaint_at.take_if(|at| *at <= now).is_some();
            if has_news || is_due || self.shell.is_animating() {
                self.screen.window.request_redraw();
            }
            window::narrate(|| self.shell.narration());
            self.sleep();
        }
        Ok(())
    }

    fn sleep(&mut self) {
        let interval = if self.shell.is_busy() {
            BUSY_INTERVAL
        } else if self.shell.is_paused() {
            IDLE_INTERVAL
        } else {
            HIDDEN_INTERVAL
        };
        let wake_at = Instant::now() + interval;
        self.wake_at = self.repaint_at.map_or(wake_at, |at| at.min(wake_at));
    }

    pub async fn frame(&mut self) -> Result<()> {
        let started = Instant::now();
        self.shell.advance().await?;
        let acquiring = Instant::now();
        // A page shows its texture at the next wait, so none comes between here and the submit.
        self.shell.make_room_for_frame().await?;
        let Some(frame) = self.screen.acquire()? else {
            self.repaint_at = Some(Instant::now() + HIDDEN_INTERVAL);
            self.sleep();
            return Ok(());
        };
        let mut waited = acquiring.elapsed();

        let (context, window) = (self.input.egui_ctx().clone(), self.screen.window.clone());
        let pixels = glam::uvec2(frame.texture.width(), frame.texture.height());
        let zoom = sizing::interface_zoom(pixels, window.scale_factor() as f32);
        if std::mem::replace(&mut self.fitting_zoom, zoom) != zoom {
            context.set_zoom_factor(zoom * self.shell.zoom().clamp(0.2, 5.0));
        }
        let input = self.input.take_egui_input(&window);
        let mut output = context.run_ui(input, |ui| self.shell.interface(ui));
        *self.shell.zoom() = (100.0 * context.zoom_factor() / zoom).round() / 100.0;
        window::take_copied(&mut output.platform_output);
        self.input.handle_platform_output(&window, std::mem::take(&mut output.platform_output));
        let delay = output.viewport_output.get(&egui::ViewportId::ROOT).map(|v| v.repaint_delay);
        self.repaint_at = delay.and_then(|delay| Instant::now().checked_add(delay));

        let mut meter = self.shell.meter()?;
        let mut passes = Passes::new(&self.screen.gpu, meter.timer.as_ref());
        self.shell.draw(&mut passes, &frame.texture)?;
        self.screen.paint(&mut passes, &frame.texture, &context, output);
        meter.submit(&self.screen.gpu, passes.encoder, passes.names);
        let presenting = Instant::now();
        self.screen.present(frame);
        waited += presenting.elapsed();
        self.shell.end_frame(meter, started, waited).await?;

        self.update_window();
        if self.shell.is_animating() {
            window.request_redraw();
        }
        self.sleep();
        self.screen.gpu.check()
    }

    fn update_window(&mut self) {
        let window = &self.screen.window;
        if self.shell.take_fullscreen_toggle() {
            let is_windowed = window.fullscreen().is_none();
            window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
        }
        let title = title(&self.shell.scenario().preset);
        if title != self.title {
            window::set_title(window, &title);
            self.title = title;
        }
        window::narrate(|| self.shell.narration());
    }

    /// Finishes the files in hand, and returns the summary.
    pub async fn close(mut self: Box<Self>) -> Result<String> {
        self.shell.close().await
    }

    /// Whether the run is a new one that is not yet known to work.
    pub fn has_fallback(&self) -> bool {
        self.shell.has_fallback()
    }

    /// After a failure, saves what still can be saved. Returns what the next viewer needs.
    pub async fn abandon(mut self: Box<Self>, note: fn(&str)) -> (Arc<Window>, EarlierRuns) {
        // The GPU's own failure is reported by the caller.
        if let Err(error @ (Error::File { .. } | Error::Failed(_))) =
            self.shell.finish_files().await
        {
            note(&format!("error: {error}"));
        }
        (self.screen.window.clone(), self.shell.hand_over())
    }
}

pub fn title(preset: &str) -> String {
    format!("teem: {preset}")
}
