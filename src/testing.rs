//! What the unit tests share: a guarded GPU, a world run stage by stage, and the shaders'
//! random numbers.

use std::sync::LazyLock;

use bytemuck::Pod;
use glam::Vec2;
use serde::de::DeserializeOwned;

use crate::engine::Roster;
use crate::engine::clock::{self, Clock};
pub use crate::engine::random::{Random, claim_key};
use crate::gpu::{Buffer, Gpu, GpuOptions};
use crate::scenario::Scenario;
use crate::simulation::Simulation;

pub const STEP_SECONDS: f32 = 1.0 / 60.0;

/// With dirty scratch buffers, canaries, and a fold so narrow that small worlds reach it.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| {
        let mut gpu = Gpu::new(&GpuOptions { guarded: true, ..GpuOptions::default() }).unwrap();
        gpu.launch.fold_width = 7;
        gpu
    });
    &GPU
}

/// A preset with seed 1, and `settings` such as `"population=100 food.max=0"`.
pub fn scenario(preset: &str, settings: &str) -> Scenario {
    let mut scenario = Scenario::preset(preset).unwrap();
    for setting in ["seed=1"].into_iter().chain(settings.split_whitespace()) {
        let (key, value) = setting.split_once('=').unwrap();
        scenario.set(key, value).unwrap();
    }
    scenario
}

pub fn start(preset: &str, settings: &str) -> Simulation {
    Simulation::new(gpu(), &scenario(preset, settings)).unwrap()
}

/// As [`start`], with the founders in `csv`.
pub fn start_from(preset: &str, settings: &str, csv: &str) -> Simulation {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, csv).unwrap();
    Simulation::with_founders(gpu(), &scenario(preset, settings), &file).unwrap().0
}

/// Ways into a simulation for tests of single stages. After `run_stage`, it cannot `step` again.
impl Simulation {
    pub(crate) fn run_stage(&self, name: &str) {
        let stage = self.blueprint.stages.iter().find(|stage| stage.name == name).unwrap();
        self.memory.run(&stage.kernels).unwrap();
        self.memory.check_canaries().unwrap();
    }

    /// The start of the buffer with this label, such as `organisms sorted bodies`.
    pub(crate) fn buffer<T: Pod>(&self, label: &str, count: usize) -> Vec<T> {
        self.memory.read(&Buffer::scratch(label, 0), count).unwrap()
    }

    pub(crate) fn roster(&self, population: &str) -> Roster {
        self.buffer(&format!("{population} roster"), 1)[0]
    }

    pub(crate) fn clock(&self) -> Clock {
        self.memory.read_one(&clock::buffer()).unwrap()
    }

    pub(crate) fn parameters<P: DeserializeOwned>(&self) -> P {
        serde_json::from_value(self.scenario.nested_values()).unwrap()
    }

    pub(crate) fn field(&mut self, name: &str) -> Vec<f64> {
        self.agents().unwrap().field(name).unwrap()
    }
}

/// Asserts that floats agree within `tolerance`, which is relative above 1.
#[track_caller]
pub fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= tolerance * b.abs().max(1.0);
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(is_close);
    assert!(agree, "found {found:?}, expected {expected:?}");
}

impl Random {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub fn signed(&mut self) -> f32 {
        self.between(-1.0, 1.0)
    }

    pub fn in_square(&mut self) -> Vec2 {
        Vec2::new(self.unit(), self.unit())
    }

    pub fn in_disc(&mut self) -> Vec2 {
        self.unit().sqrt() * Vec2::from_angle(self.unit() * std::f32::consts::TAU)
    }
}
