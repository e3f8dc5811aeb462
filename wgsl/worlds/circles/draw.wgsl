// A small lit ball, from blue with few neighbours to amber with many.

#import render/depth_cue
#import render/sprite

var<uniform> params: Params;
var<storage> points: array<Point>;

const BALL_RADIUS = 0.13;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sprite {
    let point = points[index / 6u];
    let usual = 4.0 / 3.0 * PI * params.radius * params.radius * params.radius;
    let crowding = smoothstep(0.6, 2.8, f32(point.neighbours) / usual);
    let colour = mix(vec3f(0.04, 0.32, 1.0), vec3f(1.0, 0.55, 0.06), crowding);
    return sprite(index, point.position, BALL_RADIUS, 1.0, vec4f(depth_cued(colour, point.position), 1.0));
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
