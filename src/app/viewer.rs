//! One frame of the window: input, steps, the world, then the interface.

use std::time::{Duration, Instant};

use egui::Key;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::playback::Playback;
use super::screen::Screen;
use super::{Settings, hud, navigation};
use crate::error::Result;
use crate::render::{Camera, Renderer};
use crate::simulation::Simulation;

/// How often a window that cannot be drawn to is looked at again.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(50);

pub struct Viewer {
    /// When to draw again if no event comes first.
    pub wake_at: Option<Instant>,
    simulation: Simulation,
    renderer: Renderer,
    camera: Camera,
    playback: Playback,
    input: egui_winit::State,
    frames: u64,
    /// A running mean.
    frame_seconds: f64,
    last_frame: Instant,
    screen: Screen,
}

impl Viewer {
    pub fn open(event_loop: &ActiveEventLoop, settings: &Settings) -> Result<Self> {
        let screen = Screen::open(
            event_loop,
            settings,
            &format!("teem: {}", settings.source.scenario().preset),
        )?;
        (settings.note)(&format!("adapter: {}", screen.gpu.adapter()));
        let mut simulation = settings.source.start(&screen.gpu)?;
        (settings.note)(&format!("seed: {}", simulation.seed()));
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        let scale = Some(screen.window.scale_factor() as f32);
        screen.window.request_redraw();
        Ok(Self {
            wake_at: None,
            renderer: Renderer::new(
                &simulation.memory,
                &simulation.blueprint.view,
                screen.format(),
            ),
            camera: Camera::new(simulation.blueprint.view.framing),
            playback: Playback::new(&mut simulation)?,
            input: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                &screen.window,
                scale,
                None,
                None,
            ),
            frames: 0,
            frame_seconds: 1.0 / 60.0,
            last_frame: Instant::now(),
            simulation,
            screen,
        })
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.screen.window, event).repaint {
            self.wake();
        }
    }

    pub fn wake(&mut self) {
        self.wake_at = None;
        self.screen.window.request_redraw();
    }

    pub fn is_done(&self, frame_limit: Option<u64>) -> bool {
        frame_limit.is_some_and(|limit| self.frames >= limit)
    }

    pub fn frame(&mut self) -> Result<()> {
        self.playback.advance(&mut self.simulation)?;
        let Some(frame) = self.screen.acquire()? else {
            self.wake_at = Some(Instant::now() + HIDDEN_INTERVAL);
            return Ok(());
        };
        let interval = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        if !self.playback.paused {
            self.frame_seconds += 0.1 * (interval.as_secs_f64().min(2.0) - self.frame_seconds);
        }

        let context = self.input.egui_ctx().clone();
        let input = self.input.take_egui_input(&self.screen.window);
        let mut output = context.run_ui(input, |ui| self.interface(ui));
        self.input.handle_platform_output(
            &self.screen.window,
            std::mem::take(&mut output.platform_output),
        );
        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map(|root| root.repaint_delay);

        let mut passes = crate::render::Passes::new(&self.screen.gpu, None);
        let size = glam::UVec2::new(frame.texture.width(), frame.texture.height());
        self.renderer.draw(&mut passes, &self.camera, &Default::default(), size, 0)?;
        self.renderer.show(&mut passes, &frame.texture, glam::UVec2::ZERO, size, false)?;
        self.screen.present(passes.encoder, frame, &context, output);
        self.frames += 1;

        if self.playback.paused && self.simulation.runner.is_idle() {
            self.wake_at = delay.and_then(|delay| Instant::now().checked_add(delay));
        } else {
            self.wake();
        }
        self.screen.gpu.check()
    }

    fn interface(&mut self, ui: &mut egui::Ui) {
        let scene = ui.allocate_rect(ui.max_rect(), egui::Sense::DRAG);
        navigation::steer(&mut self.camera, &scene);
        self.playback.paused ^= ui.input(|input| input.key_pressed(Key::Space));
        if ui.input(|input| input.key_pressed(Key::Home)) {
            self.camera = Camera::new(self.simulation.blueprint.view.framing);
        }
        hud::show(
            ui.ctx(),
            &mut self.playback,
            1.0 / self.frame_seconds,
            self.screen.gpu.adapter(),
        );
    }
}
