// Who is in each cell of a world with one agent to a cell. `engine/occupancy.rs` describes the
// buffer, which `occupancy_reading.wgsl` or `occupancy_writing.wgsl` declares.

#import common/math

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

// A block of a level has 2 to this power cells.
fn block_bits(level: u32) -> u32 {
    return select(6u * level, 5u, level == 1u);
}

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
    let tile = min(whole_numbers(max(place, vec3f()), TILING_IS_SHORT), tiling.cells - 1u);
    return vec3u(tile.xy, select(tile.z, 0u, TILING_IS_FLAT));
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
    let layer = select(row / tiling.cells.y, 0u, TILING_IS_FLAT);
    return middle_of_tile(vec3u(cell - row * tiling.cells.x, row - layer * tiling.cells.y, layer));
}

// By level 1, which is small enough to stay in a cache.
fn has_agent(cell: u32) -> bool {
    let bits = occupancy_word(tiling.starts.y + min(cell, tiled_cells() - 1u) / 32u);
    return (cell != NO_CELL) & (((bits >> (cell % 32u)) & 1u) == 1u);
}

fn is_vacant(cell: u32) -> bool {
    return (cell != NO_CELL) & !has_agent(cell);
}

fn last_block(level: u32) -> u32 {
    return (tiled_cells() - 1u) >> block_bits(level);
}

fn vacancies_in(level: u32, block: u32) -> u32 {
    let word = occupancy_word(tiling.starts[level] + block);
    let cells = min(1u << block_bits(level), tiled_cells() - (block << block_bits(level)));
    return cells - select(word, countOneBits(word), level == 1u);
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
    for (var level = TOP_LEVEL; level >= 1u; level--) {
        let parts = 1u << (block_bits(level + 1u) - block_bits(level));
        block *= parts;
        let last = min(last_block(level), select(block + parts - 1u, NO_CELL, level == TOP_LEVEL));
        var here = vacancies_in(level, block);
        while here <= left && block < last {
            left -= here;
            block++;
            here = vacancies_in(level, block);
        }
    }
    let empty = ~occupancy_word(tiling.starts.y + block);
    var bit = 0u;
    for (var span = 16u; span > 0u; span /= 2u) {
        bit += select(0u, span, countOneBits(empty << (32u - bit - span)) <= left);
    }
    return min(32u * block + bit, tiled_cells() - 1u);
}
