//! `teem run`

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use glam::UVec2;

use super::arguments::{
    GpuArguments, SNAPSHOT, ScenarioArguments, parse_interval, parse_positive, parse_size,
};
use super::logs::{LogPaths, Logs, Origin};
use super::output;
use super::summary::Summary;
use super::video::{Filming, VideoArguments};
use crate::error::{Error, Result};
use crate::files::{Claims, Stdout};
use crate::render::Colouring;
use crate::simulation::{Simulation, Snapshot, Source};
use crate::units::{grouped, parse_count};

const START_FILE: &str = "the input of --start";
const EXAMPLES: &str = "\
Examples:
  teem run primordial --steps 3600 --stats census.csv --save world.teem
  teem run world.teem --steps 600 --set food.spawn_rate=1000 --json
  teem run circles --steps 100 --agents - | head
  teem run island --steps 300 --video island.mp4 --size 1280x720
  teem run primordial --population 1M --steps 10 --screenshot world.png --close-up 2000";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// Steps to take, at 60 to a simulated second
    #[arg(long, value_name = "N", default_value = "600", value_parser = parse_count, allow_negative_numbers = true)]
    steps: u64,
    /// Write the census over time; from a snapshot, continue it. Any output may be - for stdout
    #[arg(long, value_name = "F.csv")]
    stats: Option<PathBuf>,
    /// Steps between the rows of --stats
    #[arg(long, value_name = "N", default_value = "60", value_parser = parse_interval)]
    every: u64,
    /// Write the last state, a row per live agent
    #[arg(long, value_name = "F.csv")]
    agents: Option<PathBuf>,
    /// Take the founders from a file in that format; only the position is required
    #[arg(long, value_name = "F.csv")]
    start: Option<PathBuf>,
    /// Write a snapshot of the last state
    #[arg(long, value_name = "F.teem")]
    save: Option<PathBuf>,
    /// Also write that snapshot whenever the step is a multiple of N
    #[arg(long, value_name = "N", requires = "save", value_parser = parse_interval)]
    checkpoint_every: Option<u64>,
    /// Write a picture of the last state
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    video: VideoArguments,
    /// The size of the picture and the video in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: UVec2,
    /// Show only the world's middle in them, this many of its units high
    #[arg(long, value_name = "HEIGHT", value_parser = parse_positive)]
    close_up: Option<f32>,
    /// Colour the agents in them by a field, such as speed, age or family
    #[arg(long, alias = "color", value_name = "FIELD")]
    colour: Option<String>,
    /// Write a row per step, with each stage's milliseconds
    #[arg(long, value_name = "F.csv")]
    timings: Option<PathBuf>,
    /// Write the same as a trace for Perfetto or chrome://tracing
    #[arg(long, value_name = "F.json")]
    trace: Option<PathBuf>,
    /// Print the summary as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments, gpu: &GpuArguments) -> Result<()> {
    let source = arguments.scenario.load(gpu, arguments.size)?;
    let field = colour_field(arguments, &source)?;
    let claims = claim_files(arguments, &source)?;
    let origin = match &source {
        Source::Fresh(_) => Origin::Fresh,
        Source::Saved(snapshot) => Origin::Snapshot(snapshot.census_row.clone()),
    };
    let (mut simulation, warnings) = start(arguments, source, gpu)?;
    output::warn(&warnings);

    let mut filming =
        arguments.video.start(&simulation, arguments.size, arguments.close_up, field)?;
    let paths = LogPaths {
        stats: arguments.stats.as_deref(),
        timings: arguments.timings.as_deref(),
        trace: arguments.trace.as_deref(),
    };
    let mut logs = Logs::open(&paths, arguments.every, &origin, &mut simulation)?;
    let stepped = take_steps(arguments, &claims, &mut simulation, &mut logs, &mut filming);

    // Whatever failed must not cost the other files, nor the summary.
    let written = [
        stepped,
        save(arguments, &mut simulation, &mut logs),
        simulation.census().and_then(|census| logs.census(&census)),
        logs.finish(),
        filming.finish(&simulation),
        arguments.agents.iter().try_for_each(|path| simulation.agents()?.save_csv(path)),
        arguments.screenshot.iter().try_for_each(|path| {
            simulation.render_close_up(arguments.size, arguments.close_up, field)?.save_png(path)
        }),
        Summary::new(&mut simulation, &logs.times, logs.wall_ms).and_then(|summary| {
            output::warn(summary.cautions());
            if arguments.json {
                output::print_results(summary.json(warnings))
            } else {
                output::print_summary(&claims, summary.text())
            }
        }),
    ];
    written.into_iter().collect()
}

