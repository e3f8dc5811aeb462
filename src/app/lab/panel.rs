//! The Lab tab.

use egui::{Button, RichText, TextEdit, Ui};

use super::examples::{changes, examples};
use super::talk::Call;
use super::trial::Trial;
use crate::app::panels::style;
use crate::app::shell::{Order, Shell};
use crate::engine::clock::STEPS_PER_SECOND;
use crate::lab::experiment::{Effect, Outcome};
use crate::lab::{Figures, Protocol, short};

/// How often the panel looks at work on other threads.
const REFRESH_SECONDS: f32 = 0.25;

fn problem(ui: &mut Ui, text: impl Into<String>) {
    ui.colored_label(ui.visuals().error_fg_color, text.into());
}

impl Shell {
    pub fn lab_tab(&mut self, ui: &mut Ui) {
        self.trial(ui);
        self.editor(ui);
        self.assistant(ui);
    }

    fn editor(&mut self, ui: &mut Ui) {
        let Self { lab, session, .. } = self;
        let scenario = &session.simulation.scenario;
        let examples = examples(scenario);
        // Text that nobody has touched follows the world.
        let followed = examples.iter().find(|(name, _)| Some(*name) == lab.example);
        if let Some((_, text)) = followed.or(examples.first())
            && lab.text == lab.suggested
        {
            (lab.text, lab.suggested) = (text.clone(), text.clone());
        }

        style::heading(ui, "Protocol");
        let editor = TextEdit::multiline(&mut lab.text).code_editor().desired_width(f32::INFINITY);
        if ui.add(editor.lock_focus(false)).accessible_name("Protocol text").changed() {
            lab.problem = None;
        }
        if lab.preview.0 != lab.text || lab.preview.1 != scenario.values {
            let treatment = Protocol::from_toml(&lab.text).and_then(|p| p.treatment(scenario));
            let lines = match treatment.map(|treatment| changes(scenario, &treatment)) {
                Ok(lines) if lines.is_empty() => vec!["It changes nothing.".to_owned()],
                lines => lines.unwrap_or_default(),
            };
            lab.preview = (lab.text.clone(), scenario.values.clone(), lines);
        }
        lab.preview.2.iter().for_each(|line| drop(ui.colored_label(style::ACCENT, line)));
        lab.problem.iter().for_each(|text| problem(ui, text));
        let is_free = lab.trial.as_ref().is_none_or(|trial| trial.result.is_some());
        let mut runs = false;
        ui.horizontal_wrapped(|ui| {
            let run = ui.add_enabled(is_free, Button::new("Run").selected(true));
            runs = run.on_hover_text("On the live world, from now, with no warm-up").clicked();
            ui.menu_button("Examples", |ui| {
                for (name, text) in examples {
                    if ui.button(name).clicked() {
                        (lab.text, lab.suggested) = (text.clone(), text);
                        (lab.example, lab.problem) = (Some(name), None);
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
                let census = Figures::of(&session.history.latest);
                egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    for name in census.metrics() {
                        if ui.button(name).on_hover_text("Add it to the metrics").clicked() {
                            let list = format!("metrics = [\"{name}\", ");
                            lab.text = lab.text.replacen("metrics = [", &list, 1);
                        }
                    }
                });
            });
        });
        if runs {
            self.order(Order::Experiment);
        }
    }

    fn trial(&mut self, ui: &mut Ui) {
        let Some(trial) = &self.lab.trial else { return };
        style::heading(ui, "Experiment");
        if let Some(model) = &trial.protocol.designed_by {
            ui.weak(format!("Designed by the language model {model}"));
        }
        ui.label(&trial.protocol.hypothesis);
        trial.changes.iter().for_each(|line| drop(ui.colored_label(style::ACCENT, line)));
        let mut is_dismissed = false;
        if trial.is_live() {
            let left = trial.end_step().saturating_sub(self.session.step) as f64;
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
        let (mut puts_back, mut saves) = (false, false);
        ui.horizontal_wrapped(|ui| {
            let back = ui.button("Put the world back");
            puts_back =
                back.on_hover_text(format!("As it was at step {}", trial.start.step)).clicked();
            if let Some(outcome) = trial.outcome() {
                saves = ui.button("Save results").clicked();
                let analyse = ui.add_enabled(self.lab.talk.call.is_none(), Button::new("Analyse"));
                if analyse.on_hover_text("Send the results to the assistant").clicked() {
                    self.lab.talk.analyse(outcome);
                }
            }
            if trial.pairs.is_none() {
                let close = ui.button("Close");
                is_dismissed = close.on_hover_text("Leave the world as it is now").clicked();
            }
        });
        if puts_back {
            self.put_back();
        }
        if saves {
            self.save_trial();
        }
        if is_dismissed {
            (self.lab.trial, self.session.playback.stop_at) = (None, None);
        }
    }

    fn assistant(&mut self, ui: &mut Ui) {
        style::heading(ui, "Assistant");
        let talk = &mut self.lab.talk;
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
            ui.weak("Nothing is sent until you set an endpoint. A key is read from TEEM_API_KEY.");
        });
        for exchange in &talk.exchanges {
            ui.colored_label(style::ACCENT, &exchange.question);
            ui.weak(format!("The language model {} wrote:", exchange.model));
            ui.add(egui::Label::new(&exchange.reply).selectable(true));
        }
        let question =
            TextEdit::multiline(&mut talk.question).hint_text("A question about this world");
        ui.add(question.desired_rows(2).desired_width(f32::INFINITY)).accessible_name("Question");
        talk.problem.iter().for_each(|text| problem(ui, text));
        ui.horizontal(|ui| self.call_buttons(ui));
    }

    fn call_buttons(&mut self, ui: &mut Ui) {
        let talk = &mut self.lab.talk;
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
        if asks {
            let subject = self.subject();
            self.lab.talk.ask(&subject);
        } else if designs {
            let subject = self.subject();
            self.lab.talk.design(subject);
        }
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
