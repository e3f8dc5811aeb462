// Empties every bucket of ids.

#import common/clock
#import common/counts
#import common/dispatch
#import engine/roster_kernel

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let entry = item_index(group, lane);
    if entry < counts.capacity && !is_halted() {
        set_row_word(entry, ROW_BUCKET, NO_NAME);
    }
}
