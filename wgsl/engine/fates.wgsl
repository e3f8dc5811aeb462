// For the kernel that decides who dies and who breeds. It need not call this for the others.

#import common/fate
#import common/dispatch

var<storage, read_write> fates: array<u32>;
// A bit for each agent that has a fate, in a word per thread of a tile.
var<storage, read_write> event_bits: array<atomic<u32>>;
var<storage, read_write> tile_events: array<atomic<u32>>;

// Once at most for an agent in a step.
fn set_fate(agent: u32, cause: u32, children: u32) {
    let fate = fate_of(cause, children);
    if fate == 0u {
        return;
    }
    fates[agent] = fate;
    atomicOr(&event_bits[agent / THREAD_ITEMS], 1u << (agent % THREAD_ITEMS));
    let events = packed_events(events_in(fate));
    atomicAdd(&tile_events[2u * (agent / TILE_ITEMS)], events.x);
    if events.y != 0u {
        atomicAdd(&tile_events[2u * (agent / TILE_ITEMS) + 1u], events.y);
    }
}
