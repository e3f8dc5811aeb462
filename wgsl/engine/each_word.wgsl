// As `each_cell.wgsl`, for packed cells. A thread rewrites one word in each of a few rows.
//
// It keeps five rows in registers, each as two halves of the word with two more cells on both sides.
// A near neighbour is then a shift and a mask, and the edges are dealt with once for a word.

#import common/clock
#import common/dispatch
#import engine/cell_edges

const MARGIN = 2;
const MARGIN_BITS = u32(MARGIN) * CELL_BITS;
const HALF_CELLS = WORD_CELLS / 2u;

var<storage, read_write> next_words: array<u32>;

// From two rows before the cell's own to two after it.
struct Rows {
    before: vec2u,
    own: u32,
    after: vec2u,
}

// Its lowest bits are the cells that lie two before `own_place` along x.
var<private> window: Rows;
var<private> own_place: vec3i;

fn neighbour_amounts(offset: vec3i) -> array<u32, STOCKS> {
    if !is_within(offset, vec3i(MARGIN, MARGIN, 0)) {
        return amounts_beside(nearest_place(own_place), offset);
    }
    let before = select(window.before.x, window.before.y, offset.y == -1);
    let after = select(window.after.x, window.after.y, offset.y == 2);
    let row = select(select(before, after, offset.y > 0), window.own, offset.y == 0);
    return unpacked_cell(row >> (u32(offset.x + MARGIN) * CELL_BITS));
}

// A row's last word may have room for more cells than there are. Their results are dropped.
fn is_padding() -> bool {
    return own_place.x >= i32(lattice.cells.x);
}

// It crosses twice, as the margin may be wider than the lattice.
fn beside(place: vec3i, x: i32, y: i32) -> vec3i {
    return across_edges(across_edges(place + vec3i(x, y, 0)));
}

// Where a row has the two cells before a word and the two after it. That is the same in every row.
struct Margins {
    words: vec4u,
    shifts: vec4u,
    are_outside: vec4<bool>,
}

fn margins_of(first: vec3i, cells: u32) -> Margins {
    let after = i32(cells);
    let x = vec4u(vec4i(beside(first, -2, 0).x, beside(first, -1, 0).x, beside(first, after, 0).x, beside(first, after + 1, 0).x));
    let bits = min(x, vec4u(lattice.cells.x - 1u)) * CELL_BITS;
    return Margins(bits / 32u, bits % 32u, x >= vec4u(lattice.cells.x));
}

// The two halves of the word that starts at `place` and has so many `cells`, with their margins.
fn halves_at(place: vec3i, cells: u32, margins: Margins) -> vec2u {
    let outside = packed_cell(outside_amounts());
    if HAS_OWN_EDGES && is_outside(place) {
        return vec2u(outside * EACH_CELL);
    }
    let row = first_word_of_row(place);
    var words = vec2u(cell_words[row + margins.words.y], cell_words[row + margins.words.z]).xxyy;
    if any(margins.words.xw != margins.words.yz) {
        words = vec4u(cell_words[row + margins.words.x], words.yz, cell_words[row + margins.words.w]);
    }
    let near = select((words >> margins.shifts) & vec4u(CELL_MASK), vec4u(outside), margins.are_outside & vec4(HAS_OWN_EDGES));
    let pairs = near.xz | (near.yw << vec2u(CELL_BITS));
    let own = cell_words[row + u32(place.x) / WORD_CELLS] | ((pairs.y << CELL_BITS) << ((cells - 1u) * CELL_BITS));
    let next = pairs.y >> ((WORD_CELLS - cells) * CELL_BITS);
    return vec2u(pairs.x | (own << MARGIN_BITS), (own >> (16u - MARGIN_BITS)) | (next << (16u + MARGIN_BITS)));
}

fn followed_by(rows: Rows, next: u32) -> Rows {
    return Rows(vec2u(rows.before.y, rows.own), rows.after.x, vec2u(rows.after.y, next));
}

fn rewritten_word(first: vec3i, low: Rows, high: Rows) -> u32 {
    var bits = 0u;
    window = low;
    for (var side = 0u; side < 2u; side++) {
        var half_bits = 0u;
        for (var cell = 0u; cell < HALF_CELLS; cell++) {
            own_place = first + vec3i(i32(side * HALF_CELLS + cell), 0, 0);
            let amounts = update_cell(index_of_place(own_place), centre_of_place(own_place), unpacked_cell(window.own >> MARGIN_BITS));
            half_bits |= packed_cell(amounts) << (cell * CELL_BITS);
            window = Rows(window.before >> vec2u(CELL_BITS), window.own >> CELL_BITS, window.after >> vec2u(CELL_BITS));
        }
        bits |= half_bits << (16u * side);
        window = high;
    }
    return bits;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    if is_halted() {
        return;
    }
    let rows = select(1u, lattice.thread_rows, ENDS_STEP);
    let thread = item_index(group, local.x);
    let band = thread / lattice.row_words;
    let layer_bands = divide_up(lattice.cells.y, rows);
    let layer = band / layer_bands;
    if layer >= lattice.cells.z {
        return;
    }
    let first = vec3i(vec3u((thread - band * lattice.row_words) * WORD_CELLS, (band - layer * layer_bands) * rows, layer));
    let count = min(i32(rows), i32(lattice.cells.y) - first.y);
    let cells = min(lattice.cells.x - u32(first.x), WORD_CELLS);
    let margins = margins_of(first, cells);
    let used_bits = 0xffffffffu >> ((WORD_CELLS - cells) * CELL_BITS);
    var low: Rows;
    var high: Rows;
    for (var row = -MARGIN; row < count + MARGIN; row++) {
        var place = first + vec3i(0, row, 0);
        if u32(place.y) >= lattice.cells.y {
            place.y = beside(first, 0, row).y;
        }
        let halves = halves_at(place, cells, margins);
        low = followed_by(low, halves.x);
        high = followed_by(high, halves.y);
        if row >= MARGIN {
            let own = first + vec3i(0, row - MARGIN, 0);
            next_words[first_word_of_row(own) + u32(own.x) / WORD_CELLS] = rewritten_word(own, low, high) & used_bits;
        }
    }
    end_cells(thread == 0u);
}
