// The neighbour walk, and the entry point of every kernel that uses it. The world supplies
//
//     fn sense(agent: u32)                      which calls `visit_neighbours` once
//     alias Candidate                           what is first read of another agent
//     fn candidate_at(slot: u32) -> Candidate
//     fn meet(slot: u32, other: Candidate)      which tests the distance itself
//
// With a BATCH above 1 the walk takes that many candidates at a time, so that their loads overlap.
// A short batch is filled with the next slots, which `meet` must then ignore by `is_filler`.

#import common/claims
#import common/totals
#import engine/block
#import engine/slice

struct Search {
    budget: u32,
}

var<uniform> search: Search;
var<uniform> max_occupancy: u32;

var<private> is_filler: bool;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = first_in_slice(group_index(group)) + lane;
    if agent < counts.live {
        sense(agent);
    }
}

// 1 within the budget. Over it, every `stride`-th candidate is taken.
fn stride_for(block: Block) -> u32 {
    let cells = vec3f(block.high - block.low + 1);
    if cells.x * cells.y * cells.z * f32(max_occupancy) <= f32(search.budget) {
        return 1u;
    }
    var candidates = count_candidates(block);
    var beyond = block;
    beyond.lap = second_lap(block);
    if beyond.lap != 0 {
        candidates += count_candidates(beyond);
    }
    return max(divide_up(candidates, search.budget), 1u);
}

// Meets every `stride`-th candidate after the first `skipped`, and returns how many there were.
//
// Rows go in pairs from opposite sides of the block. Where one is long the other is short, so the
// threads of a wave, which wait for their longest loop, finish nearly together.
// Both loops test at their end, which spares the wave a round in which no thread has work.
// The second lap is part of the same loop, as SwiftShader miscounts with a third one around it.
fn walk(first_lap: Block, stride: u32, skipped: u32) -> u32 {
    var block = first_lap;
    let rows = (block.high.y - block.low.y + 1) * (block.high.z - block.low.z + 1);
    var rows_left = rows;
    var row = block.low.yz;
    var next = skipped;
    var candidates = 0u;
    loop {
        let near = run_in(block, row);
        var far = Run();
        if rows_left > 1 {
            far = run_in(block, block.low.yz + block.high.yz - row);
        }
        let length = near.length + far.length;
        if next < length {
            if stride == 1u && has_room_for_batches(near, far) {
                walk_in_batches(near, far);
                next = length;
            } else {
                next = walk_singly(near, far, stride, next);
            }
        }
        next -= length;
        candidates += length;
        row = row_after(block, row);
        rows_left -= 2;
        if rows_left <= 0 && block.lap != second_lap(block) {
            block.lap = second_lap(block);
            row = block.low.yz;
            rows_left = rows;
        }
        if rows_left <= 0 {
            break;
        }
    }
    return candidates;
}

// A filler must be a live agent too.
fn has_room_for_batches(near: Run, far: Run) -> bool {
    return BATCH > 1u && max(near.first + near.length, far.first + far.length) + BATCH <= starts[cell_count()];
}

fn walk_in_batches(near: Run, far: Run) {
    var slot = select(far.first, near.first, near.length > 0u);
    var left = select(far.length, near.length, near.length > 0u);
    var later = near.length + far.length - left;
    loop {
        var batch: array<Candidate, BATCH>;
        for (var i = 0u; i < BATCH; i++) {
            batch[i] = candidate_at(slot + i);
        }
        for (var i = 0u; i < BATCH; i++) {
            is_filler = i > 0u && i >= left;
            meet(slot + i, batch[i]);
        }
        let goes_on = left > BATCH;
        slot = select(far.first, slot + BATCH, goes_on);
        left = select(later, left - BATCH, goes_on);
        later = select(0u, later, goes_on);
        if left == 0u {
            break;
        }
    }
}

fn walk_singly(near: Run, far: Run, stride: u32, first: u32) -> u32 {
    is_filler = false;
    var next = first;
    loop {
        let slot = next + select(far.first - near.length, near.first, next < near.length);
        // Compilers drop this loop. Without it, SwiftShader lets a thread that has finished lose
        // its last candidate while the others go on.
        for (var once = 0u; once < 1u; once++) {
            meet(slot, candidate_at(slot));
        }
        next += stride;
        if next >= near.length + far.length {
            break;
        }
    }
    return next;
}

// Calls `meet` once for everyone within `reach` of `position`, the agent itself included, and
// for some beyond. Returns how many neighbours each one met stands for: 1 unless over the budget.
// A reach spans a few rows, so the loops run little more than twice `search.budget` times in all.
fn visit_neighbours(agent: u32, position: vec3f, reach: f32) -> f32 {
    let block = block_around(position, reach);
    let stride = stride_for(block);
    var skipped = 0u;
    if stride > 1u {
        add_to_total(TOTAL_SAMPLED_AGENTS, 1u);
        skipped = mix_bits(claim_key(agent)) % stride;
    }
    let candidates = walk(block, stride, skipped);
    if slice.counts_candidates == 1u {
        add_to_total(TOTAL_CANDIDATES, divide_up(candidates - skipped, stride));
    }
    return f32(stride);
}
