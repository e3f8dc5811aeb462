// Finds and reads the cells of a lattice of stocks. `engine/lattice.rs` says what those are.
//
// `amounts_at(cell)`, `amounts_at_place(place)` and `stock_bits(cell, stock)` come from the file for
// the lattice's layout: `whole_cells.wgsl` or `packed_cells.wgsl`.

#import common/math

struct LatticeRules {
    origin: vec3f,
    cell_size: vec3f,
    // Where the cells are packed: the words of a row, and the rows that one thread takes in a step.
    row_words: u32,
    cells_per_unit: vec3f,
    thread_rows: u32,
    cells: vec3u,
    // The words in each buffer of the changes.
    part_words: u32,
    edges: vec3u,
    // For each stock: diffusion, decay, regrowth, and the amount at which it stops.
    dynamics: array<vec4f, 8>,
    outside: array<vec4u, 2>,
}

var<uniform> lattice: LatticeRules;

// A cell's amounts are an `array<u32, STOCKS>`, with the bits of each stock.

fn is_float_stock(stock: u32) -> bool {
    return ((FLOAT_STOCKS >> stock) & 1u) == 1u;
}

fn stock_amount(cell: u32, stock: u32) -> f32 {
    return bitcast<f32>(stock_bits(cell, stock));
}

// What agents add and ask for is counted in so many to a unit, so a sum's first word is its fraction.
const STOCK_UNIT = 4294967296.0;

// For each stock a cell has the sum of its deposits, in two words, and that of the demands on it,
// in three. It has neither unless agents use it.
fn words_before(stock: u32) -> u32 {
    return words_from(0u) - words_from(stock);
}

// By a shift, since FXC takes `CONSTANT & ((1u << stock) - 1u)` for the constant.
fn words_from(stock: u32) -> u32 {
    return 2u * countOneBits(DEPOSITED_STOCKS >> stock) + 3u * countOneBits(DEMANDED_STOCKS >> stock);
}

fn deposits_word(cell: u32, stock: u32) -> u32 {
    return cell * (words_before(STOCKS) + u32(BOOKS_IN_TURNS)) + words_before(stock);
}

fn demands_word(cell: u32, stock: u32) -> u32 {
    return deposits_word(cell, stock) + 2u * ((DEPOSITED_STOCKS >> stock) & 1u);
}

// With HAS_MARKS, it has a bit for each of 32 cells whose sums may be other than 0.
fn marks_word(cell: u32) -> u32 {
    return lattice.part_words + cell / 32u;
}

fn amount_in(units: vec3u) -> f32 {
    return f32(units.z) * STOCK_UNIT + f32(units.y) + f32(units.x) / STOCK_UNIT;
}

fn index_of_place(place: vec3i) -> u32 {
    let cells = vec3i(lattice.cells);
    return u32((place.z * cells.y + place.y) * cells.x + place.x);
}

fn centre_of_place(place: vec3i) -> vec3f {
    return lattice.origin + (vec3f(place) + 0.5) * lattice.cell_size;
}

// A cell's amount, and apart from it what agents have added and taken.
struct Booked {
    amount: f32,
    change: f32,
}

fn with_demands(own: Booked, units: vec3u) -> Booked {
    let demanded = amount_in(units);
    let is_emptied = demanded >= own.amount;
    return Booked(select(own.amount, min(own.amount, 0.0), is_emptied), select(-demanded, 0.0, is_emptied));
}

fn with_deposits(own: Booked, sum: vec2u) -> Booked {
    let is_negative = sum.y >= 0x80000000u;
    let size = amount_in(vec3u(select(sum, add_wide(~sum, 1u), is_negative), 0u));
    return Booked(own.amount, own.change + select(size, -size, is_negative));
}

// A plain sum has five right digits of any larger change, and keeps like cells alike.
fn is_slight(own: Booked) -> bool {
    return 128.0 * abs(own.change) < abs(own.amount) && abs(own.amount) > 1e-30;
}

// For a place that is at most one lattice away: round the torus, or else the nearest cell.
fn lattice_place(place: vec3i) -> vec3i {
    let cells = vec3i(lattice.cells);
    let around = place + cells * (vec3i(place < vec3i()) - vec3i(place >= cells));
    return clamp(select(place, around, LATTICE_WRAPS), vec3i(), cells - 1);
}

fn lattice_index(place: vec3i) -> u32 {
    return index_of_place(lattice_place(place));
}

// In cells from the lattice's corner.
fn in_lattice(position: vec3f) -> vec3f {
    let cells = vec3f(lattice.cells);
    let place = (position - lattice.origin) * lattice.cells_per_unit;
    return clamp(select(place, place - cells * floor(place / cells), LATTICE_WRAPS), vec3f(), cells);
}

// On a torus, a position may round up to the far edge, which is the near one.
fn place_under(position: vec3f) -> vec3i {
    let place = whole_numbers(floor(in_lattice(position)), LATTICE_IS_SHORT);
    let inside = select(select(lattice.cells - 1u, vec3u(), LATTICE_WRAPS), place, place < lattice.cells);
    return vec3i(vec3u(inside.xy, select(inside.z, 0u, LATTICE_IS_FLAT)));
}

fn lattice_cell(position: vec3f) -> u32 {
    return index_of_place(place_under(position));
}
