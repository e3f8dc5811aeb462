//! Names, times and amounts as the window writes them.

use egui::Color32;

use crate::engine::clock::STEPS_PER_SECOND;
use crate::scenario::Change;
use crate::simulation::Snapshot;

/// The name and the colour of each species.
pub struct Legend(pub Vec<(String, Color32)>);

impl Legend {
    pub fn title(&self, index: usize) -> String {
        self.0.get(index).map_or(String::new(), |(name, _)| title(name))
    }

    pub fn colour(&self, index: usize) -> Color32 {
        self.0.get(index).map_or(Color32::WHITE, |(_, colour)| *colour)
    }
}

/// A name from a file or a key, as words.
pub fn words(name: &str) -> String {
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

/// A metric of the Lab, with the name of its species if the census only numbers that.
pub fn metric_name(metric: &str, species_names: &[&str]) -> String {
    let number = metric.split('.').next().and_then(|column| column.rsplit_once('_'));
    let name = number.and_then(|(_, number)| species_names.get(number.parse::<usize>().ok()?));
    name.map_or(metric.to_owned(), |name| format!("{metric} ({name})"))
}

/// In a few words.
pub fn describe(change: &Change) -> String {
    match change {
        Change::Set(set) => {
            let each = set.iter().take(3).map(|(key, value)| format!("{key} = {value}"));
            each.collect::<Vec<_>>().join(", ")
        }
        Change::Touch(touch) => format!("the tool {}", words(&touch.tool)),
        Change::Edit(id, _) => format!("an edit of #{id}"),
        Change::Add(_) => "a creature dropped in".to_owned(),
        Change::Lattices(_) => "the loading of a map".to_owned(),
        Change::Rules(..) => "an edit of the world file".to_owned(),
    }
}

/// Simulated time, as on a stopwatch.
pub fn stopwatch(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

pub fn time_at(step: u64) -> String {
    stopwatch(seconds(step))
}

pub fn run_name(Snapshot { scenario, step, .. }: &Snapshot) -> String {
    format!("{}, seed {}, at {}", scenario.preset, scenario.seed.unwrap_or(0), time_at(*step))
}

pub fn seconds(step: u64) -> f64 {
    step as f64 / STEPS_PER_SECOND
}

/// To two digits or so.
pub fn percent(share: f64) -> String {
    let decimals =
        [0.1, 0.01, 0.001].into_iter().filter(|least| share < *least && share > 0.0).count();
    format!("{:.decimals$}%", 100.0 * share)
}
