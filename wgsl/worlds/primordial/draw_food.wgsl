#import render/sprite
#import worlds/primordial/dots_food

var<storage> visible: array<u32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sprite {
    return sprite_of(index, dot_of(visible[index / 6u]));
}

@fragment
fn fragment(in: Sprite) -> @location(0) vec4f {
    return vec4f(in.colour.rgb, 1.0) * in.colour.a * disc(in);
}
