//! Sizes submits by measured time. An operating system resets a GPU that is busy for about two
//! seconds, and a window stutters long before that.

use crate::engine::neighbours::MAX_CANDIDATES;

const MAX_SLICES: u32 = 4096;

#[derive(Clone, Debug)]
pub struct Pacer {
    /// How long a submit should take.
    pub target_ms: f64,
    /// Until a step has been measured, the slices that make even the worst clump safe.
    cautious_slices: u32,
    candidates_per_slice: f64,
    step_ms: Option<f64>,
    steps: u32,
    most_steps: u32,
}

impl Pacer {
    pub fn new(agents: u32, is_software: bool, most_steps: u32) -> Self {
        let mut pacer = Self {
            target_ms: 30.0,
            cautious_slices: 1,
            candidates_per_slice: if is_software { 1e9 } else { 2e9 },
            step_ms: None,
            steps: 1,
            most_steps,
        };
        pacer.start_over(agents);
        pacer
    }

    /// Forgets what it has measured, after a change that may have made a step far dearer.
    pub fn start_over(&mut self, agents: u32) {
        let slices = f64::from(agents) * f64::from(MAX_CANDIDATES) / self.candidates_per_slice;
        self.cautious_slices = (slices.ceil() as u32).clamp(1, MAX_SLICES);
        (self.step_ms, self.steps) = (None, 1);
    }

    pub fn has_measured(&self) -> bool {
        self.step_ms.is_some()
    }

    /// Takes the slowest step of a submit. Submits grow gently, and shrink at once.
    pub fn record(&mut self, step_ms: f64) {
        let fitting = (self.target_ms / step_ms.max(1e-3)) as u32;
        self.steps = fitting.clamp(1, (2 * self.steps).min(self.most_steps));
        self.step_ms = Some(step_ms);
    }

    pub fn steps_per_submit(&self) -> u32 {
        self.steps
    }

    /// How many submits each neighbour search is spread over. With 1, a step is not split at all.
    pub fn slices(&self) -> u32 {
        let slices_for = |ms: f64| (ms / (3.0 * self.target_ms)).ceil() as u32;
        self.step_ms.map_or(self.cautious_slices, slices_for).clamp(1, MAX_SLICES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn submits_grow_gently_and_shrink_at_once() {
        let mut pacer = Pacer::new(1000, false, 64);
        let sizes = [0.1; 8].map(|ms| {
            pacer.record(ms);
            pacer.steps_per_submit()
        });
        assert_eq!(sizes, [2, 4, 8, 16, 32, 64, 64, 64]);
        pacer.record(10.0);
        assert_eq!((pacer.steps_per_submit(), pacer.slices()), (3, 1));
        pacer.record(900.0);
        assert_eq!((pacer.steps_per_submit(), pacer.slices()), (1, 10));
    }

    #[test]
    fn a_large_world_is_split_until_it_has_been_measured() {
        let mut pacer = Pacer::new(16_000_000, false, 64);
        assert!(pacer.slices() > 100);
        pacer.record(12.0);
        assert_eq!(pacer.slices(), 1);
    }
}
