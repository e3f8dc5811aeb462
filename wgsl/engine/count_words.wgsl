// For `cell_census.wgsl`, where the cells are packed. It counts all those of a word at once.

fn item_count() -> u32 {
    return lattice.row_words * lattice.cells.y * lattice.cells.z;
}

fn add_item(word: u32) {
    let values = (cell_words[word] >> SHIFT) & (MASK * EACH_CELL);
    if !IS_CHOICE {
        var sum = 0u;
        for (var bit = 0u; bit < CELL_BITS; bit++) {
            sum += countOneBits((values >> bit) & EACH_CELL) << bit;
        }
        add_count(0u, sum);
        return;
    }
    let cells = min(lattice.cells.x - word % lattice.row_words * WORD_CELLS, WORD_CELLS);
    let present = EACH_CELL >> ((WORD_CELLS - cells) * CELL_BITS);
    for (var record = 0u; record < TILE_RECORDS; record++) {
        let differences = values ^ ((FIRST_CHOICE + record) * EACH_CELL);
        var differs = 0u;
        for (var bit = 0u; bit < CELL_BITS; bit++) {
            differs |= differences >> bit;
        }
        add_count(record, countOneBits(present & ~differs));
    }
}
