// Finds and reads the cells of a lattice of stocks. `engine/lattice.rs` says what those are.

struct LatticeRules {
    origin: vec3f,
    is_wrapped: u32,
    cell_size: vec3f,
    cells_per_unit: vec3f,
    cells: vec3u,
    // For each stock: diffusion, decay, regrowth, and the amount at which it stops.
    dynamics: array<vec4f, 8>,
}

var<uniform> lattice: LatticeRules;
var<storage> stock_amounts: array<array<f32, STOCKS>>;

// What agents add and take is counted in so many to a unit.
const STOCK_UNIT = 65536.0;

// A cell has a 64-bit sum of the changes to each stock that agents change, and after it one of the
// demands, if they take from that stock.
fn sums_before(stock: u32) -> u32 {
    let lower = (1u << stock) - 1u;
    return countOneBits(CHANGED_STOCKS & lower) + countOneBits(DEMANDED_STOCKS & lower);
}

fn change_sum(cell: u32, stock: u32) -> u32 {
    return cell * sums_before(STOCKS) + sums_before(stock);
}

// For a place that is at most one lattice away: round the torus, or else the nearest cell.
fn lattice_index(place: vec3i) -> u32 {
    let cells = vec3i(lattice.cells);
    let around = place + cells * (vec3i(place < vec3i()) - vec3i(place >= cells));
    let inside = clamp(select(place, around, lattice.is_wrapped == 1u), vec3i(), cells - 1);
    return u32((inside.z * cells.y + inside.y) * cells.x + inside.x);
}

// In cells from the lattice's corner.
fn in_lattice(position: vec3f) -> vec3f {
    let cells = vec3f(lattice.cells);
    let place = (position - lattice.origin) * lattice.cells_per_unit;
    return clamp(select(place, place - cells * floor(place / cells), lattice.is_wrapped == 1u), vec3f(), cells);
}

fn lattice_cell(position: vec3f) -> u32 {
    return lattice_index(vec3i(in_lattice(position)));
}
