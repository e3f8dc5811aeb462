#import render/sprite

var<storage> pellets: array<Pellet>;

const PELLET_RADIUS = 1.6;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sprite {
    let position = vec3f(pellets[index / 6u].position, 0.0);
    return sprite(index, position, PELLET_RADIUS, 1.0, vec4f(0.30, 0.52, 0.22, 0.7));
}

@fragment
fn fragment(in: Sprite) -> @location(0) vec4f {
    return vec4f(in.colour.rgb, 1.0) * in.colour.a * disc(in);
}
