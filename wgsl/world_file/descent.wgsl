// Follows a lattice of distances, for the user's code.

#import engine/path_cells

fn distance_at(place: vec2i, stock: u32) -> f32 {
    let cell = path_cell(place);
    if cell == OFF_LATTICE {
        return NO_PATH;
    }
    return stock_amount(cell, stock);
}

// To the middle of the neighbour with the steepest way down. A diagonal counts only where both cells
// beside it are free, so that the line there enters no wall.
fn descent(position: vec2f, stock: u32) -> vec2f {
    let point = in_lattice(checked_point(position)).xy;
    let place = min(vec2i(point), vec2i(lattice.cells.xy) - 1);
    let own = distance_at(place, stock);
    var steepest = 0.0;
    var way = vec2f();
    var side = vec2i(1, 0);
    // At the sides, from this one on.
    var beside = vec4f(distance_at(place + side, stock), distance_at(place + side.yx, stock), distance_at(place - side, stock), distance_at(place - side.yx, stock));
    for (var turn = 0u; turn < 4u; turn++) {
        let next = vec2i(-side.y, side.x);
        if own - beside.x > steepest {
            steepest = own - beside.x;
            way = vec2f(place + side) + 0.5 - point;
        }
        // Where both lie on a shortest path, the diagonal comes first, however floats are rounded.
        let slope = 0.72 * (own - distance_at(place + side + next, stock));
        if max(beside.x, beside.y) < NO_PATH && slope > steepest {
            steepest = slope;
            way = vec2f(place + side + next) + 0.5 - point;
        }
        side = next;
        beside = beside.yzwx;
    }
    return direction_3d(vec3f(way * lattice.cell_size.xy, 0.0)).xy;
}
