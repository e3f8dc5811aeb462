//! The Lab tab.

use egui::{Button, RichText, TextEdit, Ui};

use super::text::metric_name;
use super::{lab_plots, style};
use crate::app::command::{Command, Commands};
use crate::app::lab::Lab;
use crate::app::lab::examples::{changes, examples};
use crate::app::lab::talk::{Call, Talk};
use crate::app::lab::trial::Trial;
use crate::engine::clock::STEPS_PER_SECOND;
use crate::lab::assistant::Subject;
use crate::lab::experiment::{Effect, Outcome};
use crate::lab::{Figures, Protocol, short};
use crate::scenario::Scenario;
use crate::simulation::{Census, History};

/// How often the panel looks at work on other threads.
const REFRESH_SECONDS: f32 = 0.25;

fn problem(ui: &mut Ui, text: impl Into<String>) {
    ui.colored_label(ui.visuals().error_fg_color, text.into());
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub scenario: &'a Scenario,
    pub census: &'a Census,
    pub species_names: &'a [&'a str],
    pub step: u64,
    /// Those of the control and of the treatment, while they play side by side.
    pub arms: Option<[&'a History; 2]>,
}

#[derive(Default)]
pub struct LabTab {
    /// The example that was chosen, and its text as it was last fitted to the world.
    example: Option<&'static str>,
    suggested: String,
    /// What the text would change, with the text and the values that this was worked out for.
    preview: (String, Vec<serde_json::Value>, Vec<String>),
}

impl LabTab {
    /// It edits the lab's text and talks to the assistant, and leaves the world to commands.
    pub fn show(&mut self, ui: &mut Ui, lab: &mut Lab, view: View<'_>, out: &mut Commands) {
        lab.trial.iter().for_each(|running| trial(ui, running, &mut lab.talk, view, out));
        self.editor(ui, lab, view, out);
        assistant(ui, &mut lab.talk, view);
    }

    fn editor(
        &mut self,
        ui: &mut Ui,
        lab: &mut Lab,
        View { scenario, census, species_names, .. }: View<'_>,
        out: &mut Commands,
    ) {
        let examples = examples(scenario);
        // Text that nobody has touched follows the world.
        let followed = examples.iter().find(|(name, _)| Some(*name) == self.example);
        if let Some((_, text)) = followed.or(examples.first())
            && lab.text == self.suggested
        {
            (lab.text, self.suggested) = (text.clone(), text.clone());
        }

        style::heading(ui, "Protocol");
        let editor = TextEdit::multiline(&mut lab.text).code_editor().desired_width(f32::INFINITY);
        if ui.add(editor.lock_focus(false)).accessible_name("Protocol text").changed() {
            lab.problem = None;
        }
        if self.preview.0 != lab.text || self.preview.1 != scenario.values {
            let treatment = Protocol::from_toml(&lab.text).and_then(|p| p.treatment(scenario));
            let lines = match treatment.map(|treatment| changes(scenario, &treatment)) {
                Ok(lines) if lines.is_empty() => vec!["It changes nothing.".to_owned()],
                lines => lines.unwrap_or_default(),
            };
            self.preview = (lab.text.clone(), scenario.values.clone(), lines);
        }
        self.preview.2.iter().for_each(|line| drop(ui.colored_label(style::ACCENT, line)));
        lab.problem.iter().for_each(|text| problem(ui, text));
        let is_free = lab.trial.as_ref().is_none_or(|trial| trial.result.is_some());
        ui.horizontal_wrapped(|ui| {
            let run = ui.add_enabled(is_free, Button::new("Run").selected(true));
            out.on(run.on_hover_text("On the live world, from now, with no warm-up"), || {
                Command::BeginTrial
            });
            ui.menu_button("Examples", |ui| {
                for (name, text) in examples {
                    if ui.button(name).clicked() {
                        (lab.text, self.suggested) = (text.clone(), text);
                        (self.example, lab.problem) = (Some(name), None);
                    }
                }
            });
            ui.menu_button("Add a change", |ui| {
                egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    for (parameter, value) in scenario.settings().filter(|(p, _)| !p.restart) {
                        let hint = format!("{} ({})", parameter.doc, parameter.range());
                        if ui.button(&parameter.key).on_hover_text(hint).clicked() {
                            lab.text =
                                format!("{}\n{} = {value}\n", lab.text.trim_end(), parameter.key);
                        }
                    }
                });
            });
            ui.menu_button("Metrics", |ui| {
                let census = Figures::of(census);
                egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    for name in census.metrics() {
                        if ui
                            .button(metric_name(&name, species_names))
                            .on_hover_text("Add it to the metrics")
                            .clicked()
                        {
                            let list = format!("metrics = [\"{name}\", ");
                            lab.text = lab.text.replacen("metrics = [", &list, 1);
                        }
                    }
                });
            });
        });
    }
}

