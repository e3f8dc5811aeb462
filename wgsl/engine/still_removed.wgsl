// For a shader that reads still items between two merges, when some of them are gone.

#import engine/still_words

var<storage> removals: array<u32>;

fn is_removed(slot: u32) -> bool {
    return ((removals[removed_bits_word(slot, removed_side)] >> (slot % 32u)) & 1u) == 1u;
}
