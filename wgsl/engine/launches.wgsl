// Keeps a population's dispatch arguments in step with its counts.

#import common/launch
#import common/state

struct Launches {
    live: vec4u,
    tiles: vec4u,
    merged: vec4u,
}

var<storage, read_write> counts: Counts;
var<storage, read_write> launches: Launches;

// The twin of `write_counts` in `engine/population.rs`.
fn set_live(live: u32) {
    counts.live = live;
    launches.live = cover(live);
    launches.tiles = fold(max(divide_up(live, TILE_ITEMS), 1u), live);
}
