// The events of whole tiles.

#import common/counts
#import common/fate
#import engine/events

fn last_tile() -> u32 {
    return max(divide_up(counts.live, TILE_ITEMS), 1u) - 1u;
}

fn events_of_tile(tile: u32) -> vec4u {
    let word = tile_counts_word(tile) + select(0u, REVISED_COUNTS, IS_REVISED);
    return unpacked_events(vec2u(atomicLoad(&totals[word]), atomicLoad(&totals[word + 1u])));
}
