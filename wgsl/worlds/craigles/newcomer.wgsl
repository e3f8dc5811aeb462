// A Craigle without a parent. The kernel supplies `fn launch() -> Launch`.

#import engine/newcomers
#import worlds/craigles/rules

var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> identities: array<Identity>;
var<storage, read_write> lives: array<Life>;
var<storage, read_write> swarms: array<Swarm>;

struct Launch {
    position: vec3f,
    heading: vec3f,
    age: f32,
}

fn welcome(slot: u32, id: vec2u) {
    seed_random(id, PURPOSE_NEWCOMER);
    let start = launch();
    let speed = random_between(params.emitter.min_speed, params.emitter.max_speed);
    bodies[slot] = Body(inside_walls(start.position), params.emitter.size);
    motions[slot] = Motion(start.heading * speed, 360.0 * random_unit());
    identities[slot] = Identity(id, NOBODY);
    lives[slot] = Life(id, 0u, start.age);
    swarms[slot] = Swarm(0u);
}
