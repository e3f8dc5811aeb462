//! `teem bench`

use std::path::PathBuf;

use glam::UVec2;
use serde_json::json;

use super::arguments::{
    GpuArguments, ScenarioArguments, USUAL_SIZE, parse_interval, parse_positive, parse_size,
};
use super::output;
use crate::error::{Error, Result};
use crate::files::Format;
use crate::measure::bench::{self, Baseline, Method, Results, Target, Throughput, Variation};
use crate::platform::Wait;
use crate::simulation::{Detail, Source};
use crate::units::{grouped, parse_count};

const EXAMPLES: &str = "\
Examples:
  teem bench circles --populations 10k,100k --report bench.html
  teem bench primordial --target-fps 60 --render 1920x1080
  teem bench primordial --population 100k --kernels
  teem bench circles --vary workgroup_size=64,128,256
  teem bench vicsek --set count=100 --replicates 1000
  teem bench craigles --population 100k --tune";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// The populations to time, such as 1k,10k,100k,1M [default: the scenario's own]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = parse_count, conflicts_with = "population")]
    populations: Vec<u64>,
    /// Time so many runs together, with seeds that count up, and report world-steps a second
    #[arg(long, value_name = "N", value_parser = parse_replicates, conflicts_with_all = ["populations", "render", "target_fps", "kernels", "vary", "tune", "report", "baseline"])]
    replicates: Option<u64>,
    /// Steps to time
    #[arg(long, value_name = "N", default_value = "200", value_parser = parse_interval)]
    steps: u64,
    /// Steps to take first, untimed
    #[arg(long, value_name = "N", default_value = "20", value_parser = parse_count)]
    warmup: u64,
    /// Time whole frames: a step, then a picture of this size
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    render: Option<UVec2>,
    /// Draw only the world's middle, this many of its units high
    #[arg(long, value_name = "HEIGHT", requires = "render", value_parser = parse_positive)]
    close_up: Option<f32>,
    /// Search for the largest population that holds this rate
    #[arg(long, value_name = "FPS", value_parser = parse_positive)]
    target_fps: Option<f32>,
    /// Also time each kernel, and each pass of the picture
    #[arg(long)]
    kernels: bool,
    /// Compare values in interleaved turns; the key is a parameter, population, workgroup_size, steps_per_submit or shader_variant
    #[arg(long, value_name = "KEY=A,B,...", conflicts_with_all = ["populations", "target_fps", "baseline"])]
    vary: Option<String>,
    /// The turns that each value of --vary takes
    #[arg(long, value_name = "N", default_value = "6", requires = "vary", value_parser = clap::value_parser!(u16).range(2..))]
    rounds: u16,
    /// First find the fastest dispatch settings for this adapter, and remember them
    #[arg(long)]
    tune: bool,
    /// Write a page with plots; - is stdout
    #[arg(long, value_name = "F.html")]
    report: Option<PathBuf>,
    /// Compare with the output of an earlier --json
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// Print the results as one JSON document
    #[arg(long)]
    json: bool,
}

fn parse_replicates(text: &str) -> Result<u64> {
    const MOST: u64 = 1_000_000;
    let count = Some(parse_count(text)?).filter(|count| (1..=MOST).contains(count));
    count.ok_or_else(|| Error::input(format!("it must be from 1 to {}", grouped(MOST))))
}

