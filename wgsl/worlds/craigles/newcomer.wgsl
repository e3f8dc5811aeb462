// A Craigle without a parent. The kernel supplies `fn launch() -> Launch`.

#import common/launch
#import worlds/craigles/rules

var<uniform> roster: Roster;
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

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let newcomer = item_index(group, lane);
    let slot = roster.previous + newcomer;
    if slot >= roster.live {
        return;
    }
    let id = add_wide(roster.first_new_id, newcomer);
    seed_random(id, PURPOSE_NEWCOMER);
    let start = launch();
    let speed = random_between(params.emitter.min_speed, params.emitter.max_speed);
    bodies[slot] = Body(inside_walls(start.position), params.emitter.size);
    motions[slot] = Motion(start.heading * speed, 360.0 * random_unit());
    identities[slot] = Identity(id, NOBODY);
    lives[slot] = Life(id, 0u, start.age);
    swarms[slot] = Swarm(0u);
}
