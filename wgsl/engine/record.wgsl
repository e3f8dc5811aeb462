// What a reduction has made of some numbers. `engine/reduction.rs` declares where each part starts:
//
//     0          their sum, in two's complement with the low word first, times 2^PLACE_OF_ONE
//     EXTREMES   the least with its bits inverted, and the greatest, both as `in_order` gives them
//     SQUARES    the sum of their squares, times 2^(2 * PLACE_OF_ONE)
//     HISTOGRAM  a count for each bin

var<storage, read_write> records: array<atomic<u32>>;

const SIGN_BIT = 0x80000000u;

// Bits that compare as the numbers do.
fn in_order(bits: u32, number_type: u32) -> u32 {
    let flipped = select(bits ^ SIGN_BIT, ~bits, number_type == FLOAT && bits >= SIGN_BIT);
    return select(flipped, bits, number_type == UNSIGNED);
}

// The sum in a record to which only ones were added.
fn count_in(record: u32) -> u32 {
    const SHIFT = PLACE_OF_ONE % 32u;
    let word = record * RECORD_WORDS + PLACE_OF_ONE / 32u;
    return (atomicLoad(&records[word]) >> SHIFT) | (atomicLoad(&records[word + 1u]) << (32u - SHIFT));
}

fn power_of_two(exponent: i32) -> f32 {
    return bitcast<f32>(u32(exponent + 127) << 23u);
}

// A record's sum over `divisor`, as a float. It is not finite if one of the numbers was not.
fn sum_over(record: u32, number_type: u32, divisor: u32) -> f32 {
    let first = record * RECORD_WORDS;
    let farthest = max(atomicLoad(&records[first + EXTREMES]), atomicLoad(&records[first + EXTREMES + 1u]));
    if number_type == FLOAT && farthest >= 0xff800000u {
        return bitcast<f32>((farthest ^ SIGN_BIT) | 0x400000u);
    }
    let is_negative = atomicLoad(&records[first + EXTREMES - 1u]) >= SIGN_BIT;
    var carry = u32(is_negative);
    var below = 0u;
    var leading = 0.0;
    var exponent = 0;
    for (var place = 0u; place < EXTREMES; place++) {
        let stored = atomicLoad(&records[first + place]);
        let digit = select(stored, ~stored, is_negative) + carry;
        carry &= u32(digit == 0u);
        if digit != 0u {
            leading = f32(digit) + f32(below) / 4294967296.0;
            exponent = i32(32u * place) - i32(PLACE_OF_ONE);
        }
        below = digit;
    }
    // `ldexp` keeps a compiler from joining the two powers, whose product may not be a float.
    let scaled = ldexp(leading / f32(divisor), exponent / 2) * power_of_two(exponent - exponent / 2);
    return select(scaled, -scaled, is_negative);
}

// The least or the greatest number, or 0 if there was none. As a sum, it is not finite if one was not.
fn extreme_in(record: u32, number_type: u32, is_greatest: bool) -> f32 {
    let first = record * RECORD_WORDS + EXTREMES;
    let stored = vec2u(atomicLoad(&records[first]), atomicLoad(&records[first + 1u]));
    let order = select(~stored.x, stored.y, is_greatest);
    if all(stored == vec2u()) || (number_type == FLOAT && max(stored.x, stored.y) >= 0xff800000u) {
        return sum_over(record, number_type, 1u);
    }
    if number_type == FLOAT {
        return bitcast<f32>(select(order ^ SIGN_BIT, ~order, order < SIGN_BIT));
    }
    return select(f32(bitcast<i32>(order ^ SIGN_BIT)), f32(order), number_type == UNSIGNED);
}
