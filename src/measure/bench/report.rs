//! The results of a benchmark as text, JSON and HTML.

use serde::Serialize;
use serde_json::{Map, Value};

use super::comparison::Change;
use super::{Figures, Method, Row, Trial};
use crate::error::{Error, Result};
use crate::gpu::{Adapter, Gpu, Tuning};
use crate::measure::chart::{Axis, Chart, Series};
use crate::measure::html::Page;
use crate::measure::{Percentiles, cautions, text_table};
use crate::scenario::Scenario;
use crate::units::{byte_size, grouped};
use crate::worlds::Published;

#[derive(Debug, Serialize)]
pub struct Results {
    world: &'static str,
    pub preset: &'static str,
    seed: Option<u64>,
    warmup: u64,
    steps: u64,
    render: Option<String>,
    close_up: Option<f32>,
    pub adapter: Adapter,
    tuning: Tuning,
    results: Vec<Row>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    published: Vec<&'static Published>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub baseline: Vec<Change>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tuning_trials: Vec<Trial>,
}

#[derive(Debug, Serialize)]
pub struct Target {
    pub fps: f64,
    /// The largest that held the rate, or 0.
    pub population: u64,
}

type Table = Vec<Vec<String>>;

fn table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> Table {
    [header.into_iter().map(String::from).collect()].into_iter().chain(rows).collect()
}

fn ms(ms: f64) -> String {
    format!("{ms:.3}")
}

fn line(population: u64, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    [grouped(population)].into_iter().chain(cells).collect()
}

fn spread(Percentiles { mean, p50, p95, p99, max }: Percentiles) -> impl Iterator<Item = String> {
    [mean, p50, p95, p99, max].into_iter().map(ms)
}

/// The world's warnings, each once, and the cautions of each row.
fn warnings(rows: &[Row]) -> Vec<String> {
    let mut warnings = Vec::new();
    for warning in rows.iter().flat_map(|row| &row.warnings) {
        if !warnings.contains(warning) {
            warnings.push(warning.clone());
        }
    }
    for (row, figures) in rows.iter().filter_map(|row| Some((row, row.figures.as_ref()?))) {
        let refused = cautions::refused_births(figures.refused_births);
        let met = refused.into_iter().chain(cautions::sampled_agents(figures.sampled_agents));
        warnings.extend(met.map(|text| format!("with {} agents, {text}", grouped(row.population))));
    }
    warnings
}

impl Results {
    pub fn new(gpu: &Gpu, scenario: &Scenario, method: Method<'_>, results: Vec<Row>) -> Self {
        let is_standard = scenario
            .settings()
            .all(|(parameter, value)| parameter.restart || parameter.default == *value);
        let was_timed = |population| {
            let is_whole =
                |row: &Row| row.figures.as_ref().is_some_and(|f| f.steps == method.steps);
            results.iter().any(|row| row.population == population && is_whole(row))
        };
        let published =
            scenario.world.published.iter().filter(|p| is_standard && was_timed(p.population));
        Self {
            world: scenario.world(),
            preset: scenario.preset,
            seed: scenario.seed,
            warmup: method.warmup,
            steps: method.steps,
            render: method.render.map(|size| format!("{}x{}", size.x, size.y)),
            close_up: method.close_up,
            adapter: gpu.adapter().clone(),
            tuning: gpu.tuning(),
            published: published.collect(),
            warnings: warnings(&results),
            results,
            target: None,
            baseline: Vec::new(),
            tuning_trials: Vec::new(),
        }
    }

    pub(super) fn timed(&self) -> impl Iterator<Item = (u64, &Figures)> {
        self.results.iter().filter_map(|row| Some((row.population, row.figures.as_ref()?)))
    }

    /// Fails if populations were asked for and none of them fitted.
    pub fn verdict(&self) -> Result<()> {
        if self.results.is_empty() || self.timed().next().is_some() {
            return Ok(());
        }
        Err(Error::input("no population fits, so nothing was timed"))
    }

    fn stage_names(&self) -> Vec<&str> {
        let stages =
            self.timed().map(|(_, figures)| &figures.stages).max_by_key(|stages| stages.len());
        stages.into_iter().flat_map(Map::keys).map(String::as_str).collect()
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = vec![format!(
            "{} on {}: {} steps, after {} of warm-up.",
            self.preset, self.adapter, self.steps, self.warmup
        )];
        let cut_short = self.timed().filter(|(_, figures)| figures.steps < self.steps);
        notes.extend(cut_short.map(|(population, Figures { steps, .. })| {
            format!("Interrupted: only {steps} steps of {} agents were timed.", grouped(population))
        }));
        notes.extend(self.results.iter().filter_map(|row| row.error.clone()));
        if self.timed().any(|(_, figures)| figures.stages.is_empty()) {
            notes.push(
                "Without GPU timestamps, percentiles are by the wall clock and stages are unknown."
                    .into(),
            );
        }
        notes.extend(self.target.iter().map(|Target { fps, population }| match population {
            0 => format!("No population holds {fps} fps."),
            _ => {
                format!("The largest population that holds {fps} fps is {}.", grouped(*population))
            }
        }));
        notes
    }

