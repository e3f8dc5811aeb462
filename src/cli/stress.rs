//! `teem stress`

use std::path::PathBuf;

use serde_json::json;

use super::arguments::{GpuArguments, parse_positive};
use super::output;
use crate::error::Result;
use crate::files;
use crate::gpu::Gpu;
use crate::measure::stress::{Case, Distribution, Results};
use crate::measure::text_table;
use crate::units::parse_count;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many points
    #[arg(long, value_name = "N", default_value = "100k", value_parser = parse_count)]
    population: u64,
    /// 2 is a torus; 3 has walls, except in `seam`
    #[arg(long, value_name = "2|3", default_value_t = 3, value_parser = clap::value_parser!(u8).range(2..=3))]
    dimensions: u8,
    /// Where the points lie [default: each in turn]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    distribution: Vec<Distribution>,
    /// The search radius, which is also the size of a cell
    #[arg(long, default_value = "2", value_parser = parse_positive)]
    radius: f32,
    /// Points per unit of area or volume, which sets the size of the box
    #[arg(long, default_value = "1", value_parser = parse_positive)]
    density: f32,
    /// The most candidates that a point examines
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(16..=16_384))]
    budget: u32,
    /// The seed of the positions
    #[arg(long, value_name = "S", default_value = "1", value_parser = parse_count)]
    seed: u64,
    /// Write a page with plots
    #[arg(long, value_name = "F.html")]
    report: Option<PathBuf>,
    /// Print the results as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments, gpu: &GpuArguments) -> Result<()> {
    files::check_outputs(arguments.report.as_deref())?;
    let &Arguments { population, dimensions, radius, density, budget, seed, .. } = arguments;
    let distributions = if arguments.distribution.is_empty() {
        &Distribution::ALL[..]
    } else {
        &arguments.distribution
    };
    let case = |&distribution| Case {
        distribution,
        population,
        dimensions,
        radius,
        density,
        budget,
        seed,
    };
    let gpu = gpu.open()?;
    output::catch_interrupts();
    let results = run_cases(&gpu, &distributions.iter().map(case).collect::<Vec<_>>())?;
    if arguments.json {
        output::print_json(&json!(results))?
    } else {
        output::print(text_table(&results.table()))?
    }
    arguments.report.iter().try_for_each(|path| results.page().save(path))?;
    results.verdict()
}

/// Runs the cases under a progress bar, until Ctrl-C.
pub fn run_cases(gpu: &Gpu, cases: &[Case]) -> Result<Results> {
    let bar = output::progress_bar(cases.len() as u64);
    let run = |case: &Case| {
        bar.set_message(case.distribution.name());
        case.run(gpu).inspect(|_| bar.inc(1))
    };
    let results =
        cases.iter().take_while(|_| !output::interrupted()).map(run).collect::<Result<_>>()?;
    Ok(Results { adapter: gpu.adapter().clone(), results })
}
