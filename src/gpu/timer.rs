//! Times whole passes with GPU timestamps.

use std::sync::{Arc, Mutex, PoisonError};

use super::query_sets::Permit;
use super::{Gpu, Staging, unmapped_buffer};
use crate::error::Result;

/// When a pass ran, in milliseconds on the GPU's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub start_ms: f64,
    pub ms: f64,
}

/// A pair of timestamps for each pass of one submit.
pub struct PassTimer {
    queries: wgpu::QuerySet,
    /// Where this timer's part of the query set begins.
    first: u32,
    resolved: wgpu::Buffer,
    nanoseconds_per_tick: f32,
    /// Metal may resolve timestamps before it has written them, unless their submit is done
    /// (wgpu's issue 9414).
    resolves_late: bool,
    newest: Arc<Mutex<Newest>>,
    _permit: Arc<Permit>,
}

impl PassTimer {
    pub const BYTES_PER_PASS: u64 = 16;

    /// Timers for `submits` submits in flight, which share one query set. There are none on an
    /// adapter without timestamps, or when the query sets have run out.
    pub fn for_submits(gpu: &Gpu, submits: u32, passes: u32) -> Result<Vec<Self>> {
        let has_timestamps = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let Some(permit) = gpu.query_sets.take().filter(|_| has_timestamps).map(Arc::new) else {
            return Ok(Vec::new());
        };
        let (label, newest) = (Some("timestamps"), Arc::default());
        gpu.create("timestamps", |device| {
            let (ty, count) = (wgpu::QueryType::Timestamp, 2 * passes * submits);
            let queries = device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count });
            let bytes = u64::from(passes) * Self::BYTES_PER_PASS;
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            let timer = |submit| Self {
                queries: queries.clone(),
                first: 2 * passes * submit,
                resolved: unmapped_buffer(device, "timestamps", bytes, usage),
                nanoseconds_per_tick: gpu.queue.get_timestamp_period(),
                resolves_late: gpu.adapter().backend == wgpu::Backend::Metal.to_str(),
                newest: Arc::clone(&newest),
                _permit: permit.clone(),
            };
            (0..submits).map(timer).collect()
        })
    }

    pub fn compute_pass(&self, pass: u32) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(self.first + 2 * pass),
            end_of_pass_write_index: Some(self.first + 2 * pass + 1),
        }
    }

    /// Appends the timestamps of the first `passes` passes to `staging`.
    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder, passes: u32, staging: &mut Staging) {
        let queries = self.first..self.first + 2 * passes;
        let mut late = self.resolves_late.then(|| staging.gpu().encoder());
        let encoder = late.as_mut().unwrap_or(encoder);
        encoder.resolve_query_set(&self.queries, queries, &self.resolved, 0);
        staging.copy(encoder, &self.resolved, 0, u64::from(passes) * Self::BYTES_PER_PASS);
        if let Some(late) = late {
            staging.follow_with(late);
        }
    }

    /// For a submit that brings back only timestamps. See [`Self::spans`].
    pub async fn take_spans(&self, staging: &mut Staging) -> Result<Vec<Option<Span>>> {
        let bytes = staging.take(<[u8]>::to_vec).await?;
        Ok(self.spans(&bytes, staging.age_ms()))
    }

    /// A span per pass, or `None` where its timestamps are unusable. `wall_ms` is the time from
    /// the submit to its readback. Submits must be read in the order that they were sent.
    pub fn spans(&self, bytes: &[u8], wall_ms: f64) -> Vec<Option<Span>> {
        let pairs = bytes.chunks_exact(Self::BYTES_PER_PASS as usize);
        let span = |pair| span(pair, self.nanoseconds_per_tick, wall_ms);
        let mut spans: Vec<_> = pairs.map(bytemuck::pod_read_unaligned).map(span).collect();
        self.newest.lock().unwrap_or_else(PoisonError::into_inner).drop_stale(&mut spans);
        spans
    }
}

/// Tells the timestamps of a submit from those that an earlier one has left in the query set.
#[derive(Default)]
struct Newest {
    /// The latest start that has been accepted.
    start_ms: f64,
    /// The submits since then that had only older ones.
    misses: u32,
}

