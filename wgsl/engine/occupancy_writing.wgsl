// The occupancy, for a shader that bids for cells or changes who is in them.
//
// Those who want an empty cell bid in one dispatch, and learn in a later one who has won.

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
    // A CPU fetches the words of several threads at once for a load, but not for an atomic.
    if occupancy_word(cell) < key {
        atomicMax(&occupancy[cell], key);
    }
    return cell;
}

// Each bidder must ask, once. The winner clears the bid, which makes nobody else a winner.
fn wins_cell(cell: u32, key: u32) -> bool {
    let wins = cell != NO_CELL && occupancy_word(min(cell, tiled_cells() - 1u)) == key;
    if wins {
        atomicStore(&occupancy[cell], 0u);
    }
    return wins;
}

// Either cell may be NO_CELL.
fn change_cell(old_cell: u32, new_cell: u32) {
    if old_cell != NO_CELL {
        atomicAnd(&occupancy[tiling.starts.y + old_cell / 32u], ~(1u << (old_cell % 32u)));
    }
    if new_cell != NO_CELL {
        atomicOr(&occupancy[tiling.starts.y + new_cell / 32u], 1u << (new_cell % 32u));
    }
    for (var level = 2u; level <= TOP_LEVEL; level++) {
        let blocks = vec2u(old_cell, new_cell) >> vec2u(block_bits(level));
        if blocks.x != blocks.y && old_cell != NO_CELL {
            atomicSub(&occupancy[tiling.starts[level] + blocks.x], 1u);
        }
        if blocks.x != blocks.y && new_cell != NO_CELL {
            atomicAdd(&occupancy[tiling.starts[level] + blocks.y], 1u);
        }
    }
}
