// Shows the dots that were too small for sprites.

#import render/camera
#import render/splat_format

var<storage> splats: array<vec2u>;

// One triangle that covers the screen.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let last = vec2u(camera.viewport) - 1u;
    let words = splats[min(u32(pixel.y), last.y) * (last.x + 1u) + min(u32(pixel.x), last.x)];
    if SOLID {
        return solid_colour(words.x);
    }
    return soft_colour(words);
}
