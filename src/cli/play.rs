//! `teem play`

use std::path::PathBuf;

use glam::UVec2;

use super::arguments::{GpuArguments, ScenarioArguments, parse_interval, parse_size};
#[cfg(feature = "window")]
use super::output;
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  teem play island --seed 7
  teem play craigles --population 100k --fullscreen
  teem play primordial --vsync off --frames 600 --timings frames.csv";

#[derive(clap::Parser)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// The window's size in pixels [default: 1280x720 at the monitor's scale, or what fits]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// Fill the screen
    #[arg(long)]
    fullscreen: bool,
    /// Whether frames wait for the display
    #[arg(long, default_value = "on", value_parser = ["on", "off"])]
    vsync: String,
    /// Quit after this many frames, and print their times
    #[arg(long, value_name = "N", value_parser = parse_interval)]
    frames: Option<u64>,
    /// Write a row per frame: its times on the CPU, and each stage's on the GPU
    #[arg(long, value_name = "F.csv")]
    timings: Option<PathBuf>,
    /// Write the frames and the steps as a trace for Perfetto or chrome://tracing
    #[arg(long, value_name = "F.json")]
    trace: Option<PathBuf>,
    /// Where autosaves go, in place of teem's folder in the user's data folder
    #[arg(long, value_name = "DIR")]
    autosave: Option<PathBuf>,
    /// Seconds between autosaves; with 0 there are none
    #[arg(long, value_name = "N", default_value = "300")]
    autosave_seconds: u32,
}

#[cfg(not(feature = "window"))]
pub fn execute(_: &Arguments, _: &GpuArguments) -> Result<()> {
    Err(crate::Error::input(
        "this teem was built without its `window` feature; `teem run` needs none",
    ))
}

#[cfg(feature = "window")]
pub fn execute(arguments: &Arguments, gpu: &GpuArguments) -> Result<()> {
    use crate::app::{self, AutosaveOptions, Settings, Watched};
    use crate::files::Format;
    use crate::platform::Wait;
    use crate::scenario::RunLink;

    let size = arguments.size.unwrap_or(super::arguments::USUAL_SIZE);
    let (scenario, fitting) = arguments.scenario.fitted(gpu, size)?;
    let source = scenario.read()?;
    scenario.check_settings(&source, gpu)?;
    let outputs = [(&arguments.timings, Format::CSV), (&arguments.trace, Format::JSON)];
    let mut claims = scenario.claims(&source, false);
    for (path, format) in outputs {
        path.iter().try_for_each(|path| claims.output(path).and_then(|()| format.check(path)))?;
    }
    output::warn(scenario.overridden(source.scenario(), u64::MAX));
    output::warn(source.scenario().warnings());
    let path = &arguments.scenario.scenario;
    let is_editable = matches!(source, crate::simulation::Source::Fresh(_)) && path.is_file();
    let usual_folder = || Some(dirs::data_local_dir()?.join("teem").join("autosave"));
    // Frames that are counted are always of the same window.
    let store = dirs::data_local_dir().filter(|_| arguments.frames.is_none());
    let summary = app::play(Settings {
        watched: is_editable
            .then(|| Watched::new(path, source.scenario(), move || scenario.read())),
        source,
        opening: RunLink::named_by(path).map(RunLink::read).transpose()?.map(|link| link.opening),
        caution: None,
        fitting,
        gpu: gpu.options(),
        size: arguments.size,
        fullscreen: arguments.fullscreen,
        vsync: arguments.vsync == "on",
        frames: arguments.frames,
        timings: arguments.timings.clone(),
        trace: arguments.trace.clone(),
        autosave: AutosaveOptions {
            folder: arguments.autosave.clone().or_else(usual_folder),
            every: std::time::Duration::from_secs(arguments.autosave_seconds.into()),
        },
        store: store.map(|data| data.join("teem").join("window")),
        note: |text| output::note(text),
        interrupted: output::interrupted,
    })
    .wait()?;
    output::print_summary(&claims, summary)
}
