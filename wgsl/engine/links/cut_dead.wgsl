// Cuts the links of the dead, before children take their entries.

#import engine/each_dead
#import engine/links/adjacency
#import engine/links/writing
#import engine/roster_kernel

fn on_death(agent: u32, rank: u32) {
    let entry = handles[agent].entry;
    if ROW_GONE_WORDS > 0u {
        set_row_word(entry, ROW_GONE, 1u);
    }
    let first = link_starts[entry];
    let last = first + ends_to_walk(entry);
    for (var place = first; place < last; place++) {
        cut_at(adjacency[place].x);
    }
}