fn trial(
    ui: &mut Ui,
    trial: &Trial,
    talk: &mut Talk,
    View { step, arms, species_names, .. }: View<'_>,
    out: &mut Commands,
) {
    style::heading(ui, "Experiment");
    if let Some(model) = &trial.protocol.designed_by {
        ui.weak(format!("Designed by the language model {model}"));
    }
    ui.label(&trial.protocol.hypothesis);
    trial.changes.iter().for_each(|line| drop(ui.colored_label(style::ACCENT, line)));
    if trial.is_live() {
        let left = trial.end_step().saturating_sub(step) as f64;
        ui.label(RichText::new(format!("{:.1} s left", left / STEPS_PER_SECOND)).size(20.0));
        let share = 1.0 - (left / trial.protocol.steps() as f64) as f32;
        style::gauge(ui, share, ui.available_width(), style::ACCENT);
    } else {
        before_and_after(ui, trial);
    }
    if let Some(pairs) = &trial.pairs {
        ui.horizontal(|ui| {
            ui.label(format!("Running {} pairs against a control", trial.protocol.replicates));
            if ui.button("Stop").on_hover_text("Keep the pairs that are done").clicked() {
                pairs.cancel();
            }
        });
        style::gauge(ui, trial.progress(), ui.available_width(), style::ACCENT);
        ui.ctx().request_repaint_after_secs(REFRESH_SECONDS);
    }
    match &trial.result {
        Some(Ok(outcome)) => effects(ui, outcome),
        Some(Err(error)) => problem(ui, format!("There is no control: {error}")),
        None => {}
    }
    lab_plots::show(ui, trial, arms, species_names);
    ui.horizontal_wrapped(|ui| {
        let back = ui
            .button("Put the world back")
            .on_hover_text(format!("As it was at step {}", trial.start.step));
        out.on(back, || Command::PutTrialBack);
        if let Some(outcome) = trial.outcome() {
            out.on(ui.button("Save results"), || Command::SaveTrial);
            let analyse = ui.add_enabled(talk.call.is_none(), Button::new("Analyse"));
            if analyse.on_hover_text("Send the results to the assistant").clicked() {
                talk.analyse(outcome);
            }
        }
        if trial.pairs.is_none() {
            out.on(ui.button("Close").on_hover_text("Leave the world as it is now"), || {
                Command::CloseTrial
            });
        }
    });
}

fn assistant(ui: &mut Ui, talk: &mut Talk, view: View<'_>) {
    style::heading(ui, "Assistant");
    let is_unset = talk.settings.endpoint.trim().is_empty();
    egui::CollapsingHeader::new("Model").default_open(is_unset).show(ui, |ui| {
        let settings = &mut talk.settings;
        egui::Grid::new("model").num_columns(2).show(ui, |ui| {
            for (name, text, hint) in [
                ("Endpoint", &mut settings.endpoint, "http://localhost:11434/v1"),
                ("Name", &mut settings.model, "the model's name"),
                ("API", &mut settings.api, "openai or anthropic"),
            ] {
                let label = ui.label(name);
                ui.add(TextEdit::singleline(text).hint_text(hint)).labelled_by(label.id);
                ui.end_row();
            }
            let label = ui.label("Key");
            let key = TextEdit::singleline(&mut settings.key).password(true);
            ui.add(key.hint_text("if it needs one")).labelled_by(label.id);
            ui.end_row();
            for (name, count, unit) in [
                ("Timeout", &mut settings.timeout_seconds, " s"),
                ("Reply", &mut settings.max_tokens, " tokens"),
            ] {
                let label = ui.label(name);
                ui.add(egui::DragValue::new(count).range(1..=100_000).suffix(unit))
                    .labelled_by(label.id);
                ui.end_row();
            }
        });
        ui.weak("Nothing is sent until you set an endpoint. The key is never saved.");
    });
    for exchange in &talk.exchanges {
        ui.colored_label(style::ACCENT, &exchange.question);
        ui.weak(format!("The language model {} wrote:", exchange.model));
        ui.add(egui::Label::new(&exchange.reply).selectable(true));
    }
    let question = TextEdit::multiline(&mut talk.question).hint_text("A question about this world");
    ui.add(question.desired_rows(2).desired_width(f32::INFINITY)).accessible_name("Question");
    talk.problem.iter().for_each(|text| problem(ui, text));
    ui.horizontal(|ui| call_buttons(ui, talk, view));
}

fn call_buttons(ui: &mut Ui, talk: &mut Talk, view: View<'_>) {
    if let Some((call, _)) = &talk.call {
        ui.label(match call {
            Call::Answer(_) => "Waiting for an answer",
            Call::Design(_) => "Waiting for a protocol",
            Call::Analysis(_) => "Waiting for an analysis",
        });
        if ui.button("Cancel").clicked() {
            talk.call = None;
        }
        return;
    }
    let has_question = !talk.question.trim().is_empty();
    let [asks, designs] = ["Ask", "Design an experiment"]
        .map(|name| ui.add_enabled(has_question, Button::new(name)).clicked());
    let subject = || Subject { scenario: view.scenario.clone(), census: Figures::of(view.census) };
    if asks {
        talk.ask(&subject());
    } else if designs {
        talk.design(subject());
    }
}

fn before_and_after(ui: &mut Ui, trial: &Trial) {
    egui::Grid::new("before and after").striped(true).spacing([18.0, 3.0]).show(ui, |ui| {
        for title in ["This world", "Before", "After"] {
            ui.weak(title);
        }
        ui.end_row();
        for metric in &trial.protocol.metrics {
            ui.label(metric);
            ui.label(short(trial.before.get(metric)));
            ui.label(short(trial.after.as_ref().and_then(|after| after.get(metric))));
            ui.end_row();
        }
    });
}

fn effects(ui: &mut Ui, outcome: &Outcome) {
    ui.weak(format!("Treatment minus control, over {} pairs", outcome.replicates()));
    for effect in outcome.effects() {
        let Effect { metric, difference, .. } = &effect;
        ui.label(RichText::new(format!("{metric}: {}", effect.verdict())).strong());
        if let Some(difference) = difference {
            let (mean, interval) = (short(difference.mean), difference.interval_text());
            ui.label(format!("{mean} (95% interval {interval})"));
        }
    }
    for caution in outcome.cautions() {
        ui.colored_label(ui.visuals().warn_fg_color, caution);
    }
}
