// Runs `look` and `ground` once for the founders. A draw only cuts an endless loop short, and has no
// way to report it.

#import engine/each_live
#import world_file/rules

fn update(agent: u32) {
    begin(agent, WATCHING_ROUNDS);
    let me = load_me(agent);
    call_look(me);
    if own_fault() != 0u {
        report(IN_LOOK, own_fault(), own_id());
    }
    begin(agent, WATCHING_ROUNDS);
    call_ground(me.position);
    if own_fault() != 0u {
        report(IN_GROUND, own_fault(), NOBODY);
    }
}
