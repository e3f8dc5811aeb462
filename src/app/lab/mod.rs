//! The lab in the window: a protocol to edit, its run on the live world, and the assistant.

pub mod examples;
pub mod talk;
pub mod trial;

use std::path::Path;

use talk::{Call, Talk};
use trial::Trial;

use super::files::FileOutcome;
use super::saving::unused_name;
use crate::error::Result;
use crate::files;
use crate::job::Job;
use crate::lab::experiment::PROTOCOL_FILE;
use crate::lab::{Figures, Folder, Protocol};
use crate::scenario::Change;
use crate::simulation::Simulation;

pub const START_FILE: &str = "start.teem";

#[derive(Default)]
pub struct Lab {
    /// The protocol, as the user edits it.
    pub text: String,
    /// Why it could not be run.
    pub problem: Option<String>,
    pub trial: Option<Trial>,
    pub talk: Talk,
}

impl Lab {
    /// Starts the edited protocol on an idle world. Returns the treatment, which the caller gives the
    /// world, and the step at which it ends.
    pub async fn begin_trial(
        &mut self,
        simulation: &mut Simulation,
    ) -> Result<Option<(Change, u64)>> {
        let (census, control) =
            (Figures::of(&simulation.census_async().await?), simulation.scenario().clone());
        let checked = Protocol::from_toml(&self.text).and_then(|protocol| {
            protocol.check_metrics(&census)?;
            Ok((protocol.treatment(&control)?, protocol))
        });
        self.problem = checked.as_ref().err().map(ToString::to_string);
        let Ok((treatment, protocol)) = checked else { return Ok(None) };
        let trial =
            Trial::new(simulation, protocol, examples::changes(&control, &treatment)).await?;
        // An analysis that is still on its way is about the last experiment.
        self.talk.call.take_if(|(call, _)| matches!(call, Call::Analysis(_)));
        let end = self.trial.insert(trial).end_step();
        Ok(Some((Change::Set(treatment.differences_from(&control)), end)))
    }

    /// Takes in what has been done in the background, and returns whether there was anything.
    pub fn poll(&mut self) -> bool {
        let has_reply = self.talk.poll(&mut self.text, self.trial.as_mut());
        let Some(trial) = &mut self.trial else { return has_reply };
        let has_ended = trial.poll();
        trial.outcome_mut().filter(|_| has_ended).into_iter().for_each(|o| self.talk.follow_up(o));
        has_reply || has_ended
    }

    /// Writes what `teem experiment` does, and the state that it started from.
    pub fn save(&self, folder: &Path) -> Option<Job<FileOutcome>> {
        let trial = self.trial.as_ref()?;
        let (outcome, start) = (trial.outcome()?.clone(), trial.start.clone());
        let stem = format!("teem-{}-{}-experiment", start.scenario.world(), start.step);
        let folder = unused_name(folder, &stem, "");
        Some(Job::start(async move |_| {
            files::create_folder(&folder)?;
            outcome.save(&folder)?;
            folder.write_text(PROTOCOL_FILE, &outcome.protocol.to_toml())?;
            start.save(folder.join(START_FILE))?;
            Ok(FileOutcome::Saved(folder))
        }))
    }
}
