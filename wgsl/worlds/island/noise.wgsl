// Gradient noise.

#import common/hash
#import common/math

// The next number of Tommy Ettinger's mulberry32.
fn mulberry32(state: ptr<function, u32>) -> u32 {
    *state += 0x6d2b79f5u;
    var bits = (*state ^ (*state >> 15u)) * (*state | 1u);
    bits ^= bits + (bits ^ (bits >> 7u)) * (bits | 61u);
    return bits ^ (bits >> 14u);
}

fn lattice_slope(seed: u32, corner: vec2f, point: vec2f) -> f32 {
    let cell = bitcast<vec2u>(vec2i(corner));
    let bits = mix_bits(mix_bits(seed + cell.x) + cell.y);
    return dot(vec2f(f32(bits & 0xffffu), f32(bits >> 16u)) / 32768.0 - 1.0, point - corner);
}

// Within -1 to 1, with a wavelength of about 1.
fn gradient_noise(seed: u32, point: vec2f) -> f32 {
    let low = floor(point);
    let t = point - low;
    let blend = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let near = mix(lattice_slope(seed, low, point), lattice_slope(seed, low + vec2f(1.0, 0.0), point), blend.x);
    let far = mix(lattice_slope(seed, low + vec2f(0.0, 1.0), point), lattice_slope(seed, low + 1.0, point), blend.x);
    return mix(near, far, blend.y);
}
