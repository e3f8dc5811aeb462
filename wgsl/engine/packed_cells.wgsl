// Reads a lattice whose cells lie many to a word. `engine/packed_cells.rs` has the layout.

const WORD_CELLS = 32u / CELL_BITS;
const CELL_MASK = 0xffffffffu >> (32u - CELL_BITS);
// The lowest bit of each cell of a word.
const EACH_CELL = 0xffffffffu / CELL_MASK;

var<storage> cell_words: array<u32>;

fn first_word_of_row(place: vec3i) -> u32 {
    return (u32(place.z) * lattice.cells.y + u32(place.y)) * lattice.row_words;
}

fn cell_bits_at(place: vec3i) -> u32 {
    let bit = u32(place.x) * CELL_BITS;
    return (cell_words[first_word_of_row(place) + bit / 32u] >> (bit % 32u)) & CELL_MASK;
}

fn amounts_at_place(place: vec3i) -> array<u32, STOCKS> {
    return unpacked_cell(cell_bits_at(place));
}

fn amounts_at(cell: u32) -> array<u32, STOCKS> {
    // The layers' rows follow each other, so one division finds the row.
    let row = cell / lattice.cells.x;
    return amounts_at_place(vec3i(vec3u(cell - row * lattice.cells.x, row, 0u)));
}

fn stock_bits(cell: u32, stock: u32) -> u32 {
    var amounts = amounts_at(cell);
    return amounts[stock];
}
