// Writes the links that were accepted behind the others, in the order of their sources' slots.

#import engine/each_live
#import engine/links/adjacency
#import engine/links/writing
#import engine/roster_reading

var<storage> handles: array<Handle>;
var<storage> ranks: array<u32>;

fn update(slot: u32) {
    if ranks[slot + 1u] == ranks[slot] {
        return;
    }
    let own = handles[slot].entry;
    var link = link_counts.previous + ranks[slot];
    for (var bits = row_word(own, ROW_ACCEPTED); bits != 0u; bits &= bits - 1u) {
        write_blank_link(link, vec2u(own, row_word(own, ROW_REQUESTS + firstTrailingBit(bits)) - 1u));
        link++;
    }
}
