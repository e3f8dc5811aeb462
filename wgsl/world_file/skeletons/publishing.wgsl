// Lets `occupant` see the agent in `slot` as it is now.

#import world_file/housing/entering

fn publish(slot: u32) {
    let word = tiling.first_copy + handles[slot].entry * COPY_WORDS;
    let me = load_me(slot);
    $stores
}
