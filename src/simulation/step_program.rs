//! The dispatches of one step, and how they are cut into passes and submits.

use std::collections::VecDeque;
use std::ops::Range;

use super::timing::{Detail, PassContents};
use crate::engine::clock::{Clock, Halt};
use crate::error::Result;
use crate::gpu::{Dispatch, Memory, Moment, PassTimer, Watcher};
use crate::worlds::{Stage, stage_names};

/// What the times in a [`super::StepTiming`] are of.
#[derive(Clone, Debug, Default)]
pub struct StepParts {
    pub stages: Vec<&'static str>,
    /// The stage of each kernel, and its name.
    pub kernels: Vec<(usize, String)>,
}

pub struct StepProgram {
    pub parts: StepParts,
    /// One for each kernel.
    pub dispatches: Vec<Dispatch>,
}

/// A run of a step's dispatches, or one slice of a neighbour search.
#[derive(Clone)]
pub struct Piece {
    dispatches: Range<usize>,
    pub slice: u32,
    pub slices: u32,
}

/// A place in a run: after so many whole steps, before this dispatch of the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Progress {
    pub steps: u64,
    pub dispatch: usize,
}

impl Piece {
    pub fn first_dispatch(&self) -> usize {
        self.dispatches.start
    }
}

/// The passes of one submit, as they are recorded.
pub struct SubmitPasses<'a> {
    pub encoder: wgpu::CommandEncoder,
    pub timer: Option<&'a PassTimer>,
    pub passes: &'a mut Vec<PassContents>,
    pub watchers: &'a [Watcher],
}

impl SubmitPasses<'_> {
    pub fn begin_pass(&mut self, label: &str, contents: PassContents) -> wgpu::ComputePass<'_> {
        let timestamp_writes = self.timer.map(|timer| timer.compute_pass(self.passes.len() as u32));
        self.passes.push(contents);
        self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(label),
            timestamp_writes,
        })
    }
}

impl StepProgram {
    pub fn new(memory: &Memory, stages: &[Stage]) -> Result<Self> {
        let stage_names = stage_names(stages);
        let index =
            |stage: &Stage| stage_names.iter().take_while(|name| **name != stage.name).count();
        let kernels =
            stages.iter().flat_map(|s| s.kernels.iter().map(|k| (index(s), k.program.name())));
        Ok(Self {
            dispatches: Dispatch::all(memory, stages.iter().flat_map(|stage| &stage.kernels))?,
            parts: StepParts { kernels: kernels.collect(), stages: stage_names },
        })
    }

    /// Takes the dispatch sizes of `stages`, which differ from its own in nothing else.
    pub fn resize(&mut self, memory: &Memory, stages: &[Stage]) -> Result<()> {
        let kernels = stages.iter().flat_map(|stage| &stage.kernels);
        self.dispatches
            .iter_mut()
            .zip(kernels)
            .try_for_each(|(own, kernel)| own.resize(memory, kernel))
    }

    pub fn whole(&self) -> Piece {
        Piece { dispatches: 0..self.dispatches.len(), slice: 0, slices: 1 }
    }

    /// What is left of a step that has got to this dispatch, which follows its searches.
    pub fn rest_from(&self, dispatch: usize) -> Piece {
        Piece { dispatches: dispatch..self.dispatches.len(), ..self.whole() }
    }

    /// How far a world got, if it has halted.
    pub fn halted_at(&self, clock: &Clock) -> Option<Progress> {
        let moment = match clock.halt()? {
            Halt::BeforeStep => return Some(Progress { steps: clock.step, dispatch: 0 }),
            Halt::BeforeListing => Moment::Listed,
            Halt::BeforeLinking => Moment::Linking,
        };
        let dispatch = self.dispatches.iter().position(|it| it.moment == Some(moment))?;
        Some(Progress { steps: clock.step.checked_sub(1)?, dispatch })
    }

