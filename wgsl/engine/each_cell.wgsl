// The entry point of a kernel that rewrites a lattice of stocks. The kernel supplies
//
//     fn update_cell(cell: u32, centre: vec3f, amounts: array<f32, STOCKS>) -> array<f32, STOCKS>

#import common/dispatch
#import engine/stock_cells

var<storage> stock_changes: array<vec2i>;
var<storage, read_write> next_changes: array<vec2i>;
var<storage, read_write> next_amounts: array<array<f32, STOCKS>>;

// With what agents have added and taken.
fn booked(cell: u32, stock: u32) -> f32 {
    var amount = stock_amounts[cell][stock];
    if ((CHANGED_STOCKS >> stock) & 1u) == 1u {
        let sum = stock_changes[change_sum(cell, stock)];
        amount += f32(sum.x) / STOCK_UNIT + f32(sum.y + i32(sum.x < 0)) * (4294967296.0 / STOCK_UNIT);
    }
    return amount;
}

// Beyond a wall lies the cell itself, which gets its own share back.
fn on_both_sides(place: vec3i, axis: vec3i, stock: u32) -> f32 {
    return booked(lattice_index(place - axis), stock) + booked(lattice_index(place + axis), stock);
}

fn after_step(cell: u32, place: vec3i, stock: u32) -> f32 {
    let dynamics = lattice.dynamics[stock];
    var amount = booked(cell, stock);
    if dynamics.x > 0.0 {
        var around = (on_both_sides(place, vec3i(1, 0, 0), stock) + on_both_sides(place, vec3i(0, 1, 0), stock)) / 4.0;
        if lattice.cells.z > 1u {
            around = (4.0 * around + on_both_sides(place, vec3i(0, 0, 1), stock)) / 6.0;
        }
        amount += dynamics.x * (around - amount);
    }
    amount -= dynamics.y * amount;
    return max(amount, min(amount + dynamics.z, dynamics.w));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = item_index(group, lane);
    let row = cell / lattice.cells.x;
    let layer = row / lattice.cells.y;
    if layer >= lattice.cells.z {
        return;
    }
    let place = vec3i(vec3u(cell - row * lattice.cells.x, row - layer * lattice.cells.y, layer));
    var amounts = stock_amounts[cell];
    for (var stock = 0u; stock < select(0u, STOCKS, ENDS_STEP); stock++) {
        amounts[stock] = after_step(cell, place, stock);
    }
    next_amounts[cell] = update_cell(cell, lattice.origin + (vec3f(place) + 0.5) * lattice.cell_size, amounts);
    for (var sum = 0u; sum < sums_before(STOCKS); sum++) {
        next_changes[change_sum(cell, 0u) + sum] = vec2i();
    }
}
