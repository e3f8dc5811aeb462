//! `teem stress`

use std::path::PathBuf;

use serde_json::json;

use super::arguments::{GpuArguments, parse_positive};
use super::output;
use crate::error::{Error, Result};
use crate::files::{Claims, Format};
use crate::measure::stress::{Case, Distribution, Results};
use crate::measure::text_table;
use crate::platform::Wait;
use crate::units::parse_count;

const USUAL: Case = Case::new(Distribution::Uniform, 100_000, 3);
const EXAMPLES: &str = "\
Examples:
  teem stress
  teem stress --population 1M --dimensions 2 --distribution uniform,seam --report grid.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// How many points
    #[arg(long, value_name = "N", default_value_t = USUAL.population, value_parser = parse_count)]
    population: u64,
    /// 2 is a torus; 3 has walls, except in `seam`
    #[arg(long, value_name = "2|3", default_value_t = USUAL.dimensions, value_parser = clap::value_parser!(u8).range(2..=3))]
    dimensions: u8,
    /// Where the points lie [default: each in turn, and then a test of links]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    distribution: Vec<Distribution>,
    /// The search radius, which is also the size of a cell
    #[arg(long, default_value_t = USUAL.radius, value_parser = parse_positive)]
    radius: f32,
    /// Points per unit of area or volume, which sets the size of the box
    #[arg(long, default_value_t = USUAL.density, value_parser = parse_positive)]
    density: f32,
    /// The most candidates that a point examines
    #[arg(long, value_name = "N", default_value_t = USUAL.neighbour_budget, value_parser = parse_budget)]
    neighbour_budget: u32,
    /// The seed of the positions
    #[arg(long, value_name = "S", default_value_t = USUAL.seed, value_parser = parse_count)]
    seed: u64,
    /// Write a page with plots; - is stdout
    #[arg(long, value_name = "F.html")]
    report: Option<PathBuf>,
    /// Print the results as one JSON document
    #[arg(long)]
    json: bool,
}

fn parse_budget(text: &str) -> Result<u32> {
    let budget = u32::try_from(parse_count(text)?).ok().filter(|n| (16..=16_384).contains(n));
    budget.ok_or_else(|| Error::input("it must be from 16 to 16384"))
}

pub fn execute(arguments: &Arguments, gpu: &GpuArguments) -> Result<()> {
    let mut claims = Claims::new(arguments.json);
    if let Some(path) = &arguments.report {
        claims.output(path).and_then(|()| Format::HTML.check(path))?;
    }
    let &Arguments { population, dimensions, radius, density, neighbour_budget, seed, .. } =
        arguments;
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
        neighbour_budget,
        seed,
    };
    let gpu = gpu.open()?;
    let cases: Vec<_> = distributions.iter().map(case).collect();
    let with_links = arguments.distribution.is_empty();
    let bar = output::progress_bar(cases.len() as u64 + u64::from(with_links));
    let progress = |name: &str| {
        let is_first = bar.message().is_empty();
        bar.set_message(name.to_owned());
        output::advance(&bar, (!is_first).into())
    };
    let results = Results::take(&gpu, &cases, with_links, progress).wait()?;
    bar.finish_and_clear();
    // The file comes first, as the terminal may be gone.
    let saved = arguments.report.iter().try_for_each(|path| results.page().save(path));
    let printed = if arguments.json {
        output::print_results(json!(results))
    } else {
        let text = format!("{}\n\n{}", text_table(&results.table()), results.of_links());
        output::print_summary(&claims, text.trim_end())
    };
    saved.and(printed).and(results.verdict())
}
