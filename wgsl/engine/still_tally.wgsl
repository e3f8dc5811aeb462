// The entry point of a kernel that counts the items which a step has removed from a still grid. A
// workgroup takes a tile, and adds to the population's count once. The kernel supplies
//
//     fn on_won(agent: u32)    for each agent whose claim has won

#import common/claims
#import engine/still_cell
#import engine/still_words

var<storage> starts: array<u32>;
var<storage> items: array<Positioned>;
var<storage, read_write> removals: array<u32>;
var<storage, read_write> still_counts: array<atomic<u32>>;
var<storage, read_write> cell_counts: array<atomic<u32>>;

var<workgroup> removed: atomic<u32>;

@compute @workgroup_size(TILE_ITEMS / 32u)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = group_index(group) * TILE_ITEMS + 32u * lane;
    if lane == 0u {
        atomicStore(&removed, 0u);
    }
    workgroupBarrier();
    if !is_halted() && first < starts[cell_count()] {
        let all = removals[removed_bits_word(first, removed_side)];
        for (var bits = all; bits != 0u; bits &= bits - 1u) {
            let slot = first + firstTrailingBit(bits);
            atomicSub(&cell_counts[cell_holding(slot, position_of(items[slot]))], 1u);
            let key = removals[item_claim_word(slot)];
            if key != UNCLAIMED {
                on_won(claimant_of(key));
            }
        }
        if all != 0u {
            atomicAdd(&removed, countOneBits(all));
        }
    }
    workgroupBarrier();
    if lane == 0u && atomicLoad(&removed) != 0u {
        removals[removed_count_word(first, removed_side)] = atomicLoad(&removed);
        atomicAdd(&still_counts[REMOVED_WORD], atomicLoad(&removed));
    }
}
