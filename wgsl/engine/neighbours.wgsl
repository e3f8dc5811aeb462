// The neighbour walk, and the entry point of every kernel that uses it. The world supplies
//
//     fn sense(agent: u32)    which calls `visit_neighbours` once
//     fn meet(other: u32)     which is shown each candidate, and tests the distance itself
//
// Cells that follow each other along x are one run of the sorted array, so the walk goes by rows,
// each trimmed to where it cuts the sphere.

#import common/claims
#import common/launch
#import common/ledger
#import common/space

var<uniform> roster: Roster;
var<uniform> search: Search;
var<uniform> slice: Slice;
var<uniform> fullest: u32;
var<storage> starts: array<u32>;

var<private> candidates_seen: u32;
var<private> was_sampled: bool;
var<workgroup> group_candidates: atomic<u32>;
var<workgroup> group_sampled: atomic<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    // Slices interleave, so that each takes its share of a clump.
    let first = (group_index(group) * slice.count + slice.index) * WORKGROUP_SIZE;
    if first >= roster.live {
        return;
    }
    if first + lane < roster.live {
        sense(first + lane);
        atomicAdd(&group_candidates, candidates_seen);
        if was_sampled {
            atomicAdd(&group_sampled, 1u);
        }
    }
    workgroupBarrier();
    if lane == 0u {
        add_to_total(TOTAL_CANDIDATES, atomicLoad(&group_candidates));
        add_to_total(TOTAL_SAMPLED_AGENTS, atomicLoad(&group_sampled));
    }
}

// A sphere, and the block of cells around it.
struct Block {
    centre: vec3f,
    radius: f32,
    low: vec3i,
    high: vec3i,
    // 0 on an axis where the sphere meets itself round the torus, so that no row is trimmed.
    trims: vec3f,
}

// Part of a row. On a torus it may pass `row_end` and go on from the row's start.
struct Run {
    first: u32,
    length: u32,
    row_end: u32,
    row_length: u32,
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
        return Block(centre, radius, select(low, vec3i(), whole), select(high, last, whole), vec3f(!whole));
    }
    return Block(centre, radius, clamp(low, vec3i(), last), min(high, last), vec3f(1.0));
}

// For an index at most one lap outside.
fn wrap_index(index: i32, count: u32) -> u32 {
    return u32(index + i32(count) * (i32(index < 0) - i32(index >= i32(count))));
}

fn run_in(block: Block, y: i32, z: i32) -> Run {
    let near_side = vec2f(f32(y), f32(z)) * grid.cell_size.yz - block.centre.yz;
    let gap = max(max(near_side, -near_side - grid.cell_size.yz), vec2f()) * block.trims.yz;
    let chord_squared = block.radius * block.radius - dot(gap, gap);
    let half_chord = sqrt(max(chord_squared, 0.0));
    let ends = vec2i(floor((block.centre.x + vec2f(-half_chord, half_chord)) * grid.cells_per_unit.x));
    var run = Run(0u, 0u, 0xffffffffu, 0u);
    if WRAPPED {
        let row = (wrap_index(z, grid.cells.z) * grid.cells.y + wrap_index(y, grid.cells.y)) * grid.cells.x;
        let width = min(u32(ends.y - ends.x) + 1u, grid.cells.x);
        let left = select(wrap_index(ends.x, grid.cells.x), 0u, width == grid.cells.x);
        var right = left + width;
        if right > grid.cells.x {
            right -= grid.cells.x;
            run.row_end = starts[row + grid.cells.x];
            run.row_length = run.row_end - starts[row];
        }
        run.first = starts[row + left];
        run.length = starts[row + right] + run.row_length - run.first;
    } else {
        let row = (u32(z) * grid.cells.y + u32(y)) * grid.cells.x;
        let cells = vec2u(clamp(ends, vec2i(), vec2i(i32(grid.cells.x) - 1)));
        run.first = starts[row + cells.x];
        run.length = starts[row + cells.y + 1u] - run.first;
    }
    run.length *= u32(chord_squared >= 0.0);
    return run;
}

// 1 within the budget. Over it, every `stride`-th candidate is taken.
fn stride_for(block: Block) -> u32 {
    let cells = vec3f(block.high - block.low + 1);
    if cells.x * cells.y * cells.z * f32(fullest) <= f32(search.budget) {
        return 1u;
    }
    var candidates = 0u;
    for (var z = block.low.z; z <= block.high.z; z++) {
        for (var y = block.low.y; y <= block.high.y; y++) {
            candidates += run_in(block, y, z).length;
        }
    }
    return max(divide_up(candidates, search.budget), 1u);
}

// Calls `meet` once for everyone within `reach` of `position`, the agent itself included, and
// for some beyond. Returns how many neighbours each one met stands for: 1 unless over the budget.
// A reach spans a few rows, so the loops run little more than `search.budget` times in all.
fn visit_neighbours(agent: u32, position: vec3f, reach: f32) -> f32 {
    let block = block_around(position, reach);
    let stride = stride_for(block);
    var next = 0u;
    if stride > 1u {
        was_sampled = true;
        next = mix_bits(claim_key(agent)) % stride;
    }
    for (var z = block.low.z; z <= block.high.z; z++) {
        for (var y = block.low.y; y <= block.high.y; y++) {
            let run = run_in(block, y, z);
            for (; next < run.length; next += stride) {
                let other = run.first + next;
                meet(select(other, other - run.row_length, WRAPPED && other >= run.row_end));
                candidates_seen++;
            }
            next -= run.length;
        }
    }
    return f32(stride);
}
