// Scans the marks within each tile, and counts the deaths by cause.
//
// A placement packs, from bit 0: survivors before it in the tile (12 bits), children before it
// (15), whether it lives (1), and its own children (3).

#import common/fate
#import common/ledger
#import common/state
#import common/tile

var<uniform> roster: Roster;
var<uniform> turnover: Turnover;
var<storage> marks: array<u32>;
var<storage, read_write> placements: array<u32>;
var<storage, read_write> tile_offsets: array<vec2u>;

var<workgroup> deaths: array<atomic<u32>, 8>;

// Survivors in the low half, children in the high half.
fn headcount(word: u32) -> u32 {
    return u32(cause_in(word) == ALIVE) | (children_in(word) << 16u);
}

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(group);
    if tile * TILE_ITEMS >= roster.live {
        return;
    }
    if lane < 8u {
        atomicStore(&deaths[lane], 0u);
    }
    workgroupBarrier();
    let first = tile * TILE_ITEMS + lane * THREAD_ITEMS;
    let end = min(first + THREAD_ITEMS, roster.live);
    var own = 0u;
    for (var agent = first; agent < end; agent++) {
        let word = marks[agent];
        own += headcount(word);
        if cause_in(word) != ALIVE {
            atomicAdd(&deaths[cause_in(word) & 7u], 1u);
        }
    }
    var before = sum_of_lower_lanes(lane, own);
    for (var agent = first; agent < end; agent++) {
        let count = headcount(marks[agent]);
        placements[agent] = (before & 0xfffu) | ((before >> 16u) << 12u) | ((count & 1u) << 27u) | ((count >> 16u) << 28u);
        before += count;
    }
    if lane == TILE_THREADS - 1u {
        tile_offsets[tile] = vec2u(before & 0xffffu, before >> 16u);
    }
    if lane > 0u && lane < 8u && turnover.commits == 1u {
        add_to_total(TOTAL_DEATHS + lane, atomicLoad(&deaths[lane]));
    }
}
