// Puts agents into cells, and takes them out.

#import common/fate

// For each slot, how many are waiting for a cell: the agent itself, or its children.
var<storage, read_write> homeless: array<u32>;

// The old cell keeps its entry, which any bid exceeds.
fn stand_in(slot: u32, cell: u32) {
    column_0[slot].position = lowered(middle_of(cell));
    if READS_OCCUPANTS {
        atomicStore(&occupancy[cell], handles[slot].entry + 1u);
    }
}

// For an agent that has no cell yet.
fn enter(slot: u32, cell: u32) {
    stand_in(slot, cell);
    change_cell(NO_CELL, cell);
    publish(slot);
}

// At the end of the agent's turn. `won` is the cell that it has won, if any.
fn move_or_leave(slot: u32, won: u32, fate: u32) {
    let dies = cause_in(fate) != ALIVE;
    if won != NO_CELL || dies {
        change_cell(home_at(lifted(column_0[slot].position)), select(won, NO_CELL, dies));
    }
    if won != NO_CELL {
        stand_in(slot, won);
    }
    publish(slot);
}
