//! One state, branched into control and treatment over paired seeds.
//!
//! Both runs of a pair start from the same bits and draw the same random numbers, so whatever
//! differs between them follows from the changes. Replicates differ only in their seed.

mod course;
mod effect;
mod files;
mod report;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use course::Stretch;
pub use effect::Effect;
pub use files::{FILES, PROTOCOL_FILE, REPORT};
#[cfg(feature = "window")]
pub use report::Course;

use super::batches::{self, Work};
use super::figures::{RATE, STOPPED_AT, is_total};
use super::series::ObservedRun;
use super::{Figures, Protocol, Watch};
use crate::cancel::stop_if;
use crate::error::{Error, Result};
use crate::gpu::{Adapter, Gpu};
use crate::scenario::{Scenario, value_text};
use crate::simulation::{LimitsMet, Origin, Simulation, Snapshot};

const ARMS: [&str; 2] = ["control", "treatment"];

#[derive(Clone)]
struct Pair {
    seed: u64,
    /// As in [`ARMS`].
    runs: [ObservedRun; 2],
}

/// What a language model made of the results.
#[derive(Clone, serde::Serialize)]
pub struct Analysis {
    pub model: String,
    pub text: String,
}

#[derive(Clone)]
pub struct Outcome {
    pub protocol: Protocol,
    pub question: Option<String>,
    pub analysis: Option<Analysis>,
    pub control: Scenario,
    pub start_step: u64,
    pub adapter: Adapter,
    treatment: Scenario,
    pub start: Figures,
    pairs: Vec<Pair>,
    /// What the world says about the scenario.
    warnings: Vec<String>,
    /// Why the pair after the last did not end.
    failure: Option<Arc<Error>>,
}

/// Runs each pair from `state`, in which the warm-up is over. If `watch` stops that or a run fails,
/// the outcome holds the pairs that were complete.
pub async fn run(
    gpu: &Gpu,
    state: &Snapshot,
    protocol: &Protocol,
    watch: Watch<'_>,
) -> Result<Outcome> {
    let state = Arc::new(state.without_tree());
    let start = Figures::of(&Simulation::restore_async(gpu, &state).await?.census_async().await?);
    protocol.check_metrics(&start)?;
    if start.get(STOPPED_AT).is_some() {
        return Err(Error::input(format!(
            "the world's rules have ended the run in step {}, before the two arms could part; \
             shorten the warm-up, or begin earlier",
            state.step
        )));
    }
    let mut outcome = Outcome {
        protocol: protocol.clone(),
        question: None,
        analysis: None,
        control: state.scenario.clone(),
        start_step: state.step,
        adapter: gpu.adapter().clone(),
        treatment: protocol.treatment(&state.scenario)?,
        start,
        pairs: Vec::new(),
        warnings: state.scenario.warnings(),
        failure: None,
    };
    let (period, live) = ((state.step, outcome.end_step()), state.populations[0].counts.live);
    for (arm, scenario) in ARMS.into_iter().zip([&outcome.control, &outcome.treatment]) {
        let checked = scenario.check_events(period, live, |_, _| Ok(()));
        checked.map_err(|error| error.at(format_args!("the {arm}")))?;
    }
    let (endings, warnings) = perform(gpu, Origin::saved(state), &outcome, watch).await?;
    let mut endings = endings.into_iter();
    for replicate in 0..u64::from(protocol.replicates) {
        let seed = outcome.seed().wrapping_add(replicate);
        let mut arm = |arm: usize| {
            let place = format!("the {} of replicate {}, seed {seed}", ARMS[arm], replicate + 1);
            let ending = endings.next().flatten().transpose();
            ending.map_err(|error| error.reworded(format!("{place}: {error}")))
        };
        match [arm(0), arm(1)] {
            [Ok(Some(control)), Ok(Some(treatment))] => {
                outcome.pairs.push(Pair { seed, runs: [control, treatment] });
            }
            [Err(error), _] | [_, Err(error)] if outcome.pairs.is_empty() => return Err(error),
            // The pairs that survive a fault are no fair sample, so no later one counts.
            [Err(error), _] | [_, Err(error)] => {
                outcome.failure = Some(Arc::new(error));
                break;
            }
            _ => break,
        }
    }
    if outcome.pairs.is_empty() {
        return Err(Error::failed("stopped before the first pair of runs had ended"));
    }
    let of_treatment = outcome.treatment.warnings();
    Ok(outcome.warned(of_treatment).warned(warnings))
}

