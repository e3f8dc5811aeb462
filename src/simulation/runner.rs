//! Keeps a few submits in flight, and turns each into a [`Report`] when it comes back.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};
use std::time::Instant;

use super::pacer::Pacer;
use super::{Census, Tally};
use crate::engine::census::Survey;
use crate::engine::{Population, neighbours};
use crate::error::{Error, Result};
use crate::gpu::{Dispatch, Memory, PassTimer, Staging};
use crate::worlds::{Blueprint, Stage};

const SUBMITS_IN_FLIGHT: usize = 3;

/// What one submit did.
#[derive(Debug)]
pub struct Report {
    /// In the middle of a split step, the counts are those from after its `spawn` stage.
    pub tally: Tally,
    /// The steps that it finished.
    pub steps: Vec<StepTiming>,
    pub census: Option<Census>,
    /// How long the census took on the GPU.
    pub census_ms: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct StepTiming {
    pub step: u64,
    /// When it began, on the GPU's own clock.
    pub start_ms: Option<f64>,
    /// From GPU timestamps. Without them, the submit's wall-clock time over its steps.
    pub ms: f64,
    /// For each stage, if the timestamps were good.
    pub stages: Option<Vec<f64>>,
}

impl StepTiming {
    fn blank(step: u64, stages: usize) -> Self {
        Self { step, start_ms: None, ms: 0.0, stages: Some(vec![0.0; stages]) }
    }
}

/// A run of a step's dispatches, or one slice of a neighbour search.
#[derive(Clone)]
struct Piece {
    dispatches: Range<usize>,
    slice: u32,
    slices: u32,
}

/// The resources of one submit, and what was recorded into it.
struct Flight {
    staging: Staging,
    timer: Option<PassTimer>,
    /// The stage of each pass, and whether the pass ends a step.
    passes: Vec<(usize, bool)>,
    has_census: bool,
    /// What the GPU's clock must say afterwards.
    step: u64,
    submitted: Instant,
}

pub struct Runner {
    pub pacer: Pacer,
    /// Run after every step. They only look, so the state stays as it is.
    pub watchers: Vec<Dispatch>,
    memory: Memory,
    populations: Vec<Population>,
    causes: &'static [&'static str],
    /// One step, with the stage of each dispatch.
    program: Vec<(usize, Dispatch)>,
    stage_count: usize,
    survey: Vec<Dispatch>,
    idle: Vec<Flight>,
    in_flight: VecDeque<Flight>,
    /// The rest of a split step.
    pieces: VecDeque<Piece>,
    begun: u64,
    /// The time so far of the step that is coming back.
    timing: StepTiming,
    last_return: Instant,
}

impl Runner {
    /// For a world whose clock is at `step`.
    pub fn new(memory: &Memory, blueprint: &Blueprint, step: u64) -> Result<Self> {
        Self::for_stages(memory, &blueprint.populations, blueprint.causes, &blueprint.stages, step)
    }

