// Keeps a population's dispatch arguments in step with its counts.

#import common/state
#import engine/sizes

const EACH_LIVE = 0u;
const EACH_TILE = 1u;
const EACH_MERGED = 2u;

var<storage, read_write> counts: Counts;

// The twin of `write_sizes` in `engine/population.rs`.
fn set_live(live: u32) {
    counts.live = live;
    set_size(EACH_LIVE, cover(live));
    set_size(EACH_TILE, fold(max(divide_up(live, TILE_ITEMS), 1u), live));
}
