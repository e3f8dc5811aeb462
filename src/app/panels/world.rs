//! The scenario: its seed, its size and its files.

use egui::Ui;

use super::style;
use crate::app::actions::Action;
use crate::app::saving::Purpose;
use crate::app::shell::{Order, Shell};
use crate::error::Result;
use crate::gpu::Footprint;
use crate::job::Job;
use crate::scenario::Scenario;
use crate::simulation::ceiling;
use crate::units::{grouped, parse_count};
use crate::worlds::Scale;

const LEAST_POPULATION: u64 = 10;
const SLIDER_POINTS: f32 = 140.0;

/// The scenario's own population and the largest that fits, which take a moment to work out.
#[derive(Default)]
pub struct PopulationRange {
    search: Job<(u64, u64)>,
    found: Option<(u64, u64)>,
}

fn population_range(scenario: &Scenario, room: Footprint) -> Result<(u64, u64)> {
    let own = scenario.base_population()?;
    Ok((own, ceiling::largest_population(scenario, room)?.unwrap_or(own)))
}

impl Shell {
    pub(super) fn world(&mut self, ui: &mut Ui) {
        ui.label(&self.draft.description);
        ui.add_space(3.0);
        egui::Grid::new("scenario").num_columns(2).show(ui, |ui| {
            ui.label("Seed");
            ui.horizontal(|ui| self.seed(ui));
            ui.end_row();
            let label = ui.label("Population");
            self.population(ui, label.id);
            ui.end_row();
            ui.label("");
            let fit = match self.fitting_population() {
                Some(population) => format!("Fit to this GPU: {}", grouped(population)),
                None => "Fit to this GPU".to_owned(),
            };
            let hint =
                "Measures what this GPU shows at 60 frames a second, and restarts with that many.";
            if ui.button(fit).on_hover_text(hint).clicked() {
                self.order(Order::Fit);
            }
            ui.end_row();
        });
        ui.horizontal_wrapped(|ui| {
            self.on_click(ui.button("Open"), Action::Open);
            if ui.button("Save scenario").on_hover_text("The settings, as a TOML file").clicked() {
                self.ask_for_path(Purpose::SaveScenario);
            }
            self.on_click(ui.button("Save snapshot"), Action::Save);
        });
        ui.horizontal_wrapped(|ui| {
            self.earlier_runs_menu(ui);
            self.resume_button(ui);
        });
        if let Some(watched) = &self.watched {
            ui.weak(format!("{} reloads when it is edited.", watched.path.display()));
        }
        style::heading(ui, "Parameters");
        self.parameters(ui);
    }

    fn seed(&mut self, ui: &mut Ui) {
        // Typed as text, because a float cannot hold every seed.
        let id = egui::Id::unique("seed");
        let typed = ui.data(|data| data.get_temp::<String>(id));
        let mut text = typed.unwrap_or_else(|| self.draft.seed.unwrap_or(0).to_string());
        let field = ui.add(egui::TextEdit::singleline(&mut text).id(id).desired_width(120.0));
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text));
        } else if field.lost_focus() {
            ui.data_mut(|data| data.remove::<String>(id));
            match self.draft.set("seed", text).map(drop) {
                Ok(()) if ui.input(|input| input.key_pressed(egui::Key::Enter)) => self.restart(),
                Ok(()) => {}
                Err(error) => self.notices.error(error),
            }
        }
        self.on_click(ui.button("New seed"), Action::NewSeed);
    }

    fn fitting_population(&self) -> Option<u64> {
        let measured = self.fitting.filter(|(preset, _)| *preset == self.draft.preset);
        measured.map(|(_, fitting)| fitting.population)
    }

    fn population(&mut self, ui: &mut Ui, label: egui::Id) {
        let range = &mut self.panels.population;
        if let Some(found) = range.search.poll() {
            range.found = Some(found.unwrap_or((LEAST_POPULATION, LEAST_POPULATION)));
        }
        let Some((own, largest)) = range.found else {
            if !range.search.is_pending() {
                let (scenario, room) = (self.session.simulation.scenario.clone(), self.gpu.room);
                range.search = Job::start(move |_| population_range(&scenario, room));
            }
            ui.ctx().request_repaint_after_secs(0.1);
            return drop(ui.weak("measuring"));
        };
        let mut population = self.draft.scale.population.unwrap_or(own);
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
        if let Some(fitting) = self.fitting_population() {
            let tenfolds = |count: u64| (count as f32 / LEAST_POPULATION as f32).log10();
            // egui keeps the handle this far from the ends of the rail.
            let inset = slider.rect.height() / 2.5;
            let share = (tenfolds(fitting) / tenfolds(largest).max(1e-3)).clamp(0.0, 1.0);
            let x = slider.rect.left() + inset + share * (SLIDER_POINTS - 2.0 * inset);
            ui.painter().vline(x, slider.rect.y_range().expand(2.0), (2.0, style::ACCENT));
        }
        if slider.changed() {
            self.draft.scale = Scale { population: Some(population), start_rows: None };
        }
        let is_let_go = slider.drag_stopped() || (slider.changed() && !slider.dragged());
        if is_let_go && self.draft.scale != self.session.simulation.scenario.scale {
            self.restart();
        }
    }
}
