// Packs the survivors, and starts each child as a copy of its parent.

#import common/launch
#import common/placement

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent >= roster.previous {
        return;
    }
    let placement = placement_of(agent);
    if placement.alive {
        copy_columns(agent, placement.slot);
    }
    if placement.children == 0u {
        return;
    }
    for (var child = 0u; child < placement.children; child++) {
        copy_columns(agent, child_slot(placement, child));
    }
}
