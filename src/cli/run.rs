//! `teem run`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Instant;

use glam::UVec2;

use super::ancestry::{self, AncestryArguments, AncestryLogs};
use super::arguments::{
    GpuArguments, SNAPSHOT, ScenarioArguments, parse_interval, parse_positive, parse_size,
};
use super::data::DataArguments;
use super::destinations::{Destinations, keep_earlier};
use super::logs::{LogPaths, Logs};
use super::output;
use super::screenshot::{Screenshots, Shot};
use super::summary::Summary;
use super::tracks::TrackLog;
use super::video::{Filming, VideoArguments};
use crate::cancel::stop_if;
use crate::error::{Error, Result};
use crate::files::{self, Claims, Format, Stdout};
use crate::platform::Wait;
use crate::render::Colouring;
use crate::simulation::{Origin, Report, Simulation, Snapshot, Source};
use crate::units::{grouped, parse_count};

const START_FILE: &str = "the input of --start";
const USUAL_STEPS: u64 = 600;

const EXAMPLES: &str = "\
Examples:
  teem run primordial --steps 3600 --stats census.csv --save world.teem
  teem run world.teem --steps 600 --set food.spawn_rate=1000 --json
  teem run primordial --steps 3600 --lineage tree.nwk --families families.csv
  teem run circles --steps 100 --agents - | head
  teem run wolf-sheep --agents a.parquet --lattices grass.png --tracks t.csv --track-ids 0-9
  teem run contagion --population 34 --start-links edges.csv --links last.parquet
  teem run island --steps 300 --video island.mp4 --size 1280x720
  teem run primordial --population 1M --steps 10 --screenshot world.png --close-up 2000";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// Steps to take, at 60 to a simulated second [default: the scenario's run_steps, or 600]
    #[arg(long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    steps: Option<u64>,
    /// Write the census over time; from a snapshot, continue it. Any output may be - for stdout
    #[arg(long, value_name = "F.csv")]
    stats: Option<PathBuf>,
    /// Steps between the rows of --stats and --families
    #[arg(long, value_name = "N", default_value = "60", value_parser = parse_interval)]
    every: u64,
    #[command(flatten)]
    data: DataArguments,
    /// Take the founders from a CSV file as --agents writes it; only the position is required
    #[arg(long, value_name = "F.csv")]
    start: Option<PathBuf>,
    #[command(flatten)]
    ancestry: AncestryArguments,
    /// Write a snapshot of the last state. In the name of any output, {step} becomes the step
    #[arg(long, value_name = "F.teem")]
    save: Option<PathBuf>,
    /// Also write it at each multiple of N steps, with the agents, links, lattices, trees and
    /// pictures that have {step}
    #[arg(long, value_name = "N", value_parser = parse_interval)]
    checkpoint_every: Option<u64>,
    /// Write a picture of the last state
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    video: VideoArguments,
    /// The size of the picture and the video in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: UVec2,
    /// Show only the world's middle in them, this many of its units high, whatever the scenario's view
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
    let shot = shot(arguments, &source)?;
    let steps = arguments.steps.or(source.scenario().run_steps).unwrap_or(USUAL_STEPS);
    let has_seed = source.scenario().seed.is_some();
    if matches!(source, Source::Saved(_)) && arguments.start.is_some() {
        return Err(Error::input("a snapshot holds its own agents, so it takes no --start"));
    }
    let claims = arguments.scenario.claims(&source, arguments.json);
    // With a table, the run begins at step 0, and that can be read once the outputs are checked.
    let (scenario, origin) = match &arguments.start {
        Some(_) => (source.scenario().clone(), None),
        None => (source.scenario().clone(), Some(Origin::of(source)?)),
    };
    let first_step = origin.as_ref().map_or(0, Origin::step);
    let last_step = first_step.saturating_add(steps);
    let mut destinations = Destinations { claims, first_step, last_step };
    let log_paths = claim_files(arguments, &mut destinations)?;
    let tracks_path = arguments.data.claim(&mut destinations, &scenario, START_FILE)?;
    let ancestry_paths = arguments.ancestry.claim(&mut destinations, &scenario)?;
    let video_path = arguments.video.claim(&mut destinations, arguments.size)?;
    let claims = destinations.claims;

    let gpu = gpu.open()?;
    let origin = match origin {
        Some(origin) => origin,
        None => Origin::with_founders(scenario, &arguments.start.clone().unwrap_or_default())?,
    };
    let mut simulation = origin.start(&gpu).wait()?;
    simulation.check_events(steps).wait()?;
    if !has_seed {
        output::note(format_args!("seed: {}", simulation.seed()));
    }
    let mut warnings = simulation.setup_warnings();
    warnings.extend(arguments.scenario.overridden(simulation.scenario(), last_step));
    warnings.extend(
        observe(arguments, shot.viewpoint.colour.as_deref(), &origin, &mut simulation)?
            .map(str::to_owned),
    );
    output::warn(&warnings);
    let resumed = origin.state.snapshot();
    // It may be refused, and the logs must then be as they were.
    let follow = |path| TrackLog::follow(&arguments.data, &mut simulation).map(|rows| (path, rows));
    let followed = tracks_path.map(follow).transpose()?;
    let logs = Logs::open(&log_paths, arguments.every, resumed, &mut simulation)?;
    let ancestry = AncestryLogs::open(&ancestry_paths, arguments.every, resumed, &mut simulation)?;
    let times = [first_step, arguments.data.track_every.unwrap_or(arguments.every)];
    let tracks =
        followed.map(|(path, rows)| TrackLog::open(&path, rows, times, resumed)).transpose()?;
    let video_path = video_path.as_deref();
    resumed.and(video_path).map_or(Ok(()), |path| keep_earlier(path, "video"))?;
    drop(origin);
    let filming = arguments.video.start(video_path, &simulation, &shot)?;
    let screenshots = Screenshots::new(shot);

    let mut run =
        Run { arguments, screenshots, simulation, logs, ancestry, tracks, filming, has_gap: false };
    // Whatever failed must not cost the other files, nor the summary.
    let written = [
        run.take_steps(steps, &claims),
        run.record(|run| run.ancestry.write_logs(&mut run.simulation)),
        run.record(|run| run.filming.finish(&mut run.simulation)),
        run.record(|run| run.tracks.iter_mut().try_for_each(TrackLog::finish)),
        run.save_last(),
        run.simulation
            .census()
            .and_then(|census| run.logs.census(&census).and(run.ancestry.census(&census, true))),
        run.logs.finish(),
        run.export(|_| true),
        Summary::new(&mut run.simulation, &run.logs.times, run.logs.wall_ms).and_then(|summary| {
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

fn shot(arguments: &Arguments, source: &Source) -> Result<Shot> {
    let mut viewpoint = source.scenario().view.clone();
    if viewpoint.is_placed() && viewpoint.trails.is_none() {
        viewpoint.trails = Some(source.scenario().blueprint()?.view.wants_trails);
    }
    // A run without pictures keeps no family tree for their colours.
    viewpoint.colour.take_if(|_| arguments.screenshot.is_none() && arguments.video.video.is_none());
    if let Some(name) = &arguments.colour {
        viewpoint.colour = Colouring::field_named(source.scenario().blueprint()?.agents(), name)
            .map_err(|error| error.at("--colour"))?;
    }
    Ok(Shot { viewpoint, size: arguments.size, close_up: arguments.close_up })
}

fn claim_files(arguments: &Arguments, destinations: &mut Destinations) -> Result<LogPaths> {
    let Arguments { stats, start, save, screenshot, timings, trace, .. } = arguments;
    let is_dash = |path: &Option<PathBuf>| path.as_ref().is_some_and(|path| path == "-");
    if is_dash(save) && arguments.checkpoint_every.is_some() {
        return Err(Error::input("stdout holds one snapshot, so --checkpoint-every needs a file"));
    }
    let states = arguments.ancestry.lineage.iter().chain(screenshot).map(PathBuf::as_path);
    let has_series = states.chain(arguments.data.paths()).any(files::is_numbered);
    if arguments.checkpoint_every.is_some() && save.is_none() && !has_series {
        return Err(Error::input(
            "--checkpoint-every needs --save, or a state with {step} in its name",
        ));
    }
    let is_binary = [save, screenshot, &arguments.video.video].into_iter().any(is_dash);
    if is_binary && std::io::stdout().is_terminal() {
        return Err(Error::input(
            "- is stdout, and this output is not text; redirect it or name a file",
        ));
    }
    start.iter().for_each(|path| destinations.claims.input(START_FILE, path));
    for (path, format, replaces) in
        [(save, Format::SNAPSHOT, Some(SNAPSHOT)), (screenshot, Format::PNG, None)]
    {
        path.iter().try_for_each(|path| destinations.state(path, format, replaces))?;
    }
    Ok(LogPaths {
        stats: destinations.log(stats.as_ref(), Format::CSV)?,
        timings: destinations.log(timings.as_ref(), Format::CSV)?,
        trace: destinations.log(trace.as_ref(), Format::JSON)?,
    })
}

/// Starts the tree and the logs that the flags ask for, and returns a warning.
fn observe(
    arguments: &Arguments,
    field: Option<&str>,
    origin: &Origin,
    simulation: &mut Simulation,
) -> Result<Option<&'static str>> {
    let colours_families = Colouring { field: field.map(str::to_owned), ..Colouring::NONE }
        .needs_tree(simulation.agent_layout())
        && simulation.agent_layout().scalar("parent").is_some();
    if colours_families {
        simulation.track_lineage()?;
    }
    arguments.ancestry.observe(simulation)?;
    let is_wanted = colours_families || arguments.ancestry.needs_tree();
    let is_new =
        origin.state.snapshot().is_some_and(|saved| saved.step > 0 && saved.tree.is_none());
    Ok((is_wanted && is_new)
        .then_some("the snapshot has no family tree, so its living are the roots of a new one"))
}

struct Run<'a> {
    arguments: &'a Arguments,
    screenshots: Screenshots,
    simulation: Simulation,
    logs: Logs,
    ancestry: AncestryLogs,
    tracks: Option<TrackLog>,
    filming: Filming,
    /// A log or the video has missed some steps. A run from a later snapshot would never fill them in.
    has_gap: bool,
}

impl Run<'_> {
    fn take_steps(&mut self, total: u64, claims: &Claims) -> Result<()> {
        let (bar, Arguments { every, checkpoint_every, stats, save, .. }) =
            (output::progress_bar(total), self.arguments);
        // A snapshot keeps the graphs.
        let has_census =
            stats.is_some() || save.is_some() || self.arguments.ancestry.needs_census();
        // With its only reader gone, as after `| head`, the run has nobody to work for.
        let must_stop =
            || output::interrupted() || (Stdout::is_closed() && claims.takes_only_stdout());
        while self.has_steps_left(total) && !must_stop() {
            let unseen = self.steps_to_picture(total).map(|to| self.screenshots.steps_at_once(to));
            let Self { simulation, logs, ancestry, tracks, filming, has_gap, .. } = self;
            let now = simulation.steps_begun();
            let to_checkpoint = checkpoint_every.map(|n| n - now % n);
            let steps = (total - logs.steps()).min(to_checkpoint.unwrap_or(u64::MAX));
            let steps = steps
                .min(tracks.as_ref().map_or(u64::MAX, |tracks| tracks.steps_to_rows(now)))
                .min(filming.steps_to_frame(logs.steps()))
                .min(unseen.unwrap_or(u64::MAX))
                .min(simulation.steps_to_interruption());
            logs.adopt(simulation.step_parts());
            let started = Instant::now();
            let noun = if simulation.agent_layout().is_absent { "cells" } else { "alive" };
            let observe = |report: Report| {
                let timed = report.steps.into_iter().try_for_each(|timing| logs.step(timing));
                let counted = report.census.iter().try_for_each(|census| {
                    ancestry.census(census, false)?;
                    if census.step.is_multiple_of(*every) { logs.census(census) } else { Ok(()) }
                });
                timed.and(counted).inspect_err(|_| *has_gap = true)?;
                bar.set_position(logs.steps());
                bar.set_message(format!("{} {noun}", grouped(report.counts.population())));
                Ok(stop_if(must_stop()))
            };
            let advanced = simulation.advance(steps, has_census.then_some(*every), observe).wait();
            logs.wall_ms += started.elapsed().as_secs_f64() * 1e3;
            advanced?;
            self.record(|run| {
                run.ancestry.write_logs(&mut run.simulation)?;
                run.tracks.iter_mut().try_for_each(|tracks| tracks.write(&mut run.simulation))?;
                run.filming.shoot(&mut run.simulation, run.logs.steps())
            })?;
            if let Some(steps) = self.steps_to_picture(total) {
                self.screenshots.prepare(&mut self.simulation, steps)?;
            }
            if to_checkpoint == Some(steps) && self.has_steps_left(total) && !must_stop() {
                self.record(|run| run.export(files::is_numbered))?;
                self.save()?;
            }
        }
        bar.finish_and_clear();
        if self.has_steps_left(total) {
            output::note(format_args!("stopped after {} steps", grouped(self.logs.steps())));
        }
        Ok(())
    }

    /// The steps until the next screenshot, if the run takes any.
    fn steps_to_picture(&self, total: u64) -> Option<u64> {
        let Arguments { screenshot, checkpoint_every, .. } = self.arguments;
        let is_series = files::is_numbered(screenshot.as_ref()?);
        let (now, every) = (self.simulation.steps_begun(), checkpoint_every.filter(|_| is_series));
        Some((total - self.logs.steps()).min(every.map_or(u64::MAX, |n| n - now % n)))
    }

    fn has_steps_left(&self, total: u64) -> bool {
        self.logs.steps() < total && self.simulation.stopped_at().is_none()
    }

    /// Adds to what must reach as far as any snapshot does.
    fn record(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        write(self).inspect_err(|_| self.has_gap = true)
    }

    /// Writes the trees, the tables and the picture of this step, where their paths are wanted.
    fn export(&mut self, is_wanted: fn(&Path) -> bool) -> Result<()> {
        let Self { arguments, simulation, screenshots, .. } = self;
        if simulation.fault().is_some() {
            return simulation.step(0);
        }
        let step = simulation.steps_begun();
        let mut write =
            |paths: &[PathBuf], save: &mut dyn FnMut(&mut Simulation, &Path) -> Result<()>| {
                let mut wanted = paths.iter().filter(|path| is_wanted(path));
                wanted.try_for_each(|path| save(simulation, &files::numbered(path, step)))
            };
        let written = [
            write(&arguments.ancestry.lineage, &mut ancestry::save_lineage),
            write(arguments.screenshot.as_slice(), &mut |world, path| {
                screenshots.save(world, path)
            }),
        ];
        written.into_iter().chain([arguments.data.export(simulation, is_wanted)]).collect()
    }

    fn save(&mut self) -> Result<()> {
        let Some(path) = &self.arguments.save else { return Ok(()) };
        self.record(|run| run.logs.sync().and_then(|()| run.ancestry.sync()))?;
        self.record(|run| run.tracks.iter().try_for_each(TrackLog::sync))?;
        let (census_row, (mut log_ends, open_families)) =
            (self.logs.last_row(), self.ancestry.ends());
        log_ends.extend(self.tracks.as_ref().and_then(TrackLog::end));
        let snapshot =
            Snapshot { census_row, log_ends, open_families, ..self.simulation.snapshot()? };
        snapshot.save(files::numbered(path, snapshot.step))
    }

    fn save_last(&mut self) -> Result<()> {
        if self.arguments.save.is_none() {
            return Ok(());
        }
        // By this census, which the snapshot keeps, a later run knows the last row of --stats.
        let saved = (!self.has_gap).then(|| self.simulation.census().and_then(|_| self.save()));
        if self.has_gap {
            output::note("the last state is not saved, since it is ahead of the run's other files");
        }
        saved.unwrap_or(Ok(()))
    }
}
