//! What a reader must know to judge a sweep.

use super::grid::{Grid, scattered_over};
use super::{Filed, finished};
use crate::error::Result;
use crate::lab::Folder;
use crate::lab::figures::STOPPED_AT;
use crate::simulation::{LimitsMet, Origin};

/// Each look builds a blueprint, so a larger grid is sampled.
const MAX_SETTINGS: usize = 200;
/// A warning that quotes a varied value differs from one setting to the next.
const MAX_WARNINGS: usize = 20;

/// What the world says about the settings, each thing once.
pub fn of_settings(grid: &Grid, origin: &Origin) -> Vec<String> {
    let settings = grid.settings();
    let mut sampled = vec![0];
    sampled.extend(scattered_over(settings, MAX_SETTINGS).chain([settings - 1]));
    sampled.dedup();
    let scenarios = sampled.into_iter().filter_map(|setting| {
        let mut scenario = origin.scenario.clone();
        let mut values = grid.values(setting * grid.seeds);
        values.all(|(key, value)| scenario.set(key, value).is_ok()).then_some(scenario)
    });
    let (mut warnings, base) = (origin.warnings(), origin.scenario.base());
    for warning in scenarios.flat_map(|scenario| scenario.warnings_beside(&base)) {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    if warnings.len() > MAX_WARNINGS {
        let more = warnings.drain(MAX_WARNINGS..).count();
        warnings.push(format!("other settings give {more} more warnings"));
    }
    warnings
}

/// The cautions of `teem run`, for the worst of the runs.
pub fn of_runs(folder: &dyn Folder, records: &Filed<'_>) -> Result<Vec<String>> {
    // Every run begins with the same totals.
    let first = finished(records).next().map(|(_, run)| run.series(folder));
    let first = first.transpose()?.unwrap_or_default();
    let ends =
        |counter: &str| Vec::from_iter(finished(records).filter_map(|(_, r)| r.end.get(counter)));
    let mut cautions = LimitsMet::in_runs(|counter| first.get(counter, 0), ends);
    let (stopped, all) = (ends(STOPPED_AT).len(), finished(records).count());
    cautions.extend((0 < stopped && stopped < all).then(|| {
        format!(
            "the rules ended {stopped} of {all} runs; --steps cut the others short, so their \
             figures are not final, and the mean of {STOPPED_AT} leaves them out"
        )
    }));
    Ok(cautions)
}
