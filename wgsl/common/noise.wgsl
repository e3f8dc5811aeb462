// Gradient noise and random regions, which maps are made of.

#import common/hash
#import common/math

// The next number of Tommy Ettinger's mulberry32.
fn mulberry32(state: ptr<function, u32>) -> u32 {
    *state += 0x6d2b79f5u;
    var bits = (*state ^ (*state >> 15u)) * (*state | 1u);
    bits ^= bits + (bits ^ (bits >> 7u)) * (bits | 61u);
    return bits ^ (bits >> 14u);
}

fn lattice_slope(seed: u32, corner: vec2f, point: vec2f, period: vec2f) -> f32 {
    let cell = bitcast<vec2u>(vec2i(corner - period * floor((corner + 0.5) / max(period, vec2f(1.0)))));
    let bits = mix_bits(mix_bits(seed + cell.x) + cell.y);
    return dot(vec2f(f32(bits & 0xffffu), f32(bits >> 16u)) / 32768.0 - 1.0, point - corner);
}

// Within -1 to 1, with a wavelength of about 1. It repeats after `period`, which is whole, or with 0 never.
fn periodic_noise(seed: u32, point: vec2f, period: vec2f) -> f32 {
    let low = floor(point);
    let t = point - low;
    let blend = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let near = mix(lattice_slope(seed, low, point, period), lattice_slope(seed, low + vec2f(1.0, 0.0), point, period), blend.x);
    let far = mix(lattice_slope(seed, low + vec2f(0.0, 1.0), point, period), lattice_slope(seed, low + 1.0, point, period), blend.x);
    return mix(near, far, blend.y);
}

fn gradient_noise(seed: u32, point: vec2f) -> f32 {
    return periodic_noise(seed, point, vec2f());
}

// Octaves of noise, down to the wavelength `finest` and at most 12. Each is half the size of the
// last, and `persistence` times as strong.
fn layered_noise(seed: u32, point: vec2f, period: vec2f, finest: f32, persistence: f32) -> f32 {
    var state = seed;
    var frequency = 1.0;
    var strength = 1.0;
    var sum = 0.0;
    for (var octave = 0u; octave < 12u && (octave == 0u || frequency * finest <= 1.0); octave++) {
        let bits = mulberry32(&state);
        // Noise is zero on its lattice, so each octave's lattice is shifted.
        sum += strength * periodic_noise(bits, frequency * point + unpack2x16unorm(mix_bits(bits)), frequency * period);
        strength *= persistence;
        frequency *= 2.0;
    }
    return sum;
}

// Two such sums, to bend a map by.
fn warp(seed: u32, point: vec2f, period: vec2f, finest: f32, persistence: f32) -> vec2f {
    return vec2f(layered_noise(seed, point, period, finest, persistence), layered_noise(~seed, point, period, finest, persistence));
}

// One point in each unit square, with random bits of its own. The nearest one divides a map into
// regions.
struct Region {
    centre: vec2f,
    // The square, within the period.
    square: vec2f,
    bits: u32,
}

fn region_in(seed: u32, square: vec2f, period: vec2f) -> Region {
    let wrapped = square - period * floor((square + 0.5) / max(period, vec2f(1.0)));
    let cell = bitcast<vec2u>(vec2i(wrapped));
    let bits = mix_bits(mix_bits(seed + cell.x) + cell.y);
    return Region(square + 0.15 + 0.7 * unpack2x16unorm(bits), wrapped, mix_bits(bits));
}

// The `index`th of the 25 squares round a point.
fn square_around(point: vec2f, index: u32) -> vec2f {
    return floor(point) + vec2f(f32(index % 5u), f32(index / 5u)) - 2.0;
}

fn nearest_region(seed: u32, point: vec2f, period: vec2f) -> Region {
    var nearest = Region(point + 9.0, vec2f(), 0u);
    for (var index = 0u; index < 25u; index++) {
        let region = region_in(seed, square_around(point, index), period);
        if distance(region.centre, point) < distance(nearest.centre, point) {
            nearest = region;
        }
    }
    return nearest;
}
