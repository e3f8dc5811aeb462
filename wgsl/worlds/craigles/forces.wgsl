// Cohesion, separation and alignment. The new velocity waits in `steered`, because neighbours
// still read the old one.

#import engine/neighbours
#import worlds/craigles/rules

var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;
var<storage, read_write> steered: array<vec3f>;
var<storage, read_write> lives: array<Life>;

var<private> me: u32;
var<private> position: vec3f;
var<private> per_personal_space: f32;
var<private> members: f32;
var<private> offsets: vec3f;
var<private> headings: vec3f;
var<private> push: vec3f;

fn sense(agent: u32) {
    let swarm = params.swarm;
    me = agent;
    position = bodies[agent].position;
    per_personal_space = 1.0 / max(swarm.personal_space * bodies[agent].size, TINY);
    let weight = visit_neighbours(agent, position, swarm.perception);

    let to_centre = offsets / max(members, 1.0);
    let cohesion = swarm.cohesion * saturate(1.0 - length(to_centre) / swarm.perception) * direction_3d(to_centre);
    let separation = swarm.separation * weight * push / max(length(weight * push), 1.0);
    let velocity = motions[agent].velocity + (cohesion + separation) * STEP_SECONDS;
    steered[agent] = turned(velocity, direction_3d(headings), swarm.alignment * STEP_SECONDS);
    lives[agent].neighbours = u32(weight * members);
}

fn meet(other: u32) {
    let offset = bodies[other].position - position;
    let squared = dot(offset, offset);
    if squared >= params.swarm.perception * params.swarm.perception || other == me {
        return;
    }
    members += 1.0;
    offsets += offset;
    headings += direction_3d(motions[other].velocity);
    // A unit push, fading to nothing at the edge of the personal space.
    push -= offset * max(inverseSqrt(max(squared, TINY * TINY)) - per_personal_space, 0.0);
}

// `velocity` turned toward the unit vector `goal` by at most `degrees`, at the same speed.
fn turned(velocity: vec3f, goal: vec3f, degrees: f32) -> vec3f {
    if degrees == 0.0 || all(goal == vec3f()) {
        return velocity;
    }
    let heading = direction_3d(velocity);
    let agreement = dot(heading, goal);
    let most = on_circle(degrees / 360.0);
    let sideways = goal - agreement * heading;
    // With the goal straight behind, any side will do.
    let side = select(direction_3d(sideways), perpendicular(heading), agreement < 0.0 && dot(sideways, sideways) < 1e-8);
    return length(velocity) * select(direction_3d(most.x * heading + most.y * side), goal, agreement >= most.x);
}
