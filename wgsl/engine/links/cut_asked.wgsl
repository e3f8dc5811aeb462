// Cuts the links that agents have asked to break.

#import common/faults
#import engine/each_live
#import engine/links/adjacency
#import engine/links/writing
#import engine/roster_reading

var<storage> handles: array<Handle>;

fn update(slot: u32) {
    let own = handles[slot].entry;
    let asked = row_word(own, ROW_ASKED);
    for (var index = 0u; index < asked; index++) {
        let request = row_word(own, ROW_REQUESTS + index);
        if request >= BREAKS {
            let link = link_between(own, request - BREAKS - 1u);
            if link != NO_LINK {
                cut_at(2u * link);
            }
        }
    }
    if asked > 1u {
        check_loops();
    }
}
