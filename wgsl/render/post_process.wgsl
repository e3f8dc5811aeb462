// What the passes over the whole picture share. `render/post_process.rs` binds these.

struct Finish {
    trail_shift: vec2f,
    period: vec2f,
    trail_scale: f32,
    trail_kept: f32,
    has_trails: u32,
    has_glow: u32,
}

var<uniform> finish: Finish;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var scene: texture_2d<f32>;
@group(0) @binding(3) var trails: texture_2d<f32>;
@group(0) @binding(4) var glow: texture_2d<f32>;

struct Pixel {
    @builtin(position) clip: vec4f,
    // From 0 at the top left to 1 at the bottom right.
    @location(0) uv: vec2f,
}

// One triangle that covers the viewport.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = 2.0 * vec2f(f32(index & 1u), f32(index >> 1u));
    return Pixel(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

fn texel_at(uv: vec2f) -> vec2u {
    let size = textureDimensions(scene);
    return min(vec2u(uv * vec2f(size)), size - 1u);
}

// A bell with a long skirt, from seven samples that each fall between two texels.
fn blurred_glow(uv: vec2f, axis: vec2f) -> vec4f {
    let texel = axis / vec2f(textureDimensions(glow));
    var taps = array(vec2f(1.4, 0.215), vec2f(3.4, 0.11), vec2f(5.4, 0.05));
    var sum = 0.25 * textureSampleLevel(glow, smoothly, uv, 0.0);
    for (var i = 0u; i < 3u; i++) {
        let offset = taps[i].x * texel;
        sum += taps[i].y * (textureSampleLevel(glow, smoothly, uv + offset, 0.0) + textureSampleLevel(glow, smoothly, uv - offset, 0.0));
    }
    return sum;
}
