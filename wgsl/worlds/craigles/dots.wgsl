#import render/colouring
#import render/depth_cue
#import render/dot

var<uniform> params: Params;
var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;

// A Craigle under a pixel in size becomes a dot, as bright in all as its smallest triangle.
fn dot_of(agent: u32) -> Dot {
    let body = bodies[agent];
    let colour = depth_cued(agent_colour(agent, colour_of_hue(motions[agent].hue)), body.position);
    let shows = clearness(body.position) > 0.0;
    return Dot(body.position, SMALLEST_RADIUS * body.size, vec4f(colour, 0.6), 2.0 * f32(shows));
}

fn sense_radius(agent: u32) -> f32 {
    return params.swarm.perception;
}
