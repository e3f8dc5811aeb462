//! What the unit tests share: a guarded GPU, a world run stage by stage, and the shaders'
//! random numbers.

use std::sync::LazyLock;

use bytemuck::Pod;
use glam::Vec2;
use serde::de::DeserializeOwned;

use crate::engine::clock::{CLOCK, Clock};
pub use crate::engine::random::{Random, claim_key};
use crate::engine::{Counts, Population};
use crate::gpu::{Gpu, GpuOptions, Shader};
use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::simulation::{Origin, Simulation};

pub const STEP_SECONDS: f32 = 1.0 / 60.0;

/// With dirty scratch buffers, canaries, and a fold so narrow that small worlds reach it.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| {
        let mut gpu = Gpu::new(&GpuOptions { guarded: true, ..GpuOptions::default() }).unwrap();
        gpu.config.fold_width = 7;
        gpu
    });
    &GPU
}

/// For the tests of what any world can do. Compiling each takes seconds, so as a rule they are few:
/// the two in Rust, and files with lattices, with turns and with links.
pub fn world_names() -> Vec<&'static str> {
    match std::env::var_os("TEEM_ALL_WORLDS") {
        Some(_) => crate::worlds::checked_presets(true),
        None => vec!["primordial", "island", "wolf-sheep", "sugarscape", "voters"],
    }
}

/// A preset with seed 1, and `settings` such as `"population=100 food.max=0"`.
pub fn scenario(preset: &str, settings: &str) -> Scenario {
    let mut scenario = Scenario::preset(preset).unwrap();
    if preset == "schelling" {
        // Or it would end before the tests of every world do.
        scenario.set("wanted", 7).unwrap();
    }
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
    Origin::with_founders(scenario(preset, settings), file.path())
        .unwrap()
        .start(gpu())
        .wait()
        .unwrap()
}

/// Ways into a simulation for tests of single stages. After `run_stage`, it cannot `step` again.
impl Simulation {
    pub(crate) fn run_stage(&self, name: &str) {
        self.run_part_of_stage(name, 0);
    }

    pub(crate) fn run_part_of_stage(&self, name: &str, part: usize) {
        let mut parts = self.blueprint().stages.iter().filter(|stage| stage.name == name);
        self.memory().run(&parts.nth(part).unwrap().kernels).unwrap();
        self.memory().check_canaries().wait().unwrap();
    }

    /// The start of the buffer that the shader at `path` knows as `name`. Of several such shaders,
    /// `nth` picks one.
    pub(crate) fn nth_buffer<T: Pod>(
        &self,
        path: &str,
        nth: usize,
        name: &str,
        count: usize,
    ) -> Vec<T> {
        let program =
            self.blueprint().programs().into_iter().filter(|p| p.path == path).nth(nth).unwrap();
        let shader = Shader::assemble(&program, self.gpu().config).unwrap();
        let (_, buffer) =
            shader.bindings.iter().find(|(variable, _)| *variable.name == *name).unwrap();
        let mut items = vec![T::zeroed(); count];
        self.memory()
            .read_into(self.memory().get(buffer).unwrap(), 0, bytemuck::cast_slice_mut(&mut items))
            .wait()
            .unwrap();
        items
    }

    pub(crate) fn buffer<T: Pod>(&self, path: &str, name: &str, count: usize) -> Vec<T> {
        self.nth_buffer(path, 0, name, count)
    }

    pub(crate) fn population(&self, name: &str) -> &Population {
        self.blueprint().populations.iter().find(|population| population.name == name).unwrap()
    }

    /// The elements of one column, slot by slot.
    pub(crate) fn column<T: Pod>(&self, population: &str, column: usize) -> Vec<T> {
        bytemuck::pod_collect_to_vec(
            &self.population(population).read_columns(self.memory()).wait().unwrap()[column],
        )
    }

    pub(crate) fn counts(&self, population: &str) -> Counts {
        self.memory().read_one(&self.population(population).counts).wait().unwrap()
    }

    pub(crate) fn clock(&self) -> Clock {
        self.memory().read_one(&CLOCK).wait().unwrap()
    }

    pub(crate) fn parameters<P: DeserializeOwned>(&self) -> P {
        serde_json::from_value(self.scenario().nested_values()).unwrap()
    }

    pub(crate) fn field(&mut self, name: &str) -> Vec<f64> {
        self.agents().unwrap().field(name).unwrap()
    }
}

/// What compaction makes of slots that may be holes, and of the children who need one: they fill
/// the holes and then the end, and the last agents fill the holes that are left.
pub fn compacted<T>(mut slots: Vec<Option<T>>, children: Vec<T>) -> Vec<T> {
    let mut children = children.into_iter();
    slots.iter_mut().filter(|slot| slot.is_none()).for_each(|hole| *hole = children.next());
    let mut last = slots.split_off(slots.iter().flatten().count()).into_iter().flatten();
    slots
        .into_iter()
        .map(|slot| slot.or_else(|| last.next_back()).unwrap())
        .chain(children)
        .collect()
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

/// The `usual` number of random cases, or as many as `TEEM_CASES` asks for.
pub fn cases(usual: u32) -> u32 {
    std::env::var("TEEM_CASES").map_or(usual, |count| count.parse().unwrap())
}

/// Checks a property on the same [`cases`] in every run. A failure is shrunk to a small case.
#[track_caller]
pub fn for_all<S: proptest::strategy::Strategy>(cases: u32, strategy: S, check: impl Fn(S::Value)) {
    use proptest::test_runner::{Config, RngSeed, TestRunner};
    let cases = self::cases(cases);
    let rng_seed = RngSeed::Fixed(1);
    let config = Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 100,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&strategy, |case| {
        check(case);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
