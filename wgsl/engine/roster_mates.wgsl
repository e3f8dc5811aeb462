// Keeps the wide arrays of each agent's mate, in the agent's own entry of the second pool.

#import engine/each_live
#import engine/roster_reading

var<storage> handles: array<Handle>;

fn update(slot: u32) {
    let entry = handles[slot].entry;
    let mate = row_word(entry, ROW_MATE);
    if mate != NO_NAME {
        copy_rows(mate - 1u, counts.capacity + entry);
    }
}
