// Who is in each cell of a world with one agent to a cell. `engine/occupancy.rs` describes the
// buffer, which `occupancy_reading.wgsl` or `occupancy_writing.wgsl` declares.

struct OccupancyShape {
    origin: vec3f,
    cells_per_unit: vec3f,
    half_size: vec3f,
    cells: vec3u,
    // The half cells between the corner and 0.
    shift: vec3u,
    // Where the words of each level begin. Level 0 is the cells.
    starts: vec4u,
    first_copy: u32,
}

var<uniform> tiling: OccupancyShape;

const NO_CELL = 0xffffffffu;
const TOP_LEVEL = 3u;
// A block holds 64 of the level below.
const BLOCK_BITS = 6u;

fn tiled_cells() -> u32 {
    return tiling.starts.y;
}

// In whole cells from the corner, and round the torus.
fn tile_at(position: vec3f) -> vec3f {
    let place = floor((position - tiling.origin) * tiling.cells_per_unit);
    if !WRAPPED {
        return place;
    }
    // With the half, a quotient that is a last place off has the same floor.
    let cells = vec3f(tiling.cells);
    return place - cells * floor((place + 0.5) / cells);
}

fn nearest_tile(place: vec3f) -> vec3u {
    return vec3u(clamp(place, vec3f(), vec3f(tiling.cells - 1u)));
}

fn number_of_tile(tile: vec3u) -> u32 {
    return (tile.z * tiling.cells.y + tile.y) * tiling.cells.x + tile.x;
}

// An agent that stands on a wall belongs to the cell inside.
fn home_at(position: vec3f) -> u32 {
    return number_of_tile(nearest_tile(tile_at(position)));
}

// NO_CELL beyond a wall.
fn cell_under(position: vec3f) -> u32 {
    let place = tile_at(position);
    let is_inside = WRAPPED || all((place >= vec3f()) & (place < vec3f(tiling.cells)));
    return select(NO_CELL, number_of_tile(nearest_tile(place)), is_inside);
}

// One product cannot round in two ways, so every kernel gets the same bits.
fn middle_of_tile(tile: vec3u) -> vec3f {
    return vec3f(vec3i(2u * tile + 1u) - vec3i(tiling.shift)) * tiling.half_size;
}

fn middle_of(cell: u32) -> vec3f {
    let row = cell / tiling.cells.x;
    let layer = row / tiling.cells.y;
    return middle_of_tile(vec3u(cell - row * tiling.cells.x, row - layer * tiling.cells.y, layer));
}

// A bid has its top bit set, and leaves the cell empty.
fn is_agent(word: u32) -> bool {
    return bitcast<i32>(word) > 0;
}

fn is_vacant(cell: u32) -> bool {
    return (cell != NO_CELL) & !is_agent(occupancy_word(min(cell, tiled_cells() - 1u)));
}

fn has_won_cell(cell: u32, key: u32) -> bool {
    return cell != NO_CELL && occupancy_word(min(cell, tiled_cells() - 1u)) == key;
}

fn last_block(level: u32) -> u32 {
    return (tiled_cells() - 1u) >> (BLOCK_BITS * level);
}

fn vacancies_in(level: u32, block: u32) -> u32 {
    let word = occupancy_word(tiling.starts[level] + block);
    let cells = min(1u << (BLOCK_BITS * level), tiled_cells() - (block << (BLOCK_BITS * level)));
    return cells - select(word, u32(is_agent(word)), level == 0u);
}

// At most 1,024 rounds, for 2^28 cells.
fn vacancies() -> u32 {
    let last = last_block(TOP_LEVEL);
    var sum = 0u;
    for (var block = 0u; block <= last; block++) {
        sum += vacancies_in(TOP_LEVEL, block);
    }
    return sum;
}

// The empty cell with `rank` others before it. As many rounds as `vacancies`, and 200 more.
fn vacancy(rank: u32) -> u32 {
    var left = rank;
    var block = 0u;
    for (var depth = 0u; depth <= TOP_LEVEL; depth++) {
        let level = TOP_LEVEL - depth;
        block <<= BLOCK_BITS;
        let last = min(last_block(level), select(block + 63u, NO_CELL, depth == 0u));
        var here = vacancies_in(level, block);
        while here <= left && block < last {
            left -= here;
            block++;
            here = vacancies_in(level, block);
        }
    }
    return block;
}
