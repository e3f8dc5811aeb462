// The entry point of a kernel that finishes the births, after turnover. The world supplies
//
//     fn bear(agent: u32, parent: Placement)    for each sorted agent whose children had room

#import common/placement

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent >= roster.previous {
        return;
    }
    let parent = placement_of(agent);
    if parent.children > 0u {
        bear(agent, parent);
    }
}
