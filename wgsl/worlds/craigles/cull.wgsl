// Removes exactly the excess over the cap, at random among the survivors and the newborn.
// A culled newborn counts as a birth and a death, but never needs a slot.

#import common/fate
#import common/launch
#import common/ledger
#import common/placement

var<uniform> scaled: Scaled;
var<storage, read_write> marks: array<u32>;

var<workgroup> culled_newborn: atomic<u32>;

fn is_culled(slot: u32) -> bool {
    return shuffled(slot, roster.survivors + roster.conceived) >= scaled.cap;
}

fn cull(agent: u32) {
    let placement = placement_of(agent);
    // One that splits is not alive, so its first child takes its turn.
    let first = select(child_slot(placement, 0u), placement.slot, placement.alive);
    let candidates = placement.children + u32(placement.alive);
    var culled = 0u;
    for (var i = 0u; i < candidates; i++) {
        culled += u32(is_culled(first + i));
    }
    if culled > 0u && placement.alive {
        marks[agent] = mark(DEATH_CULLED, 0u);
    } else if culled > 0u {
        marks[agent] = mark(DEATH_MITOSIS, placement.children - culled);
        atomicAdd(&culled_newborn, culled);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if roster.survivors + roster.conceived <= scaled.cap {
        return;
    }
    if lane == 0u {
        atomicStore(&culled_newborn, 0u);
    }
    workgroupBarrier();
    let agent = item_index(group, lane);
    if agent < roster.live {
        cull(agent);
    }
    workgroupBarrier();
    if lane == 0u {
        add_to_total(TOTAL_BIRTHS, atomicLoad(&culled_newborn));
        add_to_total(TOTAL_DEATHS + DEATH_CULLED, atomicLoad(&culled_newborn));
    }
}
