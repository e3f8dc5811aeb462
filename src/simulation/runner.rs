//! Keeps a few submits in flight, and turns each into a [`Report`] when it comes back.
//!
//! A world can halt by itself, for a fault, for more room or at its end. The submits that follow then do
//! nothing, and once they are back, the runner puts its own books back to where the world really is.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use super::pacer::Pacer;
use super::step_program::{Piece, Progress, StepParts, StepProgram, SubmitPasses};
use super::timing::{Detail, PassContents, StepClock, StepTiming, keep_steps};
use super::{Census, Fault, Readout, StepCounts};
use crate::engine::ancestry::{Ancestry, SURVEY_EVERY};
use crate::engine::clock::{CLOCK, Clock};
use crate::engine::neighbours::{SLICE, Slice};
use crate::error::{Error, Result};
use crate::gpu::{Dispatch, Memory, PassTimer, Staging, Standing, Watcher};
use crate::worlds::Stage;

const SUBMITS_IN_FLIGHT: usize = 3;
/// In one submit. Those of all submits in flight fit in one query set.
const MAX_PASSES: u32 = 512;
/// Between two steps whose stages are timed, with [`Detail::Sampled`].
const SAMPLING_INTERVAL: Duration = Duration::from_millis(50);

/// What one submit did.
#[derive(Debug)]
pub struct Report {
    /// In the middle of a split step, the counts are those from after its `spawn` stage.
    pub counts: StepCounts,
    /// The steps that it finished. One with a fault is not among them, and has no census.
    pub steps: Vec<StepTiming>,
    pub census: Option<Census>,
    /// How long the census took on the GPU.
    pub census_ms: Option<f64>,
}

/// The resources of one submit, and what was recorded into it.
struct Submission {
    staging: Staging,
    timer: Option<PassTimer>,
    /// The census's pass, if there is one, is last.
    passes: Vec<PassContents>,
    has_census: bool,
    /// What the GPU's clock must say afterwards.
    step: u64,
    /// Where it began, and how the sets stood there.
    start: (Progress, Standing),
}

/// What to put into a submit.
enum Work {
    Nothing,
    Piece(Piece),
    Steps(u32),
}

pub struct Runner {
    pub pacer: Pacer,
    pub detail: Detail,
    /// See [`Slice::counts_candidates`].
    pub counts_candidates: bool,
    pub(super) watchers: Vec<Watcher>,
    pub program: StepProgram,
    pub(super) readout: Readout,
    memory: Memory,
    /// No step begins after one, until the world is put back to an earlier step.
    pub(super) fault: Option<Fault>,
    /// The same holds once the rules have ended the run.
    pub(super) has_stopped: bool,
    /// The clock of a world that has halted, and how far it got.
    halted: Option<(Clock, Progress)>,
    /// Whether the next submit is the rest of a step that had halted.
    has_resumed: bool,
    /// The lowest step that was [begun](Self::begun) in vain, since that was last asked.
    setback: Option<u64>,
    census: Vec<Dispatch>,
    /// Of the families, if there is a tree.
    survey: Vec<Dispatch>,
    idle: Vec<Submission>,
    in_flight: VecDeque<Submission>,
    /// The rest of a split step.
    pieces: VecDeque<Piece>,
    /// What the uniform holds, if that is known.
    slice: Option<Slice>,
    begun: u64,
    clock: StepClock,
    last_sample: Option<Instant>,
    last_return: Instant,
}

fn staging_bytes(readout: &Readout) -> u64 {
    let timestamps = u64::from(MAX_PASSES) * PassTimer::BYTES_PER_PASS;
    StepCounts::bytes(&readout.populations) + readout.census_bytes() + timestamps
}

impl Runner {
    /// For a world whose clock is at `step`.
    pub fn new(memory: &Memory, readout: Readout, stages: &[Stage], step: u64) -> Result<Self> {
        let (gpu, program) = (memory.gpu(), StepProgram::new(memory, stages)?);
        let populations = &readout.populations;
        let bytes = staging_bytes(&readout);
        let mut timers = PassTimer::for_submits(gpu, SUBMITS_IN_FLIGHT as u32, MAX_PASSES)?;
        let submission = |_| {
            let (staging, timer) = (Staging::new(gpu, bytes)?, timers.pop());
            let (passes, has_census, start) = Default::default();
            Ok(Submission { staging, timer, passes, has_census, step, start })
        };
        let is_software = gpu.adapter().is_software();
        Ok(Self {
            pacer: Pacer::new(populations[0].capacity, is_software, gpu.steps_per_submit),
            detail: Detail::default(),
            counts_candidates: false,
            watchers: Vec::new(),
            memory: memory.clone(),
            fault: None,
            has_stopped: false,
            halted: None,
            has_resumed: false,
            setback: None,
            census: Dispatch::all(memory, &readout.census_kernels())?,
            survey: Vec::new(),
            idle: (0..SUBMITS_IN_FLIGHT).map(submission).collect::<Result<_>>()?,
            in_flight: VecDeque::new(),
            pieces: VecDeque::new(),
            slice: None,
            begun: step,
            clock: StepClock::new(step, program.parts.stages.len(), program.parts.kernels.len()),
            last_sample: None,
            last_return: Instant::now(),
            program,
            readout,
        })
    }

