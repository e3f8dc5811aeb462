// For a search through a still grid, whose items are taken by claims.

#import common/claims
#import common/dispatch
#import engine/still_cell

var<storage, read_write> still_claims: array<atomic<u32>>;
var<storage, read_write> still_counts: array<atomic<u32>>;
var<storage, read_write> cell_counts: array<atomic<u32>>;
var<storage, read_write> removed_bits: array<atomic<u32>>;
var<storage, read_write> removed_tiles: array<atomic<u32>>;

// The item is gone after this step, whoever wins it. Searches find it until then.
fn claim_item(slot: u32, position: vec3f, agent: u32) {
    if atomicMax(&still_claims[slot], claim_key(agent)) == UNCLAIMED {
        atomicOr(&removed_bits[slot / 32u], 1u << (slot % 32u));
        atomicAdd(&removed_tiles[slot / TILE_ITEMS], 1u);
        atomicSub(&cell_counts[cell_holding(slot, position)], 1u);
        atomicAdd(&still_counts[REMOVED_WORD], 1u);
    }
}
