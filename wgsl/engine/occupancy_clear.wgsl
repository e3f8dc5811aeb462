// Empties every cell.

#import common/clock
#import common/dispatch
#import engine/occupancy_writing

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if is_halted() {
        return;
    }
    let index = item_index(group, lane);
    if index < tiling.first_copy {
        atomicStore(&occupancy[index], 0u);
    }
}
