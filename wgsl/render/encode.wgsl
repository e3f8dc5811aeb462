// Turns the scene's linear light into sRGB values.

@group(0) @binding(0) var scene: texture_2d<f32>;

// One triangle that covers the screen.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let light = max(textureLoad(scene, vec2u(pixel.xy), 0).rgb, vec3f());
    // Scaling all channels together keeps the hue of what is too bright.
    let shown = light / max(max(light.r, light.g), max(light.b, 1.0));
    let encoded = select(1.055 * pow(shown, vec3f(1.0 / 2.4)) - 0.055, 12.92 * shown, shown < vec3f(0.0031308));
    return vec4f(encoded, 1.0);
}
