// Finds the agent that is nearest to a press. The brush then holds its id, and what to add to the
// pointer.

#import common/counts
#import engine/links/tool

var<storage> positions: array<Positioned>;
var<storage> handles: array<Handle>;
var<storage> identities: array<Identity>;
var<storage, read_write> brush: Brush;

const THREADS = 256u;
// The loop's bound.
const MAX_SEARCHED = 60000u * THREADS;
const NONE = 0xffffffffu;

// The bits of each thread's least distance, and the slot that has it.
var<workgroup> nearest: array<vec2u, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) lane: u32) {
    let pointer = brush.position;
    // The usual gap between two agents.
    let reach = sqrt(grid.size.x * grid.size.y / f32(max(counts.live, 1u)));
    var best = vec2u(bitcast<u32>(reach), NONE);
    for (var slot = lane; slot < min(counts.live, MAX_SEARCHED); slot += THREADS) {
        let bits = bitcast<u32>(length(way_between(pointer, positions[slot].position)));
        best = select(best, vec2u(bits, slot), bits < best.x);
    }
    nearest[lane] = best;
    workgroupBarrier();
    if lane != 0u {
        return;
    }
    for (var other = 1u; other < THREADS; other++) {
        best = select(best, nearest[other], nearest[other].x < best.x);
    }
    brush.choice = NONE;
    if best.y != NONE {
        brush.choice = identities[handles[best.y].entry].id.x;
        brush.position = way_between(pointer, positions[best.y].position);
    }
}
