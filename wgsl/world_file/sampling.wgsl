// Reads the lattice for the user's code.

#import engine/stock_cells

fn cell_at(index: u32) -> user_Cell {
    return cell_with(amounts_at(index));
}

fn sample_cell(position: Place) -> user_Cell {
    var amounts = amounts_at_place(place_under(checked_point(position)));
    if !samples_smoothly {
        return cell_with(amounts);
    }
    let place = in_lattice(lifted(position)) - vec3f(0.5, 0.5, 0.0);
    let corner = vec3i(floor(place));
    let share = smoothstep(vec3f(), vec3f(1.0), fract(place));
    let cells = vec4u(
        lattice_index(corner), lattice_index(corner + vec3i(1, 0, 0)),
        lattice_index(corner + vec3i(0, 1, 0)), lattice_index(corner + vec3i(1, 1, 0)),
    );
    for (var stock = 0u; stock < STOCKS; stock++) {
        if is_float_stock(stock) {
            let near = mix(stock_amount(cells.x, stock), stock_amount(cells.y, stock), share.x);
            let far = mix(stock_amount(cells.z, stock), stock_amount(cells.w, stock), share.x);
            amounts[stock] = bitcast<u32>(mix(near, far, share.y));
        }
    }
    return cell_with(amounts);
}

fn centre_of(cell: u32) -> Place {
    let place = vec3u(cell, cell / lattice.cells.x, cell / (lattice.cells.x * lattice.cells.y)) % lattice.cells;
    return lowered(centre_of_place(vec3i(place)));
}
