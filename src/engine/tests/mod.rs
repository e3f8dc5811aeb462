//! The checks that `teem doctor` runs, at ragged sizes and on dirty buffers.

use super::checks::*;
use crate::platform::Wait;
use crate::testing::gpu;

fn ragged_counts() -> [u32; 12] {
    let width = gpu().config.workgroup_size;
    [0, 1, width - 1, width, width + 1, 255, 257, 4095, 4096, 4097, width * width + 1, 65_537]
}

#[test]
fn the_scan_is_right_at_ragged_sizes() {
    // The last has more tiles than a workgroup has threads.
    for length in ragged_counts().into_iter().chain([257 * 4096 + 1]) {
        assert_eq!(scan(gpu(), length).wait().unwrap(), 0, "{length}");
    }
}

#[test]
fn compaction_is_right_with_room_at_capacity_and_under_a_cap() {
    for case in ragged_counts().into_iter().flat_map(CompactionCase::all) {
        assert_eq!(case.check(gpu()).wait().unwrap(), 0, "{case:?}");
    }
    // With more tiles than a wave adds up at once, than do without a scan, and than it has threads.
    let [few, many, most] = [33, 40, 257].map(|tiles| CompactionCase::all(tiles * 4096 + 1));
    for case in few
        .into_iter()
        .skip(1)
        .take(1)
        .chain(many.into_iter().rev().take(2))
        .chain(most.into_iter().take(1))
    {
        assert_eq!(case.check(gpu()).wait().unwrap(), 0);
    }
}

#[test]
fn a_pooled_array_of_500_floats_is_inherited_and_never_mixed_up() {
    for case in CompactionCase::all(300) {
        assert_eq!(CompactionCase { weights: 500, ..case }.check(gpu()).wait().unwrap(), 0);
    }
}

#[test]
fn a_still_grid_stays_sorted_at_ragged_sizes() {
    for count in ragged_counts() {
        assert_eq!(still_grid(gpu(), count).wait().unwrap(), 0, "{count}");
    }
}

#[test]
fn a_stock_matches_the_cpu_in_2d_and_3d() {
    for (count, dimensions) in ragged_counts().into_iter().zip([2, 3].repeat(6)) {
        assert_eq!(
            lattice(gpu(), dimensions, count).wait().unwrap(),
            0,
            "{count} in {dimensions}D"
        );
    }
}

#[test]
fn random_numbers_match_the_cpu() {
    for count in ragged_counts() {
        assert_eq!(random_numbers(gpu(), count).wait().unwrap(), 0, "{count}");
    }
}
