// The cells that a sphere touches. Cells that follow each other along x are one run of the sorted
// array, so a block is read by rows, each trimmed to where it cuts the sphere.

#import common/space

// On a torus the block may pass the grid's edges.
struct Block {
    centre: vec3f,
    radius: f32,
    low: vec3i,
    high: vec3i,
    // Set on an axis where the sphere meets itself round the torus, so that nothing is trimmed.
    whole: vec3<bool>,
    // Added to a cell's x. A block across the seam is walked twice, once from each side.
    lap: i32,
}

struct Run {
    first: u32,
    length: u32,
}

// In a shared walk, the sphere's centre may lie anywhere within this of the block's. It is no member
// of `Block`, so that other walks do not carry its zeros in registers.
var<private> block_spread: vec3f;

fn block_of(centre: vec3f, reach: f32) -> Block {
    // The slack covers rounding, so that a cell is never missed.
    let radius = reach + grid.slack;
    let last = vec3i(searched().cells) - 1;
    let low = vec3i(floor((centre - (radius + block_spread)) * searched().cells_per_unit));
    let high = vec3i(floor((centre + (radius + block_spread)) * searched().cells_per_unit));
    if WRAPPED {
        let whole = high - low > last;
        return Block(centre, radius, select(low, vec3i(), whole), select(high, last, whole), whole, 0);
    }
    return Block(centre, radius, clamp(low, vec3i(), last), min(high, last), vec3(false), 0);
}

fn searched_count() -> u32 {
    let cells = searched().cells;
    return start_of_cell(cells.x * cells.y * cells.z);
}

// The lap that brings the part of a block beyond the seam into the grid, or 0 if there is none.
fn second_lap(block: Block) -> i32 {
    let width = i32(searched().cells.x);
    return select(0, width * (i32(block.low.x < 0) - i32(block.high.x >= width)), WRAPPED);
}

// `row` is a cell's y and z.
fn run_in(block: Block, row: vec2i) -> Run {
    let shape = searched();
    let cells = vec3i(shape.cells);
    let near_side = vec2f(row) * shape.cell_size.yz - block.centre.yz;
    let to_row = max(near_side, -near_side - shape.cell_size.yz) - block_spread.yz;
    let gap = select(max(to_row, vec2f()), vec2f(), block.whole.yz);
    let chord_squared = block.radius * block.radius - dot(gap, gap);
    let half_chord = sqrt(max(chord_squared, 0.0)) + block_spread.x;
    var ends = vec2i(floor((block.centre.x + vec2f(-half_chord, half_chord)) * shape.cells_per_unit.x));
    var inside = row;
    if WRAPPED {
        // Held to the block, or rounding could show a cell to both laps.
        ends = vec2i(max(ends.x, block.low.x), min(ends.y, block.high.x));
        ends = select(ends + block.lap, vec2i(0, cells.x), block.whole.x);
        inside += cells.yz * (vec2i(row < vec2i()) - vec2i(row >= cells.yz));
    }
    let bounds = (inside.y * cells.y + inside.x) * cells.x + clamp(ends + vec2i(0, 1), vec2i(), cells.xx);
    let first = start_of_cell(u32(bounds.x));
    return Run(first, select(0u, start_of_cell(u32(bounds.y)) - first, chord_squared >= 0.0));
}

fn row_after(block: Block, row: vec2i) -> vec2i {
    return select(row + vec2i(1, 0), vec2i(block.low.y, row.y + 1), row.x == block.high.y);
}

fn count_candidates(block: Block) -> u32 {
    var candidates = 0u;
    for (var row = block.low.yz; row.y <= block.high.z; row = row_after(block, row)) {
        candidates += run_in(block, row).length;
    }
    return candidates;
}
