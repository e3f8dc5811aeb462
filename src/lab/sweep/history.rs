//! The plots over time. They are summed up run by run, as all the series may be too much to hold.

use super::grid::spread_over;
use super::report::MAX_CURVES;
use super::{Filed, Sweep, finished};
use crate::engine::clock::STEPS_PER_SECOND;
use crate::lab::figures::MEAN;
use crate::lab::series::{Series, sampled_steps};
use crate::measure::chart::{Axis, Chart};
use crate::measure::estimate::{self, Moments};

/// More would hide each other.
const MAX_BANDS: usize = 4;

pub struct Histories<'a> {
    metrics: &'a [&'a str],
    seeds: usize,
    steps: Vec<u64>,
    curves: Vec<Curve>,
    /// How many settings have a finished run.
    pub settings: usize,
}

/// One setting.
struct Curve {
    setting: usize,
    name: String,
    /// By metric, then by step.
    moments: Vec<Vec<Moments>>,
}

impl<'a> Histories<'a> {
    pub fn new(sweep: &Sweep, records: &Filed<'_>, metrics: &'a [&'a str]) -> Self {
        let (grid, seeds) = (&sweep.grid, sweep.grid.seeds);
        let steps: Vec<_> = sampled_steps(sweep.first_step, sweep.steps).collect();
        let mut settings: Vec<_> = finished(records).map(|(run, _)| run / seeds).collect();
        settings.dedup();
        let curve = |place: usize| {
            let (setting, run) = (settings[place], settings[place] * seeds);
            let row = grid.rows.map(|_| format!("row {}", grid.row_of(run) + 1));
            let values = grid.values(run).skip(grid.columns()).map(|(_, value)| value.to_owned());
            let words: Vec<_> = row.into_iter().chain(values).collect();
            let name = if words.is_empty() { "mean".to_owned() } else { words.join(", ") };
            let moments = vec![vec![Moments::default(); steps.len()]; metrics.len()];
            Curve { setting, name, moments }
        };
        let curves = spread_over(settings.len(), MAX_CURVES).map(curve).collect();
        Self { metrics, seeds, steps, curves, settings: settings.len() }
    }

    /// How many settings are plotted.
    pub fn shown(&self) -> usize {
        self.curves.len()
    }

    pub fn add(&mut self, run: usize, series: &Series) {
        let Some(curve) = self.curves.iter_mut().find(|c| c.setting == run / self.seeds) else {
            return;
        };
        for (metric, moments) in self.metrics.iter().zip(&mut curve.moments) {
            let Some(column) = series.names.place(metric.trim_end_matches(MEAN)) else { continue };
            for (step, moments) in self.steps.iter().zip(moments) {
                series.column_at(column, metric, *step).into_iter().for_each(|v| moments.add(v));
            }
        }
    }

    /// For the metric in this place.
    pub fn chart(&self, metric: usize) -> Chart {
        let point = |(step, moments): (&u64, &Moments)| {
            let mut estimate = moments.estimate(0.95)?;
            estimate.interval.take_if(|_| self.curves.len() > MAX_BANDS);
            Some((*step as f64 / STEPS_PER_SECOND, estimate))
        };
        let curve = |Curve { name, moments, .. }: &Curve| {
            (name.clone(), self.steps.iter().zip(&moments[metric]).filter_map(point).collect())
        };
        let (figure, curves) = (self.metrics[metric].trim_end_matches(MEAN), self.curves.iter());
        estimate::chart(Axis::linear("simulated seconds"), figure, curves.map(curve).collect())
    }
}
