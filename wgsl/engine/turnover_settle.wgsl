// Scans the tiles' totals in one workgroup, and settles the new population.

#import common/ledger
#import common/math
#import common/tile
#import engine/launches

var<uniform> turnover: Turnover;
var<storage, read_write> tile_offsets: array<vec2u>;

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(local_invocation_index) lane: u32) {
    let tiles = divide_up(roster.live, TILE_ITEMS);
    // At most 256 tiles per thread, for 2^28 agents.
    let share = divide_up(tiles, TILE_THREADS);
    let end = min((lane + 1u) * share, tiles);
    var own = vec2u();
    for (var tile = lane * share; tile < end; tile++) {
        own += tile_offsets[tile];
    }
    var before = vec2u(sum_of_lower_lanes(lane, own.x), 0u);
    storageBarrier();
    workgroupBarrier();
    before.y = sum_of_lower_lanes(lane, own.y);
    for (var tile = lane * share; tile < end; tile++) {
        let total = tile_offsets[tile];
        tile_offsets[tile] = before;
        before += total;
    }
    if lane == TILE_THREADS - 1u {
        settle(before.x, before.y);
    }
}

fn settle(survivors: u32, conceived: u32) {
    roster.survivors = survivors;
    roster.conceived = conceived;
    roster.born = conceived;
    if turnover.commits == 0u {
        return;
    }
    let room = turnover.capacity - survivors;
    if conceived > room {
        roster.born = room - room % turnover.litter;
    }
    roster.previous = roster.live;
    roster.live = survivors + roster.born;
    roster.first_new_id = roster.next_id;
    roster.next_id = add_wide(roster.next_id, roster.born);
    launch_for_live();
    launches.previous = cover(roster.previous);
    add_to_total(TOTAL_BIRTHS, roster.born);
    add_to_total(TOTAL_REFUSED_BIRTHS, conceived - roster.born);
}
