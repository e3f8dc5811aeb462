//! The census over a whole run, in bounded memory.

use std::path::Path;

use crate::error::Result;
use crate::files;
use crate::measure::CensusCsv;
use crate::measure::census_csv::cells;
use crate::simulation::Census;

/// The steps between two censuses.
pub const CENSUS_EVERY: u64 = 30;
const MOST_SAMPLES: usize = 512;

#[derive(Clone)]
pub struct History {
    /// The whole run. When it is full, every second sample goes.
    pub whole: Vec<Census>,
    /// The last samples, none left out.
    pub recent: Vec<Census>,
    pub latest: Census,
    /// For each species that has died out, the step of the first census without it.
    pub extinct_at: Vec<Option<u64>>,
    /// The species that have died out since this was last emptied.
    pub newly_extinct: Vec<usize>,
    /// The least steps between two samples of the whole run.
    spacing: u64,
}

impl History {
    pub fn new(first: Census) -> Self {
        let samples = vec![first.clone()];
        Self {
            whole: samples.clone(),
            recent: samples,
            extinct_at: vec![None; first.species.len()],
            newly_extinct: Vec::new(),
            latest: first,
            spacing: 1,
        }
    }

    pub fn record(&mut self, census: Census) {
        if self.recent.last().is_some_and(|last| census.step > last.step) {
            if self.recent.len() == MOST_SAMPLES / 2 {
                self.recent.remove(0);
            }
            self.recent.push(census.clone());
        }
        if self.whole.len() == MOST_SAMPLES {
            self.whole = std::mem::take(&mut self.whole).into_iter().step_by(2).collect();
            self.spacing = 2 * self.spacing.max(CENSUS_EVERY);
        }
        if self.whole.last().is_some_and(|last| census.step >= last.step + self.spacing) {
            self.whole.push(census.clone());
        }
        for (index, (before, now)) in self.latest.species.iter().zip(&census.species).enumerate() {
            if now.population > 0 {
                self.extinct_at[index] = None;
            } else if before.population > 0 {
                self.extinct_at[index] = Some(census.step);
                self.newly_extinct.push(index);
            }
        }
        self.latest = census;
    }

    /// Takes over the samples from before an edit of the rules, if they have the same columns.
    pub fn continue_from(&mut self, earlier: Self) {
        let [ours, theirs] = [&self.latest, &earlier.latest]
            .map(|census| cells(census).into_iter().map(|(name, _)| name));
        if ours.eq(theirs) {
            let latest = std::mem::replace(self, earlier).latest;
            self.record(latest);
        }
    }

    /// Writes every sample that is kept, with the columns of `teem run --stats`.
    pub fn export(&self, path: &Path) -> Result<()> {
        let recent_from = self.recent.first().map_or(0, |census| census.step);
        let older = self.whole.iter().take_while(|census| census.step < recent_from);
        files::write_whole(path, |out| {
            let mut csv = CensusCsv::new(out);
            older.chain(&self.recent).try_for_each(|census| csv.write(census))
        })
    }
}
