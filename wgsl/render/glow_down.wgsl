#import render/post_process

@fragment
fn fragment(in: Pixel) -> @location(0) vec4f {
    return blurred_glow(in.uv, vec2f(0.0, 1.0));
}
