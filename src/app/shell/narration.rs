//! The window in words, for a screen reader.

use super::state::Shell;
use crate::units::grouped;

impl Shell {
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
