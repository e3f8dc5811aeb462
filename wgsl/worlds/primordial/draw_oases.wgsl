// A faint pool with an outline. An oasis on the seam shows on each side, so it has four quads.

#import common/space
#import render/sprite

var<storage> oases: array<Oasis>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sprite {
    let oasis = oases[index / 24u];
    let copy = vec2f(f32((index / 6u) & 1u), f32((index / 12u) & 1u));
    let own = nearest_image(vec3f(oasis.position, 0.0)).xy;
    let position = own + copy * sign(drawn_middle(0.5 * grid.size.xy) - own) * grid.size.xy;
    var out = sprite(index, vec3f(position, 0.0), oasis.radius, 1.0, vec4f(0.10, 0.42, 0.26, 1.0));
    out.detail = vec4f(out.detail.x, position, oasis.radius);
    return out;
}

@fragment
fn fragment(in: Sprite) -> @location(0) vec4f {
    let position = in.detail.yz + in.offset * vec2f(1.0, -1.0) * in.detail.w;
    let is_inside = all(abs(position - drawn_middle(0.5 * grid.size.xy)) < 0.5 * grid.size.xy);
    let pixels_inside = (1.0 - length(in.offset)) * in.detail.x;
    let outline = saturate(1.5 - pixels_inside) * smoothstep(8.0, 40.0, in.detail.x);
    let strength = (0.022 + 0.16 * outline) * disc(in) * f32(is_inside);
    return vec4f(in.colour.rgb * strength, 0.0);
}
