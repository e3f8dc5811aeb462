// The scan's second pass: each tile adds up the tiles before it, then scans its own counts.
// It leaves the counts at zero, ready for the next step.

#import common/tile

var<uniform> span: ScanSpan;
var<storage> tile_sums: array<vec2u>;
var<storage, read_write> counts: array<vec4u>;
var<storage, read_write> starts: array<vec4u>;
var<storage, read_write> fullest: u32;

var<workgroup> sum_before: atomic<u32>;
var<workgroup> largest_so_far: atomic<u32>;

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(group);
    if tile * TILE_ITEMS >= span.length {
        return;
    }
    if lane == 0u {
        atomicStore(&sum_before, 0u);
        atomicStore(&largest_so_far, 0u);
    }
    workgroupBarrier();
    var before = 0u;
    var largest = vec4u();
    // At most 256 rounds, for the longest span of 2^28 counts.
    for (var earlier = lane; earlier < tile; earlier += TILE_THREADS) {
        before += tile_sums[earlier].x;
        largest.x = max(largest.x, tile_sums[earlier].y);
    }

    let item = tile * TILE_ITEMS + lane * THREAD_ITEMS;
    let first = (span.first + item) / 4u;
    var own = array<vec4u, 4>();
    if item < span.length {
        own = array(counts[first], counts[first + 1u], counts[first + 2u], counts[first + 3u]);
    }
    let sum = own[0] + own[1] + own[2] + own[3];
    largest = max(largest, max(max(own[0], own[1]), max(own[2], own[3])));
    atomicAdd(&sum_before, before);
    atomicMax(&largest_so_far, max(max(largest.x, largest.y), max(largest.z, largest.w)));

    var start = sum_of_lower_lanes(lane, sum.x + sum.y + sum.z + sum.w);
    start += atomicLoad(&sum_before);
    if item < span.length {
        start = spread(first, start, own[0]);
        start = spread(first + 1u, start, own[1]);
        start = spread(first + 2u, start, own[2]);
        start = spread(first + 3u, start, own[3]);
    }
    if lane == 0u && (tile + 1u) * TILE_ITEMS >= span.length {
        fullest = atomicLoad(&largest_so_far);
    }
}

fn spread(index: u32, start: u32, four: vec4u) -> u32 {
    let running = start + vec4u(0u, four.x, four.x + four.y, four.x + four.y + four.z);
    starts[index] = running;
    counts[index] = vec4u();
    return running.w + four.w;
}
