// Refuses the children that have won no cell, and gives the engine the fates.

#import engine/each_live
#import engine/fates
#import world_file/housing/nest

fn update(parent: u32) {
    let fate = intents[parent].fate;
    var winners = 0u;
    for (var order = 0u; order < min(children_in(fate), 7u); order++) {
        let cell = nests[parent].cells[order];
        if wins_cell(cell, bid_key(parent, order)) {
            nests[parent].cells[winners] = cell | (order << ORDER_SHIFT);
            winners++;
        }
    }
    add_to_total(TOTAL_REFUSED_BIRTHS, children_in(fate) - winners);
    set_fate(parent, cause_in(fate), winners);
}