    /// Each with its title. One that has only a header is left out.
    fn tables(&self) -> Vec<(String, Table)> {
        let steps = self.results.iter().map(|row| match &row.figures {
            None => line(row.population, ["does not fit".to_owned()]),
            Some(figures) => line(
                row.population,
                spread(figures.step_ms).chain([
                    grouped(figures.agent_steps_per_second as u64),
                    format!("{:.1}", figures.candidates_per_agent),
                    figures.dispatches_per_step.to_string(),
                    byte_size(figures.gpu_bytes),
                ]),
            ),
        });
        let stages = self.timed().filter(|(_, figures)| !figures.stages.is_empty());
        let stages = stages
            .map(|(n, figures)| line(n, figures.stages.values().filter_map(Value::as_f64).map(ms)));
        let frames = self.timed().filter_map(|(n, figures)| {
            let (frame, render) = (figures.frame_ms?, figures.render_ms?);
            Some(line(
                n,
                spread(frame).chain([ms(render.mean), format!("{:.1}", 1e3 / frame.mean)]),
            ))
        });
        let rivals = self.published.iter().map(|rival| {
            let ours =
                self.timed().find(|(n, _)| *n == rival.population).map(|(_, f)| f.step_ms.mean);
            line(
                rival.population,
                ours.into_iter().chain(rival.cards.iter().map(|(_, ms)| *ms)).map(ms),
            )
        });
        let cards =
            self.published.iter().take(1).flat_map(|rival| rival.cards).map(|(card, _)| *card);
        let changes = self.baseline.iter().map(|change| {
            let shares = [
                format!("{:+.1}%", change.change_percent),
                format!("±{:.1}%", change.noise_percent),
            ];
            line(
                change.population,
                [ms(change.baseline_ms)].into_iter().chain(shares).chain([change.verdict.into()]),
            )
        });
        let trials = self.tuning_trials.iter().map(|Trial { tuning, mean_ms, same_hash }| {
            let verdict = if !same_hash {
                "changes the hash"
            } else if *tuning == self.tuning {
                "chosen"
            } else {
                ""
            };
            line(
                tuning.workgroup_size.into(),
                [tuning.steps_per_submit.to_string(), ms(*mean_ms), verdict.into()],
            )
        });
        let times = ["population", "mean", "p50", "p95", "p99", "max"];
        let frame_size = self.render.as_deref().unwrap_or_default();
        let source = self.published.first().map_or("", |rival| rival.source);
        let tables = [
            (
                "Step time in ms".into(),
                table(
                    times.into_iter().chain([
                        "agent-steps/s",
                        "candidates",
                        "dispatches",
                        "memory",
                    ]),
                    steps,
                ),
            ),
            (
                "Stages in ms".into(),
                table(["population"].into_iter().chain(self.stage_names()), stages),
            ),
            (
                format!("Frame time in ms: a step, then a picture of {frame_size}"),
                table(times.into_iter().chain(["drawing", "fps"]), frames),
            ),
            (
                format!("Step time in ms beside {source}"),
                table(["population", "teem, here"].into_iter().chain(cards), rivals),
            ),
            (
                "Step time against the baseline".into(),
                table(["population", "baseline ms", "change", "noise", ""], changes),
            ),
            ("Tuning".into(), table(["workgroup size", "steps per submit", "step ms", ""], trials)),
        ];
        tables.into_iter().filter(|(_, table)| table.len() > 1).collect()
    }

    pub fn text(&self) -> String {
        let tables = self
            .tables()
            .into_iter()
            .map(|(title, rows)| format!("{title}\n{}", text_table(&rows)));
        tables.chain([self.notes().join("\n")]).collect::<Vec<_>>().join("\n\n")
    }

    pub fn page(&self) -> Page {
        let over_population = |name: &str, ms: &dyn Fn(&Figures) -> Option<f64>| -> Series {
            (
                name.to_owned(),
                self.timed().filter_map(|(n, figures)| Some((n as f64, ms(figures)?))).collect(),
            )
        };
        let mut scaling = vec![
            over_population("step, mean", &|figures| Some(figures.step_ms.mean)),
            over_population("step, p99", &|figures| Some(figures.step_ms.p99)),
            over_population("frame, mean", &|figures| Some(figures.frame_ms?.mean)),
        ];
        scaling.retain(|(_, points)| !points.is_empty());
        let share_of = |stage: &str| {
            let share = |(_, Figures { stages, .. }): (u64, &Figures)| {
                let total: f64 = stages.values().filter_map(Value::as_f64).sum();
                stages.get(stage).and_then(Value::as_f64).map_or(0.0, |ms| 100.0 * ms / total)
            };
            (stage.to_owned(), self.timed().map(share).collect())
        };
        let bars = Axis::categories("population", self.timed().map(|(n, _)| grouped(n)).collect());
        let percentiles = self.timed().map(|(n, figures)| {
            (
                format!("{} agents", grouped(n)),
                (0..).map(f64::from).zip(figures.distribution.clone()).collect(),
            )
        });

        let mut page = Page::new(&format!("teem bench {}", self.preset));
        page.paragraph(&self.notes().join("\n")).warnings(&self.warnings);
        for (title, rows) in self.tables() {
            page.heading(&title).table(&rows);
        }
        page.heading("Time against population")
            .chart(&Chart::lines(Axis::log("population"), Axis::log("ms"), scaling))
            .heading("Where a step's time goes")
            .chart(&Chart::stacked(
                bars,
                Axis::linear("% of the step"),
                self.stage_names().into_iter().map(share_of).collect(),
            ))
            .heading(if self.render.is_some() {
                "Distribution of frame times"
            } else {
                "Distribution of step times"
            })
            .chart(&Chart::lines(
                Axis::linear("percentile"),
                Axis::log("ms"),
                percentiles.collect(),
            ));
        page
    }
}
