// Moves each Craigle, and bounces it off the walls.

#import common/launch
#import worlds/craigles/rules

var<uniform> roster: Roster;
var<storage> steered: array<vec3f>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent >= roster.live {
        return;
    }
    let velocity = steered[agent] * min(1.0, params.body.max_speed / max(length(steered[agent]), TINY));
    let unchecked = bodies[agent].position + velocity * STEP_SECONDS;
    let at_wall = inside_walls(unchecked);
    // The second clamp is for a step longer than the cube.
    bodies[agent].position = inside_walls(2.0 * at_wall - unchecked);
    motions[agent].velocity = select(velocity, -velocity, at_wall != unchecked);
}
