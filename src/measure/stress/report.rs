//! The outcomes of stress tests as text, JSON and HTML.

use serde::Serialize;

use super::Outcome;
use super::links::LinkOutcome;
use crate::error::{Error, Result};
use crate::gpu::Adapter;
use crate::measure::chart::{Axis, Chart};
use crate::measure::html::Page;
use crate::units::grouped;

#[derive(Debug, Serialize)]
pub struct Results {
    pub adapter: Adapter,
    pub results: Vec<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub links: Option<LinkOutcome>,
}

fn label(outcome: &Outcome) -> String {
    format!("{} {}D", outcome.case.distribution.name(), outcome.case.dimensions)
}

impl Results {
    /// Fails if the GPU gave any wrong answer.
    pub fn verdict(&self) -> Result<()> {
        let of_grid = self.results.iter().map(|outcome| outcome.mismatches).sum::<u64>();
        let of_links = self.links.as_ref().map_or(0, |links| links.mismatches);
        match [("grid", of_grid), ("links", of_links)].into_iter().find(|(_, wrong)| *wrong > 0) {
            None => Ok(()),
            Some((part, wrong)) => Err(Error::gpu(format!(
                "the {part} gave {} wrong answers on {}; please report this with the output of `teem doctor`",
                grouped(wrong),
                self.adapter.name
            ))),
        }
    }

    /// A line about the links, or none.
    pub fn of_links(&self) -> String {
        let line = |it: &LinkOutcome| {
            let [founders, births, deaths, links, degree, wrong] = [
                it.founders,
                it.births,
                it.deaths,
                it.links_checked,
                it.max_degree.into(),
                it.mismatches,
            ]
            .map(grouped);
            format!(
                "links: {founders} founders for {} steps, with {births} births, {deaths} deaths and a \
                 degree of up to {degree}; {links} checked, {wrong} wrong",
                it.steps
            )
        };
        self.links.iter().map(line).collect()
    }

    pub fn table(&self) -> Vec<Vec<String>> {
        let header = [
            "distribution",
            "points",
            "build ms",
            "query ms",
            "clock",
            "fullest cell",
            "candidates",
            "sampled",
            "checked",
            "wrong",
        ];
        let row = |outcome: &Outcome| {
            vec![
                label(outcome),
                grouped(outcome.case.population),
                format!("{:.3}", outcome.build_ms),
                format!("{:.3}", outcome.query_ms),
                crate::measure::clock_name(outcome.timing_source)
                    .trim_start_matches("the ")
                    .to_owned(),
                grouped(outcome.fullest_cell),
                format!("{:.1}", outcome.candidates_per_agent),
                grouped(outcome.sampled_agents),
                grouped(outcome.checked),
                grouped(outcome.mismatches),
            ]
        };
        [header.map(String::from).into()].into_iter().chain(self.results.iter().map(row)).collect()
    }

    pub fn page(&self) -> Page {
        let times = |name: &str, ms: fn(&Outcome) -> f64| {
            (
                name.to_owned(),
                self.results.iter().enumerate().map(|(i, o)| (i as f64, ms(o))).collect(),
            )
        };
        let cases = Axis::categories(
            "distribution",
            self.results.iter().map(|o| o.case.distribution.name()).collect(),
        );
        let times = vec![times("build", |o| o.build_ms), times("query", |o| o.query_ms)];
        let occupancy = |outcome: &Outcome| {
            let classes = outcome.occupancy.iter().skip(1).zip(0..);
            (
                label(outcome),
                classes.map(|(cells, class)| (2f64.powi(class), f64::from(*cells))).collect(),
            )
        };
        let occupancy = self.results.iter().map(occupancy).collect();
        let mut page = Page::new("teem stress");
        page.paragraph(&format!("Measured on {}.", self.adapter))
            .paragraph(
                &self
                    .verdict()
                    .map_or_else(|error| error.to_string(), |()| "Every check passed.".into()),
            )
            .table(&self.table())
            .paragraph(&self.of_links())
            .heading("Time to build the grid and to search it")
            .chart(&Chart::dots(cases, Axis::log("ms"), times))
            .heading("Cell occupancy")
            .chart(&Chart::lines(
                Axis::log("points in a cell, from this many to under twice it"),
                Axis::log("cells"),
                occupancy,
            ));
        page
    }
}
