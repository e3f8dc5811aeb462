// A point sprite: a quad that faces the camera. The layer's own shader shades it.

#import render/dot

struct Sprite {
    @builtin(position) clip: vec4f,
    // From the centre, in radii.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) colour: vec4f,
    // The radius in pixels, then whatever the layer wants.
    @location(2) @interpolate(flat) detail: vec4f,
}

// `extent` is how far the quad reaches, in radii, to make room for a halo.
fn sprite(vertex: u32, position: vec3f, radius: f32, extent: f32, colour: vec4f) -> Sprite {
    var out: Sprite;
    out.clip = clip_from_world(position);
    let true_pixels = radius / (camera.pixel_size * max(out.clip.w, 1e-4));
    let pixels = max(true_pixels, SMALLEST_RADIUS);
    // A halo too small to see is not worth its fragments.
    let reach = mix(1.0, extent, smoothstep(1.0, 4.0, pixels)) + 0.5 / pixels;
    out.offset = quad_corner(vertex) * reach;
    out.clip += vec4f(out.offset * pixels * 2.0 / camera.viewport * out.clip.w, 0.0, 0.0);
    out.colour = vec4f(colour.rgb, colour.a * faintness(true_pixels));
    out.detail.x = pixels;
    return out;
}

fn sprite_of(vertex: u32, seen: Dot) -> Sprite {
    return sprite(vertex, seen.position, seen.radius, seen.extent, seen.colour);
}

// The share of this pixel that lies within the sprite's radius.
fn disc(in: Sprite) -> f32 {
    return saturate((1.0 - length(in.offset)) * in.detail.x + 0.5);
}
