// Joins the scene, its trails and its glow, and turns their linear light into sRGB values.

#import render/post_process

const TRAIL_STRENGTH = 0.3;
const GLOW_STRENGTH = 0.4;

@fragment
fn fragment(in: Pixel) -> @location(0) vec4f {
    var light = max(textureLoad(scene, texel_at(in.uv), 0).rgb, vec3f());
    if finish.has_trails == 1u {
        light = max(light, TRAIL_STRENGTH * textureLoad(trails, texel_at(in.uv), 0).rgb);
    }
    if finish.has_glow == 1u {
        // Without its grey, a mixed crowd casts no fog, and a territory glows in its own colour.
        let halo = textureSampleLevel(glow, smoothly, in.uv, 0.0).rgb;
        light += GLOW_STRENGTH * (halo - 0.95 * min(halo.r, min(halo.g, halo.b)));
    }
    // Scaling all channels together keeps the hue of what is too bright.
    let shown = light / max(max(light.r, light.g), max(light.b, 1.0));
    let encoded = select(1.055 * pow(shown, vec3f(1.0 / 2.4)) - 0.055, 12.92 * shown, shown < vec3f(0.0031308));
    return vec4f(encoded, 1.0);
}
