//! Statistics over any number of steps, in bounded memory.

use hdrhistogram::Histogram;
use serde::{Deserialize, Serialize};

use crate::simulation::StepTiming;

/// Times in milliseconds. All are 0 when nothing was timed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Percentiles {
    pub mean: f64,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

/// The means of the parts of those steps whose parts were timed.
#[derive(Default)]
struct Parts {
    sums: Vec<f64>,
    steps: u64,
}

impl Parts {
    fn record(&mut self, times: &Option<Vec<f64>>) {
        if let Some(times) = times {
            self.sums.resize(times.len(), 0.0);
            self.sums.iter_mut().zip(times).for_each(|(sum, ms)| *sum += ms);
            self.steps += 1;
        }
    }

    fn means(&self) -> impl Iterator<Item = f64> {
        self.sums.iter().map(|sum| sum / self.steps as f64)
    }
}

pub struct StepTimes {
    stage_names: Vec<&'static str>,
    stages: Parts,
    kernels: Parts,
    timestamped: u64,
    /// In nanoseconds to three significant figures: the steps that were timed alone, and the rest.
    alone: Histogram<u64>,
    shared: Histogram<u64>,
}

impl StepTimes {
    pub fn new(stage_names: Vec<&'static str>) -> Self {
        let alone = Histogram::new(3).expect("3 is a valid number of significant figures");
        let (stages, kernels, timestamped) = Default::default();
        Self { stage_names, stages, kernels, timestamped, shared: alone.clone(), alone }
    }

    pub fn record(&mut self, timing: &StepTiming) {
        let times = if timing.is_mean { &mut self.shared } else { &mut self.alone };
        // It grows to fit, so only a time of centuries is refused.
        times.record((timing.ms * 1e6) as u64).ok();
        self.stages.record(&timing.stages);
        self.kernels.record(&timing.kernels);
        self.timestamped += u64::from(timing.has_timestamps);
    }

    pub fn steps(&self) -> u64 {
        self.alone.len() + self.shared.len()
    }

    /// Where the percentiles come from.
    pub fn source(&self) -> &'static str {
        super::timing_source(2 * self.timestamped > self.steps())
    }

    /// A mean hides the slow steps, so single steps count wherever the GPU could time any.
    fn spread(&self) -> &Histogram<u64> {
        let has_only_means = self.alone.is_empty()
            || (self.timestamped == 0 && self.shared.len() > self.alone.len());
        if has_only_means { &self.shared } else { &self.alone }
    }

    /// The mean is `wall_ms` over the steps.
    pub fn percentiles(&self, wall_ms: f64) -> Percentiles {
        if self.steps() == 0 {
            return Percentiles::default();
        }
        let [p50, p95, p99, max] =
            [0.5, 0.95, 0.99, 1.0].map(|share| self.spread().value_at_quantile(share) as f64 / 1e6);
        Percentiles { mean: wall_ms / self.steps() as f64, p50, p95, p99, max }
    }

    /// The time in milliseconds at each whole percentile.
    pub fn distribution(&self) -> Vec<f64> {
        (0..=100)
            .map(|percent| self.spread().value_at_percentile(percent.into()) as f64 / 1e6)
            .collect()
    }

    /// The mean of each stage in milliseconds. Empty if none was timed.
    pub fn stages(&self) -> Vec<(&'static str, f64)> {
        self.stage_names.iter().copied().zip(self.stages.means()).collect()
    }

    /// The same for each kernel of a step.
    pub fn kernels(&self) -> Vec<f64> {
        self.kernels.means().collect()
    }
}
