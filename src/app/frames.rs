//! Times each frame on the CPU and the GPU, for the performance panel, the files and the summary.

use std::collections::VecDeque;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hdrhistogram::Histogram;
use serde_json::json;
use web_time::Instant;

use crate::error::Result;
use crate::files::Log;
use crate::gpu::{Adapter, Gpu, PassTimer, Staging};
use crate::measure::{TimingsCsv, Trace};
use crate::render::Passes;
use crate::simulation::{Detail, Report, StepParts};
use crate::units::grouped;

const FRAMES_IN_FLIGHT: usize = 4;
const RECENT_FRAMES: usize = 240;
const LEADING: [&str; 6] = ["frame", "interval_ms", "cpu_ms", "wait_ms", "steps", "population"];
/// What the GPU does in a frame besides the world's own stages.
pub const FRAME_STAGES: [&str; 3] = ["census", "render", "ui"];

#[derive(Clone, Debug, Default)]
pub struct Frame {
    number: u64,
    start_ms: f64,
    /// Since the last frame began.
    pub interval_ms: f64,
    pub cpu_ms: f64,
    /// For a texture to draw to, and to present it.
    wait_ms: f64,
    /// Those that came back since the last frame.
    pub steps: u32,
    population: u32,
    /// GPU time by stage, summed over the steps.
    pub stages: Vec<(&'static str, f64)>,
    /// The same by kernel, and the steps that those two sums are of.
    pub kernels: Vec<f64>,
    pub timed_steps: u32,
    /// The passes of the picture.
    pub passes: Vec<(&'static str, f64)>,
    lacks_timestamps: bool,
    /// Whether the world ran all through its interval.
    pub is_running: bool,
}

impl Frame {
    fn add(&mut self, stage: &'static str, ms: f64) {
        match self.stages.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, sum)) => *sum += ms,
            None => self.stages.push((stage, ms)),
        }
    }

    pub fn stage_ms(&self, stage: &str) -> f64 {
        self.stages.iter().find(|(name, _)| *name == stage).map_or(0.0, |(_, ms)| *ms)
    }
}

/// Brings back the timestamps of one frame's passes, of which the last is the interface.
pub struct Meter {
    pub timer: Option<PassTimer>,
    staging: Staging,
    names: Vec<&'static str>,
}

impl Meter {
    pub fn submit(
        &mut self,
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        names: Vec<&'static str>,
    ) {
        self.names = names;
        match &self.timer {
            Some(timer) => {
                timer.resolve(&mut encoder, self.names.len() as u32, &mut self.staging);
                self.staging.submit(encoder);
            }
            None => drop(gpu.queue.submit([encoder.finish()])),
        }
    }
}

