//! What the command line or the page says about the window.

use std::path::PathBuf;

use glam::UVec2;

use super::autosave::AutosaveOptions;
use super::watched::Watched;
use crate::gpu::GpuOptions;
use crate::measure::fitting::Fitting;
use crate::scenario::Opening;
use crate::simulation::Source;

pub struct Settings {
    pub source: Source,
    /// What the link asks for, if the source is one.
    pub opening: Option<Opening>,
    /// What the user must be told at once.
    pub caution: Option<String>,
    /// What `--population auto` found.
    pub fitting: Option<Fitting>,
    /// The scenario file, if the source is one.
    pub watched: Option<Watched>,
    pub gpu: GpuOptions,
    /// In pixels. With none, the monitor decides.
    pub size: Option<UVec2>,
    pub fullscreen: bool,
    pub vsync: bool,
    /// Quit after this many frames.
    pub frames: Option<u64>,
    pub timings: Option<PathBuf>,
    pub trace: Option<PathBuf>,
    pub autosave: AutosaveOptions,
    /// The folder of the preferences, the drafts and the shelf. With none, they do not last.
    pub store: Option<PathBuf>,
    /// Tells the terminal something.
    pub note: fn(&str),
    /// Whether teem has been asked to end, by Ctrl-C or a signal.
    pub interrupted: fn() -> bool,
}
