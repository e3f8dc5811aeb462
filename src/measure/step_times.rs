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

pub struct StepTimes {
    stage_names: Vec<&'static str>,
    stage_sums: Vec<f64>,
    timestamped: u64,
    /// To three significant figures.
    nanoseconds: Histogram<u64>,
}

impl StepTimes {
    pub fn new(stage_names: Vec<&'static str>) -> Self {
        let nanoseconds = Histogram::new(3).expect("3 is a valid number of significant figures");
        Self { stage_sums: vec![0.0; stage_names.len()], stage_names, timestamped: 0, nanoseconds }
    }

    pub fn record(&mut self, timing: &StepTiming) {
        // It grows to fit, so only a time of centuries is refused.
        self.nanoseconds.record((timing.ms * 1e6) as u64).ok();
        if let Some(stages) = &timing.stages {
            self.stage_sums.iter_mut().zip(stages).for_each(|(sum, ms)| *sum += ms);
            self.timestamped += 1;
        }
    }

    pub fn steps(&self) -> u64 {
        self.nanoseconds.len()
    }

    /// Where the percentiles come from.
    pub fn source(&self) -> &'static str {
        super::timing_source(2 * self.timestamped > self.steps())
    }

    /// The mean is `wall_ms` over the steps.
    pub fn percentiles(&self, wall_ms: f64) -> Percentiles {
        if self.steps() == 0 {
            return Percentiles::default();
        }
        let [p50, p95, p99, max] = [0.5, 0.95, 0.99, 1.0]
            .map(|share| self.nanoseconds.value_at_quantile(share) as f64 / 1e6);
        Percentiles { mean: wall_ms / self.steps() as f64, p50, p95, p99, max }
    }

    /// The time in milliseconds at each whole percentile.
    pub fn distribution(&self) -> Vec<f64> {
        (0..=100)
            .map(|percent| self.nanoseconds.value_at_percentile(percent.into()) as f64 / 1e6)
            .collect()
    }

    /// The mean of each stage in milliseconds. Empty without timestamps.
    pub fn stages(&self) -> Vec<(&'static str, f64)> {
        let means = self.stage_sums.iter().map(|sum| sum / self.timestamped as f64);
        self.stage_names.iter().copied().zip(means).filter(|_| self.timestamped > 0).collect()
    }
}
