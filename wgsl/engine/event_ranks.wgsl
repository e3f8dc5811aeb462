// Ranks the events of a population. Each thread of a tile has THREAD_ITEMS agents.

#import common/tile
#import engine/compaction_plan
#import engine/tile_events

var<uniform> limit: Limit;
var<storage, read_write> fates: array<u32>;
// From `compaction_scan`, with over FEW_TILES.
var<storage> tile_ranks: array<vec4u>;

// The four counts of the earlier tiles, then those of the rest.
var<workgroup> tile_sums: array<atomic<u32>, 8>;

struct Ranks {
    // The events of all agents before this thread's.
    before: vec4u,
    total: vec4u,
}

fn add_to_sums(first: u32, events: vec4u) {
    if any(events != vec4u()) {
        atomicAdd(&tile_sums[first], events.x);
        atomicAdd(&tile_sums[first + 1u], events.y);
        atomicAdd(&tile_sums[first + 2u], events.z);
        atomicAdd(&tile_sums[first + 3u], events.w);
    }
}

fn sums_from(first: u32) -> vec4u {
    let low = vec2u(atomicLoad(&tile_sums[first]), atomicLoad(&tile_sums[first + 1u]));
    return vec4u(low, atomicLoad(&tile_sums[first + 2u]), atomicLoad(&tile_sums[first + 3u]));
}

// Every thread of the workgroup must call it. It has a barrier before anything is added up.
fn rank_events(tile: u32, lane: u32) -> Ranks {
    let thread = tile * TILE_THREADS + lane;
    var own = vec4u();
    for (var bits = event_bits(thread); bits != 0u; bits &= bits - 1u) {
        own += events_in(fates[thread * THREAD_ITEMS + firstTrailingBit(bits)]);
    }
    if lane < 8u {
        atomicStore(&tile_sums[lane], 0u);
    }
    let holes_and_litters = sum_of_lower_lanes(lane, packed_events(own).x);

    var earlier = vec4u();
    var later = vec4u();
    if last_tile() < FEW_TILES {
        // Few threads share this, as each ends with atomics.
        for (var other = lane; other <= last_tile() && lane < 32u; other += 32u) {
            let events = events_of_tile(other);
            earlier += select(vec4u(), events, other < tile);
            later += select(events, vec4u(), other < tile);
        }
    } else if lane == 0u {
        earlier = tile_ranks[tile];
        later = tile_ranks[last_tile() + 1u] - earlier;
    }
    add_to_sums(0u, earlier);
    add_to_sums(4u, later);
    workgroupBarrier();
    let within = unpacked_events(vec2u(holes_and_litters, sum_of_lower_lanes(lane, packed_events(own).y)));
    return Ranks(sums_from(0u) + within, sums_from(0u) + sums_from(4u));
}
