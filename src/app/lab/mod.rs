//! The lab in the window: a protocol to edit, its run on the live world, and the assistant.

mod examples;
mod panel;
mod talk;
#[cfg(test)]
mod tests;
mod trial;

use talk::{Call, Talk};
use trial::Trial;

use super::documents::unused_name;
use super::jobs::Outcome;
use super::shell::{Order, Shell};
use crate::error::Result;
use crate::files;
use crate::lab::assistant::Subject;
use crate::lab::experiment::PROTOCOL_FILE;
use crate::lab::{self, Figures, Protocol};
use crate::simulation::Source;

const START_FILE: &str = "start.teem";

#[derive(Default)]
pub struct Lab {
    /// The protocol, as the user edits it.
    text: String,
    /// The example that was chosen, and its text as it was last fitted to the world.
    example: Option<&'static str>,
    suggested: String,
    /// What the text would change, with the text and the values that this was worked out for.
    preview: (String, Vec<serde_json::Value>, Vec<String>),
    /// Why it could not be run.
    problem: Option<String>,
    trial: Option<Trial>,
    talk: Talk,
}

impl Shell {
    fn subject(&self) -> Subject {
        let scenario = self.session.simulation.scenario.clone();
        Subject { scenario, census: Figures::of(&self.session.history.latest) }
    }

    /// Starts the edited protocol on an idle world.
    pub fn begin_trial(&mut self) -> Result<()> {
        self.lab.problem = None;
        let Subject { scenario: control, census } = self.subject();
        let checked = Protocol::from_toml(&self.lab.text).and_then(|protocol| {
            protocol.check_metrics(&census)?;
            Ok((protocol.treatment(&control)?, protocol))
        });
        let (treatment, protocol) = match checked {
            Ok(checked) => checked,
            Err(error) => {
                self.lab.problem = Some(error.to_string());
                return Ok(());
            }
        };
        let trial = Trial::new(
            &mut self.session.simulation,
            protocol,
            examples::changes(&control, &treatment),
        )?;
        self.session.apply(treatment.clone())?;
        // The sliders show the treatment, and keep whatever waits there for a restart.
        let values = self.draft.values.iter_mut().zip(control.values.iter().zip(treatment.values));
        values.filter(|(_, (old, new))| *old != new).for_each(|(value, (_, new))| *value = new);
        (self.session.playback.stop_at, self.pace.paused) = (Some(trial.end_step()), false);
        // An analysis that is still on its way is about the last experiment.
        self.lab.talk.call.take_if(|(call, _)| matches!(call, Call::Analysis(_)));
        self.lab.trial = Some(trial);
        Ok(())
    }

    /// Moves the experiment and the assistant on. Returns whether there is news to show.
    pub fn advance_lab(&mut self) -> Result<bool> {
        let Self { lab, session, pace, gpu, notices, .. } = self;
        let mut has_news = lab.talk.poll(&mut lab.text, lab.trial.as_mut());
        // A world that was restarted or replaced has no end to reach.
        let is_orphan = |trial: &mut Trial| trial.is_live() && session.playback.stop_at.is_none();
        has_news |= lab.trial.take_if(is_orphan).is_some();
        let Some(trial) = &mut lab.trial else { return Ok(has_news) };
        if trial.is_live() && session.step >= trial.end_step() {
            (session.playback.stop_at, pace.paused) = (None, true);
            session.recount()?;
            trial.conclude(&mut session.simulation, gpu)?;
            notices.news("The experiment has ended, and the world is paused");
            has_news = true;
        }
        if trial.poll() {
            trial.outcome_mut().into_iter().for_each(|outcome| lab.talk.follow_up(outcome));
            has_news = true;
        }
        Ok(has_news)
    }

    /// Returns to the state and the parameters from before the experiment.
    fn put_back(&mut self) {
        let Some(trial) = &self.lab.trial else { return };
        self.order(Order::Start(Box::new(Source::Saved((*trial.start).clone()))));
        self.pace.paused = true;
    }

    /// Writes what `teem experiment` does, and the state that it started from.
    fn save_trial(&mut self) {
        let Some(trial) = &self.lab.trial else { return };
        let (Some(outcome), start) = (trial.outcome().cloned(), trial.start.clone()) else {
            return;
        };
        let stem = format!("teem-{}-{}-experiment", start.scenario.world(), start.step);
        let folder = unused_name(&self.folder, &stem, "");
        let save = move || {
            lab::prepare_folder(&folder, &[])?;
            outcome.save(&folder)?;
            let protocol = outcome.protocol.to_toml();
            files::write_whole(&folder.join(PROTOCOL_FILE), |out| write!(out, "{protocol}"))?;
            start.save(folder.join(START_FILE))?;
            Ok(format!("Saved {}", folder.display()))
        };
        self.jobs.start(move || Outcome::Report(save()));
    }
}
