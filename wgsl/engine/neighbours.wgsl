// The neighbour walk, and the entry point of every kernel that uses it. The world supplies
//
//     fn sense(agent: u32)    which calls `visit_neighbours` once
//     fn meet(other: u32)     which is shown each candidate, and tests the distance itself
//
// With a BATCH above 1 the walk takes that many candidates at a time, so that their loads overlap.
// A short batch is filled with repeats, which `meet` must then ignore by `is_repeat`.

#import common/claims
#import common/ledger
#import engine/block
#import engine/slice

var<uniform> search: Search;
var<uniform> fullest: u32;

var<private> is_repeat: bool;
var<private> candidates_seen: u32;
var<private> was_sampled: bool;
var<workgroup> group_candidates: atomic<u32>;
var<workgroup> group_sampled: atomic<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = first_in_slice(group_index(group));
    if first >= roster.live {
        return;
    }
    if lane == 0u {
        atomicStore(&group_candidates, 0u);
        atomicStore(&group_sampled, 0u);
    }
    workgroupBarrier();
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

// 1 within the budget. Over it, every `stride`-th candidate is taken.
fn stride_for(block: Block) -> u32 {
    let cells = vec3f(block.high - block.low + 1);
    if cells.x * cells.y * cells.z * f32(fullest) <= f32(search.budget) {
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

// Meets every `stride`-th candidate after the first `skipped`.
//
// Rows go in pairs from opposite sides of the block. Where one is long the other is short, so the
// threads of a wave, which wait for their longest loop, finish nearly together.
// Both loops test at their end, which spares the wave a round in which no thread has work.
// The second lap is part of the same loop, as SwiftShader miscounts with a third one around it.
fn walk(first_lap: Block, stride: u32, skipped: u32) {
    var block = first_lap;
    let rows = (block.high.y - block.low.y + 1) * (block.high.z - block.low.z + 1);
    var rows_left = rows;
    var row = block.low.yz;
    var next = skipped;
    loop {
        let near = run_in(block, row);
        var far = Run();
        if rows_left > 1 {
            far = run_in(block, block.low.yz + block.high.yz - row);
        }
        if next < near.length + far.length {
            next = walk_pair(near, far, stride, next);
        }
        next -= near.length + far.length;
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
}

fn walk_pair(near: Run, far: Run, stride: u32, first: u32) -> u32 {
    let length = near.length + far.length;
    var next = first;
    loop {
        for (var i = 0u; i < BATCH; i++) {
            is_repeat = i > 0u && next >= length;
            let place = min(next, length - 1u);
            meet(place + select(far.first - near.length, near.first, place < near.length));
            candidates_seen += u32(!is_repeat);
            next += select(stride, 0u, is_repeat);
        }
        if next >= length {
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
        was_sampled = true;
        skipped = mix_bits(claim_key(agent)) % stride;
    }
    walk(block, stride, skipped);
    return f32(stride);
}
