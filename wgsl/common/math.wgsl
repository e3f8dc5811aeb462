const PI = 3.14159265;
const TAU = 6.28318531;

// Seconds per step.
const STEP_SECONDS = 1.0 / 60.0;

// Below this length a vector has no direction.
const TINY = 1e-6;

// The direction `turns` of a full circle round. `sin` is only specified within half a turn of zero.
fn on_circle(turns: f32) -> vec2f {
    let angle = (turns - round(turns)) * TAU;
    return vec2f(cos(angle), sin(angle));
}

// `atan2`, which on the axes is not specified, and on Metal has been off by half a turn.
fn teem_atan2(y: f32, x: f32) -> f32 {
    let on_axis = select(sign(y) * (0.5 * PI), PI, x < 0.0);
    return select(atan2(y, x), on_axis, (x == 0.0 && abs(y) >= 0.0) || (y == 0.0 && abs(x) > 0.0));
}

fn direction_2d(vector: vec2f) -> vec2f {
    return vector / max(length(vector), TINY);
}

// A 64-bit number is a vec2u with its low word first.
fn add_wide(wide: vec2u, amount: u32) -> vec2u {
    let low = wide.x + amount;
    return vec2u(low, wide.y + u32(low < amount));
}

fn multiply_wide(a: u32, b: u32) -> vec2u {
    let low = vec2u(a, b) & vec2u(0xffffu);
    let high = vec2u(a, b) >> vec2u(16u);
    let first = high.x * low.y + ((low.x * low.y) >> 16u);
    let second = low.x * high.y + (first & 0xffffu);
    return vec2u(a * b, high.x * high.y + (first >> 16u) + (second >> 16u));
}

// For whole numbers that are not negative. llvmpipe converts one thread's number at a time, which
// it is spared where they `are_short`: at most 2^23. A larger one then gives 2^23 or more.
fn whole_numbers(numbers: vec3f, are_short: bool) -> vec3u {
    return select(vec3u(numbers), bitcast<vec3u>(numbers + 8388608.0) - 0x4b000000u, are_short);
}
