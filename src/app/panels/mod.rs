//! The interface: a bar along the top, a side panel of tabs, and cards over the world.
//!
//! Each file adds its part to [`Shell`]. A new tab is a variant of [`Tab`], a line in
//! [`Shell::side_panel`] and a file here.

mod bar;
mod dialogs;
mod earlier;
mod graphs;
mod inspector;
mod look;
mod overlays;
mod parameters;
mod performance;
pub mod style;
mod world;

use super::saving::PathRequest;
use super::shell::Shell;
use crate::engine::clock::STEPS_PER_SECOND;
use crate::scenario::Scenario;
use crate::simulation::Snapshot;

const SIDE_POINTS: f32 = 340.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Graphs,
    World,
    Look,
    Lab,
    Performance,
}

const TABS: [Tab; 5] = [Tab::Graphs, Tab::World, Tab::Look, Tab::Lab, Tab::Performance];

/// The state of the interface itself.
pub struct Panels {
    /// With none, the side panel is closed.
    pub tab: Option<Tab>,
    pub are_hidden: bool,
    pub shows_help: bool,
    pub shows_welcome: bool,
    pub request: Option<PathRequest>,
    /// How the GPU failed, until the user has chosen how to go on.
    pub fault: Option<String>,
    graphs: graphs::Choices,
    population: world::PopulationRange,
    /// Only parameters that match it are shown.
    pub filter: String,
    /// The scenario that the parameters are reset to.
    base: Option<Scenario>,
    map: Option<egui::TextureHandle>,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            tab: Some(Tab::Graphs),
            are_hidden: false,
            shows_help: false,
            shows_welcome: true,
            request: None,
            fault: None,
            graphs: Default::default(),
            population: Default::default(),
            filter: String::new(),
            base: None,
            map: None,
        }
    }
}

impl Panels {
    /// Drops what was worked out for a run that has been replaced.
    pub fn forget_run(&mut self) {
        self.population = Default::default();
    }

    /// Whether a dialog has the keyboard.
    pub fn is_asking(&self) -> bool {
        self.request.is_some() || self.fault.is_some()
    }

    pub fn shows_performance(&self) -> bool {
        self.tab == Some(Tab::Performance) && !self.are_hidden
    }
}

/// A name from a file or a key, as words.
fn words(name: &str) -> String {
    name.replace('_', " ")
}

/// The same, to start a line with. A species may have only a number.
pub fn title(name: &str) -> String {
    let words = words(name);
    match words.chars().next() {
        Some('0'..='9') => format!("Species {words}"),
        Some(first) => first.to_uppercase().chain(words.chars().skip(1)).collect(),
        None => words,
    }
}

/// Simulated time, as on a stopwatch.
fn stopwatch(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

pub fn time_at(step: u64) -> String {
    stopwatch(step as f64 / STEPS_PER_SECOND)
}

pub fn run_name(Snapshot { scenario, step, .. }: &Snapshot) -> String {
    format!("{}, seed {}, at {}", scenario.preset, scenario.seed.unwrap_or(0), time_at(*step))
}

impl Shell {
    pub fn interface(&mut self, ui: &mut egui::Ui) {
        let context = &ui.ctx().clone();
        self.take_keys(context);
        if let Some(path) = context.input(|i| Some(i.raw.dropped_files.first()?.path().to_owned()))
        {
            self.open(path, false);
        }
        if !self.panels.are_hidden {
            egui::Panel::top("bar").frame(style::panel()).show(ui, |ui| self.bar(ui));
            if let Some(tab) = self.panels.tab {
                let widest = 0.6 * ui.available_width();
                let side = egui::Panel::right("side").resizable(false).frame(style::panel());
                side.exact_size(SIDE_POINTS.min(widest)).show(ui, |ui| {
                    let scroll = egui::ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false);
                    scroll.show(ui, |ui| self.side_panel(ui, tab));
                });
            }
        }
        let scene = self.scene(ui);
        self.fit_colour_range(context);
        self.cards(context, scene);
        self.dialogs(context);
    }

    fn side_panel(&mut self, ui: &mut egui::Ui, tab: Tab) {
        match tab {
            Tab::Graphs => self.graphs(ui),
            Tab::World => self.world(ui),
            Tab::Look => self.look_tab(ui),
            Tab::Lab => self.lab_tab(ui),
            Tab::Performance => self.performance(ui),
        }
    }
}
