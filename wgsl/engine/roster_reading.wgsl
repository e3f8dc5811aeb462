// The roster, for a shader that only reads it.

#import engine/roster

var<storage> roster: array<u32>;

fn row_word(entry: u32, word: u32) -> u32 {
    return roster[entry * ROW_WORDS + word];
}