    /// Goes on with new handles on the same populations, so that outgrown buffers can be freed.
    pub fn adopt(&mut self, memory: &Memory, readout: Readout) {
        (self.memory, self.readout) = (memory.clone(), readout);
    }

    /// Goes on with the same stages bound to other buffers.
    pub fn rebind(&mut self, program: StepProgram) {
        (self.program, self.slice) = (program, None);
    }

    /// Takes other watchers. The tree may come or go only while it is idle.
    pub fn observe(
        &mut self,
        memory: &Memory,
        watchers: Vec<Watcher>,
        ancestry: Option<Ancestry>,
    ) -> Result<()> {
        let is_new = ancestry.is_some() != self.readout.ancestry.is_some();
        self.survey =
            Dispatch::all(memory, &ancestry.iter().flat_map(Ancestry::survey).collect::<Vec<_>>())?;
        (self.memory, self.watchers, self.readout.ancestry) = (memory.clone(), watchers, ancestry);
        self.census = Dispatch::all(memory, &self.readout.census_kernels())?;
        for submission in self.idle.iter_mut().filter(|_| is_new) {
            submission.staging = Staging::new(memory.gpu(), staging_bytes(&self.readout))?;
        }
        Ok(())
    }

    /// Takes over how `other` sizes and times its submits.
    pub fn pace_like(&mut self, other: &Self) {
        (self.pacer.target_ms, self.detail) = (other.pacer.target_ms, other.detail);
    }

    /// For an idle world whose clock is about to be set to `step`.
    pub fn jump_to(&mut self, step: u64) {
        self.count_from(step);
        (self.fault, self.has_stopped) = (None, false);
        self.be_cautious();
    }

    fn count_from(&mut self, step: u64) {
        let StepParts { stages, kernels } = &self.program.parts;
        (self.begun, self.clock) = (step, StepClock::new(step, stages.len(), kernels.len()));
    }

    /// After a change that may have made a step far dearer.
    pub fn be_cautious(&mut self) {
        self.pacer.start_over(self.readout.populations[0].capacity);
    }

    /// Whether it is known that no further step can begin.
    fn is_over(&self) -> bool {
        self.fault.is_some() || self.has_stopped
    }

    /// Whether all that has been submitted ends with a whole step, as far as is known.
    pub fn is_between_steps(&self) -> bool {
        self.pieces.is_empty() && self.halted.is_none() && self.fault.is_none()
    }

    /// The last step of which anything has been submitted. It falls when the world turns out to
    /// have halted.
    pub fn begun(&self) -> u64 {
        self.begun
    }

    /// Whether every step begun has been finished and reported.
    pub fn is_idle(&self) -> bool {
        self.in_flight.is_empty() && self.pieces.is_empty() && self.halted.is_none()
    }

    /// The first step whose state was not what it seemed when it was submitted, if there has been
    /// one since the last call.
    pub fn take_setback(&mut self) -> Option<u64> {
        self.setback.take()
    }

    /// The clock of a world that has halted for room, and the step that needs it, once all submits
    /// are back. [`Self::resume`] must follow.
    pub fn halt(&self) -> Option<(Clock, u64)> {
        let (clock, reached) = self.halted.filter(|_| self.in_flight.is_empty())?;
        Some((clock, reached.steps + 1))
    }

    /// Lets a halted world go on from where it got to, or after a fault be read as it is.
    pub fn resume(&mut self) -> Result<()> {
        let Some((clock, reached)) = self.halted.take() else { return Ok(()) };
        if reached.dispatch > 0 && self.fault.is_none() {
            self.pieces.push_back(self.program.rest_from(reached.dispatch));
            self.has_resumed = true;
        }
        self.memory.write(&CLOCK, &[Clock { halt: 0, ..clock }])
    }

