// The entry point of a kernel with a thread for each agent that has no cell: the newcomers, or all.
// The kernel supplies
//
//     fn seek(slot: u32)

#import common/counts
#import common/dispatch

var<storage, read_write> sought: array<u32>;
var<storage> homeless_ranks: array<u32>;

fn was_homeless(slot: u32) -> bool {
    return homeless_ranks[slot + 1u] != homeless_ranks[slot];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if is_halted() {
        return;
    }
    let slot = select(0u, counts.live - counts.arrived, ONLY_NEWCOMERS) + item_index(group, lane);
    if slot < counts.live {
        seek(slot);
    }
}
