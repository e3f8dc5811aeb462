// Fills each agent's row of the roster. `skeletons/copying.wgsl` has the copy.
//
// With BEGINS_STEP it also empties what the row collects. Later in a step it only shows the agents as
// they have become: those of one turn, or all of them for the births.

#import engine/roster_writing
#import world_file/base

fn update(slot: u32) {
    own_slot = slot;
    let entry = handles[slot].entry;
    write_copy(entry, load_me(slot));
    note_place(entry, slot);
    if ROW_MATE_WORDS > 0u {
        set_row_word(entry, ROW_ID + 1u, own_id().y);
        set_row_word(entry, ROW_GENERATION, own_generation());
    }
    if ENTERS_IDS {
        let bucket = bucket_of(own_id().x, agent_counts.capacity);
        set_row_word(entry, ROW_NEXT, atomicExchange(&roster[bucket * ROW_WORDS + ROW_BUCKET], entry + 1u));
    }
    if !BEGINS_STEP {
        return;
    }
    if ROW_MATE_WORDS > 0u {
        set_row_word(entry, ROW_MATE, NO_NAME);
    }
    if ROW_ASKED_WORDS > 0u {
        set_row_word(entry, ROW_GONE, 0u);
        set_row_word(entry, ROW_ASKED, 0u);
    }
    for (var word = 0u; word < ROW_SUMS_WORDS; word++) {
        set_row_word(entry, ROW_SUMS + word, 0u);
    }
}