    /// Swaps the sets as the dispatches between two places in one submit did.
    pub fn retrace(&self, from: Progress, to: Progress) {
        let end =
            to.steps.saturating_sub(from.steps) as usize * self.dispatches.len() + to.dispatch;
        self.dispatches.iter().cycle().take(end).skip(from.dispatch).for_each(Dispatch::swap);
    }

    /// The pieces of one step, with each neighbour search in so many slices.
    pub fn split(&self, slices: u32) -> VecDeque<Piece> {
        let whole = |dispatches| Piece { dispatches, slice: 0, slices: 1 };
        let (mut pieces, mut first, end) = (VecDeque::new(), 0, self.dispatches.len());
        for (index, dispatch) in self.dispatches.iter().enumerate() {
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
        pieces.extend((first < end).then(|| whole(first..end)));
        pieces
    }

    /// The same for what lies between two places, which are at most a step apart.
    pub fn part_of_step(&self, from: Progress, to: Progress, slices: u32) -> Vec<Piece> {
        let end = if to.steps > from.steps { self.dispatches.len() } else { to.dispatch };
        let pieces = if slices > 1 { self.split(slices) } else { [self.whole()].into() };
        let within = |piece: Piece| {
            let Range { start, end: own_end } = piece.dispatches;
            Piece { dispatches: start.max(from.dispatch)..own_end.min(end), ..piece }
        };
        pieces.into_iter().map(within).filter(|piece| !piece.dispatches.is_empty()).collect()
    }

    /// The most passes that a step takes.
    pub fn passes(&self, detail: Detail) -> u32 {
        match detail {
            Detail::Submits | Detail::Sampled => 1,
            Detail::Stages => self.parts.kernels.chunk_by(|a, b| a.0 == b.0).count() as u32,
            Detail::Kernels => self.parts.kernels.len() as u32,
        }
    }

    /// Records whole steps as one pass.
    pub fn record_steps(&self, recording: &mut SubmitPasses<'_>, steps: u32) {
        let watchers = recording.watchers;
        let mut pass =
            recording.begin_pass("steps", PassContents { steps, ..PassContents::default() });
        for _ in 0..steps {
            self.dispatches.iter().for_each(|dispatch| dispatch.record(&mut pass, watchers));
            Watcher::record_due(watchers, Moment::Stepped, &mut pass);
        }
    }

    /// Records a piece with a pass for each kernel, for each stage, or else for all of it.
    pub fn record(&self, recording: &mut SubmitPasses<'_>, piece: &Piece, detail: Detail) {
        let (watchers, is_last_slice) = (recording.watchers, piece.slice + 1 == piece.slices);
        let shares_pass = |a: &usize, b: &usize| match detail {
            Detail::Submits => true,
            Detail::Sampled | Detail::Stages => {
                self.parts.kernels[*a].0 == self.parts.kernels[*b].0
            }
            Detail::Kernels => {
                !self.dispatches[*b].has_work()
                    && self.parts.kernels[*a].0 == self.parts.kernels[*b].0
            }
        };
        for run in piece.dispatches.clone().collect::<Vec<_>>().chunk_by(shares_pass) {
            let (stage, name) = &self.parts.kernels[run[0]];
            let ends_step = is_last_slice && run[run.len() - 1] + 1 == self.dispatches.len();
            let (label, stage, kernel) = match detail {
                Detail::Submits => ("steps", None, None),
                Detail::Sampled | Detail::Stages => (self.parts.stages[*stage], Some(*stage), None),
                Detail::Kernels => (name.as_str(), Some(*stage), Some(run[0])),
            };
            let mut pass = recording
                .begin_pass(label, PassContents { stage, kernel, steps: ends_step.into() });
            for dispatch in run.iter().map(|index| &self.dispatches[*index]) {
                if piece.slices == 1 {
                    dispatch.record(&mut pass, watchers);
                    continue;
                }
                dispatch.one_slice.iter().for_each(|part| part.record(&mut pass, &[]));
                if is_last_slice {
                    dispatch.swap();
                }
            }
            if ends_step {
                Watcher::record_due(watchers, Moment::Stepped, &mut pass);
            }
        }
    }
}
