//! A run's figures over time, and what they come to over the whole period.

use std::sync::Arc;

use super::figures::{Figures, MEAN, Names, RATE, present};
use super::samples::Sample;
use crate::engine::clock::STEPS_PER_SECOND;

/// About this many censuses describe a run, however long it is.
const SAMPLES: u64 = 60;

/// The steps between two censuses of a run that takes so many.
pub fn interval(steps: u64) -> u64 {
    steps.div_ceil(SAMPLES).max(1)
}

/// The steps at which a run from step `first` is counted, unless it ends early.
pub fn sampled_steps(first: u64, steps: u64) -> impl Iterator<Item = u64> {
    let (every, last) = (interval(steps), first.saturating_add(steps));
    let next = move |step: &u64| {
        (*step < last).then(|| (step - step % every).saturating_add(every).min(last))
    };
    std::iter::successors(Some(first), next)
}

#[derive(Clone, Debug, Default)]
pub struct Series {
    pub(super) names: Arc<Names>,
    pub steps: Vec<u64>,
    /// A row for each of those, with NaN where there is no value. A rate is that since the row before.
    pub(super) values: Vec<f64>,
}

impl Series {
    fn of(samples: &[Sample]) -> Self {
        let names = Names::union(samples.iter().map(|sample| &sample.layout.with_rates));
        let mut values = Vec::with_capacity(samples.len() * names.iter().len());
        for (now, then) in samples.iter().zip(samples.iter().take(1).chain(samples)) {
            let own = &now.layout.with_rates;
            if Arc::ptr_eq(own, &names) {
                values.extend_from_slice(&now.values);
                values.extend(rates(now, then));
            } else {
                let row: Vec<_> = now.values.iter().copied().chain(rates(now, then)).collect();
                values
                    .extend(names.iter().map(|name| own.place(name).map_or(f64::NAN, |p| row[p])));
            }
        }
        Self { names, steps: samples.iter().map(|sample| sample.step).collect(), values }
    }

    pub fn row(&self, sample: usize) -> &[f64] {
        let width = self.names.iter().len();
        self.values.get(sample * width..(sample + 1) * width).unwrap_or_default()
    }

    /// For a mean over the period, it gives the figure that this is the mean of.
    pub fn get(&self, metric: &str, sample: usize) -> Option<f64> {
        present(*self.row(sample).get(self.names.place(metric.trim_end_matches(MEAN))?)?)
    }

    /// The same at one of the [`sampled_steps`].
    pub fn at(&self, metric: &str, step: u64) -> Option<f64> {
        self.column_at(self.names.place(metric.trim_end_matches(MEAN))?, metric, step)
    }

    /// `column` is the place of `name`. A run that has ended stays as it was, and has no rates.
    pub fn column_at(&self, column: usize, name: &str, step: u64) -> Option<f64> {
        let sample = self.steps.partition_point(|own| *own < step);
        if sample == self.steps.len() && name.ends_with(RATE) {
            return None;
        }
        present(*self.row(sample.min(self.steps.len().checked_sub(1)?)).get(column)?)
    }

    pub fn keep_only(&mut self, metrics: &[String]) {
        let figures = metrics.iter().map(|metric| metric.trim_end_matches(MEAN));
        let row = |sample| metrics.iter().map(move |metric| (metric, sample));
        let cells = (0..self.steps.len()).flat_map(row);
        self.values =
            cells.map(|(name, sample)| self.get(name, sample).unwrap_or(f64::NAN)).collect();
        self.names = Names::new(figures);
    }

    /// By the trapezoid rule, over the stretches that have a value at both ends.
    fn mean(&self, name: &str) -> Option<f64> {
        let values = self.values.iter().skip(self.names.place(name)?);
        let values = values.step_by(self.names.iter().len());
        let stretches = self.steps.windows(2).zip(values.clone().zip(values.skip(1)));
        let weighted = |(steps, (before, after)): (&[u64], (&f64, &f64))| {
            let length = (steps[1] - steps[0]) as f64;
            Some((length * present(before.midpoint(*after))?, length))
        };
        let (sum, length) = stretches.filter_map(weighted).reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
        Some(sum / length)
    }
}

