//! What a reader must know about a run. The commands, the reports and Python all take it from here.

use super::{Census, Simulation};
use crate::error::Result;
use crate::units::grouped;

/// A limit of the engine that a run may meet and go on.
struct Limit {
    /// The census's column that counts how often.
    counter: &'static str,
    /// The warning's text, which comes after the count.
    words: &'static str,
}

const LIMITS: [Limit; 2] = [
    Limit {
        counter: "refused_births",
        words: "births were refused, because the world was at its capacity or a child's cell was taken",
    },
    Limit {
        counter: "sampled_agents",
        words: "times an agent had more candidate neighbours than neighbours.budget, and took an \
                evenly spread sample of them. Its forces were then an estimate; the run still \
                replays exactly.",
    },
];

impl Limit {
    fn warning(&self, count: u64) -> Option<String> {
        (count > 0).then(|| format!("{} {}", grouped(count), self.words))
    }
}

/// How often one run has met each limit.
#[derive(Clone, Copy, Debug)]
pub struct LimitsMet {
    pub refused_births: u64,
    pub sampled_agents: u64,
}

impl LimitsMet {
    pub fn of(&Census { refused_births, sampled_agents, .. }: &Census) -> Self {
        Self { refused_births, sampled_agents }
    }

    /// Each warning with its limit's counter.
    pub fn named(self) -> impl Iterator<Item = (&'static str, String)> {
        let counts = LIMITS.iter().zip([self.refused_births, self.sampled_agents]);
        counts.filter_map(|(limit, count)| Some((limit.counter, limit.warning(count)?)))
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        self.named().map(|(_, warning)| warning)
    }

    /// For runs from one state. `start` gives a counter's value in that state, and `ends` its value
    /// at the end of each run.
    pub fn in_runs(
        start: impl Fn(&str) -> Option<f64>,
        ends: impl Fn(&str) -> Vec<f64>,
    ) -> Vec<String> {
        let of_limit = |limit: &Limit| {
            let (before, ends) = (start(limit.counter).unwrap_or(0.0), ends(limit.counter));
            let met = ends.iter().filter(|end| **end > before).count();
            let most = ends.iter().copied().fold(before, f64::max) - before;
            let earlier = limit.warning(before as u64);
            let earlier = earlier.map(|text| format!("before the runs began, {text}"));
            let later = limit.warning(most as u64);
            [earlier, later.map(|text| format!("in {met} of {} runs, up to {text}", ends.len()))]
        };
        LIMITS.iter().flat_map(of_limit).flatten().collect()
    }
}

impl Simulation {
    /// The warnings about its start and its settings.
    pub(crate) fn setup_warnings(&self) -> Vec<String> {
        [self.start_warnings.clone(), self.scenario.warnings()].concat()
    }

    /// Since step 0.
    pub(crate) async fn limits_met(&self) -> Result<LimitsMet> {
        let totals = self.totals().await?;
        Ok(LimitsMet {
            refused_births: totals.refused_births,
            sampled_agents: totals.sampled_agents,
        })
    }
}
