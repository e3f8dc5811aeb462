// For `cell_census.wgsl`, where a cell has a word for each stock.

fn item_count() -> u32 {
    return lattice.cells.x * lattice.cells.y * lattice.cells.z;
}

fn add_item(cell: u32) {
    let bits = stock_bits(cell, STOCK);
    if !IS_CHOICE {
        run = run_with(run, 0u, bits, NUMBER_TYPE);
    } else if bits - FIRST_CHOICE < TILE_RECORDS {
        add_count(bits - FIRST_CHOICE, 1u);
    }
}
