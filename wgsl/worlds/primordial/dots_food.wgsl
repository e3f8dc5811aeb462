#import engine/still_removed
#import render/dot

var<storage> pellets: array<Pellet>;

const PELLET_RADIUS = 1.6;

// Far out, food would only veil the organisms, so it fades away.
fn dot_of(pellet: u32) -> Dot {
    let opacity = 0.7 * smoothstep(0.12, 0.5, PELLET_RADIUS / camera.pixel_size);
    let position = nearest_image(vec3f(pellets[pellet].position, 0.0));
    return Dot(position, PELLET_RADIUS, vec4f(0.30, 0.52, 0.22, opacity), f32(opacity > 0.0 && !is_removed(pellet)));
}
