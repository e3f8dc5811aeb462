// Writes the next set of a still grid: in each cell those that stay, then the arrivals in order.

#import common/clock
#import common/counts
#import common/dispatch
#import engine/still_cell
#import engine/still_words

var<storage> starts: array<u32>;
var<storage> next_starts: array<u32>;
var<storage> items: array<Positioned>;
var<storage> arrivals: array<Positioned>;
var<storage> arrival_links: array<vec2u>;
var<storage> last_arrivals: array<u32>;
var<storage, read_write> next_items: array<Positioned>;
var<storage, read_write> removals: array<u32>;
var<storage, read_write> next_removed_side: u32;

// At most 256 words, and one round for each whole tile.
fn staying_between(start: u32, end: u32) -> u32 {
    var removed = 0u;
    var slot = start;
    while slot < end {
        if slot % TILE_ITEMS == 0u && end - slot >= TILE_ITEMS {
            removed += removals[removed_count_word(slot, removed_side)];
            slot += TILE_ITEMS;
        } else {
            let length = min(32u - slot % 32u, end - slot);
            removed += countOneBits(extractBits(removals[removed_bits_word(slot, removed_side)], slot % 32u, length));
            slot += length;
        }
    }
    return end - start - removed;
}

fn keep(slot: u32) {
    if extractBits(removals[removed_bits_word(slot, removed_side)], slot % 32u, 1u) == 1u {
        removals[item_claim_word(slot)] = 0u;
        return;
    }
    let item = items[slot];
    let cell = cell_holding(slot, position_of(item));
    next_items[next_starts[cell] + staying_between(starts[cell], slot)] = item;
}

fn let_in(newcomer: u32) {
    let cell = arrival_links[newcomer].x;
    let first = next_starts[cell] + staying_between(starts[cell], starts[cell + 1u]);
    var slot = first;
    // The list is followed for as many as came, so what earlier steps left in it is never reached.
    var other = last_arrivals[cell];
    for (var left = next_starts[cell + 1u] - first; left > 0u; left--) {
        slot += u32(other < newcomer);
        other = arrival_links[other].y;
    }
    next_items[slot] = arrivals[newcomer];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    if is_halted() {
        return;
    }
    let index = item_index(group, local.x);
    if index < counts.previous {
        keep(index);
    } else if index - counts.previous < counts.arrived {
        let_in(index - counts.previous);
    }
    if index < divide_up(counts.capacity, 32u) {
        removals[removed_bits_word(32u * index, 1u - removed_side)] = 0u;
    }
    if index < divide_up(counts.capacity, TILE_ITEMS) {
        removals[removed_count_word(TILE_ITEMS * index, 1u - removed_side)] = 0u;
    }
    if index == 0u {
        next_removed_side = 1u - removed_side;
    }
}
