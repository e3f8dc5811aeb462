#import render/splats

struct Solid {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> Solid {
    let word = splat_at(pixel).x;
    if word == 0u {
        discard;
    }
    // In perspective, clip z is the same everywhere.
    return Solid(solid_colour(word), saturate(camera.clip_from_focus[3].z / max(solid_w(word), 1e-4)));
}
