// Adds up a tile's numbers exactly, into TILE_RECORDS records. `engine/reduction.rs` says why.
//
// All threads call `begin_tile`, add their numbers to runs, end those, and call `end_tile`. Within a
// tile a sum lies in limbs of 19 bits, which a whole tile cannot overflow, so no thread has to carry.

#import common/dispatch
#import common/math
#import engine/record

const LIMB_BITS = 19u;
const LIMB_MASK = (1u << LIMB_BITS) - 1u;
const HAS_EXTREMES = RECORD_WORDS > EXTREMES;
const HAS_SQUARES = RECORD_WORDS > SQUARES;
// Where each part starts within a tile.
const TILE_EXTREMES = 15u;
const TILE_SQUARES = TILE_EXTREMES + 2u;
// Two bins share a word.
const TILE_HISTOGRAM = TILE_SQUARES + 30u;
const TILE_WORDS = select(select(TILE_EXTREMES, TILE_SQUARES, HAS_EXTREMES), TILE_HISTOGRAM + BINS / 2u, HAS_SQUARES);

// What a thread has yet to add to four limbs in a row.
struct Limbs {
    first: u32,
    amounts: vec4u,
}

// Numbers in a row that go to one record, and are of a like size, add up without an atomic.
struct Run {
    record: u32,
    extremes: vec2u,
    sum: Limbs,
    squares: Limbs,
}

var<workgroup> tile_records: array<atomic<u32>, TILE_RECORDS * TILE_WORDS>;

fn begin_tile(lane: u32, record_count: u32) {
    for (var word = lane; word < record_count * TILE_WORDS; word += TILE_THREADS) {
        atomicStore(&tile_records[word], 0u);
    }
    workgroupBarrier();
}

fn add_to_word(word: u32, amount: u32) {
    if amount != 0u {
        atomicAdd(&tile_records[word], amount);
    }
}

fn end_limbs(limbs: Limbs) {
    add_to_word(limbs.first, limbs.amounts.x);
    add_to_word(limbs.first + 1u, limbs.amounts.y);
    add_to_word(limbs.first + 2u, limbs.amounts.z);
    add_to_word(limbs.first + 3u, limbs.amounts.w);
}

// Adds a `magnitude` below 2^58, shifted up by `place` bits, to the sum that starts at `word`.
fn limbs_with(limbs: Limbs, word: u32, magnitude: vec2u, place: u32, is_negative: bool) -> Limbs {
    let first = select(word + place / LIMB_BITS, limbs.first, all(magnitude == vec2u()));
    let taken = LIMB_BITS - place % LIMB_BITS;
    let rest = vec2u((magnitude.x >> taken) | (magnitude.y << (32u - taken)), magnitude.y >> taken);
    let pieces = vec4u(LIMB_MASK) & vec4u(
        magnitude.x << (place % LIMB_BITS),
        rest.x,
        (rest.x >> LIMB_BITS) | (rest.y << (32u - LIMB_BITS)),
        rest.y >> (2u * LIMB_BITS - 32u),
    );
    let signed_pieces = select(pieces, vec4u() - pieces, is_negative);
    // Numbers on both sides of a limb's edge still share four limbs, if each needs only three.
    let lies_above = first == limbs.first + 1u && pieces.w == 0u;
    let lies_below = first + 1u == limbs.first && limbs.amounts.w == 0u;
    var amounts = select(limbs.amounts, limbs.amounts.wxyz, lies_below);
    if first != limbs.first && !(lies_above | lies_below) {
        end_limbs(limbs);
        amounts = vec4u();
    }
    return Limbs(first - u32(lies_above), amounts + select(signed_pieces, signed_pieces.wxyz, lies_above));
}

// Few numbers are a new extreme, and a load is cheaper than an atomic.
fn raise(word: u32, order: u32) {
    if order > atomicLoad(&tile_records[word]) {
        atomicMax(&tile_records[word], order);
    }
}

fn end_extremes(run: Run) {
    if HAS_EXTREMES {
        raise(run.record * TILE_WORDS + TILE_EXTREMES, run.extremes.x);
        raise(run.record * TILE_WORDS + TILE_EXTREMES + 1u, run.extremes.y);
    }
}

