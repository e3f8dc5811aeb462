// Puts agents into cells, and takes them out.

#import common/fate

// For each slot, how many are waiting for a cell: the agent itself, or its children.
var<storage, read_write> homeless: array<u32>;

fn stand_in(slot: u32, cell: u32) {
    column_0[slot].position = lowered(middle_of(cell));
}

// For an agent that has no cell yet.
fn enter(slot: u32, cell: u32) {
    stand_in(slot, cell);
    change_cell(handles[slot].entry + 1u, NO_CELL, cell);
    publish(slot);
}

// At the end of the agent's turn. `wanted` is the cell that it has bid for, if any.
fn move_or_leave(slot: u32, wanted: u32, fate: u32) {
    let has_moved = has_won_cell(wanted, bid_key(slot, MOVE));
    let dies = cause_in(fate) != ALIVE;
    if has_moved || dies {
        change_cell(0u, home_at(lifted(column_0[slot].position)), select(wanted, NO_CELL, dies));
    }
    if has_moved {
        stand_in(slot, wanted);
        if dies {
            withdraw_bid(wanted);
        }
    }
    publish(slot);
}
