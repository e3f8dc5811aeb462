//! `teem sweep`

use std::path::PathBuf;

use serde_json::json;

use super::arguments::{GpuArguments, ScenarioArguments, USUAL_SIZE, parse_interval};
use super::output;
use crate::error::{Error, Result};
use crate::lab::sweep::{Plan, REPORT, SERIES, Shard, Sweep, TABLE, Tally};
use crate::units::parse_count;

const EXAMPLES: &str = "\
Examples:
  teem sweep primordial --vary food.spawn_rate=500..2500:3 --seeds 2 --metrics mean_speed --out rates
  teem sweep craigles --vary swarm.perception=5,10,20 --seed 1 --shard 1/2 --out perception";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// Values to try: key=a,b,c or key=lo..hi:count; repeat it for a grid
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// Seeds for each setting, counting up from --seed
    #[arg(long, value_name = "N", default_value = "3", value_parser = parse_interval)]
    seeds: u64,
    /// Steps in each run, at 60 to a simulated second
    #[arg(long, value_name = "N", default_value = "600", value_parser = parse_count, allow_negative_numbers = true)]
    steps: u64,
    /// The metrics that the report begins with, such as mean_speed,deaths_starvation.rate
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    metrics: Vec<String>,
    /// The folder for runs.csv, series.csv and report.html; runs that are already there are not repeated
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Do only the Kth of N shares; the same command without --shard merges them
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Print the summary as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments, gpu: &GpuArguments) -> Result<()> {
    let Arguments { scenario, vary, seeds, steps, metrics, out, shard, json } = arguments;
    let source = scenario.load(gpu, USUAL_SIZE)?;
    let settings = source.scenario().changes();
    let has_seed = source.scenario().seed.is_some();
    let (world, preset) = (source.scenario().world(), source.scenario().preset);
    let claims = scenario.claims(&source, *json);
    let plan = Plan { vary, seeds: *seeds, steps: *steps, shard: *shard, metrics };
    let sweep = Sweep::open(source, plan, out, claims)?;
    output::warn(&sweep.warnings);
    if !has_seed {
        output::note(format_args!("seed: {}", sweep.seed_of(0)));
    }
    let pending = sweep.pending();
    output::note(format_args!("{} of {} runs to do", pending.len(), sweep.runs()));
    let failures = perform(&sweep, &pending, *steps, gpu);
    if output::interrupted() {
        output::note("the same command goes on from here");
    }

    let Tally { finished, failed, cautions } = sweep.merge()?;
    output::warn(&cautions);
    let (runs, table, report) = (sweep.runs(), out.join(TABLE), out.join(REPORT));
    let (series, failures) = (out.join(SERIES), failures?);
    if *json {
        output::print_results(json!({
            "world": world,
            "preset": preset,
            "settings": settings,
            "seed": sweep.seed_of(0),
            "runs": runs,
            "finished": finished,
            "failed": failed,
            "warnings": ([&sweep.warnings[..], &cautions].concat()),
            "table": table.to_string_lossy(),
            "series": series.to_string_lossy(),
            "report": report.to_string_lossy(),
        }))?;
    } else {
        let [table, series, report] = [&table, &series, &report].map(|path| path.display());
        output::print(format_args!(
            "{finished} of {runs} runs finished, {failed} failed\n{table}\n{series}\n{report}"
        ))?;
    }
    match failures {
        0 => Ok(()),
        _ => Err(Error::failed(format!("{failures} of {} runs failed", pending.len()))),
    }
}

/// Returns how many runs failed.
fn perform(sweep: &Sweep, runs: &[usize], steps: u64, arguments: &GpuArguments) -> Result<usize> {
    // Merging needs no GPU, so a cluster's login node can do it.
    if runs.is_empty() {
        return Ok(0);
    }
    let mut gpu = arguments.open()?;
    let bar = output::progress_bar(steps.saturating_mul(runs.len() as u64));
    let mut failures = 0;
    for (done, &run) in runs.iter().enumerate().take_while(|_| !output::interrupted()) {
        if gpu.check().is_err() {
            gpu = bar.suspend(|| arguments.open())?;
        }
        let place = format!("run {} of {}", done + 1, runs.len());
        if bar.is_hidden() {
            output::note(format_args!("{place}: {}", sweep.describe(run)));
        }
        bar.set_position(steps.saturating_mul(done as u64));
        bar.set_message(place);
        if let Some(error) = sweep.perform(&gpu, run, &mut |steps| output::advance(&bar, steps))? {
            failures += 1;
            let run = sweep.describe(run);
            bar.suspend(|| output::note(format_args!("warning: {run} failed: {error}")));
        }
    }
    Ok(failures)
}