    pub fn for_stages(
        memory: &Memory,
        populations: &[Population],
        causes: &'static [&'static str],
        stages: &[Stage],
        step: u64,
    ) -> Result<Self> {
        let mut program = Vec::new();
        for (index, stage) in stages.iter().enumerate() {
            program.extend(Dispatch::all(memory, &stage.kernels)?.into_iter().map(|d| (index, d)));
        }
        let (gpu, stage_count) = (memory.gpu(), stages.len());
        let survey = Survey(&populations[0]);
        let passes = gpu.steps_per_submit * stage_count as u32 + 1;
        let tally_bytes: usize = Tally::sources(populations).iter().map(|s| s.1).sum();
        let bytes = tally_bytes as u64
            + survey.output().bytes
            + u64::from(passes) * PassTimer::BYTES_PER_PASS;
        let mut timers = PassTimer::for_submits(gpu, SUBMITS_IN_FLIGHT as u32, passes)?;
        let flight = |_| {
            Ok(Flight {
                staging: Staging::new(memory, bytes)?,
                timer: timers.pop(),
                passes: Vec::new(),
                has_census: false,
                step,
                submitted: Instant::now(),
            })
        };
        Ok(Self {
            pacer: Pacer::new(
                populations[0].capacity,
                gpu.adapter().is_software(),
                gpu.steps_per_submit,
            ),
            watchers: Vec::new(),
            memory: memory.clone(),
            populations: populations.to_vec(),
            causes,
            program,
            stage_count,
            survey: Dispatch::all(memory, &survey.kernels())?,
            idle: (0..SUBMITS_IN_FLIGHT).map(flight).collect::<Result<_>>()?,
            in_flight: VecDeque::new(),
            pieces: VecDeque::new(),
            begun: step,
            timing: StepTiming::blank(step, stage_count),
            last_return: Instant::now(),
        })
    }

    /// The last step of which anything has been submitted.
    pub fn begun(&self) -> u64 {
        self.begun
    }

    pub fn has_room(&self) -> bool {
        !self.idle.is_empty()
    }

    /// Whether every step begun has been finished and reported.
    pub fn is_idle(&self) -> bool {
        self.in_flight.is_empty() && self.pieces.is_empty()
    }

    /// Submits the next piece of a split step, or some steps up to step `end`. Multiples of
    /// `census_every` are followed by a census. Returns whether anything was submitted.
    pub fn submit(&mut self, end: u64, census_every: Option<u64>) -> Result<bool> {
        let awaits_first_measure = !self.pacer.has_measured() && !self.is_idle();
        if !self.has_room()
            || (self.pieces.is_empty() && (self.begun >= end || awaits_first_measure))
        {
            return Ok(false);
        }
        if self.pieces.is_empty() && self.pacer.slices() > 1 {
            self.pieces = self.split(self.pacer.slices());
            self.begun += 1;
        }
        let pieces = match self.pieces.pop_front() {
            Some(piece) => vec![piece],
            None => {
                let to_census = census_every.map_or(u64::MAX, |every| every - self.begun % every);
                let steps =
                    (end - self.begun).min(to_census).min(self.pacer.steps_per_submit().into());
                self.begun += steps;
                vec![
                    Piece { dispatches: 0..self.program.len(), slice: 0, slices: 1 };
                    steps as usize
                ]
            }
        };
        self.memory.update(&neighbours::slice(pieces[0].slice, pieces[0].slices))?;
        let census_due = census_every.is_some_and(|every| self.begun.is_multiple_of(every));
        self.send(&pieces, census_due && self.pieces.is_empty())?;
        Ok(true)
    }

    /// The pieces of one step.
    fn split(&self, slices: u32) -> VecDeque<Piece> {
        let whole = |dispatches| Piece { dispatches, slice: 0, slices: 1 };
        let (mut pieces, mut first) = (VecDeque::new(), 0);
        for (index, (_, dispatch)) in self.program.iter().enumerate() {
            if !dispatch.one_slice.is_empty() {
                pieces.extend((first < index).then(|| whole(first..index)));
                pieces.extend((0..slices).map(|slice| Piece {
                    dispatches: index..index + 1,
                    slice,
                    slices,
                }));
                first = index + 1;
            }
        }
        pieces.extend((first < self.program.len()).then(|| whole(first..self.program.len())));
        pieces
    }

    fn send(&mut self, pieces: &[Piece], has_census: bool) -> Result<()> {
        let Some(mut flight) = self.idle.pop() else { return Ok(()) };
        let mut encoder = self.memory.gpu().encoder();
        flight.passes.clear();
        for piece in pieces {
            for stage in self.program[piece.dispatches.clone()].chunk_by(|a, b| a.0 == b.0) {
                let mut pass = flight.begin_pass(&mut encoder);
                for (_, dispatch) in stage {
                    match piece.slices {
                        1 => dispatch.record(&mut pass),
                        _ => dispatch.one_slice.iter().for_each(|part| part.record(&mut pass)),
                    }
                }
                flight.passes.push((stage[0].0, false));
            }
            if let Some((_, ends_step)) = flight.passes.last_mut() {
                *ends_step =
                    piece.dispatches.end == self.program.len() && piece.slice + 1 == piece.slices;
                if *ends_step && !self.watchers.is_empty() {
                    Dispatch::record_all(&self.watchers, &mut encoder);
                }
            }
        }
        let census = Survey(&self.populations[0]).output();
        if has_census {
            encoder.clear_buffer(self.memory.get(&census)?, 0, Some(census.bytes));
            let mut pass = flight.begin_pass(&mut encoder);
            self.survey.iter().for_each(|dispatch| dispatch.record(&mut pass));
        }
        let census = has_census.then(|| (census.clone(), census.bytes as usize));
        for (source, bytes) in Tally::sources(&self.populations).into_iter().chain(census) {
            flight.staging.copy(&mut encoder, self.memory.get(&source)?, 0, bytes as u64);
        }
        if let Some(timer) = &flight.timer {
            let passes = flight.passes.len() as u32 + u32::from(has_census);
            timer.resolve(&mut encoder, passes, &mut flight.staging);
        }
        (flight.has_census, flight.step, flight.submitted) =
            (has_census, self.begun, Instant::now());
        flight.staging.submit(encoder);
        self.in_flight.push_back(flight);
        self.memory.gpu().check()
    }

    /// Takes `steps` steps with the GPU kept busy, and shows `observe` each report as it comes
    /// back. Those for multiples of `census_every` hold a census. After a `Break`, only the steps
    /// under way are finished.
    pub fn advance(
        &mut self,
        steps: u64,
        census_every: Option<u64>,
        mut observe: impl FnMut(Report) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        // A submit that failed never returns its flight, so this must not pass for having no work.
        self.memory.gpu().check()?;
        let mut end = self.begun().saturating_add(steps);
        loop {
            while self.submit(end, census_every)? {}
            let Some(report) = self.wait()? else { return Ok(()) };
            if observe(report)?.is_break() {
                end = self.begun();
            }
        }
    }

    /// The oldest submit's report, if it has come back.
    pub fn poll(&mut self) -> Result<Option<Report>> {
        match self.in_flight.front() {
            Some(flight) if flight.staging.is_ready()? => self.wait(),
            _ => Ok(None),
        }
    }

    /// Waits for the oldest submit, if there is one.
    pub fn wait(&mut self) -> Result<Option<Report>> {
        let Some(mut flight) = self.in_flight.pop_front() else { return Ok(None) };
        let bytes = flight.staging.take(<[u8]>::to_vec)?;
        let wall_ms = self.last_return.max(flight.submitted).elapsed().as_secs_f64() * 1e3;
        self.last_return = Instant::now();

        let (tally, rest) =
            bytes.split_at(Tally::sources(&self.populations).iter().map(|s| s.1).sum());
        let tally = Tally::read(tally);
        // On some drivers a submit that was killed looks finished.
        if tally.step != flight.step {
            let (found, wanted) = (tally.step, flight.step);
            return Err(self
                .memory
                .gpu()
                .give_up(format!("the GPU dropped work: it is at step {found}, not {wanted}")));
        }
        let survey_bytes =
            if flight.has_census { Survey(&self.populations[0]).output().bytes } else { 0 };
        let (survey, timestamps) = rest.split_at(survey_bytes as usize);
        let age_ms = flight.staging.age_ms();
        let spans = flight.timer.as_ref().map_or(Vec::new(), |t| t.spans(timestamps, age_ms));
        let pass_ms = |pass: usize| spans.get(pass).copied().flatten().map(|span| span.ms);

        let mut steps = Vec::new();
        for (pass, &(stage, ends_step)) in flight.passes.iter().enumerate() {
            let start_ms = spans.get(pass).copied().flatten().map(|span| span.start_ms);
            self.timing.start_ms = self.timing.start_ms.or(start_ms);
            self.timing.ms += wall_ms / flight.passes.len() as f64;
            match (&mut self.timing.stages, pass_ms(pass)) {
                (Some(stages), Some(ms)) => stages[stage] += ms,
                (stages, _) => *stages = None,
            }
            if ends_step {
                steps.push(self.finish_timing());
            }
        }
        if let Some(slowest) = steps.iter().map(|step| step.ms).reduce(f64::max) {
            self.pacer.record(slowest);
        }
        let census =
            flight.has_census.then(|| tally.with_survey(&self.populations, self.causes, survey));
        let census_ms = pass_ms(flight.passes.len());
        self.idle.push(flight);
        Ok(Some(Report { tally, steps, census, census_ms }))
    }

    fn finish_timing(&mut self) -> StepTiming {
        let step = self.timing.step + 1;
        let next = StepTiming::blank(step, self.stage_count);
        let StepTiming { start_ms, ms, stages, .. } = std::mem::replace(&mut self.timing, next);
        // A driver whose clock stands still gives good-looking pairs of no length.
        let stages = stages.filter(|stages| stages.iter().any(|ms| *ms > 0.0));
        StepTiming {
            step,
            start_ms,
            ms: stages.as_ref().map_or(ms, |stages| stages.iter().sum()),
            stages,
        }
    }

    /// Takes a census of an idle world.
    pub fn census(&mut self) -> Result<Census> {
        self.send(&[], true)?;
        let census = self.wait()?.and_then(|report| report.census);
        census.ok_or_else(|| Error::gpu("the GPU has failed, so there is no census"))
    }
}

impl Flight {
    fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::ComputePass<'a> {
        let pass = self.passes.len() as u32;
        let timestamp_writes = self.timer.as_ref().map(|timer| timer.compute_pass(pass));
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes })
    }
}
