// Tries the user's `born` for each child that is asked for, and bids for the cell that it names.
//
// The first threads take the children, so that few lanes idle beside those that search for a cell.

#import engine/each_live
#import world_file/housing/nest

var<storage> homeless_ranks: array<u32>;

// At most 27 rounds.
fn parent_of(rank: u32, live: u32) -> u32 {
    var low = 0u;
    var high = live;
    while high - low > 1u {
        let middle = low + (high - low) / 2u;
        let is_before = rank < homeless_ranks[middle];
        low = select(middle, low, is_before);
        high = select(high, middle, is_before);
    }
    return low;
}

fn update(thread: u32) {
    let live = counts.live;
    let children = homeless_ranks[live];
    if thread >= children {
        return;
    }
    // At most 7 rounds, as nobody has more children.
    for (var rank = thread; rank < children; rank += live) {
        let parent = parent_of(rank, live);
        let order = min(rank - homeless_ranks[parent], 6u);
        if order == 0u {
            nests[parent].first_rank = rank;
        }
        begin_birth(parent, parent, order, rank);
        before_born(parent, parent);
        var child = load_me(parent);
        call_born(&child, order);
        var cell = cell_under(checked_point(child.position));
        if own_fault() != 0u {
            report(IN_BORN, own_fault(), own_id());
            cell = NO_CELL;
        }
        nests[parent].cells[order] = bid_for(cell, bid_key(parent, order));
    }
    end_rules();
}
