//! What happens when the window closes.

use super::request::Request;
use super::state::Shell;
use crate::app::session::Session;
use crate::error::Result;
use crate::units::grouped;

impl Shell {
    /// Saves the run, and finishes the files in hand. One that fails does not stop the others.
    pub async fn finish_files(&mut self) -> Result<()> {
        // What was typed comes first, since it needs no GPU.
        let mut outcomes = vec![self.store.finish().await];
        if let Some(export) = self.export.take() {
            outcomes.push(export.finish().await);
        }
        self.end_comparison();
        self.unwanted.drain(..).for_each(|mut job| job.abandon());
        self.explore.finish();
        let returned = match self.requests.in_hand.take() {
            Some((mut job, _)) => job.finish().await,
            None => None,
        };
        match returned {
            // Until the next run stands, there is none to save.
            Some(returned) if self.session.is_vacated => {
                outcomes.push(self.take_back(returned).await)
            }
            Some(Ok((request, Some(prepared)))) => {
                self.requests.waiting.push_front(request);
                self.requests.prepared.snapshot = prepared.snapshot;
            }
            _ => {}
        }
        outcomes.push(self.session.come_to_rest().await);
        self.requests
            .waiting
            .retain(|request| matches!(request, Request::Snapshot(_) | Request::Save(..)));
        while let Some(request) = self.requests.waiting.pop_front() {
            outcomes.push(self.carry_out(request).await);
        }
        self.recorder.stop_video();
        if self.session.is_rewound() && self.session.end.is_some() {
            outcomes.push(self.autosave_now().await);
            self.session.end = None;
            self.files.autosave.restart(None);
        }
        // The moment on the screen is written last, so that it is the one to go on from.
        outcomes.insert(0, self.files.finish().await);
        outcomes.push(self.autosave_now().await);
        outcomes.push(self.frames.poll(true).await);
        // A file's error comes first, as that of the GPU is known by other ways.
        [self.frames.finish(), self.files.finish().await].into_iter().chain(outcomes).collect()
    }

    /// Finishes the steps and the files in hand, and returns the summary.
    pub async fn close(&mut self) -> Result<String> {
        self.finish_files().await?;
        let Session { simulation, step, population, .. } = &mut self.session;
        let run = [
            ("scenario", format!("{}, seed {}", simulation.scenario().preset, simulation.seed())),
            ("step", grouped(*step)),
            ("population", grouped(*population)),
            ("state hash", simulation.state_hash_text().await?),
        ];
        let rows = run.into_iter().chain(self.frames.summary());
        Ok(rows.map(|(name, value)| format!("{name:<14} {value}")).collect::<Vec<_>>().join("\n"))
    }
}
