#import render/splats

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return soft_colour(splat_at(pixel));
}
