// Gives each slot the pool entry of its own number, in both sets.

#import common/counts
#import common/dispatch

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = item_index(group, lane);
    if slot < counts.capacity {
        handles[slot].entry = slot;
        hash_id(slot);
        share_handle(slot);
    }
}
