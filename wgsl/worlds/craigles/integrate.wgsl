// Moves each Craigle, and bounces it off the walls.

#import engine/each_live
#import worlds/craigles/rules

var<storage> steered: array<vec3f>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;

fn update(agent: u32) {
    let velocity = steered[agent] * min(1.0, params.body.max_speed / max(length(steered[agent]), TINY));
    let unchecked = bodies[agent].position + velocity * STEP_SECONDS;
    let at_wall = inside_walls(unchecked);
    // The second clamp is for a step longer than the cube.
    bodies[agent].position = inside_walls(2.0 * at_wall - unchecked);
    motions[agent].velocity = select(velocity, -velocity, at_wall != unchecked);
}
