//! The shell under `egui_kittest`, with a real GPU and no window.

mod branches;
mod controls;
mod documents;
mod editor;
mod explore;
mod families;
mod hands;
mod keeping;
mod lab;
mod large;
mod layout;
mod links;
mod maps;
mod reloading;
mod rewind;
mod runs;
mod sharing;
mod undo;
mod views;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{UVec2, Vec2};

use super::Shell;
use crate::app::AutosaveOptions;
use crate::app::autosave::Autosave;
use crate::app::command::Command;
use crate::gpu::Gpu;
use crate::platform::Wait;
use crate::render::Passes;
use crate::scenario::Change;
use crate::simulation::{Simulation, Source};
use crate::testing;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
const POINTS: egui::Vec2 = egui::vec2(640.0, 480.0 + crate::app::panels::timeline::POINTS);
/// A small world in which nothing moves.
const STILL: &str = "world.width=400 world.height=400 motion.speed=0 food.initial=0 \
    food.spawn_rate=0 oases.count=0 founders.count=40";

/// A paused shell, with a folder of its own for files and autosaves.
struct Window {
    harness: Harness<'static, Shell>,
    folder: tempfile::TempDir,
    target: wgpu::Texture,
}

impl Window {
    fn new(preset: &str, settings: &str) -> Self {
        let source = Source::Fresh(testing::scenario(preset, settings));
        Self::open(testing::gpu(), &source, tempfile::tempdir().unwrap(), 1.0)
    }

    fn of(mut simulation: Simulation, scale: f32) -> Self {
        let source = Source::Saved(simulation.snapshot().unwrap());
        Self::open(testing::gpu(), &source, tempfile::tempdir().unwrap(), scale)
    }

    fn open(gpu: &Gpu, source: &Source, folder: tempfile::TempDir, scale: f32) -> Self {
        let autosave =
            AutosaveOptions { folder: Some(folder.path().join("saves")), every: Duration::ZERO };
        let mut shell = Shell::new(gpu, FORMAT, source, autosave).wait().unwrap();
        (shell.pace.paused, shell.presentation.look.glow, shell.panels.shows_welcome) =
            (true, false, false);
        (shell.files.folder, shell.panels.tab) = (folder.path().to_owned(), None);
        let builder = Harness::builder().with_size(POINTS).with_pixels_per_point(scale);
        let builder =
            builder.with_step_dt(0.1).with_context_setup(crate::app::panels::style::install);
        let harness = builder.build_ui_state(|ui, shell: &mut Shell| shell.interface(ui), shell);
        let pixels = (Vec2::new(POINTS.x, POINTS.y) * scale).as_uvec2();
        let mut window = Self { harness, folder, target: target(gpu, pixels) };
        window.settle();
        window
    }

    fn shell(&mut self) -> &mut Shell {
        self.harness.state_mut()
    }

    fn simulation(&mut self) -> &mut Simulation {
        &mut self.shell().session.simulation
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What the viewer does for a frame.
    fn frame(&mut self) {
        self.shell().advance().wait().unwrap();
        self.harness.step();
        let shell = self.harness.state_mut();
        let mut passes = Passes::new(&shell.gpu, None);
        shell.draw(&mut passes, &self.target).unwrap();
        shell.gpu.finish(Some(passes.encoder.finish())).wait().unwrap();
        shell.capture().wait().unwrap();
    }

    #[track_caller]
    fn until(&mut self, mut is_reached: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !is_reached(self) {
            let notices: Vec<_> = self.shell().notices.shown.iter().map(|n| &n.text).collect();
            assert!(Instant::now() < deadline, "never reached; the notices are {notices:?}");
            self.frame();
        }
    }

    /// As the viewer does. It leaves the last step for a frame to follow.
    fn run_between_frames(&mut self) {
        let (shell, started) = (self.shell(), Instant::now());
        while shell.session.simulation.steps_begun() + 1 < shell.session.playback.until
            && started.elapsed() < Duration::from_millis(500)
        {
            shell.advance().wait().unwrap();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Runs frames until a paused shell has nothing in hand.
    fn settle(&mut self) {
        self.frame();
        self.until(|window| {
            window.run_between_frames();
            !window.shell().is_busy() && window.shell().files.jobs.is_empty()
        });
        self.harness.step();
    }

    fn press(&mut self, key: egui::Key) {
        self.harness.key_press(key);
        self.settle();
    }

    /// Presses a key with Ctrl, or Cmd.
    fn command(&mut self, key: egui::Key) {
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, key);
        self.settle();
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click_accesskit();
        self.settle();
    }

    fn watch(&mut self, path: &std::path::Path) {
        let draft = self.shell().draft.scenario.clone();
        self.shell().watch(path, &draft);
    }

    /// As a slider does.
    fn set(&mut self, key: &str, value: f64) {
        self.shell().apply(Command::Change(Change::Set(vec![(key.to_owned(), value.into())])));
        self.settle();
    }

    fn step_to(&mut self, step: u64) {
        self.shell().session.playback.until = step;
        self.settle();
    }

    fn seek(&mut self, step: u64) {
        self.shell().apply(Command::Seek(step));
        self.settle();
    }

    fn autosave_every(&mut self, every: Duration) {
        let options = AutosaveOptions { folder: Some(self.path("saves")), every };
        self.shell().files.autosave = Autosave::new(options, self.shell().session.progress());
    }

    fn state(&mut self) -> (u64, u64) {
        (self.shell().session.step, self.simulation().state_hash().unwrap())
    }

    /// Types a name into the dialog that asks for one.
    fn answer(&mut self, name: &str, button: &str) {
        self.shell().panels.dialogs.request.as_mut().unwrap().text = String::new();
        self.harness.run_steps(2);
        self.harness.event(egui::Event::Text(self.path(name).display().to_string()));
        self.harness.run_steps(2);
        self.click(button);
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Where a place in a flat world is on the screen, in points.
    fn point_of(&mut self, place: [f32; 2]) -> egui::Pos2 {
        let scale = self.harness.ctx.pixels_per_point();
        let ((corner, size), camera) = (self.shell().panels.picture, self.shell().session.camera);
        let offset =
            (Vec2::from(place) - camera.focus.truncate()) / camera.pixel_size(size.as_vec2());
        ((corner.as_vec2() + size.as_vec2() / 2.0 + offset) / scale).to_array().into()
    }

    /// Presses the button at the first place, and lets it go at the last.
    fn stroke(&mut self, places: &[[f32; 2]]) {
        let points: Vec<_> = places.iter().map(|place| self.point_of(*place)).collect();
        self.harness.hover_at(points[0]);
        self.harness.drag_at(points[0]);
        points[1..].iter().for_each(|point| self.harness.hover_at(*point));
        self.harness.drop_at(points[points.len() - 1]);
        self.settle();
    }
}

fn files_in(folder: PathBuf) -> Vec<String> {
    let name = |entry: std::fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names: Vec<_> = std::fs::read_dir(folder).unwrap().flatten().map(name).collect();
    names.sort();
    names
}

fn saved_steps(folder: PathBuf) -> Vec<u64> {
    let step = |name: &String| crate::Snapshot::load(folder.join(name)).unwrap().step;
    let mut steps: Vec<_> = files_in(folder.clone()).iter().map(step).collect();
    steps.sort();
    steps
}

fn target(gpu: &Gpu, size: UVec2) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}
