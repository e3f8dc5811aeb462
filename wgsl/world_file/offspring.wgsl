// The user's `born` and `after_birth`.

#import world_file/parenting

fn on_birth(child: u32, parent: u32, id: vec2u) {
    begin_rule(child, IN_BORN);
    before_born(child, parent);
    let before = load_me(child);
    var agent = before;
    call_born(&agent, children_born);
    commit(child, before, agent, IN_BORN);
}