    /// Submits the next piece of a split step, or some steps up to step `end`. Multiples of
    /// `census_every` are followed by a census, as is a survey. Returns whether anything was submitted.
    pub fn submit(&mut self, end: u64, census_every: Option<u64>) -> Result<bool> {
        let awaits_first_measure = !self.pacer.has_measured() && !self.is_idle();
        let holds = self.begun >= end || awaits_first_measure || self.is_over();
        if self.idle.is_empty() || self.halted.is_some() || (self.pieces.is_empty() && holds) {
            return Ok(false);
        }
        if self.pieces.is_empty() && self.pacer.slices() > 1 {
            self.pieces = self.program.split(self.pacer.slices());
            self.begun += 1;
        }
        let survey_every = self.readout.ancestry.as_ref().map(|_| SURVEY_EVERY);
        let intervals = || census_every.into_iter().chain(survey_every);
        let (work, slice) = match self.pieces.pop_front() {
            Some(piece) => {
                let slice = Slice { index: piece.slice, count: piece.slices, ..Slice::WHOLE };
                (Work::Piece(piece), slice)
            }
            None => {
                let to_census = intervals().map(|every| every - self.begun % every).min();
                let fitting = (MAX_PASSES - 1) / self.program.passes(self.detail);
                let most = fitting.min(self.pacer.steps_per_submit());
                let steps = (end - self.begun).min(to_census.unwrap_or(u64::MAX)).min(most.into());
                self.begun += steps;
                (Work::Steps(steps as u32), Slice::WHOLE)
            }
        };
        let slice = Slice { counts_candidates: self.counts_candidates.into(), ..slice };
        if self.slice.replace(slice) != Some(slice) {
            self.memory.update(&SLICE.holding(&slice))?;
        }
        let census_due = intervals().any(|every| self.begun.is_multiple_of(every));
        self.send(work, census_due && self.pieces.is_empty())?;
        Ok(true)
    }

    /// How many of a submit's steps are timed one by one.
    fn timed_alone(&mut self, steps: u32) -> u32 {
        match self.detail {
            Detail::Submits => 0,
            Detail::Sampled
                if self.last_sample.is_some_and(|at| at.elapsed() < SAMPLING_INTERVAL) =>
            {
                0
            }
            Detail::Sampled => {
                self.last_sample = Some(Instant::now());
                1
            }
            Detail::Stages | Detail::Kernels => steps,
        }
    }

    fn send(&mut self, work: Work, has_census: bool) -> Result<()> {
        let Some(mut submission) = self.idle.pop() else { return Ok(()) };
        let alone = if let Work::Steps(steps) = work { self.timed_alone(steps) } else { 0 };
        let (steps, dispatch) = match &work {
            Work::Nothing => (self.begun, 0),
            Work::Piece(piece) => (self.begun - 1, piece.first_dispatch()),
            Work::Steps(steps) => (self.begun - u64::from(*steps), 0),
        };
        submission.start = (Progress { steps, dispatch }, self.memory.standing());
        let has_survey = !matches!(work, Work::Nothing) && self.begun.is_multiple_of(SURVEY_EVERY);
        let Submission { staging, timer, passes, .. } = &mut submission;
        passes.clear();
        let (encoder, watchers) = (self.memory.gpu().encoder(), &self.watchers[..]);
        let mut recording = SubmitPasses { encoder, timer: timer.as_ref(), passes, watchers };
        match work {
            Work::Nothing => {}
            Work::Piece(piece) => self.program.record(&mut recording, &piece, self.detail),
            Work::Steps(steps) => {
                for _ in 0..alone {
                    self.program.record(&mut recording, &self.program.whole(), self.detail);
                }
                if steps > alone {
                    self.program.record_steps(&mut recording, steps - alone);
                }
            }
        }
        let census = if has_census { self.readout.census_sources() } else { Vec::new() };
        if has_census {
            for (sums, _) in self.readout.census_sums() {
                self.memory.clear(&mut recording.encoder, &sums)?;
            }
            let mut pass = recording.begin_pass("census", PassContents::default());
            let survey = self.survey.iter().filter(|_| has_survey);
            survey.chain(&self.census).for_each(|dispatch| dispatch.record(&mut pass, &[]));
        }
        let mut encoder = recording.encoder;
        let census = census.iter().map(|(source, bytes)| (source, *bytes));
        for (source, bytes) in StepCounts::sources(&self.readout.populations).chain(census) {
            staging.copy(&mut encoder, self.memory.get(source)?, 0, bytes);
        }
        timer.iter().for_each(|timer| timer.resolve(&mut encoder, passes.len() as u32, staging));
        staging.submit(encoder);
        self.in_flight.push_back(Submission { has_census, step: self.begun, ..submission });
        self.memory.gpu().check()
    }

