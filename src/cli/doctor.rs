//! `teem doctor`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::arguments::GpuArguments;
use super::{output, stress};
use crate::blocking::Wait;
use crate::error::Result;
use crate::files::{self, Claims};
use crate::gpu::Gpu;
use crate::lab::Folder;
use crate::measure::bench::{Method, Results, Variation};
use crate::measure::doctor::{self, Diagnosis};
use crate::measure::stress::{Case, Distribution};
use crate::simulation::{Detail, Source};
use crate::units::grouped;
use crate::worlds::WORLDS;

/// With `--full`, no world goes on to a larger population after this long.
const TIME_PER_WORLD: Duration = Duration::from_secs(25);

const EXAMPLES: &str = "\
Examples:
  teem doctor
  teem doctor --full results";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Write every assembled shader into this folder
    #[arg(long, value_name = "DIR")]
    dump_shaders: Option<PathBuf>,
    /// Check every world, also run stress and bench, and leave the results in this folder
    #[arg(long, value_name = "DIR")]
    full: Option<PathBuf>,
    /// Print the report as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments, gpu_arguments: &GpuArguments) -> Result<()> {
    arguments
        .dump_shaders
        .iter()
        .chain(&arguments.full)
        .try_for_each(|folder| files::make_folder(folder))?;
    let mut claims = Claims::default();
    arguments.dump_shaders.iter().try_for_each(|folder| claims.work_in(folder, "shaders"))?;
    arguments.full.iter().try_for_each(|folder| claims.work_in(folder, "doctor"))?;
    let gpu = gpu_arguments.open()?;
    // Before the checks, since a driver that crashes on a shader is when they are wanted most.
    if let Some(folder) = &arguments.dump_shaders {
        let shaders = doctor::shader_files(gpu.config)?;
        shaders.iter().try_for_each(|(name, text)| folder.write_text(name, text))?;
        output::note(format_args!("wrote {} shaders to {}", shaders.len(), folder.display()));
    }
    let bar = output::progress_bar(0).with_style(indicatif::ProgressStyle::default_spinner());
    let diagnosis =
        Diagnosis::take(&gpu_arguments.options(), &gpu, arguments.full.is_some(), |check| {
            bar.set_message(format!("checking {check}"));
            output::flow()
        })
        .wait()?;
    bar.finish_and_clear();
    // The terminal may be gone, which must not cost the files.
    let printed = if arguments.json {
        output::print_results(json!(diagnosis))
    } else {
        output::print(diagnosis.text())
    };

    if let Some(folder) = &arguments.full {
        files::write_whole(&folder.join("doctor.txt"), |out| {
            writeln!(out, "{}", diagnosis.text())
        })?;
        save_json(folder, "doctor", json!(diagnosis))?;
        let stressed = stress_both_ways(&gpu, folder);
        bench_every_world(&gpu, folder)?;
        compare_variants(&gpu, folder)?;
        let results = if output::interrupted() { "results so far" } else { "results" };
        output::note(format_args!("the {results} are in {}", folder.display()));
        stressed?;
    }
    printed.and(diagnosis.verdict())
}

fn save_json(folder: &Path, name: &str, results: Value) -> Result<()> {
    let value = output::stamped(results);
    files::write_whole(&folder.join(format!("{name}.json")), |out| writeln!(out, "{value:#}"))
}

fn stress_both_ways(gpu: &Gpu, folder: &Path) -> Result<()> {
    let population = if gpu.adapter().is_software() { 20_000 } else { 1_000_000 };
    let stress_in = |dimensions| {
        if output::interrupted() {
            return Ok(());
        }
        let results = stress::run_cases(
            gpu,
            &Distribution::ALL.map(|d| Case::new(d, population, dimensions)),
            dimensions == 2,
        )?;
        save_json(folder, &format!("stress-{dimensions}d"), json!(results))?;
        results.page().save(&folder.join(format!("stress-{dimensions}d.html")))?;
        results.verdict()
    };
    stress_in(2).and(stress_in(3))
}

fn bench_every_world(gpu: &Gpu, folder: &Path) -> Result<()> {
    let steps = if gpu.adapter().is_software() { 20 } else { 200 };
    let bar = output::progress_bar(steps);
    for world in WORLDS.iter().take_while(|_| !output::interrupted()) {
        let mut source = Source::open(Path::new(world.name))?;
        source.set("seed", 1)?;
        let progress = |population, steps| {
            bar.set_message(format!("{} of {}", grouped(population), world.name));
            bar.set_position(steps);
            output::flow()
        };
        let method = Method {
            warmup: 0,
            steps,
            render: None,
            close_up: None,
            detail: Detail::Stages,
            progress: &progress,
        };
        let (started, mut rows, mut seconds_per_agent) = (Instant::now(), Vec::new(), 0.0);
        // The first three are the sizes at which others have published times.
        for population in [10_648, 64_000, 1_000_000, 4_000_000, 16_000_000] {
            let foreseen = Duration::from_secs_f64(seconds_per_agent * population as f64);
            if started.elapsed() + foreseen > TIME_PER_WORLD || output::interrupted() {
                break;
            }
            let row = method.row(gpu, &source, Some(population)).wait()?;
            // A row takes its steps three times.
            seconds_per_agent = row
                .figures
                .as_ref()
                .map_or(0.0, |f| 3.0 * f.step_ms.mean / 1e3 * steps as f64 / population as f64);
            rows.push(row);
        }
        let results = Results::new(gpu, source.scenario(), method, rows).wait();
        save_json(folder, &format!("bench-{}", world.name), json!(results))?;
        results.page().save(&folder.join(format!("bench-{}.html", world.name)))?;
    }
    Ok(())
}

/// Times each variant of the shaders, in the world where they differ most.
fn compare_variants(gpu: &Gpu, folder: &Path) -> Result<()> {
    if output::interrupted() {
        return Ok(());
    }
    let (population, steps) = if gpu.adapter().is_software() { ("20k", 10) } else { ("1M", 100) };
    let mut source = Source::open(Path::new("circles"))?;
    source.set("seed", 1)?;
    source.set("population", population)?;
    let progress = |_, _| output::flow();
    let (render, close_up, detail) = (None, None, Detail::Submits);
    let method = Method { warmup: 2, steps, render, close_up, detail, progress: &progress };
    let variation = Variation::parse("shader_variant=gpu,cpu", &source)?;
    let (rows, variants) = variation.time(method, gpu, &source, 6).wait()?;
    let mut results = Results::new(gpu, source.scenario(), method, rows).wait();
    results.vary = variants;
    save_json(folder, "variants", json!(results))?;
    results.page().save(&folder.join("variants.html"))
}
