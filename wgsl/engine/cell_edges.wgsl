// What lies beyond a lattice's edges, for a cell that looks at its neighbours.

#import engine/stock_cells

// The twins of `Edge` in `engine/lattice.rs`.
const EDGE_WRAP = 0u;
const EDGE_FIXED = 2u;

// For a place that is at most one lattice away. One beyond a fixed edge stays outside.
fn across_edges(place: vec3i) -> vec3i {
    let cells = vec3i(lattice.cells);
    let wrapped = place + cells * (vec3i(place < vec3i()) - vec3i(place >= cells));
    let mirrored = min(max(place, -1 - place), 2 * cells - 1 - place);
    return select(select(mirrored, wrapped, lattice.edges == vec3u(EDGE_WRAP)), place, lattice.edges == vec3u(EDGE_FIXED));
}

fn is_within(offset: vec3i, reach: vec3i) -> bool {
    return all(vec3u(offset + reach) <= vec3u(2 * reach));
}

// For any offset. Wrapped and mirrored axes both repeat after two lattices.
fn place_beside(place: vec3i, offset: vec3i) -> vec3i {
    let cells = vec3i(lattice.cells);
    var near = offset;
    if !is_within(offset, vec3i(1)) && !is_within(offset, cells) {
        // Drivers disagree on the remainder of a negative number.
        let rest = sign(offset) * vec3i(vec3u(abs(offset)) % vec3u(2 * cells));
        let repeated = rest - 2 * cells * (vec3i(rest > cells) - vec3i(rest < -cells));
        near = select(repeated, clamp(offset, -cells, cells), lattice.edges == vec3u(EDGE_FIXED));
    }
    return across_edges(place + near);
}

fn is_outside(place: vec3i) -> bool {
    return any(vec3u(place) >= lattice.cells);
}

fn nearest_place(place: vec3i) -> vec3i {
    return clamp(place, vec3i(), vec3i(lattice.cells) - 1);
}

fn outside_bits(stock: u32) -> u32 {
    return lattice.outside[stock / 4u][stock % 4u];
}

fn outside_amounts() -> array<u32, STOCKS> {
    var amounts: array<u32, STOCKS>;
    for (var stock = 0u; stock < STOCKS; stock++) {
        amounts[stock] = outside_bits(stock);
    }
    return amounts;
}

fn amounts_beside(place: vec3i, offset: vec3i) -> array<u32, STOCKS> {
    let other = place_beside(place, offset);
    if HAS_OWN_EDGES && is_outside(other) {
        return outside_amounts();
    }
    return amounts_at_place(nearest_place(other));
}
