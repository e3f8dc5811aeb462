//! A played run, as the files with which `teem run` can repeat it.

use std::io::{self, Write};
use std::path::PathBuf;

use super::LinkSource;
use super::origin::{Origin, State};
use crate::render::Viewpoint;
use crate::scenario::Scenario;

#[derive(Clone)]
pub struct PlayedRun(pub(super) Origin);

impl PlayedRun {
    pub fn with_view(mut self, view: Viewpoint) -> Self {
        self.0.scenario.view = view;
        self
    }

    /// How the name ends of the file that the run began from, if there was one.
    pub fn start_ending(&self) -> Option<&'static str> {
        match self.0.state {
            State::Founded => None,
            State::Table(..) => Some("csv"),
            State::Saved(_) => Some("teem"),
        }
    }

    pub fn write_start(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.0.state {
            State::Founded => Ok(()),
            State::Table(_, table) => out.write_all(table.as_bytes()),
            State::Saved(snapshot) => snapshot.write(out),
        }
    }

    /// The text of the file of links that the run began from, if there was one.
    pub fn start_links(&self) -> Option<&str> {
        if let LinkSource::File(_, text) = &self.0.links.as_ref()?.source {
            Some(text)
        } else {
            None
        }
    }

    /// With the places where those two files have been put.
    pub fn scenario(&self, start_from: Option<PathBuf>, start_links: Option<PathBuf>) -> Scenario {
        let mut scenario = Scenario { start_from, start_links, ..self.0.scenario.clone() };
        // A world file may be edited again, and the events go with the text that the run began with.
        scenario.world_path.take_if(|_| !scenario.events.all().is_empty());
        scenario
    }
}
