// The two words of a pixel that dots are added to. Both forms ignore the order of the dots.

// Soft dots are sums of 16 bits: red, green, blue, and the optical depth that weights them. The
// pixel shows their mean colour, so a crowd grows opaque and never white.
const SPLAT_UNIT = 512.0;
// A pixel this deep is opaque and takes no more, which keeps the sums from overflowing.
const SPLAT_FULL = (24u * 512u) << 16u;

fn soft_splat(colour: vec3f, opacity: f32) -> vec2u {
    // Close to -log(1 - opacity).
    let depth = opacity / (1.0 - 0.66 * min(opacity, 1.0));
    let sums = vec4u(vec4f(min(colour, vec3f(1.5)), 1.0) * depth * SPLAT_UNIT + 0.5);
    return sums.xz | (sums.yw << vec2u(16u));
}

fn soft_colour(words: vec2u) -> vec4f {
    let depth = f32(words.y >> 16u);
    let mean = vec3f(vec3u(words.x, words.x >> 16u, words.y) & vec3u(0xffffu)) / max(depth, 1.0);
    return vec4f(mean, 1.0) * (1.0 - exp(-depth / SPLAT_UNIT));
}

// Of solid dots the nearest wins: 11 bits of nearness, then 7 for the root of each channel.
fn solid_splat(colour: vec3f, w: f32) -> u32 {
    let bits = vec3u(sqrt(saturate(colour)) * 127.0 + 0.5);
    return (max(u32(2047.0 / (1.0 + w)), 1u) << 21u) | (bits.r << 14u) | (bits.g << 7u) | bits.b;
}

fn solid_w(word: u32) -> f32 {
    return 2047.0 / (f32(word >> 21u) + 0.5) - 1.0;
}

fn solid_colour(word: u32) -> vec4f {
    let root = vec3f(vec3u(word >> 14u, word >> 7u, word) & vec3u(127u)) / 127.0;
    return vec4f(root * root, 1.0);
}
