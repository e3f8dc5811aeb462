//! Telling the user that the run has ended, or that a species has died out.

use super::restarts::UNDO_KEYS;
use super::state::Shell;
use crate::app::notices::Subject;
use crate::app::panels::text::{describe, time_at, title};
use crate::app::session::Session;
use crate::units::grouped;

impl Shell {
    /// Pauses a world whose rules have ended the run, and says so again whenever it is asked to go
    /// on. Returns whether that is news.
    pub(super) fn pause_at_end(&mut self) -> bool {
        let end = self.session.simulation.stopped_at();
        let is_news = std::mem::replace(&mut self.notices.end, end) != end;
        let Some(step) = end else {
            self.notices.withdraw(Subject::End);
            return is_news;
        };
        if !is_news && self.pace.paused && self.session.playback.until <= step {
            return false;
        }
        self.pace.halt();
        (self.session.playback.until, self.session.seeking) = (step, None);
        let text = format!(
            "The rules have ended the run at step {}. Drag the timeline to go back, or restart.",
            grouped(step)
        );
        self.notices.news_on(Subject::End, text);
        true
    }

    pub(super) fn announce_extinctions(&mut self) {
        let Session { simulation, census, .. } = &self.session;
        let (extinctions, is_empty) = (&simulation.history().extinctions, census.population == 0);
        if *extinctions != self.notices.extinctions {
            let told = std::mem::replace(&mut self.notices.extinctions, extinctions.clone());
            let is_new = |extinction: &&(u64, String)| !told.contains(extinction);
            for (step, name) in extinctions.iter().filter(is_new).filter(|_| !is_empty) {
                let species =
                    census.species.iter().take_while(|species| species.name != *name).count();
                self.notices.news(format!(
                    "{} died out at {}",
                    title(self.session.species_name(species)),
                    time_at(*step)
                ));
            }
        }
        let last = extinctions.iter().map(|(step, _)| *step).rfind(|step| *step <= census.step);
        if std::mem::replace(&mut self.notices.is_world_empty, is_empty) != is_empty {
            self.notices.withdraw(Subject::Extinction);
            if let Some(time) = last.filter(|_| is_empty).map(time_at) {
                let text = format!("Every creature has died, at {time}. {}", self.way_back());
                self.notices.error_on(Subject::Extinction, text);
            }
        }
    }

    /// What may undo an extinction. A restart would not, as it keeps the seed and the settings.
    fn way_back(&self) -> String {
        let scenario = self.scenario();
        if let Some(last) = scenario.events.last_by_hand() {
            let change = describe(&last.change);
            return format!(
                "{UNDO_KEYS} undoes your last change, {change}. Or drag the timeline to go back."
            );
        }
        let changes = scenario.differences_from(&scenario.base());
        let keys: Vec<_> = changes.iter().map(|(key, _)| key.as_str()).collect();
        let keys = match keys.len() {
            0 => return "Drag the timeline to go back, or press N to try another seed.".to_owned(),
            1..=3 => keys.join(", "),
            count => format!("{} and {} more", keys[..2].join(", "), count - 2),
        };
        format!(
            "A restart keeps your settings, so first reset {keys} in the World tab. Or drag the timeline to go back."
        )
    }
}
