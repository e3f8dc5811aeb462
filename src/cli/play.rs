//! `teem play`

use glam::UVec2;

use super::arguments::{GpuArguments, ScenarioArguments, parse_interval, parse_size};
use super::output;
use crate::app::{self, Settings};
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

pub fn execute(arguments: &Arguments, gpu: &GpuArguments) -> Result<()> {
    app::play(Settings {
        source: arguments.scenario.load()?,
        gpu: gpu.options(),
        size: arguments.size,
        fullscreen: arguments.fullscreen,
        vsync: arguments.vsync == "on",
        frames: arguments.frames,
        note: |text| output::note(text),
    })
}
