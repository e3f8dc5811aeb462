// Marks the walls, and gives each goal a length of 0.

#import engine/paths

// A float's zero may have either sign.
fn is_set(cell: u32, stock: u32) -> bool {
    return (stock_bits(cell, stock) << u32(is_float_stock(stock))) != 0u;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = item_index(group, lane);
    let place = vec2u(cell % lattice.cells.x, cell / lattice.cells.x);
    if place.y >= lattice.cells.y {
        return;
    }
    let length = select(select(UNREACHED, 0u, is_set(cell, GOAL_STOCK)), WALL, HAS_WALLS && is_set(cell, WALL_STOCK));
    atomicStore(&lengths[cell], length);
    if length == 0u {
        wake(place, place);
    }
}
