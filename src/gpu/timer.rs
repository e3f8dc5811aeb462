//! Times whole passes with GPU timestamps.

use std::sync::Arc;

use super::query_sets::Permit;
use super::{Gpu, Staging};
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
        let label = Some("timestamps");
        gpu.create("timestamps", |device| {
            let (ty, count) = (wgpu::QueryType::Timestamp, 2 * passes * submits);
            let queries = device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count });
            let timer = |submit| Self {
                queries: queries.clone(),
                first: 2 * passes * submit,
                resolved: device.create_buffer(&wgpu::BufferDescriptor {
                    label,
                    size: u64::from(passes) * Self::BYTES_PER_PASS,
                    usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
                    mapped_at_creation: false,
                }),
                nanoseconds_per_tick: gpu.queue.get_timestamp_period(),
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
        encoder.resolve_query_set(&self.queries, queries, &self.resolved, 0);
        staging.copy(encoder, &self.resolved, 0, u64::from(passes) * Self::BYTES_PER_PASS);
    }

    /// Waits for a submit that brings back only timestamps. See [`Self::spans`].
    pub fn take_spans(&self, staging: &mut Staging) -> Result<Vec<Option<Span>>> {
        let bytes = staging.take(<[u8]>::to_vec)?;
        Ok(self.spans(&bytes, staging.age_ms()))
    }

    /// A span per pass, or `None` where its timestamps are unusable. `wall_ms` is the time from
    /// the submit to its readback.
    pub fn spans(&self, bytes: &[u8], wall_ms: f64) -> Vec<Option<Span>> {
        let pairs = bytes.chunks_exact(Self::BYTES_PER_PASS as usize);
        let span = |pair| span(pair, self.nanoseconds_per_tick, wall_ms);
        pairs.map(bytemuck::pod_read_unaligned).map(span).collect()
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
