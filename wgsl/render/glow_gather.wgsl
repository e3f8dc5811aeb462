// The mean of each block of four by four pixels, from four samples.

#import render/post_process

@fragment
fn fragment(in: Pixel) -> @location(0) vec4f {
    let pixel = 1.0 / vec2f(textureDimensions(scene));
    var sum = vec4f();
    for (var i = 0u; i < 4u; i++) {
        let corner = vec2f(f32(i & 1u), f32(i >> 1u)) * 2.0 - 1.0;
        sum += textureSampleLevel(scene, smoothly, in.uv + corner * pixel, 0.0);
    }
    return 0.25 * sum;
}
