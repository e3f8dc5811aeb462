// Shading by the light of the moment: surfaces, the sky and the haze.

#import render/camera
#import worlds/island/day
#import worlds/island/light_layout

var<uniform> light: Light;

// `sunlit` is 0 in shadow and 1 in the open.
fn lit(albedo: vec3f, normal: vec3f, sunlit: f32) -> vec3f {
    return albedo * (light.key_colour * saturate(dot(normal, light.key)) * sunlit + light.ambient * (0.75 + 0.25 * normal.y));
}

// For a direction whose y counts from the horizon.
fn sky_colour(direction: vec3f) -> vec3f {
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
fn hazy(colour: vec3f, offset: vec3f) -> vec3f {
    let level = direction_2d(offset.xz);
    let far = saturate(length(offset) / horizon_distance());
    return mix(colour, sky_colour(vec3f(level.x, 0.0, level.y)), 0.7 * far * far * far);
}

// 1 up to near the horizon, and 0 beyond it.
fn before_horizon(offset: vec3f) -> f32 {
    return 1.0 - smoothstep(0.85, 1.0, length(offset) / horizon_distance());
}

// Metres to a pixel at that offset from the eye.
fn footprint(offset: vec3f) -> f32 {
    return camera.pixel_size * length(offset) / length(camera.eye_from_focus);
}
