//! What the window shows while the first world's shaders are compiled.

use std::time::Duration;

use egui::RichText;
use web_time::Instant;

use super::panels::style;
use super::screen::Screen;
use super::session::compile_shaders;
use crate::error::Result;
use crate::job::Job;
use crate::platform::Event;
use crate::render::Passes;
use crate::scenario::Scenario;

/// How often it asks whether the shaders are ready.
pub const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub struct Splash {
    /// The keys, the focus and the like, which the viewer gets when it opens.
    pub events: Vec<Event>,
    screen: Screen,
    context: egui::Context,
    compiling: Job<()>,
    started: Instant,
    /// The seconds that it shows.
    shown: Option<u64>,
}

impl Splash {
    pub fn new(screen: Screen, scenario: &Scenario) -> Self {
        let (gpu, scenario, format) = (screen.gpu.clone(), scenario.clone(), screen.format());
        let compiling = Job::start(async move |_| {
            compile_shaders(&gpu, &scenario, format).await;
            Ok(())
        });
        let (events, context) = Default::default();
        style::install(&context);
        Self { events, screen, context, compiling, started: Instant::now(), shown: None }
    }

    /// Whether `scenario` can start without a long wait. Until then, this keeps the picture fresh.
    pub fn is_ready_for(&mut self, scenario: &Scenario) -> Result<bool> {
        if self.shown != Some(self.started.elapsed().as_secs()) {
            self.draw(scenario)?;
        }
        Ok(self.compiling.poll().is_some())
    }

    pub fn draw(&mut self, scenario: &Scenario) -> Result<()> {
        let Some(frame) = self.screen.acquire()? else { return Ok(()) };
        let (seconds, scale) =
            (self.started.elapsed().as_secs(), self.screen.window.scale_factor());
        let pixels = egui::vec2(frame.texture.width() as f32, frame.texture.height() as f32);
        let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, pixels / scale as f32);
        let mut input = egui::RawInput { screen_rect: Some(whole), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(scale as f32);
        let output = self.context.run_ui(input, |ui| {
            ui.painter().rect_filled(whole, 0, ui.visuals().panel_fill);
            ui.vertical_centered(|ui| {
                ui.add_space(0.4 * whole.height());
                let heading = RichText::new(format!("Starting {}", scenario.preset));
                ui.label(heading.size(18.0).color(style::ACCENT));
                ui.label(format!("Compiling its shaders for this GPU: {seconds} s"));
            });
        });
        let gpu = self.screen.gpu.clone();
        let mut passes = Passes::new(&gpu, None);
        self.screen.paint(&mut passes, &frame.texture, &self.context, output);
        gpu.queue.submit([passes.encoder.finish()]);
        self.screen.present(frame);
        self.shown = Some(seconds);
        gpu.check()
    }

    pub fn finish(mut self) -> Screen {
        self.compiling.abandon();
        self.screen
    }
}
