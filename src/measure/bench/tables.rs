//! The tables of a benchmark, which the text and the page both show.

use serde_json::Value;

use super::{Figures, Results, Trial};
use crate::measure::Percentiles;
use crate::units::{byte_size, grouped};

/// A title, and rows of which the first is the header.
type Table = (String, Vec<Vec<String>>);

const SPREAD: [&str; 5] = ["mean", "p50", "p95", "p99", "max"];

fn table(
    title: impl Into<String>,
    header: &[&[&str]],
    rows: impl Iterator<Item = Vec<String>>,
) -> Table {
    let header = header.concat().into_iter().map(String::from).collect();
    (title.into(), [header].into_iter().chain(rows).collect())
}

fn ms(ms: f64) -> String {
    format!("{ms:.3}")
}

fn line(name: String, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    [name].into_iter().chain(cells).collect()
}

fn spread(Percentiles { mean, p50, p95, p99, max }: Percentiles) -> impl Iterator<Item = String> {
    [mean, p50, p95, p99, max].into_iter().map(ms)
}

fn kernels((name, figures): (String, &Figures)) -> Table {
    let rows = figures.kernels.iter().map(|kernel| {
        let rate = kernel
            .bytes
            .zip(kernel.ms)
            .map(|(bytes, ms)| format!("{:.1}", bytes as f64 / ms / 1e6));
        let figures =
            [kernel.ms.map(ms), kernel.bytes.map(byte_size), rate].map(Option::unwrap_or_default);
        line(kernel.name.clone(), [kernel.stage.to_owned()].into_iter().chain(figures))
    });
    table(
        format!("Kernels of {name}, by GPU timestamps"),
        &[&["kernel", "stage", "ms", "bytes", "GB/s"]],
        rows,
    )
}

impl Results {
    /// One that has only a header is left out.
    pub(super) fn tables(&self) -> Vec<Table> {
        let tables = [self.steps(), self.costs(), self.stages()]
            .into_iter()
            .chain(self.named().map(kernels));
        let others = [self.frames(), self.rivals(), self.changes(), self.variants(), self.trials()];
        tables.chain(others).filter(|(_, rows)| rows.len() > 1).collect()
    }

    fn steps(&self) -> Table {
        let rows = self.results.iter().map(|row| match &row.figures {
            None => line(row.name(), ["cannot start".to_owned()]),
            Some(figures) => {
                let rate = grouped(figures.agent_steps_per_second as u64);
                line(row.name(), spread(figures.step_ms).chain([rate]))
            }
        });
        table("Step time in ms", &[&[self.subject()], &SPREAD, &["agent-steps/s"]], rows)
    }

    fn costs(&self) -> Table {
        let rows = self.named().map(|(name, figures)| {
            let cells = [
                figures.candidates_per_agent.map_or(String::new(), |count| format!("{count:.1}")),
                figures.dispatches_per_step.to_string(),
                format!("{:.0}", figures.bytes_per_agent),
                format!("{:.1}", figures.gigabytes_per_second),
                if figures.host_ms.is_nan() { String::new() } else { ms(figures.host_ms) },
                byte_size(figures.gpu_bytes),
            ];
            line(name, cells)
        });
        let header = ["candidates", "dispatches", "bytes/agent", "GB/s", "host CPU ms", "memory"];
        table("What a step costs", &[&[self.subject()], &header], rows)
    }

    fn stages(&self) -> Table {
        let rows = self.named().filter(|(_, figures)| !figures.stages.is_empty());
        let rows =
            rows.map(|(name, f)| line(name, f.stages.values().filter_map(Value::as_f64).map(ms)));
        table("Stages in ms, by GPU timestamps", &[&[self.subject()], &self.stage_names()], rows)
    }

    fn frames(&self) -> Table {
        let rows = self.named().filter_map(|(name, figures)| {
            let (frame, render) = (figures.frame_ms?, figures.render_ms?);
            Some(line(
                name,
                spread(frame).chain([ms(render.mean), format!("{:.1}", 1e3 / frame.mean)]),
            ))
        });
        let size = self.render.as_deref().unwrap_or_default();
        let title = format!("Frame time in ms: a step, then a picture of {size}");
        table(title, &[&[self.subject()], &SPREAD, &["drawing", "fps"]], rows)
    }

    fn rivals(&self) -> Table {
        let rows = self.published.iter().filter(|_| self.vary.is_empty()).map(|rival| {
            let ours =
                self.timed().find(|(n, _)| *n == rival.population).map(|(_, f)| f.step_ms.mean);
            line(
                grouped(rival.population),
                ours.into_iter().chain(rival.cards.iter().map(|c| c.1)).map(ms),
            )
        });
        let first = self.published.first();
        let cards: Vec<_> =
            first.into_iter().flat_map(|rival| rival.cards).map(|card| card.0).collect();
        let title = format!("Step time in ms beside {}", first.map_or("", |rival| rival.source));
        table(title, &[&["population", "teem, here"], &cards], rows)
    }

    fn changes(&self) -> Table {
        let rows = self.baseline.iter().map(|change| {
            let shares = [
                format!("{:+.1}%", change.change_percent),
                format!("±{:.1}%", change.noise_percent),
            ];
            let cells =
                [ms(change.baseline_ms)].into_iter().chain(shares).chain([change.verdict.into()]);
            line(grouped(change.population), cells)
        });
        table(
            "Step time against the baseline",
            &[&["population", "baseline ms", "change", "noise", ""]],
            rows,
        )
    }

    fn variants(&self) -> Table {
        let rows =
            self.vary.iter().filter(|variant| !variant.rounds_ms.is_empty()).map(|variant| {
                let mean = variant.rounds_ms.iter().sum::<f64>() / variant.rounds_ms.len() as f64;
                let change = variant.change.iter().flat_map(|change| {
                    let interval = format!(
                        "{:+.1}% to {:+.1}%",
                        change.ci99_low_percent, change.ci99_high_percent
                    );
                    [format!("{:+.1}%", change.change_percent), interval, change.verdict.into()]
                });
                line(
                    format!("{}={}", variant.key, variant.value),
                    [ms(mean)].into_iter().chain(change),
                )
            });
        let rounds = self.vary.first().map_or(0, |variant| variant.rounds_ms.len());
        let title = format!("Against the first setting, over {rounds} rounds, by the wall clock");
        table(title, &[&["setting", "mean ms", "change", "99% interval", ""]], rows)
    }

    fn trials(&self) -> Table {
        let rows = self.tuning_trials.iter().map(|Trial { tuning, mean_ms, same_hash }| {
            let verdict = match (same_hash, *tuning == self.tuning) {
                (false, _) => "changes the hash",
                (true, true) => "chosen",
                (true, false) => "",
            };
            let cells = [tuning.steps_per_submit.to_string(), ms(*mean_ms), verdict.into()];
            line(tuning.workgroup_size.to_string(), cells)
        });
        table("Tuning", &[&["workgroup size", "steps per submit", "step ms", ""]], rows)
    }
}
