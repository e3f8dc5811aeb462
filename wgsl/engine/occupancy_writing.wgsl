// The occupancy, for a shader that bids for cells or changes who is in them.
//
// Those who want an empty cell bid in one dispatch, and learn in a later one who has won. The
// winner must then overwrite its bid.

#import engine/occupancy

var<storage, read_write> occupancy: array<atomic<u32>>;

fn occupancy_word(index: u32) -> u32 {
    return atomicLoad(&occupancy[index]);
}

// Returns the cell, or NO_CELL if it is not empty.
fn bid_for(cell: u32, key: u32) -> u32 {
    if !is_vacant(cell) {
        return NO_CELL;
    }
    atomicMax(&occupancy[cell], key);
    return cell;
}

fn withdraw_bid(cell: u32) {
    atomicStore(&occupancy[cell], 0u);
}

// Either cell may be NO_CELL. Only an agent that comes from none must give its `word`.
fn change_cell(word: u32, old_cell: u32, new_cell: u32) {
    var occupant = word;
    if old_cell != NO_CELL {
        occupant = atomicExchange(&occupancy[old_cell], 0u);
    }
    if new_cell != NO_CELL {
        atomicStore(&occupancy[new_cell], occupant);
    }
    for (var level = 1u; level <= TOP_LEVEL; level++) {
        let blocks = vec2u(old_cell, new_cell) >> vec2u(BLOCK_BITS * level);
        if blocks.x != blocks.y && old_cell != NO_CELL {
            atomicSub(&occupancy[tiling.starts[level] + blocks.x], 1u);
        }
        if blocks.x != blocks.y && new_cell != NO_CELL {
            atomicAdd(&occupancy[tiling.starts[level] + blocks.y], 1u);
        }
    }
}