pub struct FrameLog {
    pub count: u64,
    pub recent: VecDeque<Frame>,
    /// The frame that is being put together.
    next: Frame,
    in_flight: VecDeque<(Meter, Frame)>,
    idle: Vec<Meter>,
    origin: Instant,
    /// When the last frame began, and whether the world was running then.
    last: Option<(Instant, bool)>,
    /// Between frames of a running world, in microseconds.
    intervals: Histogram<u64>,
    timings: Option<(PathBuf, TimingsCsv, Vec<&'static str>)>,
    trace: Option<Trace>,
    adapter: Adapter,
}

fn ms(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

impl FrameLog {
    pub fn new(adapter: &Adapter) -> Self {
        Self {
            count: 0,
            recent: VecDeque::new(),
            next: Frame::default(),
            in_flight: VecDeque::new(),
            idle: Vec::new(),
            origin: Instant::now(),
            last: None,
            intervals: Histogram::new(3).expect("3 is a valid number of significant figures"),
            timings: None,
            trace: None,
            adapter: adapter.clone(),
        }
    }

    pub fn start_timings(&mut self, path: &Path, stages: &[&'static str]) -> Result<()> {
        let stages = [stages, &FRAME_STAGES].concat();
        let csv = TimingsCsv::new(BufWriter::new(Log::create(path)?), false, &LEADING, &stages)?;
        self.timings = Some((path.to_owned(), csv, stages));
        Ok(())
    }

    pub fn is_capturing(&self) -> bool {
        self.timings.is_some()
    }

    /// Returns the file, if there was one.
    pub fn stop_timings(&mut self) -> Result<Option<PathBuf>> {
        self.timings.take().map(|(path, csv, _)| csv.finish().map(|()| path)).transpose()
    }

    pub fn start_trace(&mut self, path: &Path) -> Result<()> {
        self.trace = Some(Trace::new(BufWriter::new(Log::create(path)?), &self.adapter)?);
        Ok(())
    }

    /// How finely the steps must be timed, for the files and for the panel if that `is_shown`.
    pub fn detail(&self, is_shown: bool) -> Detail {
        Detail::needed_for(is_shown || self.trace.is_some(), self.timings.is_some())
    }

    pub fn record_steps(&mut self, report: &Report, parts: &StepParts) -> Result<()> {
        for step in &report.steps {
            self.next.steps += 1;
            self.next.lacks_timestamps |= step.stages.is_none();
            let stages = parts.stages.iter().zip(step.stages.iter().flatten());
            stages.for_each(|(name, ms)| self.next.add(name, *ms));
            self.next.timed_steps += u32::from(step.stages.is_some());
            self.next.kernels.resize(parts.kernels.len(), 0.0);
            let kernels = self.next.kernels.iter_mut().zip(step.kernels.iter().flatten());
            kernels.for_each(|(sum, ms)| *sum += ms);
            self.trace.iter_mut().try_for_each(|trace| trace.step(step, parts))?;
        }
        report.census_ms.into_iter().for_each(|ms| self.next.add("census", ms));
        Ok(())
    }

    /// Waits when the GPU is several frames behind.
    pub async fn make_room(&mut self) -> Result<()> {
        if self.in_flight.len() < FRAMES_IN_FLIGHT { Ok(()) } else { self.take_oldest().await }
    }

    /// One for the next frame.
    pub fn meter(&mut self, gpu: &Gpu) -> Result<Meter> {
        let meter = |timer| {
            let bytes = u64::from(Passes::MAX) * PassTimer::BYTES_PER_PASS;
            Ok(Meter { timer, staging: Staging::new(gpu, bytes)?, names: Vec::new() })
        };
        if self.idle.is_empty() {
            let timers = PassTimer::for_submits(gpu, FRAMES_IN_FLIGHT as u32, Passes::MAX)?;
            self.idle = timers.into_iter().map(Some).map(meter).collect::<Result<_>>()?;
        }
        self.idle.pop().map_or_else(|| meter(None), Ok)
    }

    pub fn record_frame(
        &mut self,
        meter: Meter,
        started: Instant,
        waited: Duration,
        population: u32,
        is_running: bool,
    ) {
        self.count += 1;
        let last = self.last.replace((started, is_running));
        let interval = last.map_or(started.elapsed(), |(before, _)| started - before);
        let is_running = is_running && last.is_some_and(|(_, was_running)| was_running);
        if is_running {
            // It grows to fit, so only a time of centuries is refused.
            self.intervals.record(interval.as_micros() as u64).ok();
        }
        let frame = Frame {
            number: self.count,
            start_ms: ms(started - self.origin),
            interval_ms: ms(interval),
            cpu_ms: ms(started.elapsed().saturating_sub(waited)),
            wait_ms: ms(waited),
            population,
            is_running,
            ..std::mem::take(&mut self.next)
        };
        self.in_flight.push_back((meter, frame));
    }

    /// Takes in the frames whose timestamps are back. With `waits`, that is all of them.
    pub async fn poll(&mut self, waits: bool) -> Result<()> {
        while let Some((meter, _)) = self.in_flight.front() {
            if !waits && meter.timer.is_some() && !meter.staging.is_ready()? {
                break;
            }
            self.take_oldest().await?;
        }
        Ok(())
    }

    async fn take_oldest(&mut self) -> Result<()> {
        let Some((mut meter, mut frame)) = self.in_flight.pop_front() else { return Ok(()) };
        let spans = match &meter.timer {
            Some(timer) => timer.take_spans(&mut meter.staging).await?,
            None => Vec::new(),
        };
        let passes = meter.names.iter().zip(&spans);
        frame.passes = passes.filter_map(|(name, span)| Some((*name, span.as_ref()?.ms))).collect();
        self.idle.push(meter);
        let times: Option<Vec<f64>> = spans.iter().map(|span| Some(span.as_ref()?.ms)).collect();
        match times.as_deref().and_then(<[f64]>::split_last) {
            Some((ui, render)) => {
                frame.stages.extend([("render", render.iter().sum()), ("ui", *ui)])
            }
            None => frame.lacks_timestamps = true,
        }
        // A file that fails is given up, so that it fails only once.
        let written = self.write(&frame).inspect_err(|_| (self.timings, self.trace) = (None, None));
        if self.recent.len() == RECENT_FRAMES {
            self.recent.pop_front();
        }
        self.recent.push_back(frame);
        written
    }

    fn write(&mut self, frame: &Frame) -> Result<()> {
        let Frame { number, start_ms, interval_ms, cpu_ms, wait_ms, steps, population, .. } =
            *frame;
        if let Some((_, csv, names)) = &mut self.timings {
            let leading =
                [number as f64, interval_ms, cpu_ms, wait_ms, steps.into(), population.into()];
            let stages: Vec<f64> = names.iter().map(|name| frame.stage_ms(name)).collect();
            csv.write(&leading, (!frame.lacks_timestamps).then_some(&stages))?;
        }
        if let Some(trace) = &mut self.trace {
            let mut args =
                json!({ "frame": number, "steps": steps, "cpu_ms": cpu_ms, "wait_ms": wait_ms });
            frame.stages.iter().for_each(|(name, ms)| args[format!("{name}_ms")] = json!(ms));
            trace.span("frames", "frame", start_ms, cpu_ms + wait_ms, args)?;
        }
        Ok(())
    }

    /// Over the last second or so.
    pub fn frames_per_second(&self) -> Option<f64> {
        let (mut frames, mut total_ms) = (0.0, 0.0);
        for frame in self.recent.iter().rev().filter(|frame| frame.is_running) {
            (frames, total_ms) = (frames + 1.0, total_ms + frame.interval_ms);
            if total_ms > 1e3 {
                break;
            }
        }
        (total_ms > 0.0).then(|| frames * 1e3 / total_ms)
    }

    pub fn summary(&self) -> Vec<(&'static str, String)> {
        let mut rows = vec![("frames", grouped(self.count))];
        if !self.intervals.is_empty() {
            let mean = self.intervals.mean() / 1e3;
            let [p50, p95, p99, max] = [0.5, 0.95, 0.99, 1.0]
                .map(|share| self.intervals.value_at_quantile(share) as f64 / 1e3);
            let low = 1e6 / mean_of_slowest(&self.intervals, 100);
            let times =
                format!("mean {mean:.2}, p50 {p50:.2}, p95 {p95:.2}, p99 {p99:.2}, max {max:.2}");
            rows.push(("frame ms", times));
            rows.push(("frames/s", format!("mean {:.1}, 1% low {low:.1}", 1e3 / mean)));
        }
        rows.push(("adapter", self.adapter.to_string()));
        rows
    }

    pub fn finish(&mut self) -> Result<()> {
        let trace = self.trace.take().map_or(Ok(()), Trace::finish);
        self.stop_timings().and(trace)
    }
}

/// The mean of the slowest one in `part`, and of at least one.
fn mean_of_slowest(times: &Histogram<u64>, part: u64) -> f64 {
    let wanted = times.len().div_ceil(part);
    let bins = times.iter_recorded().map(|bin| (bin.value_iterated_to(), bin.count_at_value()));
    let (mut left, mut sum) = (wanted, 0.0);
    for (time, count) in bins.collect::<Vec<_>>().into_iter().rev() {
        sum += time as f64 * count.min(left) as f64;
        left -= count.min(left);
    }
    sum / wanted as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_low_is_the_mean_of_the_slowest_hundredth() {
        let mut times = Histogram::new(3).unwrap();
        for (time, count) in [(10, 297), (100, 2), (400, 1)] {
            times.record_n(time, count).unwrap();
        }
        assert_eq!(mean_of_slowest(&times, 100), 200.0);
    }
}
