//! What a stranger's GPU is, and whether teem is right on it.

use std::ops::ControlFlow;

use serde::Serialize;
use web_time::Instant;

use super::stress::{self, Case, Distribution};
use super::{self_check, text_table};
use crate::engine::checks;
use crate::error::{Error, Result};
use crate::gpu::{Adapter, Gpu, GpuOptions, KernelConfig, Shader, ShaderVariant, Tuning};
use crate::scenario::Scenario;
use crate::simulation::{Origin, batch_shaders, ceiling, has_same_bits};
use crate::units::{byte_size, grouped};
use crate::worlds::{WORLDS, checked_presets};

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    version: &'static str,
    system: String,
    /// In the order that `--adapter` counts them.
    adapters: Vec<Adapter>,
    adapter: Adapter,
    limits: Limits,
    tuning: Tuning,
    worlds: Vec<Ceiling>,
    /// Those that the driver rounds in another way in a batch, whose replicates run one by one.
    unbatched: Vec<&'static str>,
    checks: Vec<Check>,
    passed: bool,
}

#[derive(Debug, Serialize)]
struct Limits {
    memory_budget_bytes: u64,
    largest_buffer_bytes: u64,
    timestamps: bool,
}

#[derive(Debug, Serialize)]
struct Ceiling {
    name: &'static str,
    largest_population: u64,
}

#[derive(Debug, Serialize)]
struct Check {
    name: String,
    passed: bool,
    failure: Option<String>,
    seconds: f64,
}

struct Checklist<P> {
    checks: Vec<Check>,
    is_complete: bool,
    progress: P,
}

impl<P: Fn(&str) -> ControlFlow<()>> Checklist<P> {
    /// Each of `cases` gives its number of wrong answers.
    async fn check(
        &mut self,
        name: &str,
        cases: impl IntoIterator<Item = impl Future<Output = Result<u64>>>,
    ) {
        self.is_complete &= (self.progress)(name).is_continue();
        if !self.is_complete {
            return;
        }
        let started = Instant::now();
        let wrong_answers = async {
            let mut wrong = 0;
            for case in cases {
                wrong += case.await?;
            }
            Ok::<_, Error>(wrong)
        };
        let failure = match wrong_answers.await {
            Ok(0) => None,
            Ok(wrong) => Some(format!("{} wrong answers", grouped(wrong))),
            Err(error) => Some(error.to_string()),
        };
        let (name, seconds) = (name.to_owned(), started.elapsed().as_secs_f64());
        self.checks.push(Check { name, passed: failure.is_none(), failure, seconds });
    }
}

