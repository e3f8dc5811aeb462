// A scan across the threads of a tile.

#import common/dispatch

var<workgroup> thread_sums: array<u32, TILE_THREADS>;
var<workgroup> segment_sums: array<u32, 16>;

// The sum of `value` over all lower lanes. Every thread of the workgroup must call it.
fn sum_of_lower_lanes(lane: u32, value: u32) -> u32 {
    thread_sums[lane] = value;
    workgroupBarrier();
    if lane < 16u {
        var sum = 0u;
        for (var i = 16u * lane; i < 16u * lane + 16u; i++) {
            let next = thread_sums[i];
            thread_sums[i] = sum;
            sum += next;
        }
        segment_sums[lane] = sum;
    }
    workgroupBarrier();
    var sum = thread_sums[lane];
    for (var segment = 0u; segment < lane / 16u; segment++) {
        sum += segment_sums[segment];
    }
    return sum;
}
