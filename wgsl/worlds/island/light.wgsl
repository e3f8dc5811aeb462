// The sun, the moon, the sky's colours and the haze, at a time of day.

#import common/state
#import render/camera
#import worlds/island/day

var<uniform> clock: Clock;

const EAST = vec3f(0.78, 0.0, 0.62);
const SOUTH = vec3f(-0.62, 0.0, 0.78);
// Waves and glimmers make whole cycles in this many steps.
const LOOP_STEPS = 3600u;

// The phase of the day and of the waves. Vertex shaders work it out and pass it on.
fn moment() -> vec2f {
    return vec2f(day_phase(clock.step), f32(step_within(clock.step, LOOP_STEPS)) / f32(LOOP_STEPS));
}

struct Light {
    sun: vec3f,
    moon: vec3f,
    // Towards whichever of the two is up, and its light.
    key: vec3f,
    key_colour: vec3f,
    ambient: vec3f,
    zenith: vec3f,
    horizon: vec3f,
    // The glow round a low sun.
    blush: vec3f,
    night: f32,
}

fn light_at(phase: f32) -> Light {
    let turn = on_circle(phase);
    let height = -turn.x;
    let day = smoothstep(-0.02, 0.5, height);
    let night = 1.0 - smoothstep(-0.3, 0.02, height);
    let is_morning = turn.y > 0.0;
    let warm = select(vec3f(1.0, 0.3, 0.07), vec3f(1.0, 0.45, 0.3), is_morning);
    let twilight_horizon = select(vec3f(0.8, 0.34, 0.2), vec3f(0.85, 0.52, 0.5), is_morning);
    let twilight_zenith = select(vec3f(0.1, 0.08, 0.27), vec3f(0.14, 0.2, 0.45), is_morning);

    var light: Light;
    light.night = night;
    light.sun = normalize(turn.y * EAST + height * (vec3f(0.0, 0.8, 0.0) + 0.6 * SOUTH));
    light.moon = normalize(-turn.y * EAST - height * (vec3f(0.0, 0.55, 0.0) - 0.83 * SOUTH));
    // Lifted a little, so that a low sun still reaches level ground.
    light.key = normalize(select(light.moon, light.sun, height > -0.1) + vec3f(0.0, 0.2, 0.0));
    light.key_colour = mix(1.7 * warm, vec3f(1.0, 0.93, 0.78), day) * smoothstep(-0.1, 0.04, height)
        + vec3f(0.11, 0.16, 0.3) * (1.0 - smoothstep(-0.3, -0.1, height));
    light.ambient = mix(mix(vec3f(0.3, 0.25, 0.38), vec3f(0.3, 0.38, 0.5), day), vec3f(0.055, 0.08, 0.19), night);
    light.zenith = mix(mix(twilight_zenith, vec3f(0.1, 0.32, 0.85), day), vec3f(0.003, 0.006, 0.026), night);
    light.horizon = mix(mix(twilight_horizon, vec3f(0.58, 0.76, 0.92), day), vec3f(0.018, 0.035, 0.09), night);
    light.blush = warm * (1.0 - day) * (1.0 - night);
    return light;
}

// `sunlit` is 0 in shadow and 1 in the open.
fn lit(light: Light, albedo: vec3f, normal: vec3f, sunlit: f32) -> vec3f {
    return albedo * (light.key_colour * saturate(dot(normal, light.key)) * sunlit + light.ambient * (0.75 + 0.25 * normal.y));
}

// For a direction whose y counts from the horizon.
fn sky_colour(light: Light, direction: vec3f) -> vec3f {
    let low = exp(-7.0 * max(direction.y, 0.0));
    let facing = saturate(dot(direction, light.sun));
    let facing_4 = facing * facing * facing * facing;
    return mix(light.zenith, light.horizon, low) + light.blush * facing_4 * facing_4 * (0.12 + 0.4 * low);
}

fn eye() -> vec3f {
    return camera.focus + camera.eye_from_focus;
}

// The sea ends here, as on a small planet, so that there is sky in the picture at every zoom.
fn horizon_distance() -> f32 {
    return 2.1 * length(camera.eye_from_focus) + 170.0;
}

// `offset` runs from the eye to what is seen.
fn hazy(light: Light, colour: vec3f, offset: vec3f) -> vec3f {
    let level = direction_2d(offset.xz);
    let far = saturate(length(offset) / horizon_distance());
    return mix(colour, sky_colour(light, vec3f(level.x, 0.0, level.y)), 0.7 * far * far * far);
}

// 1 up to near the horizon, and 0 beyond it.
fn before_horizon(offset: vec3f) -> f32 {
    return 1.0 - smoothstep(0.85, 1.0, length(offset) / horizon_distance());
}

// Metres to a pixel at that offset from the eye.
fn footprint(offset: vec3f) -> f32 {
    return camera.pixel_size * length(offset) / length(camera.eye_from_focus);
}
