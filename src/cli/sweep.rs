//! `teem sweep`

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;

use super::arguments::{GpuArguments, ScenarioArguments, USUAL_SIZE, parse_interval};
use super::output;
use crate::disk;
use crate::error::{Error, Result};
use crate::files::Claims;
use crate::gpu::Gpu;
use crate::lab::sweep::{self, Design, REPORT, SERIES, Shard, Sweep, SweepPlan, TABLE, Tally};
use crate::platform::Wait;
use crate::units::{grouped, parse_count};

const EXAMPLES: &str = "\
Examples:
  teem sweep primordial --vary food.spawn_rate=500..2500:3 --seeds 2 --metrics mean_speed --out rates
  teem sweep craigles --vary swarm.perception=5,10,20 --seed 1 --shard 1/2 --out perception
  teem sweep vicsek --design points.csv --pictures --out points";
/// Between two lines of progress, where there is no terminal for a bar.
const NOTE_INTERVAL: Duration = Duration::from_secs(30);
/// runs.csv has the errors of all the others.
const MAX_TOLD_FAILURES: usize = 5;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// Values to try: key=a,b,c or key=lo..hi:count; repeat it for a grid
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// A table with a key for each column and a row for each run; a column named seed gives the seeds
    #[arg(long, value_name = "F.csv")]
    design: Option<PathBuf>,
    /// Seeds for each setting, counting up from --seed [default: 3, or 1 with --design]
    #[arg(long, value_name = "N", value_parser = parse_interval)]
    seeds: Option<u64>,
    /// Steps in each run, at 60 to a simulated second
    #[arg(long, value_name = "N", default_value = "600", value_parser = parse_count, allow_negative_numbers = true)]
    steps: u64,
    /// The metrics that the report begins with, such as mean_speed,deaths_starvation.rate
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    metrics: Vec<String>,
    /// Put each setting's last picture in the report
    #[arg(long)]
    pictures: bool,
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

/// With `--population auto`, a folder that has a population keeps it.
fn open(arguments: &Arguments, gpu: &GpuArguments) -> Result<(Sweep, Claims)> {
    let Arguments { scenario, vary, design, seeds, steps, metrics, pictures, out, shard, json } =
        arguments;
    let (open_gpu, shard) = (|| Gpu::new(&gpu.options()), shard.unwrap_or(Shard::WHOLE));
    let open_as = |scenario: &ScenarioArguments| {
        let source = scenario.load(gpu, USUAL_SIZE)?;
        let mut claims = scenario.claims(&source, *json);
        design.iter().for_each(|path| claims.input("the design", path));
        let design = design.as_ref().map(|path| Design::read(path, &source)).transpose()?;
        let (seeds, steps, pictures) = (*seeds, *steps, *pictures);
        let plan =
            SweepPlan { design, vary, seeds, steps, shard, metrics, pictures, gpu: &open_gpu };
        let sweep = Sweep::open(source, plan, || disk::sweep_folder(out, shard, &mut claims));
        Ok((sweep.wait()?, claims))
    };
    let join = || {
        let population = sweep::population_in(out)?;
        let sized = scenario.with_auto_as(population)?;
        output::note(format_args!("population: {}, as in {}", grouped(population), out.display()));
        Some(open_as(&sized))
    };
    // Another shard may begin the folder while this one measures.
    join().unwrap_or_else(|| open_as(scenario).or_else(|error| join().unwrap_or(Err(error))))
}

pub fn execute(arguments: &Arguments, gpu: &GpuArguments) -> Result<()> {
    let Arguments { steps, out, json, .. } = arguments;
    let (mut sweep, _claims) = open(arguments, gpu)?;
    let scenario = sweep.source.scenario();
    let (settings, has_seed) = (scenario.changes(), scenario.seed.is_some());
    let (world, preset) = (scenario.world().to_owned(), scenario.preset.clone());
    sweep.warnings.extend(arguments.scenario.overridden(scenario, sweep.last_step()));
    output::warn(&sweep.warnings);
    if !has_seed && sweep.counts_seeds() {
        output::note(format_args!("seed: {}", sweep.seed()));
    }
    let pending = sweep.pending();
    let to_do = pending.len();
    output::note(format_args!("{to_do} of {} runs to do", sweep.runs()));
    let told = sweep.warnings.len();
    let failures = perform(&mut sweep, pending, *steps, gpu);
    output::warn(&sweep.warnings[told..]);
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
            "seed": sweep.seed(),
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
        None => Ok(()),
        Some((count, first)) => {
            Err(Error::failed(format!("{count} of {to_do} runs failed; the first was {first}")))
        }
    }
}

/// Returns how many runs failed, and the first with its error.
fn perform(
    sweep: &mut Sweep,
    runs: Vec<usize>,
    steps: u64,
    arguments: &GpuArguments,
) -> Result<Option<(usize, String)>> {
    let (to_do, done) = (runs.len(), Cell::new(0));
    let all_steps = steps.saturating_mul(to_do as u64);
    let (bar, mut last_note) = (output::progress_bar(all_steps), Instant::now());
    let watch = &mut |steps| {
        let filed = format!("{} of {to_do} runs are done", done.get());
        if bar.is_hidden() && last_note.elapsed() > NOTE_INTERVAL {
            let percent = 100.0 * bar.position() as f64 / all_steps.max(1) as f64;
            output::note(format_args!("{filed}, and {}% of the steps", percent.floor()));
            last_note = Instant::now();
        }
        bar.set_message(filed);
        output::advance(&bar, steps)
    };
    let mut failures = None;
    let filed = |run: &str, error: Option<&Error>| {
        done.set(done.get() + 1);
        let Some(error) = error else { return };
        let (count, _) = failures.get_or_insert_with(|| (0, format!("{run}: {error}")));
        *count += 1;
        if *count <= MAX_TOLD_FAILURES {
            bar.suspend(|| output::warn([format_args!("{run} failed: {error}")]));
        } else if *count == MAX_TOLD_FAILURES + 1 {
            bar.suspend(|| output::warn([format_args!("more runs failed; {TABLE} has them all")]));
        }
    };
    sweep.perform(runs, &|| bar.suspend(|| arguments.open()), watch, filed).wait()?;
    Ok(failures)
}