/// The field that `--colour` names. The species are in the world's own colours, and so need none.
fn colour_field(arguments: &Arguments, source: &Source) -> Result<Option<&'static str>> {
    let Some(name) = &arguments.colour else { return Ok(None) };
    let blueprint = source.scenario().blueprint()?;
    let mut fields = Colouring::fields(blueprint.agents());
    fields.extend(blueprint.agents().scalar("species").map(|(_, species)| species.name));
    let name = name.trim().to_lowercase();
    let find = |name: &str| fields.iter().copied().find(|field| *field == name);
    // The window calls a founder's descendants a family.
    let found = find(&name).or_else(|| find("founder").filter(|_| name == "family"));
    let unknown = || Error::unknown("field", &name, fields.iter().copied()).at("--colour");
    found.map(|field| Some(field).filter(|field| *field != "species")).ok_or_else(unknown)
}

fn claim_files(arguments: &Arguments, source: &Source) -> Result<Claims> {
    let Arguments { stats, agents, start, save, screenshot, timings, trace, .. } = arguments;
    let is_dash = |path: &Option<PathBuf>| path.as_ref().is_some_and(|path| path == "-");
    if is_dash(save) && arguments.checkpoint_every.is_some() {
        return Err(Error::input("stdout holds one snapshot, so --checkpoint-every needs a file"));
    }
    let is_binary = [save, screenshot, &arguments.video.video].into_iter().any(is_dash);
    if is_binary && std::io::stdout().is_terminal() {
        return Err(Error::input(
            "- is stdout, and this output is not text; redirect it or name a file",
        ));
    }
    let mut claims = arguments.scenario.claims(source, arguments.json);
    start.iter().for_each(|path| claims.input(START_FILE, path));
    save.iter().try_for_each(|path| claims.update(path, SNAPSHOT))?;
    agents.iter().try_for_each(|path| claims.update(path, START_FILE))?;
    let others = [stats, screenshot, timings, trace];
    others.into_iter().flatten().try_for_each(|path| claims.output(path))?;
    arguments.video.claim(&mut claims).map(|()| claims)
}

fn take_steps(
    arguments: &Arguments,
    claims: &Claims,
    simulation: &mut Simulation,
    logs: &mut Logs,
    filming: &mut Filming,
) -> Result<()> {
    let bar = output::progress_bar(arguments.steps);
    let census_every = arguments.stats.is_some().then_some(arguments.every);
    // With its only reader gone, as after `| head`, the run has nobody to work for.
    let must_stop = || output::interrupted() || (Stdout::is_closed() && claims.takes_only_stdout());
    while logs.steps() < arguments.steps && !must_stop() {
        let to_checkpoint = arguments.checkpoint_every.map(|n| n - simulation.runner.begun() % n);
        let steps = (arguments.steps - logs.steps()).min(to_checkpoint.unwrap_or(u64::MAX));
        let steps = steps.min(filming.steps_to_frame(logs.steps()));
        let started = Instant::now();
        let advanced = simulation.advance(steps, census_every, |report| {
            report.steps.iter().try_for_each(|timing| logs.step(timing))?;
            report.census.iter().try_for_each(|census| logs.census(census))?;
            bar.set_position(logs.steps());
            bar.set_message(format!("{} alive", grouped(report.counts.population())));
            Ok(if must_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        logs.wall_ms += started.elapsed().as_secs_f64() * 1e3;
        advanced?;
        filming.shoot(simulation, logs.steps());
        if to_checkpoint == Some(steps) && logs.steps() < arguments.steps && !must_stop() {
            save(arguments, simulation, logs)?;
        }
    }
    bar.finish_and_clear();
    if logs.steps() < arguments.steps {
        output::note(format_args!("stopped after {} steps", grouped(logs.steps())));
    }
    Ok(())
}

/// Also returns the warnings of the start file and of the world.
fn start(
    arguments: &Arguments,
    source: Source,
    gpu: &GpuArguments,
) -> Result<(Simulation, Vec<String>)> {
    let (simulation, mut warnings) = match (&source, &arguments.start) {
        (_, None) => (source.start(&gpu.open()?)?, Vec::new()),
        (Source::Saved(_), Some(_)) => {
            return Err(Error::input("a snapshot holds its own agents, so it takes no --start"));
        }
        (Source::Fresh(scenario), Some(csv)) => {
            Simulation::with_founders(&gpu.open()?, scenario, csv)?
        }
    };
    if source.scenario().seed.is_none() {
        output::note(format_args!("seed: {}", simulation.seed()));
    }
    warnings.extend(simulation.scenario.warnings());
    Ok((simulation, warnings))
}

fn save(arguments: &Arguments, simulation: &mut Simulation, logs: &mut Logs) -> Result<()> {
    let Some(path) = &arguments.save else { return Ok(()) };
    let flushed = logs.flush();
    Snapshot { census_row: logs.last_row(), ..simulation.snapshot()? }.save(path).and(flushed)
}
