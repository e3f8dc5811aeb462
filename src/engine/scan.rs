//! An exclusive prefix sum in three levels: thread, workgroup and tile.
//!
//! The tiles are reduced in one dispatch and scanned in the next. A single pass with look-back
//! would save a dispatch, but needs workgroups to run concurrently, which Metal does not promise.

use serde_json::json;

use super::TILE_ITEMS;
use crate::gpu::{Buffer, Extent, Kernel, Scope};

/// Scans `counts` into `starts`, zeroes the counts, and writes the largest to `fullest`.
pub struct Scan {
    /// From [`span`]. A kernel may shorten it.
    pub span: Buffer,
    pub longest: u32,
    pub counts: Buffer,
    pub starts: Buffer,
    pub fullest: Buffer,
}

/// Threads work on this many counts, so spans start and buffers end at a multiple of it.
pub const ALIGNMENT: u32 = 16;

pub fn span(label: &str, first: u32, length: u32) -> Buffer {
    Buffer::uniform(label, "ScanSpan", &json!({ "first": first, "length": length }))
}

impl Scan {
    pub fn kernels(self) -> Vec<Kernel> {
        let tiles = self.longest.div_ceil(TILE_ITEMS);
        let scope = Scope::default()
            .with("span", self.span)
            .with("counts", self.counts)
            .with("starts", self.starts)
            .with("fullest", self.fullest)
            .with("tile_sums", Buffer::scratch("tile sums", 8 * u64::from(tiles)));
        let reduce = (tiles > 1).then(|| scope.kernel("engine/scan_reduce", Extent::Groups(tiles)));
        let spread = scope.kernel("engine/scan_spread", Extent::Groups(tiles));
        reduce.into_iter().chain([spread]).collect()
    }
}
