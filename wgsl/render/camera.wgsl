#import render/projection

var<uniform> camera: Projection;

// Where the vertices of something that is not drawn go.
const OFF_SCREEN = vec4f(2.0, 2.0, 0.0, 1.0);

// w is the distance in front of the eye, as a share of the focus's.
fn clip_from_world(position: vec3f) -> vec4f {
    return camera.clip_from_focus * vec4f(position - camera.focus, 1.0);
}

// The corners, in [-1, 1], of the two triangles of a quad.
fn quad_corner(vertex: u32) -> vec2f {
    let corner = vertex % 6u;
    return vec2f(f32((0x32u >> corner) & 1u), f32((0x2cu >> corner) & 1u)) * 2.0 - 1.0;
}
