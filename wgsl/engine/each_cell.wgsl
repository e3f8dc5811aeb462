// The entry point of a kernel that rewrites a lattice of stocks. The kernel supplies
//
//     fn update_cell(cell: u32, centre: vec3f, amounts: array<u32, STOCKS>) -> array<u32, STOCKS>
//     fn end_cells(is_first: bool)
//
// A thread calls the second after its last cell. `is_first` holds for one thread.

#import common/clock
#import common/dispatch
#import common/math
#import common/rounding
#import engine/cell_edges

var<private> own_place: vec3i;

// As they were before the rewrite.
fn neighbour_amounts(offset: vec3i) -> array<u32, STOCKS> {
    return amounts_beside(own_place, offset);
}

// Only packed cells have any.
fn is_padding() -> bool {
    return false;
}

fn booked(cell: u32, stock: u32) -> Booked {
    var own = Booked(stock_amount(cell, stock), 0.0);
    let is_changeable = (((DEPOSITED_STOCKS | DEMANDED_STOCKS) >> stock) & 1u) == 1u;
    if HAS_MARKS && is_changeable && ((booked_change(marks_word(cell)) >> (cell % 32u)) & 1u) == 0u {
        return own;
    }
    if ((DEMANDED_STOCKS >> stock) & 1u) == 1u {
        let word = demands_word(cell, stock);
        own = with_demands(own, vec3u(booked_change(word), booked_change(word + 1u), booked_change(word + 2u)));
    }
    if ((DEPOSITED_STOCKS >> stock) & 1u) == 1u {
        let word = deposits_word(cell, stock);
        own = with_deposits(own, vec2u(booked_change(word), booked_change(word + 1u)));
    }
    return own;
}

// Beyond a mirrored edge lies the cell itself, which gets its own share back.
fn booked_beside(place: vec3i, stock: u32) -> f32 {
    let other = select(lattice_place(place), across_edges(place), HAS_OWN_EDGES);
    if HAS_OWN_EDGES && is_outside(other) {
        return bitcast<f32>(outside_bits(stock));
    }
    let theirs = booked(index_of_place(other), stock);
    return theirs.amount + theirs.change;
}

fn on_both_sides(place: vec3i, axis: vec3i, stock: u32) -> vec2f {
    return vec2f(booked_beside(place - axis, stock), booked_beside(place + axis, stock));
}

// The change is added up apart from the amount, where a small one would be rounded away.
fn after_step(cell: u32, place: vec3i, stock: u32) -> f32 {
    let dynamics = lattice.dynamics[stock];
    let own = booked(cell, stock);
    let is_changed = (((DEPOSITED_STOCKS | DEMANDED_STOCKS) >> stock) & 1u) == 1u && !BOOKS_IN_TURNS;
    if !is_changed && ((DYNAMIC_STOCKS >> stock) & 1u) == 0u {
        return own.amount;
    }
    var change = own.change;
    var amount = own.amount + change;
    if dynamics.x > 0.0 {
        let along_x = on_both_sides(place, vec3i(1, 0, 0), stock);
        let along_y = on_both_sides(place, vec3i(0, 1, 0), stock);
        var around = along_x + along_y;
        var excess = (along_x - amount) + (along_y - amount);
        var share = dynamics.x / 4.0;
        if lattice.cell_size.z > 0.0 {
            let along_z = on_both_sides(place, vec3i(0, 0, 1), stock);
            around += along_z;
            excess += along_z - amount;
            share = dynamics.x / 6.0;
        }
        change += share * (excess.x + excess.y);
        amount = (1.0 - dynamics.x) * amount + share * (around.x + around.y);
    }
    change -= dynamics.y * amount;
    amount -= dynamics.y * amount;
    let regrowth = select(0.0, max(dynamics.z, 0.0), amount < dynamics.w);
    let is_full = regrowth > 0.0 && amount + regrowth >= dynamics.w;
    change += regrowth;
    let sum = select(amount + regrowth, sum_rounded_at_random(own.amount, change), is_slight(Booked(own.amount, change)));
    return select(sum, dynamics.w, is_full);
}

// Dividing whole numbers is slow, so only the workgroup's `first` cell is. The rest is so small, or
// so near to one row, that a float gets it right.
fn row_of(first: u32, lane: u32) -> u32 {
    let width = lattice.cells.x;
    let rest = first % width + lane;
    let rows = whole_numbers(vec3f(floor((f32(rest) + 0.5) / f32(width))), true).x;
    return first / width + select(rows, u32(rest >= width), width >= WORKGROUP_SIZE);
}

fn clear_next_sums(cell: u32) {
    for (var word = 0u; word < words_before(STOCKS); word++) {
        clear_next_change(deposits_word(cell, 0u) + word);
    }
}

// One thread takes all the cells of a word of marks, so that it can clear that too.
fn clear_marked(first: u32) {
    for (var marks = next_change(marks_word(first)); marks != 0u; marks &= marks - 1u) {
        clear_next_sums(first + firstTrailingBit(marks));
    }
    clear_next_change(marks_word(first));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    if is_halted() {
        return;
    }
    let cell = item_index(group, local.x);
    let row = row_of(item_index(group, 0u), local.x);
    let layer = select(row / lattice.cells.y, u32(row >= lattice.cells.y), LATTICE_IS_FLAT);
    if layer >= lattice.cells.z {
        return;
    }
    own_place = vec3i(vec3u(cell - row * lattice.cells.x, row - layer * lattice.cells.y, layer));
    var amounts = amounts_at(cell);
    seed_rounding(cell, 0u);
    for (var stock = 0u; stock < select(0u, STOCKS, ENDS_STEP); stock++) {
        if is_float_stock(stock) {
            amounts[stock] = bitcast<u32>(after_step(cell, own_place, stock));
        }
    }
    store_next_amounts(cell, update_cell(cell, centre_of_place(own_place), amounts));
    if !HAS_MARKS {
        clear_next_sums(cell);
    } else if cell < divide_up(lattice.cells.x * lattice.cells.y * lattice.cells.z, 32u) {
        clear_marked(32u * cell);
    }
    end_cells(cell == 0u);
}
