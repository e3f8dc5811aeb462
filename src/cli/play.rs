//! `teem play`

use glam::UVec2;

use super::arguments::{GpuArguments, ScenarioArguments, parse_interval, parse_size};
use super::output;
use crate::error::Result;

#[derive(clap::Parser)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// The window's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// Fill the screen
    #[arg(long)]
    fullscreen: bool,
    /// Whether frames wait for the display
    #[arg(long, default_value = "on", value_parser = ["on", "off"])]
    vsync: String,
    /// Quit after this many frames
    #[arg(long, value_name = "N", value_parser = parse_interval)]
    frames: Option<u64>,
}

#[cfg(not(feature = "window"))]
pub fn execute(_: &Arguments, _: &GpuArguments) -> Result<()> {
    Err(crate::Error::input(
        "this teem was built without its `window` feature; `teem run` needs none",
    ))
}

#[cfg(feature = "window")]
pub fn execute(arguments: &Arguments, gpu: &GpuArguments) -> Result<()> {
    crate::app::play(crate::app::Settings {
        source: arguments.scenario.load()?,
        gpu: gpu.options(),
        size: arguments.size,
        fullscreen: arguments.fullscreen,
        vsync: arguments.vsync == "on",
        frames: arguments.frames,
        note: |text| output::note(text),
    })
}
