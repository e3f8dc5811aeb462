// Keeps the brighter of the scene and the faded trails, which move with the camera.

#import render/post_process

@fragment
fn fragment(in: Pixel) -> @location(0) vec4f {
    let before = in.uv * finish.trail_scale + finish.trail_shift;
    let kept = finish.trail_kept * f32(all(before == saturate(before)));
    return max(textureLoad(scene, texel_at(in.uv), 0), kept * textureSampleLevel(trails, smoothly, before, 0.0));
}
