// Random numbers that depend only on the seed, the step, an agent's id and a purpose.

#import common/clock
#import common/hash
#import common/math

var<private> random_state: vec2u;

// Starts the stream that the other functions draw from. A world numbers its purposes from 1.
fn seed_random(id: vec2u, purpose: u32) {
    random_state = threefry(clock.key + vec2u(purpose, 0u), id);
}

fn random_bits() -> u32 {
    random_state.x += 0x9e3779b9u;
    return mix_bits(mix_bits(random_state.x) ^ random_state.y);
}

// In [0, 1).
fn random_unit() -> f32 {
    return unit_from_bits(random_bits());
}

// `coarse`, which is about `bits` over 2^32, with more digits where it is small, so that rare events
// keep their odds. The stream's second word is uniform whatever was drawn, so it supplies them.
fn fine_unit(bits: u32, coarse: f32) -> f32 {
    let fine = (f32(bits & 0xfffffu) + (f32(random_state.y >> 9u) + 0.5) / 8388608.0) / 4294967296.0;
    return select(coarse, fine, bits < 0x100000u);
}

// The odds are right to 2^-62: it compares 31 bits, and 31 more after a tie.
fn random_chance(probability: f32) -> bool {
    let scaled = saturate(probability) * 2147483648.0;
    let limit = vec2u(vec2f(scaled, fract(scaled) * 2147483648.0));
    let draw = vec2u(random_bits(), random_state.y) >> vec2u(1u);
    let is_below = draw.x < limit.x || (draw.x == limit.x && draw.y < limit.y);
    return probability >= 1.0 || (probability > 0.0 && is_below);
}

// For a count of at least 1. It has no loop, which would count against a driver's limit on rounds.
fn random_below(count: u32) -> u32 {
    let bits = random_bits();
    var number = bits % count;
    // The last run of `count` numbers is cut short, so a draw from it is replaced by 64 new bits.
    if bits - number > 0u - count {
        let high = multiply_wide(random_bits(), count);
        number = add_wide(high, multiply_wide(random_bits(), count).y).y;
    }
    return number;
}

fn random_between(low: f32, high: f32) -> f32 {
    return low + (high - low) * random_unit();
}

// In [-1, 1).
fn random_signed() -> f32 {
    return 2.0 * random_unit() - 1.0;
}

// Two independent ones, by Box and Muller's method.
fn random_normal_pair() -> vec2f {
    let bits = random_bits();
    let radius = sqrt(max(-2.0 * log(fine_unit(~bits, 1.0 - unit_from_bits(bits))), 0.0));
    return radius * on_circle(random_unit());
}

fn random_in_square() -> vec2f {
    let x = random_unit();
    return vec2f(x, random_unit());
}

fn random_in_disc() -> vec2f {
    let radius = sqrt(random_unit());
    return radius * on_circle(random_unit());
}

// Where `index` lands in this step's shuffle of 0..count. It picks exactly k of n at random,
// without a sort. Each round of swap-or-not (Hoang, Morris and Rogaway, 2012) is a bijection.
fn shuffled(index: u32, count: u32) -> u32 {
    var place = index;
    for (var pass_index = 0u; pass_index < 24u; pass_index++) {
        let key = mix_bits(clock.key.y + pass_index);
        let pivot = key % count;
        let partner = select(pivot + count - place, pivot - place, place <= pivot);
        place = select(place, partner, mix_bits(max(place, partner) ^ key) >= 0x80000000u);
    }
    return place;
}
