// Joins the scene, its trails and its glow, and turns their linear light into sRGB values.

#import render/post_process

const TRAIL_STRENGTH = 0.3;
const GLOW_STRENGTH = 0.4;

fn light_at(uv: vec2f) -> vec3f {
    var light = max(textureLoad(scene, texel_at(uv), 0).rgb, vec3f());
    if finish.has_trails == 1u {
        light = max(light, TRAIL_STRENGTH * textureLoad(trails, texel_at(uv), 0).rgb);
    }
    if finish.has_glow == 1u {
        // Without its grey, a mixed crowd casts no fog, and a territory glows in its own colour.
        let halo = textureSampleLevel(glow, smoothly, uv, 0.0).rgb;
        light += GLOW_STRENGTH * (halo - 0.95 * min(halo.r, min(halo.g, halo.b)));
    }
    return light;
}

// The scene holds a wrapped world once, round its middle. What hangs over one edge of that belongs
// inside the other.
fn repeated_light(uv: vec2f) -> vec3f {
    let own = uv - finish.period * round((uv - 0.5) / finish.period);
    var light = light_at(own);
    let beyond = own - finish.period * select(vec2f(-1.0), vec2f(1.0), own > vec2f(0.5));
    let is_drawn = (finish.period < vec2f(1.0)) & (beyond > vec2f()) & (beyond < vec2f(1.0));
    if is_drawn.x {
        light = max(light, light_at(vec2f(beyond.x, own.y)));
    }
    if is_drawn.y {
        light = max(light, light_at(vec2f(own.x, beyond.y)));
    }
    return light;
}

@fragment
fn fragment(in: Pixel) -> @location(0) vec4f {
    let light = repeated_light(in.uv);
    // Scaling all channels together keeps the hue of what is too bright.
    let shown = light / max(max(light.r, light.g), max(light.b, 1.0));
    let encoded = select(1.055 * pow(shown, vec3f(1.0 / 2.4)) - 0.055, 12.92 * shown, shown < vec3f(0.0031308));
    return vec4f(encoded, 1.0);
}