pub fn execute(arguments: &Arguments, gpu_arguments: &GpuArguments) -> Result<()> {
    let mut source =
        arguments.scenario.load(gpu_arguments, arguments.render.unwrap_or(USUAL_SIZE))?;
    if matches!(source, Source::Saved(_))
        && (!arguments.populations.is_empty() || arguments.target_fps.is_some())
    {
        return Err(Error::input(
            "a snapshot holds its own population, so it takes no --populations or --target-fps",
        ));
    }
    let variation =
        arguments.vary.as_ref().map(|text| Variation::parse(text, &source)).transpose()?;
    let baseline = arguments.baseline.as_deref().map(Baseline::load).transpose()?;
    let mut claims = arguments.scenario.claims(&source, arguments.json);
    arguments.baseline.iter().for_each(|path| claims.input("the input of --baseline", path));
    if let Some(path) = &arguments.report {
        claims.output(path).and_then(|()| Format::HTML.check(path))?;
    }
    let mut gpu = gpu_arguments.open()?;
    if source.scenario().seed.is_none() {
        let seed = crate::engine::random::fresh_seed();
        output::note(format_args!("seed: {seed}"));
        source.set("seed", seed)?;
    }

    let bar = output::progress_bar(arguments.warmup.saturating_add(arguments.steps));
    if let Some(replicates) = arguments.replicates {
        let (steps, watch) =
            ([arguments.warmup, arguments.steps], |steps| output::advance(&bar, steps));
        let throughput = Throughput::measure(&gpu, &source, replicates, steps, watch).wait();
        bar.finish_and_clear();
        let throughput = throughput?;
        output::warn(&throughput.warnings);
        return match arguments.json {
            true => output::print_results(json!(throughput)),
            false => output::print_summary(&claims, throughput.text()),
        };
    }
    let progress = |population, steps| {
        bar.set_message(format!("{} agents", grouped(population)));
        bar.set_position(steps);
        output::flow()
    };
    let method = Method {
        warmup: arguments.warmup,
        steps: arguments.steps,
        render: arguments.render,
        close_up: arguments.close_up,
        detail: Detail::needed_for(arguments.kernels, true),
        progress: &progress,
    };
    let mut trials = Vec::new();
    if arguments.tune {
        let largest = arguments.populations.iter().copied().max();
        let tuning;
        (tuning, trials) = bench::tune(
            Method { render: None, detail: Detail::Submits, ..method },
            &gpu,
            &source,
            largest,
        )
        .wait()?;
        gpu = gpu.tuned(tuning);
        let file = tuning.remember(gpu.adapter())?;
        bar.suspend(|| {
            output::note(format_args!("the tuning is remembered in {}", file.display()))
        });
    }

    let mut populations: Vec<_> = arguments.populations.iter().copied().map(Some).collect();
    if populations.is_empty() && arguments.target_fps.is_none() {
        populations.push(None);
    }
    let (mut rows, mut target, mut variants) = (Vec::new(), None, Vec::new());
    let time_all = || {
        if let Some(variation) = &variation {
            (rows, variants) =
                variation.time(method, &gpu, &source, arguments.rounds.into()).wait()?;
            return Ok(());
        }
        for population in populations.into_iter().take_while(|_| !output::interrupted()) {
            rows.push(method.row(&gpu, &source, population).wait()?);
        }
        if let Some(fps) = arguments.target_fps.map(f64::from).filter(|_| !output::interrupted()) {
            let (population, tried) = method.largest_at(&gpu, &source, fps).wait()?;
            rows.extend(tried);
            target = Some(Target { fps, population }).filter(|_| !output::interrupted());
        }
        Ok(())
    };
    // A large population that loses the GPU must not cost the rows before it.
    let timed: Result<()> = time_all();
    bar.finish_and_clear();

    let mut results = Results::new(&gpu, source.scenario(), method, rows).wait();
    (results.target, results.tuning_trials, results.vary) = (target, trials, variants);
    output::warn(&results.warnings);
    if let Some(baseline) = baseline {
        let doubts;
        (results.baseline, doubts) = baseline.compare(&results);
        output::warn(doubts);
    }
    // The file comes first, as the terminal may be gone.
    let saved = arguments.report.iter().try_for_each(|path| results.page().save(path));
    let printed = if arguments.json {
        output::print_results(json!(results))
    } else {
        output::print_summary(&claims, results.text())
    };
    saved.and(printed).and(timed).and(results.verdict())
}