impl Diagnosis {
    /// Runs every check, even after one fails, and tells `progress` the name of each. After a
    /// `Break` the rest are left out.
    pub async fn take(
        options: &GpuOptions,
        gpu: &Gpu,
        takes_all_worlds: bool,
        progress: impl Fn(&str) -> ControlFlow<()>,
    ) -> Result<Self> {
        let mut list = Checklist { checks: Vec::new(), is_complete: true, progress };
        list.check("buffers start at zero", [self_check::zeroed_buffers(gpu)]).await;
        list.check("0/0 in a rule is a fault", [self_check::faults(gpu)]).await;
        let counts = [0, 1, 255, 4097, 1_100_001];
        list.check("scan", counts.map(|n| checks::scan(gpu, n))).await;
        let cases = counts.iter().flat_map(|&n| checks::CompactionCase::all(n.min(300_001)));
        list.check("compaction", cases.map(|case| case.check(gpu))).await;
        list.check("still grid", [0, 257, 70_001].map(|n| checks::still_grid(gpu, n))).await;
        list.check("lattices", [2, 3].map(|d| checks::lattice(gpu, d, 20_001))).await;
        list.check("random numbers", [checks::random_numbers(gpu, 100_003)]).await;
        for dimensions in [2, 3] {
            let mismatches = |distribution| async move {
                let case = Case::new(distribution, 10_000, dimensions);
                Ok(Case { neighbour_budget: 512, ..case }.run(gpu).await?.mismatches)
            };
            list.check(&format!("grid in {dimensions}D"), Distribution::ALL.map(mismatches)).await;
        }
        let breeding = Scenario::preset("primordial")?.with_population(5000);
        list.check("census", [self_check::census(gpu, &breeding)]).await;
        list.check("family tree", [self_check::ancestry(gpu, &breeding)]).await;
        let presets = checked_presets(takes_all_worlds);
        for preset in &presets {
            let scenario = Scenario::preset(preset)?.with_population(5000);
            let name = format!("replay of {preset}");
            list.check(&name, [self_check::replay(gpu, &scenario, 60)]).await;
        }
        let mut unbatched = Vec::new();
        // A world is tried before its first batch in any case.
        for world in WORLDS.iter().take(if takes_all_worlds { usize::MAX } else { 1 }) {
            let origin = Origin::read(Scenario::preset(world.name)?.with_population(1000))?;
            let trial = async {
                unbatched.extend((!has_same_bits(gpu, &origin, 60).await?).then_some(world.name));
                Ok(0)
            };
            list.check(&format!("batch of {}", world.name), [trial]).await;
        }
        let mut worlds = Vec::new();
        for world in WORLDS {
            let scenario = Scenario::preset(world.name)?.fitted_to(gpu.config);
            let largest_population = ceiling::largest_population(&scenario, gpu.room)?.unwrap_or(0);
            worlds.push(Ceiling { name: world.name, largest_population });
        }
        let Checklist { checks, is_complete, .. } = list;
        let adapters = options.instance()?.enumerate_adapters(wgpu::Backends::all()).await;
        Ok(Self {
            version: env!("CARGO_PKG_VERSION"),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            adapters: adapters.iter().map(Adapter::describe).collect(),
            adapter: gpu.adapter().clone(),
            limits: Limits {
                memory_budget_bytes: gpu.room.total,
                largest_buffer_bytes: gpu.room.largest,
                timestamps: gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY),
            },
            tuning: gpu.tuning(),
            worlds,
            unbatched,
            passed: is_complete && checks.iter().all(|check| check.passed),
            checks,
        })
    }

    fn has_failures(&self) -> bool {
        self.checks.iter().any(|check| !check.passed)
    }

    pub fn verdict(&self) -> Result<()> {
        if !self.has_failures() {
            return Ok(());
        }
        Err(Error::gpu(format!(
            "teem fails its checks on {}; please send us the report",
            self.adapter.name
        )))
    }

    pub fn text(&self) -> String {
        let mut lines = vec![format!("teem {} on {}\n\nAdapters", self.version, self.system)];
        for (index, adapter) in self.adapters.iter().enumerate() {
            let in_use = if *adapter == self.adapter { " (in use)" } else { "" };
            lines.push(format!("  {index}: {adapter}{in_use}"));
        }
        let row = |name: &str, value: String| vec![format!("  {name}"), value];
        let limits = [
            row("memory budget", byte_size(self.limits.memory_budget_bytes)),
            row("largest buffer", byte_size(self.limits.largest_buffer_bytes)),
            row("GPU timestamps", if self.limits.timestamps { "yes" } else { "no" }.into()),
            row("workgroup size", self.tuning.workgroup_size.to_string()),
            row("steps per submit", self.tuning.steps_per_submit.to_string()),
        ];
        let worlds: Vec<_> =
            self.worlds.iter().map(|w| row(w.name, grouped(w.largest_population))).collect();
        lines.push(format!(
            "\nLimits\n{}\n\nLargest population\n{}\n\nChecks",
            text_table(&limits),
            text_table(&worlds)
        ));
        for Check { name, failure, seconds, .. } in &self.checks {
            let outcome =
                failure.as_ref().map_or("ok".to_owned(), |failure| format!("FAILED: {failure}"));
            lines.push(format!("  {name:<32}{seconds:>5.1} s  {outcome}"));
        }
        if !self.unbatched.is_empty() {
            lines.push(format!(
                "\nThis driver rounds some worlds differently in a batch, so their replicates run \
                 one by one: {}.",
                self.unbatched.join(", ")
            ));
        }
        let conclusion = match (self.passed, self.has_failures()) {
            (true, _) => "Every check passed.",
            (_, true) => "Some checks FAILED.",
            _ => "Interrupted: not every check ran.",
        };
        lines.push(format!("\n{conclusion}"));
        lines.join("\n")
    }
}

/// Every distinct shader module of every preset and instrument.
pub fn every_shader(config: KernelConfig) -> Result<Vec<Shader>> {
    let mut programs = Vec::new();
    for preset in Scenario::preset_names() {
        let blueprint = Scenario::preset(preset)?.fitted_to(config).blueprint()?;
        let logging = blueprint.journal().watchers().into_iter().map(|(_, kernel)| kernel);
        programs.extend(blueprint.programs());
        let tracking = (!blueprint.agents().is_absent).then(|| blueprint.tracks(1).gather());
        programs.extend(tracking.into_iter().flatten().map(|kernel| kernel.program));
        programs.extend(logging.chain(blueprint.ancestry_kernels()).map(|kernel| kernel.program));
    }
    let stressing = [2, 3].map(|d| {
        stress::StressPlan::new(&Case::new(Distribution::Uniform, 1, d), config.shader_variant)
            .kernels()
    });
    programs.extend(
        stressing
            .concat()
            .into_iter()
            .chain(checks::kernels())
            .chain([super::bench::copy_kernel(1)])
            .map(|k| k.program),
    );
    let shaders = programs.iter().map(|program| Shader::assemble(program, config));
    shaders.collect::<Result<_>>().map(distinct)
}

fn distinct(mut shaders: Vec<Shader>) -> Vec<Shader> {
    shaders.sort_by(|a, b| (&a.path, &a.source).cmp(&(&b.path, &b.source)));
    shaders.dedup_by(|a, b| a.source == b.source);
    shaders
}

/// Those and the batches' as names and texts of complete files. Variants of one shader are numbered.
pub fn shader_files(config: KernelConfig) -> Result<Vec<(String, String)>> {
    let (mut shaders, mut files) = (Vec::new(), Vec::new());
    for (_, shader_variant) in ShaderVariant::NAMED {
        shaders.extend(every_shader(KernelConfig { shader_variant, ..config })?);
    }
    for preset in Scenario::preset_names() {
        shaders.extend(batch_shaders(&Scenario::preset(preset)?, config)?);
    }
    for variants in distinct(shaders).chunk_by(|a, b| a.path == b.path) {
        for (shader, number) in variants.iter().zip(1..) {
            let suffix = if variants.len() > 1 { format!("-{number}") } else { String::new() };
            let name = format!("{}{suffix}.wgsl", shader.path.replace('/', "-"));
            files.push((name, shader.source.to_string()));
        }
    }
    Ok(files)
}
