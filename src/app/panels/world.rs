//! The scenario: its seed, its size and its files.

use std::path::Path;

use egui::{RichText, Ui};
use serde_json::Value;

use super::parameters::Parameters;
use super::text::Legend;
use super::{earlier, style};
use crate::app::command::{Action, Command, Commands};
use crate::app::saving::Purpose;
use crate::error::Result;
use crate::gpu::Footprint;
use crate::job::Job;
use crate::scenario::Scenario;
use crate::simulation::ceiling;
use crate::units::{grouped, parse_count};

const LEAST_POPULATION: u64 = 10;
const SLIDER_POINTS: f32 = 140.0;

/// The scenario's own population and the largest that fits, which take a moment to work out.
#[derive(Default)]
struct PopulationRange {
    search: Option<Job<(u64, u64)>>,
    found: Option<(u64, u64)>,
}

fn population_range(scenario: &Scenario, room: Footprint) -> Result<(u64, u64)> {
    let own = scenario.base_population()?;
    Ok((own, ceiling::largest_population(scenario, room)?.unwrap_or(own)))
}

pub struct View<'a> {
    pub running: &'a Scenario,
    /// The one that the run began with.
    pub seed: Option<u64>,
    /// The seed, the population and the parameters that wait for a restart.
    pub draft: &'a Scenario,
    /// Live parameters that wait for the step under way.
    pub waiting: Vec<&'a (String, Value)>,
    /// The population that was measured to fit.
    pub fitting: Option<u64>,
    pub room: Footprint,
    pub species: &'a Legend,
    pub watched: Option<&'a Path>,
    pub earlier: earlier::View<'a>,
}

impl View<'_> {
    /// With the values that the controls show.
    fn shown(&self) -> Scenario {
        let mut shown = self.draft.clone();
        if shown.model == self.running.model {
            for (value, (parameter, running)) in
                shown.values.iter_mut().zip(self.running.settings())
            {
                let waiting = self.waiting.iter().rfind(|(key, _)| *key == parameter.key);
                if !parameter.restart {
                    value.clone_from(waiting.map_or(running, |(_, value)| value));
                }
            }
        }
        shown
    }
}

#[derive(Default)]
pub struct WorldTab {
    pub parameters: Parameters,
    range: PopulationRange,
}

impl WorldTab {
    pub fn forget_run(&mut self) {
        self.range = PopulationRange::default();
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View<'_>, out: &mut Commands) {
        ui.label(&view.draft.description);
        ui.add_space(3.0);
        egui::Grid::new("scenario").num_columns(2).show(ui, |ui| {
            ui.label("Seed");
            ui.horizontal(|ui| seed(ui, view.draft.seed, out));
            ui.end_row();
            let label = ui.label("Population");
            population(ui, &mut self.range, view, label.id, out);
            ui.end_row();
            ui.label("");
            let fit = match view.fitting {
                Some(population) => format!("Fit to this GPU: {}", grouped(population)),
                None => "Fit to this GPU".to_owned(),
            };
            let hint =
                "Measures what this GPU shows at 60 frames a second, and restarts with that many.";
            out.on(ui.button(fit).on_hover_text(hint), || Command::Fit);
            ui.end_row();
        });
        ui.horizontal_wrapped(|ui| {
            out.on_click(ui.button("Open"), Action::Open);
            out.on_click(ui.button("Save snapshot"), Action::Save);
            for (name, hint, purpose) in [
                (
                    "Save as scenario",
                    "This run with all that you did, for `teem run` to repeat",
                    Purpose::SaveScenario,
                ),
                (
                    "Save settings",
                    "What a restart would begin with, as a scenario file",
                    Purpose::SaveSettings,
                ),
            ] {
                out.on(ui.button(name).on_hover_text(hint), || Command::Ask(purpose));
            }
        });
        ui.horizontal_wrapped(|ui| {
            earlier::menu(ui, view.earlier, out);
            earlier::resume_button(ui, view.earlier, out);
        });
        if let Some(path) = view.watched {
            ui.weak(format!("{} reloads when it is edited.", path.display()));
        }
        style::heading(ui, "Parameters");
        if view.seed != view.draft.seed || view.running.check_live_change(view.draft).is_err() {
            let text = RichText::new("Restart to apply").color(ui.visuals().warn_fg_color);
            out.on_click(ui.button(text), Action::Restart);
        }
        self.parameters.show(ui, &view.shown(), view.species, out);
    }
}

fn seed(ui: &mut Ui, seed: Option<u64>, out: &mut Commands) {
    // Typed as text, because a float cannot hold every seed.
    let id = egui::Id::unique("seed");
    let typed = ui.data(|data| data.get_temp::<String>(id));
    let mut text = typed.unwrap_or_else(|| seed.unwrap_or(0).to_string());
    let field = ui.add(egui::TextEdit::singleline(&mut text).id(id).desired_width(120.0));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
    } else if field.lost_focus() {
        ui.data_mut(|data| data.remove::<String>(id));
        let restarts =
            parse_count(&text).is_ok() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        out.push(Command::Draft("seed".into(), text.into()));
        out.0.extend(restarts.then_some(Command::Act(Action::Restart)));
    }
    out.on_click(ui.button("New seed"), Action::NewSeed);
}

fn population(
    ui: &mut Ui,
    range: &mut PopulationRange,
    view: &View<'_>,
    label: egui::Id,
    out: &mut Commands,
) {
    if let Some(found) = range.search.as_mut().and_then(Job::poll) {
        range.found = Some(found.unwrap_or((LEAST_POPULATION, LEAST_POPULATION)));
    }
    let Some((own, largest)) = range.found else {
        range.search.get_or_insert_with(|| {
            let (scenario, room) = (view.running.clone(), view.room);
            Job::start(async move |_| population_range(&scenario, room))
        });
        ui.ctx().request_repaint_after_secs(0.1);
        return drop(ui.weak("measuring"));
    };
    let mut population = view.draft.scale.population.unwrap_or(own);
    ui.spacing_mut().slider_width = SLIDER_POINTS;
    let slider = egui::Slider::new(&mut population, LEAST_POPULATION.min(largest)..=largest)
        .logarithmic(true)
        .clamping(egui::SliderClamping::Never)
        .update_while_editing(false)
        .custom_formatter(|count, _| grouped(count as u64))
        .custom_parser(|text| Some(parse_count(&text.replace(',', "")).ok()? as f64));
    let slider = ui.add(slider).labelled_by(label).on_hover_text(format!(
        "Restarts the world at this size and the same density. This adapter holds {}.",
        grouped(largest)
    ));
    if let Some(fitting) = view.fitting {
        let tenfolds = |count: u64| (count as f32 / LEAST_POPULATION as f32).log10();
        // egui keeps the handle this far from the ends of the rail.
        let inset = slider.rect.height() / 2.5;
        let share = (tenfolds(fitting) / tenfolds(largest).max(1e-3)).clamp(0.0, 1.0);
        let x = slider.rect.left() + inset + share * (SLIDER_POINTS - 2.0 * inset);
        ui.painter().vline(x, slider.rect.y_range().expand(2.0), (2.0, style::ACCENT));
    }
    if slider.changed() {
        out.push(Command::Draft("population".into(), population.into()));
    }
    let is_let_go = slider.drag_stopped() || (slider.changed() && !slider.dragged());
    let has_moved = slider.changed() || view.draft.scale != view.running.scale;
    if is_let_go && has_moved && Some(population) != view.running.scale.population {
        out.push(Command::Act(Action::Restart));
    }
}
