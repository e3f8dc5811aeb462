// The entry point of a kernel with a thread for each litter of this step. The kernel supplies
//
//     fn on_litter(litter: Litter)

#import engine/litters

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if is_halted() {
        return;
    }
    let index = item_index(group, lane);
    if index < compaction.litters {
        on_litter(litters[index]);
    }
}
