// Runs `look`, `shape` and `ground` once for the founders. A draw only cuts an endless loop short,
// and has no way to report it.

#import engine/each_live
#import world_file/rules

fn update(agent: u32) {
    begin(agent, WATCHING_ROUNDS);
    let me = load_me(agent);
    call_look(me);
    if own_fault() == ENDLESS_LOOP {
        report(IN_LOOK, ENDLESS_LOOP, own_id());
    }
    begin(agent, WATCHING_ROUNDS);
    call_shape(me, vec2f(), vec3f());
    if own_fault() == ENDLESS_LOOP {
        report(IN_SHAPE, ENDLESS_LOOP, own_id());
    }
    begin(agent, WATCHING_ROUNDS);
    call_ground(me.position);
    if own_fault() == ENDLESS_LOOP {
        report(IN_GROUND, ENDLESS_LOOP, NOBODY);
    }
}
