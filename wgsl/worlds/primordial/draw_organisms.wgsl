// A soft cell in its species' colour: a bright membrane, a nucleus that leads, and a halo.

#import render/sprite
#import worlds/primordial/dots_organisms

var<storage> visible: array<u32>;
var<storage> motions: array<Motion>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sprite {
    let agent = visible[index / 6u];
    var out = sprite_of(index, dot_of(agent));
    let heading = direction_2d(motions[agent].velocity);
    out.detail = vec4f(out.detail.x, heading.x, -heading.y, 0.0);
    return out;
}

@fragment
fn fragment(in: Sprite) -> @location(0) vec4f {
    let from_centre = length(in.offset);
    let close_up = smoothstep(2.5, 7.0, in.detail.x);
    let membrane = 0.38 + 0.72 * smoothstep(0.45, 1.0, from_centre);
    let nucleus = close_up * (1.0 - smoothstep(0.16, 0.36, distance(in.offset, 0.32 * in.detail.yz)));
    let flesh = mix(in.colour.rgb * mix(1.0, membrane, close_up), 0.55 + 0.6 * in.colour.rgb, nucleus);

    let fade = saturate((HALO - from_centre) / (HALO - 1.0));
    let halo = 0.16 * fade * fade * fade * smoothstep(1.0, 4.0, in.detail.x);
    let cover = disc(in);
    return vec4f(mix(in.colour.rgb * halo, flesh, cover), cover) * in.colour.a;
}