impl Newest {
    /// After so many, the clock must have been set back, as by an overflow or a sleep.
    const MAX_MISSES: u32 = 8;

    /// Passes may overlap, so those of one submit are not compared with each other.
    fn drop_stale(&mut self, spans: &mut [Option<Span>]) {
        let starts = spans.iter().flatten().map(|span| span.start_ms);
        let Some(latest) = starts.reduce(f64::max) else { return };
        for span in spans {
            span.take_if(|span| span.start_ms <= self.start_ms);
        }
        self.misses += 1;
        if latest > self.start_ms || self.misses == Self::MAX_MISSES {
            *self = Self { start_ms: latest, misses: 0 };
        }
    }
}

/// Some drivers leave a timestamp at zero or all ones, or reverse a pair.
fn span([start, end]: [u64; 2], nanoseconds_per_tick: f32, wall_ms: f64) -> Option<Span> {
    let ms = |ticks: u64| ticks as f64 * f64::from(nanoseconds_per_tick) / 1e6;
    let span = Span { start_ms: ms(start), ms: ms(end.checked_sub(start)?) };
    (start != 0 && end != u64::MAX && span.ms <= wall_ms).then_some(span)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Wait;

    #[test]
    fn stale_pairs_are_dropped_and_a_clock_that_was_set_back_is_followed() {
        let mut newest = Newest::default();
        let mut kept = |starts: [f64; 2]| {
            let mut spans = starts.map(|start_ms| Some(Span { start_ms, ms: 1.0 }));
            newest.drop_stale(&mut spans);
            spans.map(|span| span.is_some())
        };
        assert_eq!(kept([101.0, 100.0]), [true, true]);
        assert_eq!(kept([102.0, 70.0]), [true, false]);
        // A query set that is never written again.
        assert!((0..50).all(|_| kept([102.0, 70.0]) == [false, false]));
        let mut restarted = (1..20).map(|start| kept([start.into(); 2]));
        assert!(restarted.position(|kept| kept[0]).unwrap() <= Newest::MAX_MISSES as usize);
        assert!(restarted.all(|kept| kept == [true, true]));
    }

    #[test]
    fn timestamps_that_are_resolved_late_come_back_whether_polled_or_awaited() {
        let gpu = crate::testing::gpu();
        let timers = PassTimer::for_submits(gpu, 3, 1).unwrap().into_iter();
        let staging = || Staging::new(gpu, PassTimer::BYTES_PER_PASS).unwrap();
        let mut in_flight: Vec<_> =
            timers.map(|timer| (PassTimer { resolves_late: true, ..timer }, staging())).collect();
        for polls in [false, true, false] {
            for (timer, staging) in &mut in_flight {
                let (mut encoder, timestamp_writes) = (gpu.encoder(), Some(timer.compute_pass(0)));
                let pass = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
                drop(encoder.begin_compute_pass(&pass));
                timer.resolve(&mut encoder, 1, staging);
                staging.submit(encoder);
            }
            for (timer, staging) in &mut in_flight {
                while polls && !staging.is_ready().unwrap() {
                    std::thread::yield_now();
                }
                let spans = timer.take_spans(staging).wait().unwrap();
                // Metal gives zeros for a pass without work.
                assert!(spans[0].is_some() || cfg!(target_os = "macos"));
            }
        }
    }

    #[test]
    fn ticks_are_scaled_by_the_period() {
        assert_eq!(span([100_000, 150_000], 40.0, 3.0), Some(Span { start_ms: 4.0, ms: 2.0 }));
    }

    #[test]
    fn failed_pairs_and_those_longer_than_the_wall_time_are_dropped() {
        let ones = u64::MAX;
        let failed = [[0, 0], [0, 500], [500, 0], [500, 499], [500, ones], [ones, ones]];
        for pair in failed.into_iter().chain([[1, 3_000_002]]) {
            assert_eq!(span(pair, 1.0, 3.0), None);
        }
    }
}
