// The sky with its sun, moon, stars and clouds, and the open sea below the horizon.

#import common/noise
#import worlds/island/water

struct Backdrop {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

// One triangle that covers the screen.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Backdrop {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let across = corner * 0.5 * camera.viewport * camera.pixel_size;
    return Backdrop(vec4f(corner, 0.0, 1.0), across.x * camera.right + across.y * camera.up - camera.eye_from_focus);
}

fn stars(direction: vec3f) -> f32 {
    let point = direction * 150.0;
    let cell = bitcast<vec3u>(vec3i(floor(point)));
    let luck = unit_from_bits(mix_bits(mix_bits(mix_bits(cell.x) + cell.y) + cell.z));
    return saturate(luck * 30.0 - 29.0) * saturate(1.3 - 4.0 * length(fract(point) - 0.5));
}

fn clouds(direction: vec3f) -> f32 {
    let point = 1.3 * direction.xz / (direction.y + 0.14) + on_circle(light.phase);
    let density = gradient_noise(1u, 0.6 * point) + 0.45 * gradient_noise(2u, 1.5 * point) + 0.2 * gradient_noise(3u, 3.7 * point);
    return smoothstep(0.05, 0.5, density) * smoothstep(0.0, 0.07, direction.y);
}

fn heavens(direction: vec3f) -> vec3f {
    let from_sun = distance(direction, light.sun);
    let sun = (3.0 * (1.0 - smoothstep(0.026, 0.03, from_sun)) + 0.5 * exp(-16.0 * from_sun)) * (1.0 - light.night);
    var clear = sky_colour(direction) + sun * vec3f(1.0, 0.8, 0.45);
    if light.night > 0.0 {
        let from_moon = distance(direction, light.moon);
        let moon = 1.0 - smoothstep(0.018, 0.021, from_moon) + 0.1 * exp(-14.0 * from_moon);
        clear += light.night * (moon + stars(direction) * saturate(14.0 * direction.y)) * vec3f(0.8, 0.87, 1.0);
    }
    let cloud = 0.75 * light.ambient + 0.42 * light.key_colour + 0.25 * light.horizon;
    return mix(clear, cloud * (1.0 - 0.6 * light.night), 0.75 * clouds(direction));
}

@fragment
fn fragment(in: Backdrop) -> @location(0) vec4f {
    let ray = normalize(in.ray);
    let elevation = ray.y + abs(eye().y) / horizon_distance();
    if elevation < 0.0 {
        return vec4f(sea_colour(ray, DEEP_WATER, 1.0), 1.0);
    }
    return vec4f(heavens(normalize(vec3f(ray.x, elevation, ray.z))), 1.0);
}
