// Who has a fate, which lies behind the totals so that a world's rules bind one buffer for both.
// `engine/compaction.rs` works out its length.
//
// Each thread of a tile has a word with a bit for each of its agents. Each tile has two words of
// packed counts, and two more for those counts after a cull. The counts of all are read at once,
// so those of 16 tiles lie together, before their bits. Nothing moves when the buffer grows.

#import common/dispatch
#import common/totals

const BUNDLE_COUNT_WORDS = 4u * BUNDLE_TILES;
const BUNDLE_THREADS = BUNDLE_TILES * TILE_THREADS;
const REVISED_COUNTS = 2u;

fn tile_counts_word(tile: u32) -> u32 {
    return FIRST_EVENT_WORD + tile / BUNDLE_TILES * BUNDLE_THREADS + 4u * tile;
}

fn event_bits_word(thread: u32) -> u32 {
    return FIRST_EVENT_WORD + (thread / BUNDLE_THREADS + 1u) * BUNDLE_COUNT_WORDS + thread;
}

fn event_bits(thread: u32) -> u32 {
    return atomicLoad(&totals[event_bits_word(thread)]);
}
