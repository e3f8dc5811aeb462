//! Links, in and out, and what a page says of itself in words.

use super::request::Request;
use super::state::Shell;
use crate::app::files::FileOutcome;
use crate::app::share::Share;
use crate::error::Result;
use crate::job::Job;
use crate::scenario::{Link, Opening};
use crate::units::grouped;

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
        let job = Job::start(async move |_| Ok(FileOutcome::Linked(Link::read(&text)?.into())));
        self.files.jobs.push((job, Some("Reading the link".to_owned())));
    }

    /// For the run of a link, once it stands.
    pub(super) fn adopt_opening(&mut self, Opening { at, is_embedded }: Opening) {
        self.panels.are_hidden = is_embedded;
        self.pace.set_paused(at.is_some());
        self.requests.waiting.extend(at.map(Request::Seek));
        if !is_embedded {
            self.notices.news("On another GPU, a link's run agrees in statistics and not in bits");
        }
    }

    /// It changes only when something happens, so that a screen reader can follow it.
    pub fn narration(&self) -> String {
        let (preset, dialogs) = (&self.scenario().preset, &self.panels.dialogs);
        let is_at_work = !self.requests.waiting.is_empty()
            || self.requests.in_hand.is_some()
            || self.session.seeking.is_some()
            || self.session.playback.until > self.session.step
            || self.files.tasks().next().is_some();
        let state = match (is_at_work, self.pace.paused) {
            (false, true) => format!("{preset} is paused at step {}.", grouped(self.session.step)),
            (true, true) => format!("{preset} is busy."),
            (_, false) => format!("{preset} is running."),
        };
        let share = dialogs.share.as_ref();
        let shared = share.and_then(|it| it.fragment.clone().err().or_else(|| it.hash_text()));
        let asked = dialogs.request.iter().map(|it| format!("It asks for a file: {}", it.text));
        let fault = dialogs.fault.iter().map(|fault| format!("The GPU failed: {fault}"));
        let notices = self.notices.shown.iter().map(|notice| notice.text.clone());
        let lines = [state].into_iter().chain(shared).chain(asked).chain(fault).chain(notices);
        Vec::from_iter(lines).join("\n")
    }
}
