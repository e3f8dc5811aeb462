//! An experiment's page. Every number on it comes from the runs, and a model's words are quoted.

use super::{ARMS, Effect, Outcome, Pair};
use crate::lab::figures::MEAN;
use crate::lab::series::sampled_steps;
use crate::lab::{short, texts};
use crate::measure::chart::{Axis, Chart};
use crate::measure::estimate::{self, Estimate};
use crate::measure::html::Page;

const METHOD: &str = "\
Control and treatment are means over the replicates. A metric is its value at the end, unless its \
name ends in .rate (per agent and second over the period) or .mean (over the period). The difference is treatment minus control within each \
pair, with Student's t interval; d_z is its mean over its standard deviation. The verdict is lower \
or higher when the interval leaves out zero. The intervals cover chance from this one starting \
state, and are not corrected for the number of metrics.";

/// A metric over the seconds since the two arms parted.
pub type Course = Vec<(f64, Estimate)>;

impl Outcome {
    pub(super) fn report(&self) -> Page {
        let mut page = Page::new(&format!("An experiment on {}", self.control.preset));
        if let Some(question) = &self.question {
            page.heading("Question").paragraph(question);
        }
        page.heading("Hypothesis");
        match &self.protocol.designed_by {
            Some(model) => page
                .paragraph(&format!("Written by the language model {model}, as was the protocol:"))
                .quote(&self.protocol.hypothesis),
            None => page.paragraph(&self.protocol.hypothesis),
        };
        page.table(&self.course_table());

        page.paragraph(&crate::measure::settings_text(&self.control.changes()));

        page.heading("Effects").paragraph(&format!(
            "{} pairs of runs, each of {} simulated seconds from step {}.",
            self.pairs.len(),
            self.protocol.duration_seconds,
            self.start_step
        ));
        page.table(&Effect::table(&self.effects()));
        for caution in self.cautions() {
            page.paragraph(&format!("Caution: {caution}"));
        }
        page.paragraph(METHOD);
        if let Some(analysis) = &self.analysis {
            page.heading("The model's analysis").paragraph(&format!(
                "Written by the language model {}, and not checked. The measured figures are in \
                 the tables.",
                analysis.model
            ));
            page.quote(&analysis.text);
        }
        for metric in &self.protocol.metrics {
            let [arms, difference] = self.charts(metric);
            page.heading(metric).paragraph("Means over the replicates, with 95% intervals.");
            page.chart(&arms).chart(&difference);
        }
        page.heading("The census before and after").table(&self.census_table());
        page.heading("Provenance").paragraph(&format!(
            "teem {} on {}. Seeds count up from {}.",
            env!("CARGO_PKG_VERSION"),
            self.adapter,
            self.seed()
        ));
        page.listing("Protocol", &self.protocol.to_toml());
        page.listing("Scenario of the control", &self.control.to_whole_toml());
        page
    }

    /// The mean over the pairs of the `value` that follows from each pair's two.
    fn course(&self, metric: &str, value: impl Fn([Option<f64>; 2]) -> Option<f64>) -> Course {
        let point = |step: u64| {
            let in_pair =
                |pair: &Pair| value(pair.runs.each_ref().map(|run| run.series.at(metric, step)));
            Some((self.seconds_at(step), Estimate::of(self.pairs.iter().filter_map(in_pair))?))
        };
        sampled_steps(self.start_step, self.protocol.steps()).filter_map(point).collect()
    }

    /// In control, and in treatment.
    pub fn courses(&self, metric: &str) -> [Course; 2] {
        [0, 1].map(|arm| self.course(metric, |pair| pair[arm]))
    }

    /// Both arms over time, and their difference.
    fn charts(&self, metric: &str) -> [Chart; 2] {
        let arms = ARMS.map(str::to_owned).into_iter().zip(self.courses(metric));
        let difference =
            ("treatment - control".into(), self.course(metric, |[a, b]| Some(b? - a?)));
        let time = || Axis::linear("simulated seconds since the branch");
        [
            estimate::chart(time(), metric.trim_end_matches(MEAN), arms.collect()),
            estimate::chart(time(), "difference", vec![difference]),
        ]
    }

    /// A header, then each figure at the start and its means at the end.
    pub fn census_table(&self) -> Vec<Vec<String>> {
        let row = |name: &str| {
            let [control, treatment] = [0, 1].map(|arm| {
                let ends = self.pairs.iter().filter_map(|pair| pair.runs[arm].end.get(name));
                short(Estimate::of(ends).map(|estimate| estimate.mean))
            });
            vec![name.to_owned(), short(self.start.get(name)), control, treatment]
        };
        let header = texts(["figure", "start", "control", "treatment"]);
        [header].into_iter().chain(self.start.names().map(row)).collect()
    }
}
