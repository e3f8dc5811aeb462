// The roster, for a kernel that changes it.

#import engine/roster

var<storage, read_write> roster: array<atomic<u32>>;

fn row_word(entry: u32, word: u32) -> u32 {
    return atomicLoad(&roster[entry * ROW_WORDS + word]);
}

fn set_row_word(entry: u32, word: u32, value: u32) {
    atomicStore(&roster[entry * ROW_WORDS + word], value);
}

// `identities` is declared beside this.
fn note_place(entry: u32, slot: u32) {
    set_row_word(entry, ROW_SLOT, slot);
    if ROW_ID_WORDS > 0u {
        set_row_word(entry, ROW_ID, identities[entry].id.x);
    }
}
