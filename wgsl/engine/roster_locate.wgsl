// Notes where each agent is. It also runs for a halted world, as a batch counts those that have ended.

#import common/counts
#import common/dispatch
#import engine/roster_kernel

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = item_index(group, lane);
    if slot < counts.live {
        note_place(handles[slot].entry, slot);
    }
}
