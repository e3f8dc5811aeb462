// A distant animal.

#import render/sprite
#import worlds/island/dots_far

var<storage> visible: array<u32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sprite {
    let seen = dot_of(visible[index / 6u]);
    return sprite(index, seen.position, seen.radius, 1.0, seen.colour);
}

@fragment
fn fragment(in: Sprite) -> @location(0) vec4f {
    return vec4f(in.colour.rgb, 1.0) * in.colour.a * disc(in);
}
