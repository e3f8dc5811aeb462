// What the two draws that show the dots share.

#import render/camera
#import render/splat_format

var<storage> splats: array<vec2u>;

// One triangle that covers the screen.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn splat_at(pixel: vec4f) -> vec2u {
    let last = vec2u(camera.viewport) - 1u;
    return splats[min(u32(pixel.y), last.y) * (last.x + 1u) + min(u32(pixel.x), last.x)];
}
