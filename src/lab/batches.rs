//! Does any number of runs, as many at once as the GPU holds.

use std::collections::{BTreeSet, VecDeque};
use std::ops::ControlFlow;

use glam::Vec2;

use super::Watch;
use super::samples::Sampler;
use super::series::{ObservedRun, interval};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::render::Camera;
use crate::simulation::{Origin, Share, Simulation, Snapshot, shares};

/// The longer side of a run's picture, in pixels.
const PICTURE_SIDE: f32 = 256.0;

pub struct Work<'a> {
    /// By any numbers that the caller likes.
    pub runs: Vec<usize>,
    pub steps: u64,
    pub origin: &'a mut dyn FnMut(usize) -> Result<Origin>,
    pub is_pictured: &'a dyn Fn(usize) -> bool,
}

/// Runs that have ended together, each with its number.
pub type Batch = Vec<(usize, Result<ObservedRun>)>;

/// Gives `deliver` each batch as it ends, until that or `watch` stops the work. `open` gives the
/// GPU, and another whenever one is lost. Returns the warnings about the runs' starts.
pub async fn perform(
    Work { runs, steps, origin, is_pictured }: Work<'_>,
    open: &dyn Fn() -> Result<Gpu>,
    watch: Watch<'_>,
    mut deliver: impl FnMut(&Gpu, Batch) -> Result<ControlFlow<()>>,
) -> Result<BTreeSet<String>> {
    let progress = Progress { watch, settled: 0, told: 0 };
    let (sampler, warnings) = Default::default();
    let mut worker = Worker { steps, is_pictured, sampler, progress, warnings };
    // Only the runs of one round may share a batch.
    let (mut gpu, mut rounds) = (open()?, VecDeque::from([runs]));
    while let Some(round) = rounds.pop_front() {
        if gpu.check().is_err() {
            gpu = open()?;
        }
        let mut untried: BTreeSet<_> = (0..round.len()).collect();
        for share in shares(&gpu, steps, round.iter().map(|&run| origin(run))) {
            share.runs.iter().for_each(|place| _ = untried.remove(place));
            let runs: Vec<_> = share.runs.iter().map(|&place| round[place]).collect();
            let (ended, again) = match Box::pin(worker.attempt(&gpu, share, &runs)).await {
                Ok(Some(sorted)) => sorted,
                Ok(None) => return Ok(worker.warnings),
                // It may be the fault of one of them, or of their number.
                Err(_) if runs.len() > 1 && gpu.check().is_ok() => (Vec::new(), runs.clone()),
                Err(error) => {
                    let failed = |&run: &usize| (run, Err(error.reworded(error.to_string())));
                    (runs.iter().map(failed).collect(), Vec::new())
                }
            };
            rounds.extend(again.chunks(runs.len().div_ceil(2)).map(<[_]>::to_vec));
            let flow = worker.progress.settle(steps.saturating_mul(ended.len() as u64));
            if (!ended.is_empty() && deliver(&gpu, ended)?.is_break()) || flow.is_break() {
                return Ok(worker.warnings);
            }
            if gpu.check().is_err() {
                break;
            }
        }
        if !untried.is_empty() {
            rounds.push_front(untried.into_iter().map(|place| round[place]).collect());
        }
    }
    Ok(worker.warnings)
}

/// Tells a watch of each run's steps once, though a run may end early or be done again.
struct Progress<'a> {
    watch: Watch<'a>,
    /// All the steps of the runs that have ended.
    settled: u64,
    told: u64,
}

impl Progress<'_> {
    /// The batch in hand has taken so many steps.
    fn show(&mut self, steps: u64) -> ControlFlow<()> {
        let untold = self.settled.saturating_add(steps).saturating_sub(self.told);
        self.told += untold;
        (self.watch)(untold)
    }

    fn settle(&mut self, steps: u64) -> ControlFlow<()> {
        self.settled = self.settled.saturating_add(steps);
        self.show(0)
    }
}

struct Worker<'a> {
    steps: u64,
    is_pictured: &'a dyn Fn(usize) -> bool,
    sampler: Sampler,
    progress: Progress<'a>,
    warnings: BTreeSet<String>,
}

