// The time of day. It comes from the 64-bit step in integers, so it never drifts.

#import common/math
#import worlds/island/archipelago
#import worlds/island/rules

// For a period below 2^16.
fn step_within(step: vec2u, period: u32) -> u32 {
    let lap = (0xffffffffu % period + 1u) % period;
    return ((step.y % period) * lap + step.x % period) % period;
}

// From 0 at midnight to 1 at the next.
fn day_phase(step: vec2u) -> f32 {
    return f32((step_within(step, world.day_steps) + world.first_day_step) % world.day_steps) / f32(world.day_steps);
}

// The sine of the sun's height on its circle.
fn sun_height(phase: f32) -> f32 {
    return -on_circle(phase).x;
}

// 0 at night and 1 by day.
fn daylight_at(phase: f32) -> f32 {
    return smoothstep(-params.day.twilight, params.day.twilight, sun_height(phase));
}

// The tide is high at midnight and at noon.
fn sea_level_at(phase: f32) -> f32 {
    return params.world.tide * on_circle(2.0 * phase).x;
}
