//! Times whole passes with GPU timestamps.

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
    resolved: wgpu::Buffer,
    nanoseconds_per_tick: f32,
}

impl PassTimer {
    pub const BYTES_PER_PASS: u64 = 16;

    /// `None` on an adapter without timestamps.
    pub fn new(gpu: &Gpu, passes: u32) -> Result<Option<Self>> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        let label = Some("timestamps");
        gpu.create("timestamps", |device| {
            let ty = wgpu::QueryType::Timestamp;
            Some(Self {
                queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                    label,
                    ty,
                    count: 2 * passes,
                }),
                resolved: device.create_buffer(&wgpu::BufferDescriptor {
                    label,
                    size: u64::from(passes) * Self::BYTES_PER_PASS,
                    usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
                    mapped_at_creation: false,
                }),
                nanoseconds_per_tick: gpu.queue.get_timestamp_period(),
            })
        })
    }

    pub fn compute_pass(&self, pass: u32) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * pass),
            end_of_pass_write_index: Some(2 * pass + 1),
        }
    }

    /// Appends the timestamps of the first `passes` passes to `staging`.
    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder, passes: u32, staging: &mut Staging) {
        encoder.resolve_query_set(&self.queries, 0..2 * passes, &self.resolved, 0);
        staging.copy(encoder, &self.resolved, 0, u64::from(passes) * Self::BYTES_PER_PASS);
    }

    /// A span per pass, or `None` where its timestamps are unusable.
    pub fn spans(&self, bytes: &[u8]) -> Vec<Option<Span>> {
        let pairs = bytes.chunks_exact(Self::BYTES_PER_PASS as usize);
        pairs
            .map(|pair| span(bytemuck::pod_read_unaligned(pair), self.nanoseconds_per_tick))
            .collect()
    }
}

/// Some drivers leave a timestamp at zero or reverse a pair.
fn span([start, end]: [u64; 2], nanoseconds_per_tick: f32) -> Option<Span> {
    let ms = |ticks: u64| ticks as f64 * f64::from(nanoseconds_per_tick) / 1e6;
    (start != 0 && end >= start).then(|| Span { start_ms: ms(start), ms: ms(end - start) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_scaled_by_the_period() {
        assert_eq!(span([100_000, 150_000], 40.0), Some(Span { start_ms: 4.0, ms: 2.0 }));
    }

    #[test]
    fn zero_and_reversed_pairs_are_dropped() {
        for pair in [[0, 0], [0, 500], [500, 0], [500, 499]] {
            assert_eq!(span(pair, 1.0), None);
        }
    }
}
