//! Whether a time differs from an earlier one by more than chance.

use serde::Serialize;

/// Two runs differ by this much however steady each is: clocks, heat and neighbours all drift.
const LEAST_NOISE: f64 = 0.05;

#[derive(Debug, Serialize)]
pub struct Change {
    pub population: u64,
    pub baseline_ms: f64,
    /// Of the old mean.
    pub change_percent: f64,
    /// A change up to this size could be chance.
    pub noise_percent: f64,
    pub verdict: &'static str,
}

impl Change {
    /// `drift` is the share by which the machine's own speed differs between the two.
    pub fn new(
        population: u64,
        [old_ms, old_noise]: [f64; 2],
        [new_ms, new_noise]: [f64; 2],
        drift: f64,
    ) -> Self {
        let change = new_ms / old_ms - 1.0;
        let noise = (3.0 * old_noise.hypot(new_noise) / old_ms).max(LEAST_NOISE) + drift;
        let direction = if change < 0.0 { "faster" } else { "slower" };
        let verdict = if change.abs() > noise { direction } else { "same" };
        Self {
            population,
            baseline_ms: old_ms,
            change_percent: 100.0 * change,
            noise_percent: 100.0 * noise,
            verdict,
        }
    }
}