/// How each run ended, by pair and then by arm, and the warnings. It goes on until all have, or one
/// has failed and all before it have ended.
async fn perform(
    gpu: &Gpu,
    branch: Origin,
    Outcome { protocol, control, treatment, .. }: &Outcome,
    watch: Watch<'_>,
) -> Result<(Vec<Option<Result<ObservedRun>>>, Vec<String>)> {
    let origin = &mut |run: usize| {
        // The first pair keeps the world's own seed: its control is what would have happened.
        let (arm, replicate) = ([control, treatment][run % 2], (run / 2) as u64);
        let seed = control.seed.unwrap_or_default().wrapping_add(replicate);
        // Or else all the replicates would draw the same numbers from an event that sets the seed.
        let mut events = branch.scenario.events.clone();
        events.shift_seeds(replicate);
        Ok(Origin { scenario: Scenario { events, ..arm.reseeded(seed) }, ..branch.clone() })
    };
    let runs = Vec::from_iter(0..2 * protocol.replicates as usize);
    let mut endings = Vec::from_iter(runs.iter().map(|_| None));
    let work = Work { runs, steps: protocol.steps(), origin, is_pictured: &|_| false };
    let warnings = batches::perform(work, &|| Ok(gpu.clone()), watch, |gpu, batch| {
        for (run, mut ending) in batch {
            ending.iter_mut().for_each(|run| run.series.keep_only(&protocol.metrics));
            endings[run] = Some(ending);
        }
        let has_failed = endings.iter().map_while(Option::as_ref).any(Result::is_err);
        let is_over = has_failed || gpu.check().is_err();
        Ok(stop_if(is_over))
    })
    .await?;
    Ok((endings, warnings.into_iter().collect()))
}

impl Outcome {
    /// Fails if a run did.
    pub fn check(&self) -> Result<()> {
        self.failure.as_ref().map_or(Ok(()), |error| Err(error.reworded(error.to_string())))
    }

    fn end_step(&self) -> u64 {
        self.start_step + self.protocol.steps()
    }

    /// Notes the question that the protocol was designed for.
    pub fn asked(self, question: &str) -> Self {
        Self { question: Some(question.to_owned()), ..self }
    }

    /// Adds those of `warnings` that it lacks.
    pub fn warned(mut self, mut warnings: Vec<String>) -> Self {
        warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.extend(warnings);
        self
    }

    pub fn seed(&self) -> u64 {
        self.control.seed.unwrap_or_default()
    }

    /// The pairs that ran to their end.
    pub fn replicates(&self) -> usize {
        self.pairs.len()
    }

    /// On each metric, at the end or over the period.
    pub fn effects(&self) -> Vec<Effect> {
        let effect = |metric: &String| {
            let ends = |pair: &Pair| pair.runs.each_ref().map(|run| run.end.get(metric));
            Effect::new(metric, self.start.get(metric), self.pairs.iter().map(ends))
        };
        self.protocol.metrics.iter().map(effect).collect()
    }

    /// Each key that differs, with its value in control and in treatment at the branch.
    pub fn changes(&self) -> Vec<[String; 3]> {
        let settings = self.control.settings().zip(&self.treatment.values);
        let changed = settings.filter(|((_, old), new)| old != new);
        changed
            .map(|((key, old), new)| [key.key.clone(), value_text(old), value_text(new)])
            .collect()
    }

    /// What a reader must know to judge the effects.
    pub fn cautions(&self) -> Vec<String> {
        let (done, planned) = (self.pairs.len(), self.protocol.replicates as usize);
        let mut cautions = self.warnings.clone();
        if done < planned {
            cautions.push(format!("Only {done} of {planned} replicates ran."));
        }
        cautions.extend(self.failure.iter().map(|error| format!("A run failed: {error}.")));
        cautions.extend(self.override_cautions());
        if self.changes().is_empty() {
            cautions.push("The treatment changes nothing.".to_owned());
        }
        for effect in self.effects().iter().filter(|effect| effect.pairs < done) {
            let (metric, missing) = (&effect.metric, done - effect.pairs);
            let why = match metric == STOPPED_AT {
                true => "a run was still going at the end",
                false => "nobody was alive to measure, or new rules lack it",
            };
            cautions
                .push(format!("{metric} leaves out {missing} of {done} pairs, in which {why}."));
        }
        let populations = self
            .pairs
            .iter()
            .map(|pair| pair.runs.each_ref().map(|run| run.end.get("population.mean")));
        let differs = Effect::new("population", None, populations)
            .percent()
            .is_some_and(|change| change.abs() > 5.0);
        for total in self.protocol.metrics.iter().filter(|metric| differs && is_total(metric)) {
            let rate = format!("{total}{RATE}");
            cautions.extend((!self.protocol.metrics.contains(&rate)).then(|| {
                format!("{total} is a total, and the populations differ. The metric {rate} is per agent.")
            }));
        }
        let runs = || self.pairs.iter().flat_map(|pair| &pair.runs);
        let ends = |counter: &str| Vec::from_iter(runs().filter_map(|run| run.end.get(counter)));
        let stopped = ends(STOPPED_AT).len();
        cautions.extend((stopped > 0).then(|| {
            format!(
                "The rules ended {stopped} of {} runs. Their figures are those of that step, and \
                 their means and rates reach only that far.",
                2 * done
            )
        }));
        cautions.extend(LimitsMet::in_runs(|counter| self.start.get(counter), ends));
        cautions
    }
}