/// How each total of `now` has grown since `then`, per agent and second.
fn rates(now: &Sample, then: &Sample) -> impl Iterator<Item = f64> {
    let lived = now.agent_steps.saturating_sub(then.agent_steps) as f64 / STEPS_PER_SECOND;
    now.layout.totals.iter().map(move |&place| {
        let earlier = match Arc::ptr_eq(&now.layout, &then.layout) {
            true => Some(place),
            false => now.layout.census.iter().nth(place).and_then(|n| then.layout.census.place(n)),
        };
        let added = now.values[place] - earlier.map_or(0.0, |place| then.values[place]);
        if lived > 0.0 { added / lived } else { f64::NAN }
    })
}

#[derive(Clone)]
pub struct ObservedRun {
    pub series: Series,
    /// The last census, then the rates and the means over the period.
    pub end: Figures,
    pub state_hash: u64,
    /// If one was asked for: a PNG file of its end, or why there is none.
    pub picture: Option<Result<Vec<u8>, String>>,
}

impl ObservedRun {
    /// `None` without samples.
    pub fn of(samples: &[Sample], state_hash: u64) -> Option<Self> {
        let (first, last, series) = (samples.first()?, samples.last()?, Series::of(samples));
        let means = last.layout.averaged.iter().map(|name| series.mean(name).unwrap_or(f64::NAN));
        let values = last.values.iter().copied().chain(rates(last, first)).chain(means).collect();
        let end = Figures { names: last.layout.with_means.clone(), values };
        Some(Self { series, end, state_hash, picture: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::samples::Sampler;
    use crate::scenario::Scenario;
    use crate::simulation::Simulation;
    use crate::testing;

    /// One of the hundred dies in each step.
    const DWINDLING: &str = "//! @space(9, 9) @founders(100) @deaths(turn)
        struct Agent { position: vec2f }
        fn found() -> Agent { return Agent(random_position()); }
        fn act() { if id() < step_number() { die(TURN); } }";

    fn start(text: &str) -> Simulation {
        Simulation::new(testing::gpu(), &Scenario::from_wgsl(text).unwrap()).unwrap()
    }

    #[test]
    fn a_rate_is_per_agent_and_second_and_a_mean_is_over_the_period() {
        let (mut simulation, mut sampler) = (start(DWINDLING), Sampler::default());
        simulation.step(10).unwrap();
        let censuses = simulation.record(80, interval(80)).unwrap();
        let samples: Vec<_> = censuses.iter().map(|census| sampler.sample(census)).collect();
        let run = ObservedRun::of(&samples, 0).unwrap();
        let lived: u32 = (11..=90).sum();
        assert_eq!(run.end.get("deaths_turn.rate"), Some(80.0 / (f64::from(lived) / 60.0)));
        assert_eq!(
            [run.end.get("population"), run.end.get("population.mean")],
            [Some(10.0), Some(50.0)]
        );
        assert_eq!(run.series.steps, Vec::from_iter(sampled_steps(10, 80)));
        let rates = [0, 1].map(|sample| run.series.get("deaths_turn.rate", sample));
        assert_eq!(rates, [None, Some(2.0 / (179.0 / 60.0))]);
        let census = Figures::of(&simulation.census().unwrap());
        assert!(run.end.names().skip(1).eq(census.metrics()));

        let later = ["population", "deaths_turn.rate"].map(|metric| run.series.at(metric, 99));
        assert_eq!(later, [Some(10.0), None]);
    }

    #[test]
    fn a_column_keeps_its_values_when_the_rules_bring_others() {
        let mut other = start(&DWINDLING.replace("@deaths(turn)", "@deaths(luck, turn)"));
        let mut sampler = Sampler::default();
        let mut censuses = start(DWINDLING).record(1, 1).unwrap();
        censuses.extend(other.record(2, 2).unwrap().pop());
        let samples: Vec<_> = censuses.iter().map(|census| sampler.sample(census)).collect();
        let series = ObservedRun::of(&samples, 0).unwrap().series;
        let column = |name| [0, 1, 2].map(|sample| series.get(name, sample));
        assert_eq!(column("deaths_turn"), [Some(0.0), Some(1.0), Some(2.0)]);
        assert_eq!(column("deaths_luck"), [None, None, Some(0.0)]);
        assert_eq!(column("deaths_turn.rate")[2], Some(1.0 / (99.0 / 60.0)));
    }
}
