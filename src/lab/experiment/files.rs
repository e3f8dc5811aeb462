//! An experiment's folder.

use serde_json::Value;

use super::{ARMS, Outcome};
use crate::engine::clock::STEPS_PER_SECOND;
use crate::error::Result;
use crate::lab::figures::exact;
use crate::lab::folder::{Folder, write_csv};
use crate::lab::series::ObservedRun;
use crate::lab::texts;

pub const REPORT: &str = "report.html";
/// What [`Outcome::save`] writes.
pub const FILES: [&str; 5] = ["start.csv", "end.csv", "series.csv", "effects.csv", REPORT];
/// Where the protocol goes, with its results.
pub const PROTOCOL_FILE: &str = "protocol.toml";

impl Outcome {
    /// Writes every file that it can.
    pub fn save(&self, folder: &dyn Folder) -> Result<()> {
        let [start, end, series, effects, report] = FILES;
        let start_row = self.start.names().map(|name| self.start.cell(name)).collect();
        let written = [
            write_csv(folder, start, [self.start.names().map(str::to_owned).collect(), start_row]),
            write_csv(folder, end, self.end_rows()),
            write_csv(folder, series, self.series_rows()),
            write_csv(folder, effects, self.effect_rows()),
            folder.write_text(report, &self.report().text()),
        ];
        written.into_iter().collect()
    }

    pub(super) fn seconds_at(&self, step: u64) -> f64 {
        (step - self.start_step) as f64 / STEPS_PER_SECOND
    }

    /// Each run, with its arm, replicate and seed.
    fn runs(&self) -> impl Iterator<Item = (Vec<String>, &ObservedRun)> {
        self.pairs.iter().zip(1u32..).flat_map(|(pair, replicate)| {
            let label =
                move |arm: &str| texts([arm, &replicate.to_string(), &pair.seed.to_string()]);
            ARMS.into_iter().map(label).zip(&pair.runs)
        })
    }

    fn end_rows(&self) -> impl Iterator<Item = Vec<String>> {
        let periods = self.protocol.metrics.iter().filter(|metric| metric.contains('.'));
        let names: Vec<_> = self.start.names().map(str::to_owned).chain(periods.cloned()).collect();
        let header = [texts(["arm", "replicate", "seed", "state_hash"]), names.clone()].concat();
        [header].into_iter().chain(self.runs().map(move |(mut row, run)| {
            row.push(format!("{:016x}", run.state_hash));
            row.extend(names.iter().map(|name| run.end.cell(name)));
            row
        }))
    }

    fn series_rows(&self) -> impl Iterator<Item = Vec<String>> {
        let metrics = &self.protocol.metrics;
        let header =
            [&texts(["arm", "replicate", "seed", "step", "seconds"])[..], metrics].concat();
        [header].into_iter().chain(self.runs().flat_map(move |(label, run)| {
            run.series.steps.iter().enumerate().map(move |(sample, step)| {
                let time = [step.to_string(), self.seconds_at(*step).to_string()];
                let values = metrics.iter().map(|metric| exact(run.series.get(metric, sample)));
                label.iter().cloned().chain(time).chain(values).collect()
            })
        }))
    }

    fn effect_rows(&self) -> Vec<Vec<String>> {
        let effects: Vec<_> = self.effects().iter().map(super::Effect::json).collect();
        let cell = |value: &Value| match value {
            Value::String(text) => text.clone(),
            number => exact(number.as_f64()),
        };
        let objects = effects.iter().filter_map(Value::as_object);
        let header = objects.clone().take(1).map(|first| first.keys().cloned().collect());
        header.chain(objects.map(|effect| effect.values().map(cell).collect())).collect()
    }
}
