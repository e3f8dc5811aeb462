// For a shader that reads still items between two merges, when some of them are gone.

var<storage> removed_bits: array<u32>;

fn is_removed(slot: u32) -> bool {
    return ((removed_bits[slot / 32u] >> (slot % 32u)) & 1u) == 1u;
}
