// From blue with few neighbours to amber with many.

#import render/colouring
#import render/depth_cue
#import render/dot

var<uniform> params: Params;
var<storage> points: array<Point>;

const BALL_RADIUS = 0.13;

fn dot_of(agent: u32) -> Dot {
    let point = points[agent];
    let usual = 4.0 / 3.0 * PI * params.radius * params.radius * params.radius;
    let crowding = smoothstep(0.6, 2.8, f32(point.neighbours) / usual);
    let colour = agent_colour(agent, mix(vec3f(0.04, 0.32, 1.0), vec3f(1.0, 0.55, 0.06), crowding));
    let shows = clearness(point.position) > 0.0;
    return Dot(point.position, BALL_RADIUS, vec4f(depth_cued(colour, point.position), 1.0), f32(shows));
}

fn sense_radius(agent: u32) -> f32 {
    return params.radius;
}
