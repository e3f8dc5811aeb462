// Ranking within a bucket is quadratic. When a cell is crowded, each cell of n agents is cut into
// up to n buckets by index range, so that no bucket holds much over the root of the population.

#import common/launch
#import common/space
#import common/state

var<uniform> roster: Roster;
var<uniform> fullest: u32;
var<storage> starts: array<u32>;
var<storage, read_write> counts: array<atomic<u32>>;
var<storage, read_write> tickets: array<vec2u>;
var<storage, read_write> span: ScanSpan;

const CROWDED = 256u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent == 0u {
        span.length = select(0u, roster.live + 1u, fullest > CROWDED);
    }
    if fullest > CROWDED && agent < roster.live {
        let cell = tickets[agent].x;
        let indices_per_bucket = divide_up(roster.live, starts[cell + 1u] - starts[cell]);
        let bucket = grid.first_bucket + starts[cell] + agent / indices_per_bucket;
        tickets[agent] = vec2u(bucket, atomicAdd(&counts[bucket], 1u));
    }
}
