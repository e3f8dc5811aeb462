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

fn direction_2d(vector: vec2f) -> vec2f {
    return vector / max(length(vector), TINY);
}

// A 64-bit number is a vec2u with its low word first.
fn add_wide(wide: vec2u, amount: u32) -> vec2u {
    let low = wide.x + amount;
    return vec2u(low, wide.y + u32(low < amount));
}
