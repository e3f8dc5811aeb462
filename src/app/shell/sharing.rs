//! Links, in and out.

use super::request::Request;
use super::state::Shell;
use crate::app::files::FileOutcome;
use crate::app::share::Share;
use crate::error::Result;
use crate::job::Job;
use crate::scenario::{Opening, RunLink};

impl Shell {
    pub(super) fn share(&mut self) {
        let (session, step) = (&self.session, self.next_idle_step());
        let run = session.timeline.recording(&session.simulation, step).with_view(self.viewpoint());
        self.panels.dialogs.share = Some(Share::of(&run, step, self.pace.paused));
        self.requests.push(Request::Hash);
    }

    pub(super) async fn hash_shared_step(&mut self) -> Result<()> {
        let simulation = &mut self.session.simulation;
        let step = simulation.steps_begun();
        if let Some(share) = self.panels.dialogs.share.as_mut().filter(|share| share.step == step) {
            share.state_hash = Some(simulation.state_hash_text().await?);
        }
        Ok(())
    }

    pub(super) fn open_link(&mut self, text: String) {
        let job = Job::start(async move |_| Ok(FileOutcome::Linked(RunLink::read(&text)?.into())));
        self.files.jobs.push((job, Some("Reading the link".to_owned())));
    }

    /// For the run of a link, once it stands.
    pub(super) fn adopt_opening(&mut self, Opening { step, is_embedded }: Opening) {
        self.panels.are_hidden = is_embedded;
        self.pace.set_paused(step.is_some());
        self.requests.waiting.extend(step.map(Request::RunTo));
        if !is_embedded {
            self.notices.news("On another GPU, a link's run agrees in statistics and not in bits");
        }
    }
}
