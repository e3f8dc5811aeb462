// A Craigle without a parent. The kernel supplies `fn launch() -> Launch`.

#import worlds/craigles/rules

struct Launch {
    position: vec3f,
    heading: vec3f,
    age: f32,
}

fn init_agent(slot: u32, id: vec2u) {
    seed_random(id, PURPOSE_NEWCOMER);
    let start = launch();
    let speed = random_between(params.emitter.min_speed, params.emitter.max_speed);
    bodies[slot] = Body(inside_walls(start.position), params.emitter.size);
    motions[slot] = Motion(start.heading * speed, 360.0 * random_unit());
    lives[slot] = Life(start.age, 0u);
}
