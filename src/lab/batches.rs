//! Does any number of runs, as many at once as the GPU holds.

use std::ops::ControlFlow;

use glam::{UVec2, Vec2};

use super::Watch;
use super::samples::Sampler;
use super::series::{ObservedRun, interval};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::render::Camera;
use crate::simulation::{Origin, Simulation};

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
/// GPU, and another whenever one is lost.
pub async fn perform(
    work: Work<'_>,
    open: &dyn Fn() -> Result<Gpu>,
    watch: Watch<'_>,
    mut deliver: impl FnMut(&Gpu, Batch) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (mut gpu, mut sampler, steps) = (open()?, Sampler::default(), work.steps);
    for run in work.runs {
        if gpu.check().is_err() {
            gpu = open()?;
        }
        let mut attempt = async || {
            let mut simulation = (work.origin)(run)?.start(&gpu).await?;
            simulation.check_events(steps).await?;
            let mut censuses = Vec::new();
            simulation.record_into(&mut censuses, steps, interval(steps), &mut *watch).await?;
            let samples: Vec<_> = censuses.iter().map(|census| sampler.sample(census)).collect();
            let observed = ObservedRun::of(&samples, simulation.state_hash_async().await?);
            let mut observed = observed.filter(|run| {
                run.series.steps.last().map(|last| last - run.series.steps[0]) == Some(steps)
            });
            if let Some(observed) = observed.as_mut().filter(|_| (work.is_pictured)(run)) {
                observed.picture = Some(picture(simulation).await.map_err(|e| e.to_string()));
            }
            Ok::<_, Error>(observed)
        };
        let Some(ending) = attempt().await.transpose() else { break };
        if deliver(&gpu, vec![(run, ending)])?.is_break() || watch(0).is_break() {
            break;
        }
    }
    Ok(())
}

/// The whole world in its own shape, as a PNG file.
async fn picture(mut simulation: Simulation) -> Result<Vec<u8>> {
    let shape = Camera::new(simulation.view().framing).overview_shape().clamp(0.25, 4.0);
    let size: UVec2 = (PICTURE_SIDE * Vec2::new(shape, 1.0) / shape.max(1.0)).round().as_uvec2();
    let (image, mut png) = (simulation.render_close_up(size, None, None).await?, Vec::new());
    image.write_png(&mut png).map_err(|cause| Error::failed(cause.to_string()))?;
    Ok(png)
}