// It takes a number's bits, since a GPU may turn the smallest floats into zero.
fn run_with(before: Run, record: u32, bits: u32, number_type: u32) -> Run {
    let is_negative = number_type != UNSIGNED && bits >= SIGN_BIT;
    var magnitude = select(bits, 0u - bits, is_negative);
    var place = PLACE_OF_ONE;
    if number_type == FLOAT {
        let exponent = (bits >> 23u) & 0xffu;
        magnitude = (bits & 0x7fffffu) | select(0x800000u, 0u, exponent == 0u);
        place = max(exponent, 1u) + PLACE_OF_ONE - 150u;
    }
    var run = before;
    if record != run.record {
        end_extremes(run);
        run.record = record;
        run.extremes = vec2u();
    }
    let order = in_order(bits, number_type);
    run.extremes = max(run.extremes, vec2u(~order, order));
    run.sum = limbs_with(run.sum, record * TILE_WORDS, vec2u(magnitude, 0u), place, is_negative);
    if HAS_SQUARES {
        let square = multiply_wide(magnitude, magnitude);
        run.squares = limbs_with(run.squares, record * TILE_WORDS + TILE_SQUARES, square, 2u * place, false);
    }
    return run;
}

fn end_run(run: Run) {
    end_extremes(run);
    end_limbs(run.sum);
    end_limbs(run.squares);
}

// For a record that only counts.
fn add_count(record: u32, count: u32) {
    add_to_word(record * TILE_WORDS + PLACE_OF_ONE / LIMB_BITS, count << (PLACE_OF_ONE % LIMB_BITS));
}

// What a thread has yet to add to a histogram's 20 bins, in a byte for each.
struct Bins {
    record: u32,
    first: vec4u,
    last: u32,
}

fn end_bins(bins: Bins) {
    var left = bins;
    for (var word = 0u; word < BINS / 2u; word++) {
        add_to_word(bins.record * TILE_WORDS + TILE_HISTOGRAM + word, (left.first.x & 0xffu) | ((left.first.x & 0xff00u) << 8u));
        left.first = (left.first >> vec4u(16u)) | (vec4u(left.first.yzw, left.last) << vec4u(16u));
        left.last >>= 16u;
    }
}

// `share` is from 0 to 1. A thread has fewer than 256 numbers.
fn bins_with(before: Bins, record: u32, share: f32) -> Bins {
    var bins = before;
    if record != bins.record {
        end_bins(bins);
        bins = Bins(record, vec4u(), 0u);
    }
    let bin = min(u32(share * f32(BINS)), BINS - 1u);
    let one = 1u << (8u * (bin % 4u));
    bins.first += select(vec4u(), vec4u(one), vec4u(bin / 4u) == vec4u(0u, 1u, 2u, 3u));
    bins.last += select(0u, one, bin >= 16u);
    return bins;
}

// Adds a limb to the long number in the words from `first` to before `end`.
fn carry_into(first: u32, end: u32, limb: u32, amount: i32) {
    let shift = limb * LIMB_BITS % 32u;
    var digit = bitcast<u32>(amount) << shift;
    var rest = (amount >> 1u) >> (31u - shift);
    for (var word = first + limb * LIMB_BITS / 32u; word < end && (digit != 0u || rest != 0); word++) {
        rest += i32(atomicAdd(&records[word], digit) > ~digit);
        digit = bitcast<u32>(rest);
        rest >>= 31u;
    }
}

// Adds the tile's records to those that start at the word `first_word`, and leaves them empty.
fn end_tile(lane: u32, record_count: u32, first_word: u32) {
    workgroupBarrier();
    for (var word = lane; word < record_count * TILE_WORDS; word += TILE_THREADS) {
        let amount = atomicLoad(&tile_records[word]);
        if amount == 0u {
            continue;
        }
        atomicStore(&tile_records[word], 0u);
        let first = first_word + word / TILE_WORDS * RECORD_WORDS;
        let part = word % TILE_WORDS;
        if part < TILE_EXTREMES {
            carry_into(first, first + EXTREMES, part, bitcast<i32>(amount));
        } else if part < TILE_SQUARES {
            atomicMax(&records[first + EXTREMES + part - TILE_EXTREMES], amount);
        } else if part < TILE_HISTOGRAM {
            carry_into(first + SQUARES, first + HISTOGRAM, part - TILE_SQUARES, bitcast<i32>(amount));
        } else {
            let bin = first + HISTOGRAM + 2u * (part - TILE_HISTOGRAM);
            atomicAdd(&records[bin], amount & 0xffffu);
            atomicAdd(&records[bin + 1u], amount >> 16u);
        }
    }
}
