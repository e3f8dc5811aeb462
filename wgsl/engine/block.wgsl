// The cells that a sphere touches. Cells that follow each other along x are one run of the sorted
// array, so a block is read by rows, each trimmed to where it cuts the sphere.

#import common/space

var<storage> starts: array<u32>;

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

fn block_around(position: vec3f, reach: f32) -> Block {
    let centre = in_grid(position);
    // The slack covers rounding, so that a cell is never missed.
    let radius = reach + grid.slack;
    let last = vec3i(grid.cells) - 1;
    let low = vec3i(floor((centre - radius) * grid.cells_per_unit));
    let high = vec3i(floor((centre + radius) * grid.cells_per_unit));
    if WRAPPED {
        let whole = high - low > last;
        return Block(centre, radius, select(low, vec3i(), whole), select(high, last, whole), whole, 0);
    }
    return Block(centre, radius, clamp(low, vec3i(), last), min(high, last), vec3(false), 0);
}

// The lap that brings the part of a block beyond the seam into the grid, or 0 if there is none.
fn second_lap(block: Block) -> i32 {
    let width = i32(grid.cells.x);
    return select(0, width * (i32(block.low.x < 0) - i32(block.high.x >= width)), WRAPPED);
}

// `row` is a cell's y and z.
fn run_in(block: Block, row: vec2i) -> Run {
    let cells = vec3i(grid.cells);
    let near_side = vec2f(row) * grid.cell_size.yz - block.centre.yz;
    let gap = select(max(max(near_side, -near_side - grid.cell_size.yz), vec2f()), vec2f(), block.whole.yz);
    let chord_squared = block.radius * block.radius - dot(gap, gap);
    let half_chord = sqrt(max(chord_squared, 0.0));
    var ends = vec2i(floor((block.centre.x + vec2f(-half_chord, half_chord)) * grid.cells_per_unit.x));
    var inside = row;
    if WRAPPED {
        // Held to the block, or rounding could show a cell to both laps.
        ends = vec2i(max(ends.x, block.low.x), min(ends.y, block.high.x));
        ends = select(ends + block.lap, vec2i(0, cells.x), block.whole.x);
        inside += cells.yz * (vec2i(row < vec2i()) - vec2i(row >= cells.yz));
    }
    let bounds = (inside.y * cells.y + inside.x) * cells.x + clamp(ends + vec2i(0, 1), vec2i(), cells.xx);
    let first = starts[bounds.x];
    return Run(first, select(0u, starts[bounds.y] - first, chord_squared >= 0.0));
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