    /// Fails if the world has a fault.
    pub fn check(&self) -> Result<()> {
        self.fault.as_ref().map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// The same for an idle world whose rules have run outside a step.
    pub async fn look_for_fault(&mut self) -> Result<()> {
        let totals = self.memory.read_one(&self.readout.populations[0].totals).await?;
        self.fault = self.fault.take().or_else(|| self.readout.fault_in(&totals, self.begun));
        self.check()
    }

    /// The oldest submit's report, if it has come back.
    pub async fn poll(&mut self) -> Result<Option<Report>> {
        match self.in_flight.front() {
            Some(submission) if submission.staging.is_ready()? => self.next_report().await,
            _ => Ok(None),
        }
    }

    /// The oldest submit's report, if there is one in flight.
    pub async fn next_report(&mut self) -> Result<Option<Report>> {
        let Some(mut submission) = self.in_flight.pop_front() else { return Ok(None) };
        let bytes = submission.staging.take(<[u8]>::to_vec).await?;
        self.memory.count_read_back(bytes.len());
        let age_ms = submission.staging.age_ms();
        let since_last = std::mem::replace(&mut self.last_return, Instant::now()).elapsed();

        let (counts, rest) = bytes.split_at(StepCounts::bytes(&self.readout.populations) as usize);
        let counts = StepCounts::read(counts);
        let (found, reached) = (counts.clock.step, self.program.halted_at(&counts.clock));
        // On some drivers a submit that was killed looks finished.
        if found != submission.step && reached.is_none() {
            let why =
                format!("the GPU dropped work: it is at step {found}, not {}", submission.step);
            return Err(self.memory.gpu().give_up(why));
        }
        self.fault = self.fault.take().or_else(|| self.readout.fault_in(&counts.totals, found));
        self.has_stopped = counts.totals.has_stopped();
        let Submission { timer, passes, has_census, start, .. } = &mut submission;
        let (census, timestamps) =
            rest.split_at(if *has_census { self.readout.census_bytes() as usize } else { 0 });
        let spans = timer.as_ref().map_or(Vec::new(), |timer| timer.spans(timestamps, age_ms));
        passes.truncate(passes.len() - usize::from(*has_census));
        let census_ms = spans.get(passes.len()).copied().flatten().map(|span| span.ms);
        if let Some(reached) = reached {
            keep_steps(passes, reached.steps.saturating_sub(start.0.steps) as u32);
        }
        let wall_ms = age_ms.min(since_last.as_secs_f64() * 1e3);
        let mut steps = self.clock.read(passes, &spans, wall_ms);
        steps.retain(|timing| self.fault.as_ref().is_none_or(|fault| timing.step < fault.step));
        let slowest = steps.iter().map(|step| step.ms).reduce(f64::max);
        // The rest of a step that had to wait for room says nothing of a whole one.
        let is_remainder = std::mem::take(&mut self.has_resumed);
        slowest.filter(|_| !is_remainder).into_iter().for_each(|ms| self.pacer.record(ms));
        let is_sound = reached.is_none() && self.fault.is_none();
        let census = (*has_census && is_sound).then(|| self.readout.census(&counts, census));
        if let Some(reached) = reached.filter(|_| self.halted.is_none()) {
            self.fall_back(start, counts.clock, reached);
        }
        self.idle.push(submission);
        if self.is_over() && self.in_flight.is_empty() {
            self.resume()?;
        }
        Ok(Some(Report { counts, steps, census, census_ms }))
    }

    /// Takes back what was submitted after `reached`, within the submit that began at `start`.
    fn fall_back(&mut self, start: &(Progress, Standing), clock: Clock, reached: Progress) {
        start.1.restore();
        self.program.retrace(start.0, reached);
        self.pieces.clear();
        self.count_from(reached.steps);
        (self.begun, self.halted) = (clock.step, Some((clock, reached)));
        self.setback = Some(self.setback.unwrap_or(u64::MAX).min(reached.steps + 1));
    }

    /// Takes a census of an idle world.
    pub async fn census(&mut self) -> Result<(StepCounts, Census)> {
        self.send(Work::Nothing, true)?;
        let census =
            self.next_report().await?.and_then(|report| Some((report.counts, report.census?)));
        self.check()?;
        census.ok_or_else(|| Error::gpu("the GPU has failed, so there is no census"))
    }
}