impl Worker<'_> {
    /// The runs that have ended, and those that the others crowded out. `None` if it was stopped.
    async fn attempt(
        &mut self,
        gpu: &Gpu,
        share: Share,
        runs: &[usize],
    ) -> Result<Option<(Batch, Vec<usize>)>> {
        if self.progress.show(0).is_break() {
            return Ok(None);
        }
        let mut ensemble = share.start(gpu).await?;
        self.warnings.extend(ensemble.start_warnings().iter().cloned());
        let (mut samples, mut taken) = (Vec::from_iter(runs.iter().map(|_| Vec::new())), 0u64);
        let see = |replicate: usize, census| samples[replicate].push(self.sampler.sample(&census));
        let watch = |steps| {
            taken = taken.saturating_add(steps);
            self.progress.show(taken)
        };
        if !ensemble.observe(self.steps, interval(self.steps), see, watch).await? {
            return Ok(None);
        }
        let hashes = ensemble.state_hashes_async().await?;
        let (mut ended, mut crowded_out, mut ends) = (Batch::new(), Vec::new(), Vec::new());
        for (replicate, (samples, hash)) in samples.into_iter().zip(hashes).enumerate() {
            let run = runs[replicate];
            if ensemble.was_crowded_out(replicate) && runs.len() > 1 {
                crowded_out.push(run);
                continue;
            }
            let observed = hash.and_then(|hash| ObservedRun::of(&samples, hash));
            if observed.is_some() && (self.is_pictured)(run) {
                ends.push((ended.len(), ensemble.snapshot(replicate).await));
            }
            let error = || Error::input(ensemble.error(replicate).unwrap_or_default());
            ended.push((run, observed.ok_or_else(error)));
        }
        // A copy of a large world needs its memory.
        drop(ensemble);
        for (place, end) in ends {
            let picture = async { picture(gpu, &end?).await }.await.map_err(|e| e.to_string());
            if let (_, Ok(observed)) = &mut ended[place] {
                observed.picture = Some(picture);
            }
        }
        Ok(Some((ended, crowded_out)))
    }
}

/// The whole world in its own shape, as a PNG file.
async fn picture(gpu: &Gpu, state: &Snapshot) -> Result<Vec<u8>> {
    let mut simulation = Simulation::restore_async(gpu, state).await?;
    let shape = Camera::new(simulation.view().framing).overview_shape().clamp(0.25, 4.0);
    let size = (PICTURE_SIDE * Vec2::new(shape, 1.0) / shape.max(1.0)).round().as_uvec2();
    simulation.render_close_up(size, None, None).await?.to_png()
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::gpu::GpuOptions;
    use crate::platform::Wait;
    use crate::testing;

    #[test]
    fn a_lost_gpu_fails_only_its_batch_and_the_progress_adds_up() {
        let opened = RefCell::new(Vec::new());
        let open = &|| {
            let gpu = Gpu::new(&GpuOptions::default())?;
            opened.borrow_mut().push(gpu.clone());
            Ok(gpu)
        };
        let (mut told, mut endings) = (0, Vec::new());
        let watch = &mut |steps| {
            if told == 0 && steps > 0 {
                opened.borrow()[0].give_up("the GPU was lost".to_owned());
            }
            told += steps;
            ControlFlow::Continue(())
        };
        // Two worlds cannot share a batch.
        let origin = &mut |run: usize| {
            Origin::read(testing::scenario(["circles", "vicsek"][run % 2], "population=8"))
        };
        let work = Work { runs: vec![0, 1, 2, 3], steps: 5, origin, is_pictured: &|_| false };
        let deliver = |_: &Gpu, batch: Batch| {
            endings.extend(batch.into_iter().map(|(run, ending)| (run, ending.is_ok())));
            Ok(ControlFlow::Continue(()))
        };
        perform(work, open, watch, deliver).wait().unwrap();
        assert_eq!(endings, [(0, false), (2, false), (1, true), (3, true)]);
        assert_eq!((told, opened.borrow().len()), (20, 2));
    }
}
