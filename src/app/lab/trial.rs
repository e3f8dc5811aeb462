//! One experiment in the window. The user watches the first treatment run on the live world, beside
//! its control; then all the pairs run unseen, from the same state.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::cancel::stop_if;
use crate::error::Result;
use crate::gpu::{Gpu, GpuOptions};
use crate::job::Job;
use crate::lab::experiment::{self, Course, Outcome};
use crate::lab::{Figures, Protocol};
use crate::platform;
use crate::simulation::{Simulation, Snapshot};

pub struct Trial {
    pub protocol: Protocol,
    /// Each changed parameter, with its old and new value.
    pub changes: Vec<String>,
    pub start: Arc<Snapshot>,
    pub before: Figures,
    /// The live world at the end.
    pub after: Option<Figures>,
    pub pairs: Option<Job<Outcome>>,
    pub result: Option<Result<Outcome>>,
    /// Of that result, for each metric.
    pub courses: Vec<[Course; 2]>,
    paired_steps: Arc<AtomicU64>,
}

impl Trial {
    pub async fn new(
        simulation: &mut Simulation,
        protocol: Protocol,
        changes: Vec<String>,
    ) -> Result<Self> {
        Ok(Self {
            // The live world has had its warm-up.
            protocol: Protocol { warmup_seconds: 0.0, ..protocol },
            changes,
            start: Arc::new(simulation.snapshot_async().await?),
            before: Figures::of(&simulation.census_async().await?),
            after: None,
            pairs: None,
            result: None,
            courses: Vec::new(),
            paired_steps: Arc::default(),
        })
    }

    pub fn end_step(&self) -> u64 {
        self.start.step + self.protocol.steps()
    }

    pub fn is_live(&self) -> bool {
        self.after.is_none()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.result.as_ref()?.as_ref().ok()
    }

    pub fn outcome_mut(&mut self) -> Option<&mut Outcome> {
        self.result.as_mut()?.as_mut().ok()
    }

    /// The share of the paired runs that is done.
    pub fn progress(&self) -> f32 {
        self.paired_steps.load(Ordering::Relaxed) as f32 / self.protocol.paired_steps() as f32
    }

    /// Ends the live run, and starts the pairs. Its control holds `control_bytes` on the GPU.
    pub async fn conclude(
        &mut self,
        simulation: &mut Simulation,
        gpu: &Gpu,
        control_bytes: u64,
    ) -> Result<()> {
        self.after = Some(Figures::of(&simulation.census_async().await?));
        let (mut shared, taken) = (gpu.clone(), simulation.gpu_bytes() + control_bytes);
        shared.room.total = gpu.room.total.saturating_sub(taken);
        let options = GpuOptions {
            adapter: Some(gpu.adapter().name.clone()),
            backend: Some(gpu.adapter().backend.clone()),
            memory_bytes: Some(shared.room.total),
            ..GpuOptions::default()
        };
        let (start, protocol) = (self.start.clone(), self.protocol.clone());
        let done = self.paired_steps.clone();
        self.pairs = Some(Job::start(async move |cancel| {
            let watch = &mut |steps| {
                done.fetch_add(steps, Ordering::Relaxed);
                stop_if(cancel.is_requested())
            };
            // Resizing a desktop's window needs its device to be idle, so they get their own.
            let gpu = match platform::HAS_THREADS {
                true => Gpu::open(&options, &options.instance()?, None).await?,
                false => shared,
            };
            experiment::run(&gpu, &start, &protocol, watch).await
        }));
        Ok(())
    }

    /// Returns whether the pairs have just ended.
    pub fn poll(&mut self) -> bool {
        let Some(result) = self.pairs.as_mut().and_then(Job::poll) else { return false };
        if let Ok(outcome) = &result {
            self.courses = self.protocol.metrics.iter().map(|it| outcome.courses(it)).collect();
        }
        (self.pairs, self.result) = (None, Some(result));
        true
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        self.pairs.iter_mut().for_each(Job::abandon);
    }
}
