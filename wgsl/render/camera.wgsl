#import render/projection

var<uniform> camera: Projection;

// Where the vertices of something that is not drawn go.
const OFF_SCREEN = vec4f(2.0, 2.0, 0.0, 1.0);

// w is the distance in front of the eye, as a share of the focus's.
fn clip_from_world(position: vec3f) -> vec4f {
    return camera.clip_from_focus * vec4f(position - camera.focus, 1.0);
}

// A world that repeats is drawn once, with the focus in its middle. This is where a point of it goes.
fn nearest_image(position: vec3f) -> vec3f {
    let laps = round((position.xy - camera.focus.xy) * camera.inverse_period);
    return position - vec3f(camera.period * laps, 0.0);
}

// Where the middle of a flat world's ground is drawn, if its own is at `middle`.
fn drawn_middle(middle: vec2f) -> vec2f {
    return select(middle, camera.focus.xy, camera.period.x > 0.0);
}

// A corner of that ground, from `quad_corner`. One that repeats is a pixel larger, to leave no gap.
fn drawn_corner(middle: vec2f, size: vec2f, corner: vec2f) -> vec2f {
    return drawn_middle(middle) + corner * (0.5 * size + f32(camera.period.x > 0.0) * camera.pixel_size);
}

// The point of the world that is drawn at `position`. `origin` is the world's lowest corner.
fn in_world(position: vec2f, origin: vec2f) -> vec2f {
    return position - camera.period * floor((position - origin) * camera.inverse_period);
}

// The corners, in [-1, 1], of the two triangles of a quad.
fn quad_corner(vertex: u32) -> vec2f {
    let corner = vertex % 6u;
    return vec2f(f32((0x32u >> corner) & 1u), f32((0x2cu >> corner) & 1u)) * 2.0 - 1.0;
}
