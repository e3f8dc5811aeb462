// A small lit ball.

#import render/sprite
#import worlds/circles/dots

var<storage> visible: array<u32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sprite {
    return sprite_of(index, dot_of(visible[index / 6u]));
}

@fragment
fn fragment(in: Sprite) -> @location(0) vec4f {
    let cover = disc(in);
    if cover < 0.2 {
        discard;
    }
    let normal = vec3f(in.offset, sqrt(saturate(1.0 - dot(in.offset, in.offset))));
    let lit = 0.35 + 0.8 * saturate(dot(normal, vec3f(-0.4, 0.55, 0.73)));
    return vec4f(in.colour.rgb * mix(1.0, lit, smoothstep(1.0, 3.0, in.detail.x)), 1.0) * cover;
}
