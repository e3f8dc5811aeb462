//! `teem run`

use std::fs::File;
use std::path::PathBuf;
use std::time::Instant;

use glam::UVec2;

use super::arguments::{
    GpuArguments, ScenarioArguments, parse_interval, parse_positive, parse_size,
};
use super::output;
use super::summary::Summary;
use super::video::{Filming, VideoArguments};
use crate::error::{Error, Result};
use crate::files;
use crate::measure::{CensusCsv, StepTimes, TimingsCsv, Trace};
use crate::simulation::{Census, Simulation, Source, StepTiming};
use crate::units::{grouped, parse_count};

const EXAMPLES: &str = "\
Examples:
  teem run primordial --steps 3600 --stats census.csv --save world.teem
  teem run world.teem --steps 600 --set food.spawn_rate=1000 --json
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
    /// Write the census over time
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
    let source = arguments.scenario.load()?;
    let outputs = [
        &arguments.stats,
        &arguments.agents,
        &arguments.screenshot,
        &arguments.save,
        &arguments.timings,
        &arguments.trace,
    ];
    let outputs = outputs.into_iter().flatten().chain(arguments.video.file());
    files::check_outputs(outputs.map(PathBuf::as_path))?;
    arguments.video.check()?;
    let mut simulation = start(arguments, source, gpu)?;
    output::catch_interrupts();

    let mut logs = Logs::create(arguments, &simulation)?;
    logs.census(&simulation.census()?)?;
    let mut filming = arguments.video.start(&simulation, arguments.size, arguments.close_up)?;
    let stepped = take_steps(arguments, &mut simulation, &mut logs, &mut filming);

    // Whatever failed must not cost the other files, nor the summary.
    let written = [
        stepped,
        save(arguments, &mut simulation),
        simulation.census().and_then(|census| logs.census(&census)),
        logs.finish(),
        filming.finish(),
        arguments.agents.iter().try_for_each(|path| simulation.agents()?.save_csv(path)),
        arguments.screenshot.iter().try_for_each(|path| {
            simulation.render_close_up(arguments.size, arguments.close_up)?.save_png(path)
        }),
        summarise(arguments, &mut simulation, &logs),
    ];
    written.into_iter().collect()
}

fn take_steps(
    arguments: &Arguments,
    simulation: &mut Simulation,
    logs: &mut Logs,
    filming: &mut Filming,
) -> Result<()> {
    let bar = output::progress_bar(arguments.steps);
    let census_every = arguments.stats.is_some().then_some(arguments.every);
    while logs.steps() < arguments.steps && !output::interrupted() {
        let to_checkpoint = arguments.checkpoint_every.map(|n| n - simulation.runner.begun() % n);
        let steps = (arguments.steps - logs.steps()).min(to_checkpoint.unwrap_or(u64::MAX));
        let steps = steps.min(filming.steps_to_frame(logs.steps()));
        let started = Instant::now();
        let advanced = simulation.advance(steps, census_every, |report| {
            report.steps.iter().try_for_each(|timing| logs.step(timing))?;
            report.census.iter().try_for_each(|census| logs.census(census))?;
            bar.set_position(logs.steps());
            bar.set_message(format!("{} alive", grouped(report.tally.population())));
            Ok(output::flow())
        });
        logs.wall_ms += started.elapsed().as_secs_f64() * 1e3;
        advanced?;
        filming.shoot(logs.steps());
        if to_checkpoint == Some(steps) && logs.steps() < arguments.steps && !output::interrupted()
        {
            save(arguments, simulation)?;
        }
    }
    bar.finish_and_clear();
    if logs.steps() < arguments.steps {
        output::note(format_args!("stopped after {} steps", grouped(logs.steps())));
    }
    Ok(())
}

fn summarise(arguments: &Arguments, simulation: &mut Simulation, logs: &Logs) -> Result<()> {
    let summary = Summary::new(simulation, &logs.times, logs.wall_ms)?;
    summary.warnings().into_iter().for_each(output::note);
    if arguments.json {
        output::print_results(summary.json())
    } else {
        output::print(summary.text())
    }
}

fn start(arguments: &Arguments, source: Source, gpu: &GpuArguments) -> Result<Simulation> {
    let simulation = match (&source, &arguments.start) {
        (_, None) => source.start(&gpu.open()?)?,
        (Source::Saved(_), Some(_)) => {
            return Err(Error::input("a snapshot holds its own agents, so it takes no --start"));
        }
        (Source::Fresh(scenario), Some(csv)) => {
            let (simulation, ignored) = Simulation::with_founders(&gpu.open()?, scenario, csv)?;
            for heading in ignored {
                output::note(format_args!(
                    "warning: this world has no field {heading:?}, so that column is ignored"
                ));
            }
            simulation
        }
    };
    if source.scenario().seed.is_none() {
        output::note(format_args!("seed: {}", simulation.seed()));
    }
    Ok(simulation)
}

fn save(arguments: &Arguments, simulation: &mut Simulation) -> Result<()> {
    arguments.save.iter().try_for_each(|path| simulation.snapshot()?.save(path))
}

/// The files and the figures that grow as the run goes on.
struct Logs {
    times: StepTimes,
    wall_ms: f64,
    stats: Option<(PathBuf, CensusCsv<File>)>,
    timings: Option<TimingsCsv>,
    trace: Option<Trace>,
    stage_names: Vec<&'static str>,
}

impl Logs {
    fn create(arguments: &Arguments, simulation: &Simulation) -> Result<Self> {
        let stage_names = simulation.stage_names();
        let stats = |path: &PathBuf| {
            Ok((path.clone(), CensusCsv::new(File::create(path).map_err(Error::file(path))?)))
        };
        let timings = |path: &PathBuf| TimingsCsv::create(path, &["step", "step_ms"], &stage_names);
        let trace = |path: &PathBuf| Trace::create(path, simulation.memory.gpu().adapter());
        Ok(Self {
            times: StepTimes::new(stage_names.clone()),
            wall_ms: 0.0,
            stats: arguments.stats.as_ref().map(stats).transpose()?,
            timings: arguments.timings.as_ref().map(timings).transpose()?,
            trace: arguments.trace.as_ref().map(trace).transpose()?,
            stage_names,
        })
    }

    fn steps(&self) -> u64 {
        self.times.steps()
    }

    fn census(&mut self, census: &Census) -> Result<()> {
        self.stats
            .iter_mut()
            .try_for_each(|(path, csv)| csv.write(census).map_err(Error::file(path)))
    }

    fn step(&mut self, timing: &StepTiming) -> Result<()> {
        self.times.record(timing);
        let (leading, stages) = ([timing.step as f64, timing.ms], timing.stages.as_deref());
        self.timings.iter_mut().try_for_each(|csv| csv.write(&leading, stages))?;
        self.trace.iter_mut().try_for_each(|trace| trace.step(timing, &self.stage_names))
    }

    fn finish(&mut self) -> Result<()> {
        let timings = self.timings.take().map_or(Ok(()), TimingsCsv::finish);
        self.trace.take().map_or(Ok(()), Trace::finish).and(timings)
    }
}
