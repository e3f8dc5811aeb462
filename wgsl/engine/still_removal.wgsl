// Takes items out of a still grid. They are gone after this step, and searches find them until then.
// `still_tally.wgsl` must follow.

#import common/claims
#import engine/still_words

var<storage, read_write> removals: array<atomic<u32>>;

fn remove_item(slot: u32) {
    atomicOr(&removals[removed_bits_word(slot, removed_side)], 1u << (slot % 32u));
}

fn claim_item(slot: u32, agent: u32) {
    if atomicMax(&removals[item_claim_word(slot)], claim_key(agent)) == UNCLAIMED {
        remove_item(slot);
    }
}
