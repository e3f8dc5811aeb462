// Claims a ninth of the stones, each twice.

#import common/space
#import engine/still_removal

var<storage> starts: array<u32>;
var<storage> stones: array<Stone>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = item_index(group, lane);
    if slot < starts[cell_count()] && mix_bits(stones[slot].luck + clock.step.x) % 9u == 0u {
        claim_item(slot, slot);
        claim_item(slot, slot + 1u);
    }
}
