// The neighbour walk. The world supplies
//
//     fn sense(agent: u32)                      which calls `visit_neighbours`
//     alias Candidate                           what is first read of another agent
//     fn candidate_at(slot: u32) -> Candidate
//     fn meet(slot: u32, other: Candidate)      which tests the distance itself
//
// With a BATCH above 1 the walk takes that many candidates at a time, so that their loads overlap.
// A short batch is filled with the next slots, which `meet` must then ignore by `is_filler`.

#import common/claims
#import common/clock
#import common/faults
#import engine/block
#import engine/each_in_slice

struct Search {
    // 0 for an exact search.
    budget: u32,
}

// How far a walk has come. It takes rows from the block's two sides in turn.
struct Cursor {
    block: Block,
    row: vec2i,
    rows_left: i32,
    is_far_side: bool,
}

// The runs of STRIP_ROWS rows, three or five, which one loop walks end to end. The threads of a
// wave wait for their longest loop, and the lengths of strips differ less than those of rows.
struct Strip {
    run: Run,
    later_firsts: vec4u,
    later_lengths: vec4u,
}

var<uniform> search: Search;

var<private> is_filler: bool;

// 1 within the budget. Over it, every `stride`-th candidate is taken.
fn stride_for(block: Block) -> u32 {
    let budget = select(search.budget, MAX_CANDIDATES, search.budget == 0u);
    let cells = vec3f(block.high - block.low + 1);
    if cells.x * cells.y * cells.z * f32(fullest_cell()) <= f32(budget) {
        return 1u;
    }
    var candidates = count_candidates(block);
    var beyond = block;
    beyond.lap = second_lap(block);
    if beyond.lap != 0 {
        candidates += count_candidates(beyond);
    }
    return max(divide_up(candidates, budget), 1u);
}

fn start_of(block: Block) -> Cursor {
    let rows = block.high.yz - block.low.yz + 1;
    return Cursor(block, block.low.yz, rows.x * rows.y, false);
}

// Where a row is long the one opposite is short, which evens out the strips.
fn next_run(cursor: ptr<function, Cursor>) -> Run {
    var run = Run();
    if cursor.rows_left > 0 {
        let block = cursor.block;
        run = run_in(block, select(cursor.row, block.low.yz + block.high.yz - cursor.row, cursor.is_far_side));
        cursor.row = select(cursor.row, row_after(block, cursor.row), cursor.is_far_side);
        cursor.is_far_side = !cursor.is_far_side;
        cursor.rows_left--;
    }
    return run;
}

// It has no loop and no array, so that every compiler keeps a strip in registers.
fn next_strip(cursor: ptr<function, Cursor>) -> Strip {
    let a = next_run(cursor);
    let b = next_run(cursor);
    let c = next_run(cursor);
    var d = Run();
    var e = Run();
    if STRIP_ROWS > 3u {
        d = next_run(cursor);
        e = next_run(cursor);
    }
    return Strip(a, vec4u(b.first, c.first, d.first, e.first), vec4u(b.length, c.length, d.length, e.length));
}

// The places in a strip at which its later runs end.
fn later_ends(first_length: u32, lengths: vec4u) -> vec4u {
    let pair = lengths.x + lengths.y;
    return first_length + vec4u(lengths.x, pair, pair + lengths.z, pair + lengths.z + lengths.w);
}

// Of a value for each run, that of the run which holds `place`.
fn of_run_at(place: u32, later_begins: vec4u, first: u32, later: vec4u) -> u32 {
    let has_begun = vec4u(place) >= later_begins;
    let of_three = select(select(first, later.x, has_begun.x), later.y, has_begun.y);
    let of_five = select(select(of_three, later.z, has_begun.z), later.w, has_begun.w);
    return select(of_three, of_five, STRIP_ROWS > 3u);
}

