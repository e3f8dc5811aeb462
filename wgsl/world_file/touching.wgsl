// In a world with turns, lists the cells that a thread changes, so that `booking.wgsl` visits no others.
//
// The list runs through a word of each cell, which has TOUCHED and the cell before it plus 1. Which
// thread lists a shared cell differs from run to run, and changes no result.

#import engine/stock_changes

const TOUCHED = 0x80000000u;

// The last cell plus 1, or 0.
var<private> last_touched: u32;

fn link_word(cell: u32) -> u32 {
    return deposits_word(cell, 0u) + words_before(STOCKS);
}

fn touch(cell: u32) {
    // The load comes first for the same reason as in `bid_for`.
    if BOOKS_IN_TURNS && change_so_far(link_word(cell)) == 0u && or_into_change(link_word(cell), TOUCHED) == 0u {
        if last_touched != 0u {
            or_into_change(link_word(cell), last_touched);
        }
        last_touched = cell + 1u;
    }
}
