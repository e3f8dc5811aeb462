// Gives each tile the events of all tiles before it, and after the last tile puts those of all.

#import common/clock
#import common/tile
#import engine/tile_events

var<storage, read_write> tile_ranks: array<vec4u>;

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(local_invocation_index) lane: u32) {
    if is_halted() || last_tile() < FEW_TILES {
        return;
    }
    // At most 256, for 2^28 agents.
    let share = divide_up(last_tile() + 1u, TILE_THREADS);
    let end = min((lane + 1u) * share, last_tile() + 1u);
    var events = vec4u();
    for (var tile = lane * share; tile < end; tile++) {
        events += events_of_tile(tile);
    }
    for (var count = 0u; count < 4u; count++) {
        events = vec4u(events.yzw, sum_of_lower_lanes(lane, events.x));
        workgroupBarrier();
    }
    for (var tile = lane * share; tile < end; tile++) {
        tile_ranks[tile] = events;
        events += events_of_tile(tile);
    }
    if lane == TILE_THREADS - 1u {
        tile_ranks[last_tile() + 1u] = events;
    }
}