// Meets every `stride`-th candidate after the first `skipped`, and returns how many there were.
//
// Both loops test at their end, which spares the wave a round in which no thread has work.
// The second lap is part of the same loop, as SwiftShader miscounts with a third one around it.
fn walk(first_lap: Block, stride: u32, skipped: u32) -> u32 {
    var cursor = start_of(first_lap);
    var next = skipped;
    var candidates = 0u;
    loop {
        let strip = next_strip(&cursor);
        let length = later_ends(strip.run.length, strip.later_lengths).w;
        if next < length {
            if stride == 1u && has_room_for_batches(strip) {
                walk_in_batches(strip);
                next = length;
            } else {
                next = walk_singly(strip, stride, next);
            }
        }
        next -= length;
        candidates += length;
        if cursor.rows_left <= 0 && cursor.block.lap != second_lap(first_lap) {
            cursor = start_of(first_lap);
            cursor.block.lap = second_lap(first_lap);
        }
        if cursor.rows_left <= 0 {
            break;
        }
    }
    return candidates;
}

// A filler must be a live agent too.
fn has_room_for_batches(strip: Strip) -> bool {
    let last = searched_count();
    let are_later_inside = all(strip.later_firsts + strip.later_lengths + BATCH <= vec4u(last));
    return takes_batches() && (are_later_inside & (strip.run.first + strip.run.length + BATCH <= last));
}

// Each run is filled up to whole batches.
fn walk_in_batches(strip: Strip) {
    let filled = (strip.later_lengths + BATCH - 1u) / BATCH * BATCH;
    let ends = later_ends(divide_up(strip.run.length, BATCH) * BATCH, filled);
    let begins = ends - filled;
    let shifts = strip.later_firsts - begins;
    let fillers = begins + strip.later_lengths;
    var place = 0u;
    loop {
        let slot = place + of_run_at(place, begins, strip.run.first, shifts);
        let left = of_run_at(place, begins, strip.run.length, fillers) - place;
        var batch: array<Candidate, BATCH>;
        for (var i = 0u; i < BATCH; i++) {
            batch[i] = candidate_at(slot + i);
        }
        for (var i = 0u; i < BATCH; i++) {
            is_filler = i > 0u && i >= left;
            meet(slot + i, batch[i]);
        }
        place += BATCH;
        if place >= ends.w {
            break;
        }
    }
}

fn walk_singly(strip: Strip, stride: u32, first: u32) -> u32 {
    is_filler = false;
    let ends = later_ends(strip.run.length, strip.later_lengths);
    let begins = ends - strip.later_lengths;
    let shifts = strip.later_firsts - begins;
    var place = first;
    loop {
        let slot = place + of_run_at(place, begins, strip.run.first, shifts);
        // Compilers drop this loop. Without it, SwiftShader lets a thread that has finished lose
        // its last candidate while the others go on.
        for (var once = 0u; once < 1u; once++) {
            meet(slot, candidate_at(slot));
        }
        place += stride;
        if place >= ends.w {
            break;
        }
    }
    return place;
}

// Calls `meet` once for everyone within `reach` of `position`, the agent itself included, and
// for some beyond. Returns how many neighbours each one met stands for: 1 unless over the budget.
fn visit_neighbours(agent: u32, position: vec3f, reach: f32) -> f32 {
    let block = block_of(in_grid(position), reach);
    let stride = stride_for(block);
    visit_block(agent, block, stride, 1u);
    return f32(stride);
}

// For so many `seekers`, from `agent` on. A reach spans a few rows, so the loops run little more
// than twice the budget in all.
fn visit_block(agent: u32, block: Block, stride: u32, seekers: u32) {
    var skipped = 0u;
    if stride > 1u {
        add_to_total(TOTAL_SAMPLED_AGENTS, 1u);
        skipped = mix_bits(claim_key(agent)) % stride;
        if search.budget == 0u {
            raise_fault(FAULT_CROWD);
            // Past every candidate, since the step is lost anyway.
            skipped = 0x80000000u;
        }
    }
    let candidates = walk(block, stride, skipped);
    if candidates > 1024u {
        check_loops();
    }
    if slice.counts_candidates == 1u {
        add_to_total(TOTAL_CANDIDATES, seekers * divide_up(candidates - skipped, stride));
    }
}
