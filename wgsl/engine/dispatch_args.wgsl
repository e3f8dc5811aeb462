// Keeps a population's dispatch arguments in step with its counts.

#import common/dispatch
#import common/state

struct DispatchArgs {
    live: vec4u,
    tiles: vec4u,
    merged: vec4u,
}

var<storage, read_write> counts: Counts;
var<storage, read_write> dispatch_args: DispatchArgs;

// The twin of `write_counts` in `engine/population.rs`.
fn set_live(live: u32) {
    counts.live = live;
    dispatch_args.live = cover(live);
    dispatch_args.tiles = fold(max(divide_up(live, TILE_ITEMS), 1u), live);
}
